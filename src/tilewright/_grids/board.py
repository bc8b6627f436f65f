"""The board: its cells in search order, and its symmetries."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright._errors import InputError
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell, Symmetry, rows_of
from tilewright._kernels.layout import Ints

MAX_BOX = 20_000_000

OFF_BOARD = -1


def transformed(coordinates: Ints, symmetry: Symmetry) -> Ints:
    rows = np.array(rows_of(symmetry))
    return np.asarray(coordinates @ rows[:, :-1].T + rows[:, -1])


class Laying(NamedTuple):
    """The places of one orientation of a piece, in a form that takes little memory."""

    numbers: Ints  # place in the board's box -> its cell
    starts: Ints
    offsets: Ints

    def cells(self) -> Ints:
        """A row for each place."""
        return np.asarray(self.numbers[self.starts[:, None] + self.offsets])


class Board:
    def __init__(
        self,
        grid: Grid,
        cells: Iterable[Cell],
        optional: set[Cell],
        colors: Mapping[Cell, int],
        wraps: tuple[int, ...] = (),
    ) -> None:
        """`wraps` has the axes along which the ends of the board's box are joined."""
        self.grid, self.wraps = grid, wraps
        points = np.array(sorted(cells))
        self._low = points.min(axis=0)
        self._low[grid.dimensions :] = 0
        box = np.maximum(points.max(axis=0) - self._low + 1, 1)
        if math.prod(box.tolist()) > MAX_BOX:
            raise InputError(f"the board's bounding box passes the limit of {MAX_BOX:,} cells")
        # Across the short sides first: ties then keep the search at one narrow front.
        slow_to_fast = sorted(range(len(box)), key=lambda k: (k >= grid.dimensions, -box[k]))
        self.points = points[np.lexsort(points.T[slow_to_fast[::-1]])]
        self.cells: list[Cell] = list(map(tuple, self.points.tolist()))
        self.optional = np.array([cell in optional for cell in self.cells])
        self.colors = np.array([colors.get(cell, 0) for cell in self.cells])
        self._numbers = np.full(box, OFF_BOARD, np.int32)
        self._numbers[tuple((self.points - self._low).T)] = np.arange(len(points))

    @cached_property
    def has_hands(self) -> bool:
        """Balls that lie in one plane have none: turning them over does what a mirror does."""
        return not self.grid.is_round or np.linalg.matrix_rank(self.points - self.points[0]) == 3

    def find(self, points: Ints) -> Ints:
        """Number the cells whose coordinates lie along the last axis."""
        within = points - self._low
        inside = ((within >= 0) & (within < self._numbers.shape)).all(axis=-1)
        places = np.moveaxis(within * inside[..., None], -1, 0)
        return np.where(inside, self._numbers[tuple(places)], OFF_BOARD)

    def wrapped(self, points: Ints) -> Ints:
        """Bring cells that lie past a joined end back into the box."""
        points = points.copy()
        for axis in self.wraps:
            low = self._low[axis]
            points[..., axis] = (points[..., axis] - low) % self._numbers.shape[axis] + low
        return points

    def _lay_around(self, points: Ints) -> Laying:
        shifts = self.points - points[0]
        shifts = shifts[(shifts[:, self.grid.dimensions :] == 0).all(axis=1)]
        rows = self.find(self.wrapped(shifts[:, None] + points))
        ordered, size = np.sort(rows, axis=1), len(points)
        fits = (ordered[:, 0] != OFF_BOARD) & (np.diff(ordered, axis=1) != 0).all(axis=1)
        return Laying(rows.ravel(), size * np.flatnonzero(fits), np.arange(size))

    def lay(self, points: Ints) -> Laying:
        """Slide some cells to every place where all are on the board, and no two on one cell."""
        if self.wraps:
            return self._lay_around(points)
        sliding, box = slice(self.grid.dimensions), np.array(self._numbers.shape)
        points = points.copy()
        points[:, sliding] -= points[:, sliding].min(axis=0)
        shifts = self.points - self._low - points[0]
        inside = ((shifts >= 0) & (shifts + points.max(axis=0) < box)).all(axis=1)
        inside &= (shifts[:, self.grid.dimensions :] == 0).all(axis=1)
        strides = np.array(self._numbers.strides) // self._numbers.itemsize
        numbers, starts, offsets = self._numbers.ravel(), shifts[inside] @ strides, points @ strides
        # A few cells at a time, since most places of a large piece fail early.
        for first in range(0, len(offsets), 16):
            some = numbers[starts[:, None] + offsets[first : first + 16]]
            starts = starts[(some != OFF_BOARD).all(axis=1)]
        return Laying(numbers, starts.astype(np.int32), offsets)

    def symmetries(self) -> list[tuple[Symmetry, Ints]]:
        """List each symmetry of the grid that fits the board, with where it takes each cell."""
        found, sliding = [], slice(self.grid.dimensions)
        for symmetry in self.grid.symmetries:
            points = transformed(self.points, symmetry)
            points[:, sliding] += self._low[sliding] - points[:, sliding].min(axis=0)
            image = self.find(points)
            kinds = (self.optional, self.colors)
            if image.min() >= 0 and all((kind[image] == kind).all() for kind in kinds):
                found.append((symmetry, image))
        return found
