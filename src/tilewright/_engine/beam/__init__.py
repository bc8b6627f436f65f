"""A first solution of a packing, by beam search."""
