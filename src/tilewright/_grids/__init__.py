"""The four grids as data, and what follows from that data alone."""
