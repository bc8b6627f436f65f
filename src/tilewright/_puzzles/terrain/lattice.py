"""Which cells of a map share which corners and edges.

Cells are numbered row by row. A **point** is a corner or an edge, and has one terrain.
"""

from typing import Any

import numpy as np

from tilewright._errors import InputError
from tilewright._grids.sizes import wrapped_axes
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.tileset import SLOTS

NO_CELL = -1

_BAND = 10  # rows
_SOLID = 8  # painted cells in a row


class Lattice:
    """`points[cell, slot]` is a point. `cells_at[point]` has its four cells, or `NO_CELL`s.

    `squares` gives each cell's row and column in a square grid with the same neighbors, and
    `extent` is the size of that grid.
    """

    def __init__(self, layout: MapLayout, size: tuple[int, int], slots: range, wrap: Any) -> None:
        self.layout, self.size, self.slots, self.wrap = layout, size, slots, wrapped_axes(wrap)
        self.cells = size[0] * size[1]
        self._check_wrap()
        self.squares = tuple(each.ravel() for each in layout.squares(size))
        self.extent = int(self.squares[0].max()) + 1, int(self.squares[1].max()) + 1

        places, steps, periods = np.indices(size), np.array(SLOTS)[slots].T, list(size)
        if layout.is_staggered:
            places, steps = np.array(layout.half_steps(size)), [[1, 1], [-1, 1]] @ steps
            periods[layout.stagger_axis == "y"] *= 2
        self._first = places[:, 0, 0]
        height, width = (2 * periods[k] + 4 * (not self.wrap[k]) for k in (0, 1))
        down, right = (2 * places.reshape(2, -1) + 2).astype(np.int32)
        spots = [(down + a) % height * width + (right + b) % width for a, b in steps.T.tolist()]
        is_used = np.zeros(height * width, bool)
        for each in spots:
            is_used[each] = True
        number = np.cumsum(is_used, dtype=np.int32) - 1
        self.points: Ints = np.column_stack([number[each] for each in spots])
        self.cells_at: Ints = np.full((number[-1] + 1, 4), NO_CELL, np.int32)
        for column, slot in enumerate(slots):
            self.cells_at[self.points[:, column], slot // 2] = np.arange(self.cells)

    def _check_wrap(self) -> None:
        """No cell may meet itself, and shifted rows must go on alternating."""
        for axis, noun, side, wraps in zip(
            "yx", ("rows", "columns"), self.size, self.wrap, strict=True
        ):
            alternates = self.layout.is_staggered and self.layout.stagger_axis == axis
            if wraps and (side < 4 or side % 2 if alternates else side < 2):
                need = f"an even number of {noun}, from 4" if alternates else f"at least 2 {noun}"
                raise InputError(f"to wrap, this map needs {need}, but it has {side}")

    def bands(self, is_painted: Ints) -> list[Ints]:
        """Put the cells in the order for laying: in bands of rows, outward from solid paint.

        A road or a border that cannot end may then lead from there off the map. A band goes up one
        diagonal and down the next, so the cells just before one are near, and no way is favored.
        """
        is_solid = np.all([np.roll(is_painted, step) for step in range(_SOLID)], axis=0)
        rows, cols = self.squares
        rows = rows - np.bincount(rows[is_solid], minlength=1).argmax()
        band, row = np.divmod(np.maximum(rows, ~rows), _BAND)
        band += (rows < 0) * (band.max() + 1)
        middle = np.bincount(band, cols * is_solid) / np.bincount(band, is_solid).clip(1)
        cols = cols - middle.astype(int)[band]
        is_left, diagonal = cols < 0, np.maximum(cols, ~cols) + row
        along = np.where(diagonal & 1, row, _BAND - 1 - row)
        places = ((2 * band + is_left) * (self.extent[1] + _BAND) + diagonal) * _BAND + along
        order = np.argsort(places, kind="stable").astype(np.int32)
        return [its for its in np.split(order, np.cumsum(np.bincount(band))) if len(its)]

    def window(self, top: int, left: int, bottom: int, right: int) -> Ints:
        """List the cells in a rectangle of squares, which goes on where the map wraps."""
        wraps, ranges = any(self.wrap), []
        for start, end, length in zip((top, left), (bottom, right), self.extent, strict=True):
            if not wraps:
                ranges.append(np.arange(max(0, start), min(length, end)))
            else:
                ranges.append(np.arange(start, end) if end - start < length else np.arange(length))
        rows, cols = np.meshgrid(*ranges, indexing="ij")
        if self.layout.is_staggered:
            rows, cols = rows - self.squares[0][0], cols - self.squares[1][0]
            rows, cols = self._first[0] + cols + rows, self._first[1] + cols - rows
            rows, cols = (rows, cols // 2) if self.layout.stagger_axis == "y" else (rows // 2, cols)
        height, width = self.size
        rows, cols = rows % height if self.wrap[0] else rows, cols % width if self.wrap[1] else cols
        cells = (rows * width + cols)[(rows >= 0) & (rows < height) & (cols >= 0) & (cols < width)]
        return np.asarray(np.unique(cells) if wraps else cells)

    def around(self, cell: int, reach: int) -> Ints:
        row, col = (int(each[cell]) for each in self.squares)
        return self.window(row - reach, col - reach, row + reach + 1, col + reach + 1)

    def are_apart(self, pairs: Ints) -> Ints:
        """Tell for pairs of cells whether they could touch only where the map wraps."""
        steps = [abs(each[pairs[:, 0]] - each[pairs[:, 1]]) for each in self.squares]
        return np.asarray(np.maximum(*steps) > 1)

    def touching(self, points: Ints) -> Ints:
        cells = np.unique(self.cells_at[points])
        return np.asarray(cells[cells != NO_CELL])
