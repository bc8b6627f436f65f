"""Word searches: every word placed, and each findable once."""
