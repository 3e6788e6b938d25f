"""Questions in, files out."""
