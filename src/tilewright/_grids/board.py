"""The board: its cells in search order, and its symmetries."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tilewright._errors import InputError
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell, Symmetry, rows_of
from tilewright._kernels.layout import Ints

MAX_BOX = 20_000_000

OFF_BOARD = -1
COLOR_BITS, COLOR_MASK = 6, 63  # A cell's color is packed below a number for it.


_AT_ONCE = 1 << 18  # numbers in an array that is needed only for a moment


def transformed(coordinates: Ints, symmetry: Symmetry) -> Ints:
    rows = np.array(rows_of(symmetry))
    return np.asarray(coordinates @ rows[:, :-1].T + rows[:, -1])


def as_array(cells: Sequence[Cell]) -> Ints:
    """This is several times as fast as `np.array`."""
    numbers = np.fromiter(itertools.chain.from_iterable(cells), np.int64)
    return numbers.reshape(len(cells), -1)


def images_of(coordinates: Ints, symmetries: tuple[Symmetry, ...]) -> Ints:
    """Transform cells in several ways. The axes are the symmetry, the coordinate and the cell."""
    rows, columns = _matrices(symmetries), np.ascontiguousarray(coordinates.T)
    return np.asarray(sum((rows[..., k, None] * c for k, c in enumerate(columns)), rows[..., -1:]))


@lru_cache(64)
def _matrices(symmetries: tuple[Symmetry, ...]) -> Ints:
    return np.array([rows_of(symmetry) for symmetry in symmetries])


class Laying(NamedTuple):
    """The places of a piece, in a form that takes little memory.

    The places of one *way* are slid copies of one another, and follow one another.
    """

    numbers: Ints  # place in the board's box -> its cell
    offsets: Ints  # way -> where its cells lie from its start, in the order of their numbers
    colors: Ints  # way -> the colors of those cells
    starts: Ints
    ways: Ints

    def cells(self, places: slice | Ints = slice(None)) -> Ints:
        """A sorted row for each place."""
        positions = self.offsets[self.ways[places]]
        positions += self.starts[places, None]
        return np.asarray(self.numbers.take(positions))

    def parts(self) -> Iterator[slice]:
        """Divide the places, so that the cells of each part take little memory."""
        step = 1 + _AT_ONCE // self.offsets.shape[1]
        return (slice(first, first + step) for first in range(0, len(self.starts), step))

    @classmethod
    def of_rows(cls, rows: Ints, cells: int) -> "Laying":
        """Make each sorted row of cells a way of its own."""
        count, colors = len(rows), np.broadcast_to(0, rows.shape)
        return cls(np.arange(cells), rows, colors, np.zeros(count, np.int32), np.arange(count))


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
        listed = list(cells)
        points = as_array(listed)
        self._low = points.min(axis=0)
        self._low[grid.dimensions :] = 0
        box = np.maximum(points.max(axis=0) - self._low + 1, 1)
        if math.prod(box.tolist()) > MAX_BOX:
            raise InputError(f"the board's bounding box passes the limit of {MAX_BOX:,} cells")
        # Across the short sides first: ties then keep the search at one narrow front.
        slow_to_fast = sorted(range(len(box)), key=lambda k: (k >= grid.dimensions, -box[k]))
        order = np.lexsort(points.T[slow_to_fast[::-1]])
        self.points = points[order]
        self.cells: list[Cell] = [listed[k] for k in order.tolist()]
        self.optional = np.array([cell in optional for cell in self.cells])
        self.colors = np.array([colors.get(cell, 0) for cell in self.cells])
        self._box, self._within = box, np.ascontiguousarray((self.points - self._low).T, np.int32)
        # The box is laid out in the cells' order, so a slide keeps the order of their numbers.
        self._strides = _strides(box, slow_to_fast)
        self._places = (self._strides @ self._within).astype(np.int32)
        self._numbers = np.full(box.prod(), OFF_BOARD, np.int32)
        self._numbers[self._places] = np.arange(len(points))
        # The difference of two of these tells the step between two cells.
        self.codes = _strides(2 * box, slow_to_fast) @ self._within

    @cached_property
    def has_hands(self) -> bool:
        """Balls that lie in one plane have none: turning them over does what a mirror does."""
        return not self.grid.is_round or np.linalg.matrix_rank(self.points - self.points[0]) == 3

    def find(self, points: Ints) -> Ints:
        """Number the cells whose coordinates lie along the last axis."""
        within = points - self._low
        inside = ((within >= 0) & (within < self._box)).all(axis=-1)
        return np.where(inside, self._numbers[within @ self._strides * inside], OFF_BOARD)

    def wrapped(self, points: Ints) -> Ints:
        """Bring cells that lie past a joined end back into the box."""
        points = points.copy()
        for axis in self.wraps:
            low = self._low[axis]
            points[..., axis] = (points[..., axis] - low) % self._box[axis] + low
        return points

    def lay_around(self, points: Ints) -> Ints:
        """Give a sorted row for each place on a board that wraps, with no two cells on one."""
        shifts = self.points - points[0]
        shifts = shifts[(shifts[:, self.grid.dimensions :] == 0).all(axis=1)]
        rows = np.sort(self.find(self.wrapped(shifts[:, None] + points)), axis=1)
        return np.asarray(rows[(rows[:, 0] != OFF_BOARD) & np.diff(rows, axis=1).all(axis=1)])

    def lay(self, images: Ints, colors: Ints, check: Callable[[int], object]) -> Laying:
        """Slide each of the `images_of` a piece to every place where all of it is on the board.

        An image that is like an earlier one is skipped. `check` is told the places found so far.
        """
        images, room, _ = self._in_the_box(images)
        marks = (self._strides @ images) << COLOR_BITS | colors
        marks.sort()
        first = {row.tobytes(): k for k, row in reversed([*enumerate(marks)])}
        kept = sorted(first.values())
        marks, room, anchors = marks[kept], room[kept], images[kept, :, 0].astype(np.int32)
        offsets = (marks >> COLOR_BITS).astype(np.int32)
        # An image's first cell goes on each cell of the board that keeps the image in the box.
        room[:, self.grid.dimensions :] = 0
        room, homes = room.astype(np.uint32), (anchors @ self._strides).astype(np.int32)
        found, step = [np.zeros((2, 0), np.int32)], 1 + _AT_ONCE // self._within.size
        for some in (slice(k, k + step) for k in range(0, len(kept), step)):
            shifts = (self._within - anchors[some, :, None]).view(np.uint32)
            ways, cells = np.nonzero((shifts <= room[some, :, None]).all(axis=1))
            ways += some.start
            found.append(self._on_the_board(self._places[cells] - homes[ways], ways, offsets))
            check(sum(part.shape[1] for part in found))
        starts, ways = np.hstack(found)
        return Laying(self._numbers, offsets, marks & COLOR_MASK, starts, ways)

    def _in_the_box(self, images: Ints) -> tuple[Ints, Ints, Ints]:
        """Slide images to the corner. Give those that fit, their room, and their numbers."""
        sliding = slice(self.grid.dimensions)
        images[:, sliding] -= images[:, sliding].min(axis=2, keepdims=True)
        room = self._box - 1 - images.max(axis=2)
        fitting = np.flatnonzero(room.min(axis=1) >= 0)
        return images[fitting], room[fitting], fitting

    def _on_the_board(self, starts: Ints, ways: Ints, offsets: Ints) -> Ints:
        # A few cells from all over a piece at a time, since most places of a large one fail early.
        size = offsets.shape[1]
        rounds = 0 if self._numbers.size == len(self.cells) else 1 + size // 8
        for first in range(rounds):
            is_last = len(starts) * size < _AT_ONCE // 16
            positions = offsets.T[slice(None) if is_last else slice(first, None, rounds)][:, ways]
            fits = self._numbers.take(positions + starts).min(axis=0) != OFF_BOARD
            starts, ways = starts[fits], ways[fits]
            if is_last:
                break
        return np.array([starts, ways], np.int32)

    def symmetries(self) -> list[tuple[Symmetry, Ints]]:
        """List each symmetry of the grid that fits the board, with where it takes each cell."""
        found, every = list[tuple[Symmetry, Ints]](), self.grid.symmetries
        kinds, step = self.colors << 1 | self.optional, 1 + _AT_ONCE // self._within.size
        for some in (every[k : k + step] for k in range(0, len(every), step)):
            images, _, fitting = self._in_the_box(images_of(self._within.T, some))
            cells = self._numbers.take(self._strides @ images)
            keeps = ((cells != OFF_BOARD) & (kinds.take(cells) == kinds)).all(axis=1)
            found += zip(map(some.__getitem__, fitting[keeps]), cells[keeps], strict=True)
        return found


def _strides(box: Ints, slow_to_fast: list[int]) -> Ints:
    sides = box[slow_to_fast].tolist()
    return np.array([math.prod(sides[slow_to_fast.index(k) + 1 :]) for k in range(len(sides))])
