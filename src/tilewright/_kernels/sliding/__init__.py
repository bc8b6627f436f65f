"""Taking an assembly apart by sliding its pieces."""
