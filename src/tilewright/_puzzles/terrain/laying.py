"""Laying patterns on a map, so that all that they share agrees.

The map is drafted a band of rows at a time. A band's gaps are closed before the next is begun,
while a road or a border that cannot end may still lead off into the empty rows. First the cells
around a gap are drafted again. Then clause learning takes a window there, which grows over the
laid cells that a proof blames, at last to the whole map. So the search is complete.
"""

import itertools
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from tilewright._engine.memo.remainder import components
from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import UNLAID
from tilewright._puzzles.terrain.drafting import Drafting, Everywhere, Preference
from tilewright._puzzles.terrain.learning import Learner, Outcome
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.parity import has_odd_one_out

# How far the cells are drafted again: around all the gaps of a band, and then around each.
_REACHES, _WIDER_REACHES = (2, 3, 4, 4), (6, 10, 10, 20, 20, 30)
_BORDER_ODDS = 0.1  # for each change of terrain around a pattern, in a draft that keeps it plain
_RETRIES = {0: 1, 1: 2, 2: 4}  # of the wider drafts, after an attempt that has proved nothing
_MARGIN, _AHEAD = 3, 10  # of a first window: around the band, and to the right of the gap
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

    def __init__(
        self,
        narrowing: Narrowing,
        learner: Learner,
        is_empty: Ints,
        preference: Preference,
        chance: SeededRandom,
    ) -> None:
        self._narrowing, self._lattice, self._is_empty = narrowing, narrowing.lattice, is_empty
        self._learner, self._draft = learner, Drafting(narrowing, is_empty, chance)
        self._laid, self._preference, patterns = self._draft.laid, preference, narrowing.patterns
        self._is_begun = np.zeros_like(is_empty)  # the empty cells of the bands so far
        weights = _BORDER_ODDS ** (patterns != np.roll(patterns, 1, axis=1)).sum(axis=1)
        self._plain = Everywhere(weights, np.ones(patterns.max() + 1), patterns.shape[1])

    def lay(self, bands: list[Ints], check: Callable[[float], object]) -> Ints:
        """Give the pattern of each empty cell, or raise `NoRoom`."""
        for done, band in enumerate(bands):
            report, cells = partial(check, done / len(bands)), band[self._is_empty[band]]
            self._is_begun[cells] = True
            if len(gaps := self._draft.lay(cells, self._preference, report)):
                self._close_gaps(gaps, self._lattice.squares[0][band], report)
        return self._laid[:-1][self._is_empty]

    def _close_gaps(self, gaps: Ints, band_rows: Ints, check: Check) -> None:
        lattice, (rows, cols) = self._lattice, self._lattice.squares
        top, bottom = band_rows.min() - _MARGIN, band_rows.max() + 1 + _MARGIN
        is_near = self._is_begun & (top <= rows) & (rows < bottom)
        for reach in _REACHES:
            if len(gaps):
                gaps = self._redraft(lattice.spread(gaps, reach, is_near), self._preference, check)
        for gap in gaps[np.argsort(cols[gaps], kind="stable")].tolist():
            if not self._retry(gap, 1, check):
                self._search(gap, [top, cols[gap] - _MARGIN, bottom, cols[gap] + _AHEAD], check)
        self._draft.take_up(gaps[:0], check)

    def _redraft(self, cells: Ints, preference: Preference, check: Check) -> Ints:
        """Lay cells again, and keep that if it leaves fewer gaps among them. Return the gaps."""
        draft, before = self._draft, self._laid[cells]
        draft.take_up(cells, check)
        gaps, was_gap = draft.lay(cells, preference, check), before == UNLAID
        if len(gaps) < was_gap.sum():
            return gaps
        draft.take_up(cells, check)
        draft.put(cells[~was_gap], before[~was_gap])
        return np.asarray(cells[was_gap])

    def _retry(self, gap: int, times: int, check: Check) -> bool:
        """Draft ever more around a gap, and tell whether it is closed."""
        preferences = self._preference, self._plain
        for _, reach, preference in itertools.product(range(times), _WIDER_REACHES, preferences):
            if self._laid[gap] != UNLAID:
                break
            cells = self._in_part(gap, self._lattice.around(gap, reach)).astype(np.int32)
            self._redraft(cells[(self._laid[cells] != UNLAID) | (cells == gap)], preference, check)
        return bool(self._laid[gap] != UNLAID)

    def _search(self, gap: int, window: list[int], check: Check) -> None:
        lattice, laid = self._lattice, self._laid
        sides, growth = np.array(window, int), _FIRST_GROWTH * _OUTWARD
        for attempt in itertools.count():
            cells = self._in_part(gap, lattice.window(*sides))
            before, laid[cells] = laid[cells], UNLAID
            found, is_hopeless, blamed = self._solve(cells, attempt, check)
            if is_hopeless:
                raise NoRoom(cells, gap)
            if found is not None:
                is_kept = self._is_begun[cells]  # The rows to come were only a margin.
                self._draft.put(cells[is_kept], found[is_kept])
                return
            grows = self._sides_at(blamed, sides)
            laid[cells] = before
            # Clause learning is slow to see what follows from counting the ends of roads.
            if not len(blamed) and self._retry(gap, _RETRIES.get(attempt, 0), check):
                return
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
        near = self._lattice.cells_at[points := self._lattice.points[cells]]
        is_of_part = self._parts[near] == self._parts[cells[0]]
        is_known = (is_of_part & (self._laid[near] != UNLAID)).any(axis=2)
        liked, conflicts = self._draft.color[points], _CONFLICTS << min(attempt, 20)
        return self._learner.solve(cells, liked, np.where(is_known, liked, -1), conflicts, check)

    def _in_part(self, gap: int, cells: Ints) -> Ints:
        return np.asarray(cells[self._parts[cells] == self._parts[gap]])

    @cached_property
    def _parts(self) -> Ints:
        """Give each cell its part, and `NO_CELL` too. Parts share only points that are decided."""
        lattice, cells = self._lattice, np.flatnonzero(self._is_empty)
        is_open = np.bitwise_count(self._narrowing.allowed).sum(axis=1) > 1
        cell, slot = np.nonzero(is_open[points := lattice.points[cells]])
        return components(points[cell, slot], cells[cell], len(is_open), lattice.cells + 1)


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
