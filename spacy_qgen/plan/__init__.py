"""What to ask: each plan turns a document into tasks."""
