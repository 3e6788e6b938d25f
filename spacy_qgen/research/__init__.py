"""Training, the commonsense model, evaluation and the benchmark. Asking needs none of it."""
