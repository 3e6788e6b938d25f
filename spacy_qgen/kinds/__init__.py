"""What sets each kind of question apart."""
