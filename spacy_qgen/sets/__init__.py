"""A saved question set: opening it, and writing it in any format. Nothing here loads a model."""
