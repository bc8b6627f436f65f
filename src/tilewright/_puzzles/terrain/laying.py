"""Laying patterns on a map, so that all that they share agrees.

The map is drafted a band of rows at a time. A band's gaps are closed before the next is begun,
while a road or a border that cannot end may still lead off into the empty rows. Short walks close
nearly all. For the rest, longer walks and new drafts share the work equally with clause learning,
which makes the search complete.
"""

import itertools
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import UNLAID
from tilewright._puzzles.terrain.drafting import Drafting, Everywhere, Preference
from tilewright._puzzles.terrain.learning import Learner
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.walking import Manner, Walker
from tilewright._puzzles.terrain.windows import Windows

# No one manner suits all sets. A high fine for cells suits a long road.
_SHORT_WALKS = {256: Manner(), 2048: Manner(pull=20), 8192: Manner(pull=5)}  # by patience
_LONG_WALKS = (Manner(pull=20), Manner(cell_fine=60, key_fine=10), Manner(pull=5))
_LONG_PATIENCE, _MOST_PATIENCE = 1 << 14, 1 << 23  # It doubles once each manner has had a turn.
_REACHES = (6, 12, 24, 48)  # how far the cells around a gap are drafted again, in turn
_BORDER_ODDS = 0.1  # for each change of terrain around a pattern, in a draft that keeps it plain
# The work done before clause learning has a turn: for each cell of such a draft, and at most.
_LEAD_EACH, _MOST_LEAD = 20_000, 3 * 10**7


class Laying:
    """One try at the empty cells, which `narrowing` has been run on."""

    def __init__(
        self,
        narrowing: Narrowing,
        learner: Learner,
        is_empty: Ints,
        preference: Preference,
        chance: SeededRandom,
    ) -> None:
        self._narrowing, self._lattice, self._is_empty = narrowing, narrowing.lattice, is_empty
        self._chance, self._draft = chance, Drafting(narrowing, is_empty, chance)
        self._laid, self._preference, patterns = self._draft.laid, preference, narrowing.patterns
        self._is_begun = np.zeros_like(is_empty)  # the empty cells of the bands so far
        self._windows = Windows(narrowing, learner, self._draft, is_empty, self._is_begun)
        weights = _BORDER_ODDS ** (patterns != np.roll(patterns, 1, axis=1)).sum(axis=1)
        self._plain = Everywhere(weights, np.ones(patterns.max() + 1), patterns.shape[1])

    def lay(self, bands: list[Ints], check: Callable[[float], object]) -> Ints:
        """Give the pattern of each empty cell, or raise `NoRoom`."""
        rows = self._lattice.squares[0]
        for done, band in enumerate(bands):
            report, cells = partial(check, done / len(bands)), band[self._is_empty[band]]
            self._is_begun[cells] = True
            if len(gaps := self._draft.lay(cells, self._preference, report)):
                self._walker.heading = 1 if rows[band[0]] >= rows[bands[0]].min() else -1
                self._close_gaps(gaps, report)
        return self._laid[:-1][self._is_empty]

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self._narrowing, self._draft, self._is_begun, self._chance)

    def _close_gaps(self, gaps: Ints, check: Check) -> None:
        for patience, manner in _SHORT_WALKS.items():
            if len(gaps):
                gaps = self._walker.walk(gaps, len(gaps), patience, manner, check)
        cols = self._lattice.squares[1]
        while len(gaps):
            gaps = self._close_first(gaps[np.argsort(cols[gaps], kind="stable")], check)
        self._draft.narrow(gaps, check)

    def _close_first(self, gaps: Ints, check: Check) -> Ints:
        """Work on the first of the gaps until they are fewer, and return those that are left."""
        gap, narrowing, turns = int(gaps[0]), self._narrowing, itertools.count()
        windows, start, learned = self._windows.search(gap, check), narrowing.work, 0
        while self._laid[gap] == UNLAID:
            doublings, kind = divmod(turn := next(turns), len(_LONG_WALKS))
            patience = min(_LONG_PATIENCE << doublings, _MOST_PATIENCE)
            left = self._walker.walk(gaps, 1, patience, _LONG_WALKS[kind], check)
            if len(left) < len(gaps):
                return left
            cells = self._laid_around(gap, _REACHES[turn % len(_REACHES)])
            for preference in self._preference, self._plain:
                if self._laid[gap] == UNLAID:
                    self._redraft(gap, cells, preference, check)
            lead = min(_LEAD_EACH * len(cells), _MOST_LEAD)
            while self._laid[gap] == UNLAID and 2 * learned < narrowing.work - start - lead:
                before = narrowing.work
                next(windows)
                learned += narrowing.work - before
        return np.asarray(gaps[self._laid[gaps] == UNLAID])

    def _laid_around(self, gap: int, reach: int) -> Ints:
        """List a gap, and the laid cells near it that have a bearing on it."""
        cells = self._lattice.around(gap, reach).astype(np.int32)
        cells = cells[(self._laid[cells] != UNLAID) | (cells == gap)]
        parts = self._narrowing.parts(cells)
        return np.asarray(cells[parts == parts[cells == gap]])

    def _redraft(self, gap: int, cells: Ints, preference: Preference, check: Check) -> None:
        """Lay a gap and other cells again, and keep that if it leaves no gap among them."""
        draft, before = self._draft, self._laid[cells]
        draft.take_up(cells)
        draft.narrow(cells, check)
        if len(draft.lay(cells, preference, check)):
            draft.take_up(cells)
            draft.put(cells[cells != gap], before[cells != gap])
