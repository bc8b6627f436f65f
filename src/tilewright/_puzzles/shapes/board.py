"""A grid as the arrays on which the kernels grow and compare shapes."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright._grids.board import transformed
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Symmetry, rows_of
from tilewright._kernels.layout import Ints
from tilewright._kernels.polyforms import state
from tilewright._puzzles.shapes.families import Family

TEXT_LIMIT = 1 << 16


class Share(NamedTuple):
    """One of the parts among which the nodes at a depth are dealt out."""

    part: int
    parts: int
    depth: int


WHOLE = Share(0, 1, -1)


class Board:
    """Cells numbered in reading order, around the roots."""

    def __init__(self, family: Family, size: int) -> None:
        self.grid, self.size = family.grid, size
        grid = self.grid
        # A shape and its neighbors lie within `size` of the root along each axis. The images
        # of such cells go up to twice as far, and must not wrap into another line.
        self._reach = size + 1
        self._strides = np.zeros(len(grid.coordinates), np.int64)
        stride = 1
        for axis in grid.reading_order[::-1]:
            self._strides[axis] = stride
            wide = 4 if axis != grid.reading_order[0] else 2
            stride *= wide * self._reach + 1 if axis < grid.dimensions else len(grid.origins)
        self.cells = stride
        self._center = int(self._reach * self._strides[: grid.dimensions].sum())
        self.roots = [self._center + k for k in range(len(grid.origins))]
        self._steps = self._steps_by(family.contact)
        self.degree = len(self._steps) // len(self.roots)
        self.usable = {root: self._usable(root) for root in self.roots}

    def _steps_by(self, contact: str) -> Ints:
        return np.ravel(np.array(self.grid.steps[contact]) @ self._strides)

    @cached_property
    def _near(self) -> tuple[Ints, Ints]:
        """The cells that a shape or its neighbors can reach, and their coordinates."""
        sides = [2 * self._reach + 1] * self.grid.dimensions
        sides += [len(self.grid.origins)] * (len(self.grid.coordinates) - len(sides))
        coordinates = np.indices(sides).reshape(len(sides), -1).T
        coordinates[:, : self.grid.dimensions] -= self._reach
        return self._center + coordinates @ self._strides, coordinates

    def _usable(self, root: int) -> Ints:
        """Mark the cells, from the root on, that are fewer than `size` steps from it."""
        steps = self._steps.reshape(len(self.roots), -1)
        marks = np.zeros(self.cells, np.uint8)
        front = np.array([root])
        for _ in range(self.size):
            marks[front] = 1
            around = (front[:, None] + steps[front % len(self.roots)]).ravel()
            front = np.unique(around[(around > root) & (marks[around] == 0)])
        return marks

    def image(self, symmetry: Symmetry) -> Ints:
        """Map each near cell to its image, as a distance from the first root."""
        cells, coordinates = self._near
        image = np.zeros(self.cells, np.int32)
        image[cells] = transformed(coordinates, symmetry) @ self._strides
        return image

    def growth(self, root: int, share: Share) -> state.Growth:
        """Make the arrays for a walk. A finished walk leaves them ready to be rewound."""
        status = np.zeros(1, state.STATUS)
        status["size"], status["degree"] = self.size, self.degree
        status["origin_mask"] = len(self.roots) - 1
        status["part"], status["parts"], status["split_depth"] = share
        growth = state.Growth(
            status=status,
            levels=np.zeros(self.size + 1, state.LEVEL),
            steps=self._steps,
            fresh=self.usable[root].copy(),
            queue=np.zeros((self.size + 1) * self.degree * (self.degree + 1), np.int64),
            notes=np.zeros(self.cells, np.uint8),
        )
        growth.queue[0], growth.fresh[root], growth.levels[0]["end"] = root, 0, 1
        return growth

    @cached_property
    def _cell_forms(self) -> Ints:
        cells, coordinates = self._near
        cell_forms = np.zeros((self.cells, state.FORMS), np.int16)
        cell_forms[cells] = coordinates @ _forms(self.grid).T
        return cell_forms.ravel()

    def listing(self) -> state.Listing:
        return state.Listing(
            cell_forms=self._cell_forms,
            sides=self._steps_by(self.grid.sides),
            flooded=np.zeros(self.cells, np.int64),
            flood=np.zeros(self.cells + 1, np.int64),
            text=np.zeros(TEXT_LIMIT + _most_places(self.grid, self.size), np.uint8),
        )


def is_finished(growth: state.Growth) -> bool:
    return bool(growth.status[0]["depth"] < 0)


def canon(grid: Grid, size: int) -> state.Canon:
    """Make the arrays for comparing the orientations of shapes of up to `size` cells."""
    forms = _forms(grid).tolist()
    axis_form = np.full((len(grid.symmetries), state.AXES), state.FORMS - 1)
    axis_sign = np.ones_like(axis_form)
    for number, symmetry in enumerate(grid.symmetries):
        for axis, coordinate in enumerate(grid.reading_order):
            factors = list(rows_of(symmetry)[coordinate][:-1])
            sign = 1 if factors in forms else -1
            axis_form[number, axis] = forms.index([sign * factor for factor in factors])
            axis_sign[number, axis] = sign
    return state.Canon(
        axis_form=axis_form.ravel(),
        axis_sign=axis_sign.ravel(),
        same_box=(axis_form[:, None] == axis_form).all(axis=2) @ (1 << np.arange(len(axis_form))),
        values=np.zeros(size * state.FORMS, np.int64),
        low=np.zeros(state.FORMS, np.int64),
        high=np.full(state.FORMS, len(grid.origins) - 1),
        lows=np.zeros(size * state.FORMS, np.int64),
        highs=np.zeros(size * state.FORMS, np.int64),
        bitmaps=np.zeros(2 * math.ceil(_most_places(grid, size) / 64), np.int64),
        head=np.array([ord(grid.letter), grid.dimensions]),
    )


def _most_places(grid: Grid, size: int) -> int:
    return int(size**grid.dimensions * len(grid.origins)) + 16


def _forms(grid: Grid) -> Ints:
    """List the combinations of coordinates that symmetries turn the axes into, up to sign."""
    size = len(grid.coordinates)
    units = [tuple(row) for row in np.eye(size, dtype=int).tolist()]
    rows = [rows_of(g)[axis][:-1] for g in grid.symmetries for axis in range(grid.dimensions)]
    sliding = list(dict.fromkeys(units[: grid.dimensions] + [r for r in rows if min(r) >= 0]))
    forms = np.zeros((state.FORMS, size), np.int64)
    forms[: len(sliding)] = sliding
    forms[-1] = units[-1] if size > grid.dimensions else 0
    return forms
