"""The kinds of question: which targets suit each, and how each turns a checked draft into an item."""
