"""Other libraries, each timed in a process of its own so that a crash costs one cell."""
