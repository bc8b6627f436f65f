"""Automorphisms and canonical forms of a problem, by refinement and individualization."""
