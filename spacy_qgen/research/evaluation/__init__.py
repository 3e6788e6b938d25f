"""Metrics of generated questions: their quality, and the faithfulness of their entities."""
