"""Documents in and questions out: a file for each format."""
