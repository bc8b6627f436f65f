"""The grids of BurrTools, and how its voxels (x, y, z) match our cells. Neither way mirrors."""

from collections.abc import Callable
from typing import NamedTuple

from tilewright._grids.grid import CUBE, PRISM, SPHERE, Grid
from tilewright._grids.symmetry import Cell


class BurrGrid(NamedTuple):
    grid: Grid
    cell: Callable[[int, int, int], Cell | None]  # None for a voxel that lies between cells
    voxel: Callable[..., Cell]
    even_axes: tuple[int, ...]  # A shape stays the same only if its shifts along these sum to even.


# In the order of their numbers in a file.
BURR_GRIDS = (
    BurrGrid(CUBE, lambda *voxel: voxel, lambda *cell: cell, ()),
    BurrGrid(
        PRISM,
        lambda x, y, z: PRISM.cell_at(z, -1 - y, x),
        lambda q, r, layer, h: (2 * q + r + h, -1 - r, layer),
        (0, 1),
    ),
    BurrGrid(
        SPHERE,
        lambda x, y, z: None if (x + y + z) % 2 else ((x - y - z) // 2, (x + y - z) // 2, z),
        lambda row, col, layer: (row + col + layer, col - row, layer),
        (0, 1, 2),
    ),
)
