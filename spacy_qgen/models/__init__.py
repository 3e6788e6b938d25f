"""Getting models onto the machine, and running them."""
