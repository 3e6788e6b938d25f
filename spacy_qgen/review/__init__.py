"""The local page on which a teacher reviews a quiz."""
