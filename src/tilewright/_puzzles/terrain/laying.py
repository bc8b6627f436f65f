"""Laying patterns on a map, so that all that they share agrees.

The map is drafted a band of rows at a time. A band's gaps are closed before the next is begun,
while a road or a border that cannot end may still lead off into the empty rows. Short walks close
nearly all. For the rest, longer walks and new drafts share the work equally with clause learning.
Its window grows over the laid cells that a proof blames, at last to the whole map. So the search is
complete.
"""

import itertools
from collections.abc import Callable, Iterator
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
from tilewright._puzzles.terrain.walking import MOST_PATIENCE, Walker

_PATIENCES = (256, 2048, 8192)  # of the short walks
# The patience of a longer walk, and how far the cells around the gap are then drafted again.
_TRIES = ((1 << 14, 6), (1 << 14, 12), (1 << 14, 24), (1 << 15, 48), (MOST_PATIENCE, 96))
# Their work before clause learning has a turn: for each cell of the gap's part, and at most.
_FIRST_WORK_EACH, _FIRST_WORK = 5000, 3 * 10**7
_BORDER_ODDS = 0.1  # for each change of terrain around a pattern, in a draft that keeps it plain
_FIRST_WINDOW = np.array([-8, -3, 8, 10])  # from the gap, which is the leftmost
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
        self._chance = chance
        weights = _BORDER_ODDS ** (patterns != np.roll(patterns, 1, axis=1)).sum(axis=1)
        self._plain = Everywhere(weights, np.ones(patterns.max() + 1), patterns.shape[1])

    def lay(self, bands: list[Ints], check: Callable[[float], object]) -> Ints:
        """Give the pattern of each empty cell, or raise `NoRoom`."""
        for done, band in enumerate(bands):
            report, cells = partial(check, done / len(bands)), band[self._is_empty[band]]
            self._is_begun[cells] = True
            if len(gaps := self._draft.lay(cells, self._preference, report)):
                self._close_gaps(gaps, report)
        return self._laid[:-1][self._is_empty]

    def _close_gaps(self, gaps: Ints, check: Check) -> None:
        for patience in _PATIENCES:
            if len(gaps):
                gaps = self._walker.walk(gaps, len(gaps), patience, check)
        while len(gaps):
            gaps = self._close_first(
                gaps[np.argsort(self._lattice.squares[1][gaps], kind="stable")], check
            )
        self._draft.narrow(gaps, check)

    def _close_first(self, gaps: Ints, check: Check) -> Ints:
        """Work on the first of the gaps until they are fewer, and return those that are left."""
        gap, narrowing = int(gaps[0]), self._narrowing
        tries, windows = itertools.cycle(_TRIES), self._search(gap, check)
        size = int((self._parts == self._parts[gap]).sum())
        deadline = narrowing.work + min(_FIRST_WORK_EACH * size, _FIRST_WORK)
        while self._laid[gap] == UNLAID:
            if (start := narrowing.work) < deadline:
                patience, reach = next(tries)
                if len(left := self._walker.walk(gaps, 1, patience, check)) < len(gaps):
                    return left
                for preference in self._preference, self._plain:
                    if self._laid[gap] == UNLAID:
                        self._redraft(gap, reach, preference, check)
            else:
                next(windows, None)
                deadline = 2 * narrowing.work - start
        return np.asarray(gaps[self._laid[gaps] == UNLAID])

    def _redraft(self, gap: int, reach: int, preference: Preference, check: Check) -> None:
        """Lay the cells around a gap again, and keep that if it closes the gap."""
        cells = self._in_part(gap, self._lattice.around(gap, reach)).astype(np.int32)
        cells = cells[(self._laid[cells] != UNLAID) | (cells == gap)]
        draft, before = self._draft, self._laid[cells]
        draft.take_up(cells)
        draft.narrow(cells, check)
        if len(draft.lay(cells, preference, check)):
            draft.take_up(cells)
            draft.put(cells[cells != gap], before[cells != gap])

    def _search(self, gap: int, check: Check) -> Iterator[None]:
        """Try ever larger windows, pausing after each that leaves the gap open."""
        lattice, laid = self._lattice, self._laid
        sides = _FIRST_WINDOW + np.tile([each[gap] for each in lattice.squares], 2)
        growth = _FIRST_GROWTH * _OUTWARD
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
            sides += growth * grows
            growth[grows & (abs(growth) < lattice.cells)] *= 2
            yield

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
    def _walker(self) -> Walker:
        return Walker(self._narrowing, self._draft, self._is_begun, self._chance)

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
