"""The cells of a word search, and where words can go in them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.directions import DIRECTIONS
from tilewright._puzzles.wordsearch.lexicon import BLANK, WALL

AXES = 4


class Place(NamedTuple):
    start: int
    direction: int


class Field:
    """Cells are numbered by rows, with walls all around, so that no line runs into the next."""

    def __init__(self, usable: Ints, directions: list[int]) -> None:
        self.rows, self.cols = usable.shape
        self.width = self.cols + 1
        self.directions = directions
        walled = np.pad(usable, ((1, 2), (1, 0)))
        self.empty = np.where(walled, BLANK, WALL).astype("<u4").ravel()
        self.cells = np.flatnonzero(walled)
        self.steps = np.array([down * self.width + right for down, right in DIRECTIONS])

        # For each direction and cell: the longest word that can start there.
        self._reach = np.zeros((len(DIRECTIONS), len(self.empty)), np.int32)
        for direction in directions:
            starts, length = self.cells, 0
            while len(starts):
                length += 1
                self._reach[direction, starts] = length
                starts = starts[self.empty[starts + length * self.steps[direction]] == BLANK]
        self.longest = int(self._reach.max())

    def position(self, cell: int) -> tuple[int, int]:
        return cell // self.width - 1, cell % self.width - 1

    def nearest(self, cell: int, number: int) -> Ints:
        """List about so many cells, in a square around one; or all, if that is no more."""
        if len(self.cells) <= number:
            return self.cells
        rows, cols = np.divmod(self.cells, self.width)
        distance = np.maximum(abs(rows - cell // self.width), abs(cols - cell % self.width))
        return np.extract(distance <= np.partition(distance, number)[number], self.cells)

    def cells_of(self, place: Place, length: int) -> range:
        step = int(self.steps[place.direction])
        return range(place.start, place.start + length * step, step)

    def places(self, word: str, grid: Ints, among: Ints | None = None) -> tuple[Ints, Ints]:
        """Find the starts and directions at which a word agrees with the letters so far.

        Two that would use the same cells are one place. `among` limits the starts.
        """
        allowed = self.directions
        if word == word[::-1]:
            one_way = [d for d in allowed if d - AXES not in allowed]
            allowed = one_way[:1] if len(word) == 1 else one_way
        among = self.cells if among is None else among
        which, where = np.nonzero(self._reach[np.array(allowed)[:, None], among] >= len(word))
        starts, directions = among[where], np.array(allowed)[which]
        if grid.max() > WALL:
            for k, letter in enumerate(word):
                there = grid[starts + k * self.steps[directions]]
                fits = (there == BLANK) | (there == ord(letter))
                starts, directions = starts[fits], directions[fits]
        return starts, directions

    def segment(self, starts: Ints, directions: Ints, offset: int, length: int) -> Ints:
        """Number the stretches of a length, each by its cells alone, whichever way it is read."""
        steps = self.steps[directions]
        first = starts + offset * steps
        lowest = np.minimum(first, first + (length - 1) * steps)
        return np.asarray(lowest * AXES + (directions % AXES if length > 1 else 0))

    @cached_property
    def lines(self) -> Ints:
        """Every cell four times: the order of reading along each axis. Walls end the lines."""
        size = len(self.empty)
        return np.concatenate(
            [np.argsort(np.arange(size) % step, kind="stable") for step in self.steps[:AXES]]
        )

    def reading_order(self, leftward: bool) -> Ints:
        if not leftward:
            return self.cells
        return self.cells[np.lexsort((-self.cells, self.cells // self.width))]
