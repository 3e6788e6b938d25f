"""T5, BART and PEGASUS checkpoints as generators."""
