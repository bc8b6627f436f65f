"""Laying patterns on a map, a block at a time, so that all that they share agrees.

A cell is a primary item. Each corner or edge is a secondary item, with its terrain as color.
A block is solved along with a margin of the cells to come. If the plain search fails on that
window, clause learning takes over. The window grows over the laid cells that a proof blames, at
last to the whole map. So the search is complete.
"""

import itertools
from collections.abc import Callable
from typing import Protocol

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.restarts import Prices, Restarts
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._model.tables import make_tables
from tilewright._puzzles.terrain.learning import Learner, Outcome
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.parity import has_odd_one_out

UNLAID = -1

_BLOCK, _MARGIN = 10, 3
_FIRST_GROWTH = 6  # cells. Each side of a window then grows twice as far as it did before.
_UNIT = 1000  # the price of halving the odds of a pattern
_MOST_ENTRIES, _MOST_LEARNED = 60_000_000, 10_000_000  # labels of all the options in a window
_WORK_PER_ENTRY = 100
_CONFLICTS = 2000
_OUTWARD = np.array([-1, -1, 1, 1])  # at the top, left, bottom and right

Check = Callable[[], object]


class Preference(Protocol):
    """Which patterns are wanted where. Prices are in halvings of the odds."""

    def prices(self, cells: Ints, cell: Ints, pattern: Ints) -> Ints:
        """Price options, each a pattern for `cells[cell]`."""


class NoRoom(Exception):  # noqa: N818
    """The cells cannot all be filled, however the rest of the map is."""

    def __init__(self, cells: Ints, center: int) -> None:
        self.cells, self.center = cells, center  # The trouble began near that one.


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
        self._learner, self._preference, self._chance = learner, preference, chance
        self._laid = np.full(len(is_empty) + 1, UNLAID)  # The last is for `NO_CELL`.
        self._color = np.zeros(len(self._lattice.cells_at), np.int16)  # by point, once laid

    def lay(self, check: Callable[[float], object]) -> Ints:
        """Give the pattern of each empty cell, or raise `NoRoom`."""
        blocks = list(self._lattice.blocks(_BLOCK, self._is_empty))
        for done, (top, left) in enumerate(blocks):
            self._lay_block(top, left, lambda: check(done / len(blocks)))  # noqa: B023
        return self._laid[:-1][self._is_empty]

    def _lay_block(self, top: int, left: int, check: Check) -> None:
        lattice, laid = self._lattice, self._laid
        block = lattice.window(top, left, top + _BLOCK, left + _BLOCK)
        sides = np.array([top, left, top + _BLOCK + _MARGIN, left + _BLOCK + _MARGIN])
        growth = _FIRST_GROWTH * _OUTWARD
        for attempt in itertools.count():
            cells = lattice.window(*sides)
            cells = cells[self._is_empty[cells]]
            before, laid[cells] = laid[cells], UNLAID
            found, is_hopeless, blamed = self._solve(cells, before, attempt, check)
            if is_hopeless:
                raise NoRoom(cells, int(block[len(block) // 2]))
            if found is not None:
                down, right = lattice.squares[0][cells] - top, lattice.squares[1][cells] - left
                is_kept = (down // _BLOCK == 0) & (right // _BLOCK == 0) | (before != UNLAID)
                cells, found = cells[is_kept], found[is_kept]
                laid[cells] = found
                self._color[lattice.points[cells]] = self._narrowing.patterns[found]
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

    def _solve(self, cells: Ints, before: Ints, attempt: int, check: Check) -> Outcome:
        """Find patterns for a window that suit the cells laid around it."""
        patterns, points = self._narrowing.patterns, self._lattice.points[cells]
        if _is_too_large(self._narrowing, cells, _MOST_LEARNED if attempt else _MOST_ENTRIES):
            raise Stopped(f"stopped: a part of {len(cells):,} cells is too large to settle")
        self._narrowing.work += len(cells)
        is_known = (self._laid[self._lattice.cells_at[points]] != UNLAID).any(axis=2)
        known = np.where(is_known, self._color[points], UNLAID)
        fits, rim = self._narrowing.fits(cells), np.flatnonzero(is_known.any(axis=1))
        agrees = known[rim, :, None] == patterns.T
        fits[rim] &= (agrees | ~is_known[rim, :, None]).all(axis=1)
        cell, pattern = np.nonzero(fits)

        # The cheapest option is a draw by weight: a race of exponential clocks.
        clock = halvings(-halvings((self._chance.fractions(len(cell)) + 2**-54) * (1 - 2**-20)))
        prices = self._preference.prices(cells, cell, pattern) + clock
        if not attempt:
            search = search_briefly(points, cell, patterns[pattern], prices, self._chance, check)
            if search.options is not None:
                return Outcome(pattern[search.options])
            if search.impossible and not len(rim):
                return Outcome(is_hopeless=True)
        elif has_odd_one_out(self._narrowing, cells):
            return Outcome(is_hopeless=True)
        cheapest = np.full(fits.shape, np.inf)
        cheapest[cell, pattern] = prices
        liked = patterns[np.where(before == UNLAID, cheapest.argmin(axis=1), before)]
        return self._learner.solve(cells, liked, known, _CONFLICTS << min(attempt, 20), check)


def is_refuted(narrowing: Narrowing, learner: Learner, cells: Ints, check: Check) -> bool:
    """Tell whether a bounded search proves that the cells cannot all be filled."""
    if _is_too_large(narrowing, cells, _MOST_LEARNED):
        return False
    zeros = np.zeros_like(narrowing.lattice.points[cells])
    narrowing.work += 50 * zeros.size  # Narrowing is much quicker than this for each cell.
    return learner.solve(cells, zeros, zeros + UNLAID, 8 * _CONFLICTS, check).is_hopeless


def halvings(values: Ints) -> Ints:
    """The base-2 logarithm, rounded so that no machine's last digits can matter."""
    return np.asarray(np.log2(values), dtype=np.float32).astype(np.float64)


def _is_too_large(narrowing: Narrowing, cells: Ints, most: int) -> bool:
    if (entries := len(cells) * narrowing.patterns.size) <= most or entries > 10 * most:
        return entries > most
    return bool(narrowing.fits(cells).sum() * narrowing.patterns.shape[1] > most)


def search_briefly(
    points: Ints, cell: Ints, colors: Ints, prices: Ints, chance: SeededRandom, check: Check
) -> Restarts:
    """Look briefly for an option for each cell. Option k gives `colors[k]` to `points[cell[k]]`."""
    distinct, numbers = np.unique(points.ravel(), return_inverse=True)
    cells, slots = points.shape
    once, lengths = np.ones(cells), np.full(len(cell), 1 + slots)
    items = np.column_stack([cell, cells + numbers.reshape(cells, slots)[cell]])
    shades = np.column_stack([0 * cell, 1 + colors])
    tables = make_tables(cells + len(distinct), once, once, lengths, items.ravel(), shades.ravel())
    restarts = Restarts(tables, (_UNIT * prices).astype(np.int32), chance)
    restarts.search(Prices(), _WORK_PER_ENTRY * items.size + 10**6, check)
    return restarts
