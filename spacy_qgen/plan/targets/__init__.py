"""What to ask about: spans proposed by pattern, and scored by a small trained model."""
