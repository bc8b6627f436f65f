"""The first pass over a map: a random pattern for each empty cell, but for a few stuck ones."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import IDLE, LIVE, MOST_ALLOWANCE, UNLAID, Draft
from tilewright._puzzles.terrain.narrowing import SLICE_WORK, Check, Narrowing, settle

_BATCH_ENTRIES = 1 << 18
_REACHES = (2, 3, 4, 6, 8, 8)  # how far around its gaps a draft is done again, round by round


class Preference(Protocol):
    """Which patterns are wanted where."""

    weights: Ints  # by pattern

    def odds(self, cells: Ints) -> tuple[Ints, Ints]:
        """Give a table with a factor for each color, and its row for each cell and slot."""


class Drafting:
    """One try at the empty cells, which `narrowing` has been run on."""

    def __init__(
        self, narrowing: Narrowing, is_empty: Ints, preference: Preference, chance: SeededRandom
    ) -> None:
        self._narrowing, self._lattice, self._preference = narrowing, narrowing.lattice, preference
        self._is_empty = is_empty
        self._laid = np.full(len(is_empty) + 1, UNLAID, np.int32)  # The last is for `NO_CELL`.
        self._remaining = narrowing.remaining._replace(
            allowed=narrowing.remaining.allowed.copy(), activity=LIVE * is_empty.astype(np.uint8)
        )
        self._remaining.status["random"] = 1 + chance.below(2**62)

    def draft(self, check: Callable[[float], object]) -> Ints:
        """Give a pattern or `UNLAID` for each cell."""
        cells = self._lattice.in_bands[self._is_empty[self._lattice.in_bands]]
        self._lay(cells, check)
        most = 2 * len(cells)  # With more gaps than that makes room for, a round would not help.
        for reach in _REACHES:
            gaps = cells[self._laid[cells] == UNLAID]
            if not 0 < len(gaps) * (2 * reach + 1) ** 2 <= most:
                break
            cells = self._lattice.spread(gaps, reach, self._is_empty)
            self._take_up(cells, lambda: check(1))
            self._lay(cells, lambda _: check(1))
        return self._laid[:-1]

    def _take_up(self, cells: Ints, check: Check) -> None:
        """Forget all that was laid or narrowed at these cells, but for what the others demand."""
        self._laid[cells], self._remaining.activity[:] = UNLAID, IDLE
        points = self._lattice.points[cells].ravel()
        points = points[(self._laid[self._lattice.cells_at[points]] == UNLAID).all(axis=1)]
        now, at_first = (
            each.allowed.reshape(len(self._lattice.cells_at), -1)
            for each in (self._remaining, self._narrowing.remaining)
        )
        now[points] = at_first[points]
        settle(self._remaining, cells, check)

    def _lay(self, order: Ints, check: Callable[[float], object]) -> None:
        patterns, status = self._narrowing.patterns.astype(np.uint8), self._remaining.status
        step = _BATCH_ENTRIES // (1 + int(patterns.max()))
        status["deadline"] = status["work"] + MOST_ALLOWANCE
        for start in range(0, len(order), step):
            cells = order[start : start + step]
            odds, rows = self._preference.odds(cells)
            batch = Draft(
                patterns=patterns.ravel(),
                weights=self._preference.weights,
                odds=odds.ravel(),
                rows=rows.astype(np.int32).ravel(),
                cells=cells,
                order=np.arange(len(cells), dtype=np.int32),
                marks=np.empty(len(cells), np.int32),
                untried=np.empty(len(patterns), np.int32),
                chances=np.empty(len(patterns)),
                laid=self._laid,
            )
            status[["colors", "cells"]] = odds.shape[1], len(cells)
            status[["changes", "turn", "final", "farthest", "retreats"]] = 0
            while status["turn"][0] < len(cells):
                check((start + int(status["farthest"][0])) / len(order))
                compiled.draft_slice(self._remaining, batch, SLICE_WORK)
