"""Presolve, and the techniques that may settle what a plain search cannot."""
