"""Laying random patterns quickly, looking ahead over the whole map. A stuck cell stays empty."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import LIVE, MOST_ALLOWANCE, UNLAID, Draft
from tilewright._puzzles.terrain.narrowing import SLICE_WORK, Narrowing, settle

_BATCH_ENTRIES = 1 << 18


class Preference(Protocol):
    """Which patterns are wanted where."""

    weights: Ints  # by pattern

    def odds(self, cells: Ints) -> tuple[Ints, Ints]:
        """Give a table with a factor for each color, and its row for each cell and slot."""


@dataclass
class Everywhere:
    """The same preference at each cell."""

    weights: Ints
    factors: Ints  # by color
    slots: int

    def odds(self, cells: Ints) -> tuple[Ints, Ints]:
        return self.factors[None], np.zeros((len(cells), self.slots), int)


class Drafting:
    """A map in the making. `narrowing` has been run on its empty cells, and is left as it is."""

    def __init__(self, narrowing: Narrowing, is_empty: Ints, chance: SeededRandom) -> None:
        self._narrowing, self._lattice, self._is_empty = narrowing, narrowing.lattice, is_empty
        self._patterns = narrowing.patterns.astype(np.uint8)
        self.laid = np.full(len(is_empty) + 1, UNLAID, np.int32)  # The last is for `NO_CELL`.
        self.color = np.zeros(len(self._lattice.cells_at), np.int16)  # by point, as last laid
        self._given = narrowing.allowed.copy()  # with the laid colors, but none of what follows
        self._remaining = narrowing.remaining._replace(
            allowed=self._given.flatten(), activity=LIVE * is_empty.astype(np.uint8)
        )
        self._remaining.status["random"] = 1 + chance.below(2**62)

    def lay(self, order: Ints, preference: Preference, check: Check) -> Ints:
        """Lay some cells, and return those that got stuck."""
        status = self._remaining.status
        status["deadline"] = status["work"] + MOST_ALLOWANCE
        step = _BATCH_ENTRIES // (8 * self._given.shape[1])
        for start in range(0, len(order), step):
            cells = order[start : start + step]
            odds, rows = preference.odds(cells)
            batch = Draft(
                patterns=self._patterns.ravel(),
                weights=preference.weights,
                odds=odds.ravel(),
                rows=rows.astype(np.int32).ravel(),
                cells=cells,
                order=np.arange(len(cells), dtype=np.int32),
                marks=np.empty(len(cells), np.int32),
                untried=np.empty(len(self._patterns), np.int32),
                chances=np.empty(len(self._patterns)),
                laid=self.laid,
            )
            status[["colors", "cells"]] = odds.shape[1], len(cells)
            status[["changes", "turn", "final", "farthest", "retreats"]] = 0
            while status["turn"][0] < len(cells):
                check()
                compiled.draft_slice(self._remaining, batch, SLICE_WORK)
        is_laid = (found := self.laid[order]) != UNLAID
        self.put(order[is_laid], found[is_laid])
        return np.asarray(order[~is_laid])

    def put(self, cells: Ints, found: Ints) -> None:
        """Lay these patterns. They must fit all the other cells that are laid."""
        points, colors = self._lattice.points[cells], self._patterns[found]
        self.laid[cells], self.color[points] = found, colors
        self._given[points] = self._narrowing.bit_of[colors]

    def take_up(self, cells: Ints) -> None:
        lattice = self._lattice
        self.laid[cells], points = UNLAID, lattice.points[cells].ravel()
        points = points[(self.laid[lattice.cells_at[points]] == UNLAID).all(axis=1)]
        self._given[points] = self._narrowing.allowed[points]

    def narrow(self, cells: Ints, check: Check) -> None:
        """Narrow afresh at these cells, and wherever a `put` or a `take_up` makes a difference."""
        lattice, allowed = self._lattice, self._remaining.allowed
        stale = np.flatnonzero(allowed != self._given.ravel())
        allowed[stale] = self._given.flat[stale]
        near = lattice.touching(np.append(stale // self._given.shape[1], lattice.points[cells]))
        settle(self._remaining, near[self._is_empty[near] & (self.laid[near] == UNLAID)], check)
