"""Other libraries' solvers, each at work in a process of its own.

CaDiCaL holds the GIL and cannot be interrupted, and the others are slow to stop on large models.
A process can always be ended at once. The modules that run there import little, to start quickly.
"""
