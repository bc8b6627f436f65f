"""Word searches in which every word can be found exactly once."""
