"""A document's text as sentences, passages, tokens and offsets. It loads no model."""
