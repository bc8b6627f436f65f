"""Laying patterns on a map, so that all that they share agrees.

A draft lays nearly all. Clause learning then redoes each block in which that left a gap, along with
a margin. This window grows over the laid cells that a proof blames, at last to the whole map. So
the search is complete.
"""

import itertools
from collections.abc import Callable

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import UNLAID
from tilewright._puzzles.terrain.drafting import Drafting, Preference
from tilewright._puzzles.terrain.learning import Learner, Outcome
from tilewright._puzzles.terrain.narrowing import Check, Narrowing
from tilewright._puzzles.terrain.parity import has_odd_one_out

_BLOCK, _MARGIN = 10, 3
_FIRST_GROWTH = 6  # cells. Each side of a window then grows twice as far as it did before.
_MOST_LEARNED = 10_000_000  # labels of all the patterns that fit in a window
_CONFLICTS = 2000
_OUTWARD = np.array([-1, -1, 1, 1])  # at the top, left, bottom and right


class NoRoom(Exception):  # noqa: N818
    """The cells cannot all be filled, however the rest of the map is."""

    def __init__(self, cells: Ints, center: int) -> None:
        self.cells, self.center = cells, center  # The trouble began near that one.


class Laying:
    """One try at the empty cells, which `narrowing` has been run on."""

    def __init__(self, narrowing: Narrowing, learner: Learner, is_empty: Ints) -> None:
        self._narrowing, self._lattice, self._is_empty = narrowing, narrowing.lattice, is_empty
        self._learner = learner
        self._laid = np.full(len(is_empty) + 1, UNLAID)  # The last is for `NO_CELL`.
        self._color = np.zeros(len(self._lattice.cells_at), np.int16)  # by point, as last laid

    def lay(
        self, preference: Preference, chance: SeededRandom, check: Callable[[float], object]
    ) -> Ints:
        """Give the pattern of each empty cell, or raise `NoRoom`."""
        is_empty, lattice = self._is_empty, self._lattice
        drafted = Drafting(self._narrowing, is_empty, preference, chance).draft(check)
        if not len(gaps := np.flatnonzero(is_empty & (drafted == UNLAID))):
            return drafted[is_empty]
        cells = np.flatnonzero(drafted != UNLAID)
        self._keep(cells, drafted[cells])
        block_of = lattice.blocks(_BLOCK)
        blocks = np.unique(block_of[lattice.spread(gaps, _MARGIN, is_empty)])
        # Islands of the draft would only be in the way, where it fails nearly everywhere.
        if 2 * len(blocks) > len(every := np.unique(block_of[is_empty])):
            blocks = every
        cells = np.flatnonzero(np.isin(block_of, blocks))
        self._laid[cells] = UNLAID
        for done, cell in enumerate(cells[np.unique(block_of[cells], return_index=True)[1]]):
            top, left = (int(each[cell]) // _BLOCK * _BLOCK for each in lattice.squares)
            self._lay_block(top, left, lambda: check(done / len(blocks)))  # noqa: B023
        return self._laid[:-1][is_empty]

    def _keep(self, cells: Ints, found: Ints) -> None:
        self._laid[cells] = found
        self._color[self._lattice.points[cells]] = self._narrowing.patterns[found]

    def _lay_block(self, top: int, left: int, check: Check) -> None:
        lattice, laid = self._lattice, self._laid
        block = lattice.window(top, left, top + _BLOCK, left + _BLOCK)
        sides = np.array([top, left, top + _BLOCK + _MARGIN, left + _BLOCK + _MARGIN])
        growth = _FIRST_GROWTH * _OUTWARD
        for attempt in itertools.count():
            cells = lattice.window(*sides)
            cells = cells[self._is_empty[cells]]
            before, laid[cells] = laid[cells], UNLAID
            found, is_hopeless, blamed = self._solve(cells, attempt, check)
            if is_hopeless:
                raise NoRoom(cells, int(block[len(block) // 2]))
            if found is not None:
                down, right = lattice.squares[0][cells] - top, lattice.squares[1][cells] - left
                is_kept = (down // _BLOCK == 0) & (right // _BLOCK == 0) | (before != UNLAID)
                self._keep(cells[is_kept], found[is_kept])
                return
            grows = self._sides_at(blamed, sides)
            laid[cells] = before
            sides += growth * grows
            growth[grows & (abs(growth) < lattice.cells)] *= 2

    def _sides_at(self, points: Ints, sides: Ints) -> Ints:
        """Tell which sides of a window have a laid cell at one of the points, or else give all."""
        cells = self._lattice.touching(points)
        cells = cells[self._laid[cells] != UNLAID]
        wider = (self._lattice.window(*(sides + step)) for step in np.diag(_OUTWARD))
        has_any = np.array([np.isin(cells, window).any() for window in wider])
        return np.asarray(has_any | ~has_any.any())

    def _solve(self, cells: Ints, attempt: int, check: Check) -> Outcome:
        """Find patterns for a window that suit the cells laid around it."""
        if attempt and _is_too_large(self._narrowing, cells):
            raise Stopped(f"stopped: a part of {len(cells):,} cells is too large to settle")
        if attempt and has_odd_one_out(self._narrowing, cells):
            return Outcome(is_hopeless=True)
        points = self._lattice.points[cells]
        is_known = (self._laid[self._lattice.cells_at[points]] != UNLAID).any(axis=2)
        liked, conflicts = self._color[points], _CONFLICTS << min(attempt, 20)
        return self._learner.solve(cells, liked, np.where(is_known, liked, -1), conflicts, check)


def is_refuted(narrowing: Narrowing, learner: Learner, cells: Ints, check: Check) -> bool:
    """Tell whether a bounded search proves that the cells cannot all be filled."""
    if _is_too_large(narrowing, cells):
        return False
    zeros = np.zeros_like(narrowing.lattice.points[cells])
    return learner.solve(cells, zeros, zeros - 1, 8 * _CONFLICTS, check).is_hopeless


def _is_too_large(narrowing: Narrowing, cells: Ints) -> bool:
    most = _MOST_LEARNED
    if (entries := len(cells) * narrowing.patterns.size) <= most or entries > 10 * most:
        return entries > most
    return bool(narrowing.fits(cells).sum() * narrowing.patterns.shape[1] > most)
