"""From a document to checked questions: passages, targets, the loop and its checks."""
