"""Getting models onto the machine and into a process."""
