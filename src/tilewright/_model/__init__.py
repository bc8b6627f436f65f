"""The passive model of an exact-cover problem, and a checker for its solutions."""
