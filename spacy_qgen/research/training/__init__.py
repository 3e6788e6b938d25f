"""Training: data sets, the prepared corpus, the optimizer step and resuming."""
