"""How Tiled arranges the cells of a map: which are neighbors, and where they are drawn."""

from dataclasses import dataclass, replace

import numpy as np

from tilewright._kernels.layout import Ints

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")
RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")


@dataclass(frozen=True)
class MapLayout:
    orientation: str
    cell_size: tuple[int, int]  # width, height
    render_order: str
    stagger_axis: str  # "y" if every other row is shifted, "x" if every other column
    stagger_index: str  # which of them: "odd" or "even"
    hex_side: int

    @property
    def is_staggered(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @property
    def is_slanted(self) -> bool:
        """Whether the side that a wangid calls the top faces up and to the right."""
        return self.is_staggered or self.orientation == "isometric"

    def starting_at(self, top: int, left: int) -> "MapLayout":
        """Give the layout of a part of the map, with its first cell as row 0 and column 0."""
        if (top if self.stagger_axis == "y" else left) % 2 == 0:
            return self
        return replace(self, stagger_index="even" if self.stagger_index == "odd" else "odd")

    def squares(self, size: tuple[int, int]) -> tuple[Ints, Ints]:
        """Give each cell's row and column in a square grid where it has the same neighbors.

        Staggered diamonds are such a grid, turned by 45 degrees. Tiled's terrains treat hexagons
        as diamonds too: two opposite sides count as corners.
        """
        rows, cols = np.indices(size)
        if self.is_staggered:
            down, right = self.half_steps(size)
            rows, cols = (down - right) // 2, (down + right) // 2
        return rows - rows.min(), cols - cols.min()

    def pixels(self, size: tuple[int, int]) -> tuple[Ints, Ints, tuple[int, int]]:
        """Give the left and the bottom of each cell's box, and the picture's width and height."""
        (width, height), (rows, cols) = self.cell_size, np.indices(size)
        if self.orientation == "isometric":
            left = (cols - rows + size[0] - 1) * width // 2
            bottom = (cols + rows) * height // 2 + height
        elif self.is_staggered:
            side = self.hex_side if self.orientation == "hexagonal" else 0
            flat_x, flat_y = (side, 0) if self.stagger_axis == "x" else (0, side)
            slope_x, slope_y = (width - flat_x) // 2, (height - flat_y) // 2
            width, height = 2 * slope_x + flat_x, 2 * slope_y + flat_y
            down, right = self.half_steps(size)
            left, bottom = right * (slope_x + flat_x), down * (slope_y + flat_y) + height
        else:
            left, bottom = cols * width, (rows + 1) * height
        left, bottom = left - left.min(), bottom - bottom.min() + height
        return left, bottom, (int(left.max()) + width, int(bottom.max()))

    def half_steps(self, size: tuple[int, int]) -> tuple[Ints, Ints]:
        rows, cols = np.indices(size)
        even = self.stagger_index == "even"
        if self.stagger_axis == "x":
            return 2 * rows + (cols + even) % 2, cols
        return rows, 2 * cols + (rows + even) % 2
