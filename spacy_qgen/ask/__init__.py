"""The records of a search for questions, its state, and its loop."""
