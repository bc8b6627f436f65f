"""A beam search for packings, and reading a board out of a problem for it."""
