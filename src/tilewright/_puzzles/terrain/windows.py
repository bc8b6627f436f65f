"""The complete search for a gap: clause learning on a window of the map around it.

The window grows over the laid cells that a proof blames, at last to the whole map.
"""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tilewright._engine.model import Check
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import UNLAID
from tilewright._puzzles.terrain.drafting import Drafting
from tilewright._puzzles.terrain.learning import Learner, Outcome
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.parity import has_odd_one_out

_OUTWARD = np.array([-1, -1, 1, 1])  # at the top, left, bottom and right
_FIRST_WINDOW = np.array([-8, -3, 8, 10])  # from the gap. Any others lie to its right.
_FIRST_GROWTH = 6  # cells. Each side of a window then grows twice as far as it did before.
_MOST_LEARNED = 10_000_000  # labels of all the patterns that fit in a window
_CONFLICTS = 2000


class NoRoom(Exception):  # noqa: N818
    """The cells cannot all be filled, however the rest of the map is."""

    def __init__(self, cells: Ints, center: int) -> None:
        self.cells, self.center = cells, center  # The trouble began near that one.


class Windows:
    def __init__(
        self,
        narrowing: Narrowing,
        learner: Learner,
        draft: Drafting,
        is_empty: Ints,
        is_begun: Ints,
    ) -> None:
        self._narrowing, self._lattice, self._learner = narrowing, narrowing.lattice, learner
        self._draft, self._laid = draft, draft.laid
        self._is_empty, self._is_begun = is_empty, is_begun
        self._counted: set[int] = set()  # the parts that have no odd one out

    def search(self, gap: int, check: Check) -> Iterator[None]:
        """Try ever larger windows, and pause after each. One closes the gap or raises `NoRoom`."""
        lattice, laid = self._lattice, self._laid
        if (part := int(self._parts[gap])) not in self._counted:
            if has_odd_one_out(self._narrowing, cells := np.flatnonzero(self._parts == part)):
                raise NoRoom(cells, gap)
            self._counted.add(part)
        sides = _FIRST_WINDOW + np.tile([each[gap] for each in lattice.squares], 2)
        growth = _FIRST_GROWTH * _OUTWARD
        for attempt in itertools.count():
            cells = lattice.window(*sides)
            cells = cells[self._parts[cells] == part]
            before, laid[cells] = laid[cells], UNLAID
            found, is_hopeless, blamed = self._solve(cells, attempt, check)
            if is_hopeless:
                raise NoRoom(cells, gap)
            if found is not None:
                is_kept = self._is_begun[cells]  # The rows to come were only a margin.
                self._draft.put(cells[is_kept], found[is_kept])
            else:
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

    @cached_property
    def _parts(self) -> Ints:
        """Give each cell its part, or -1 if it is not empty, and `NO_CELL` too."""
        parts, cells = np.full(self._lattice.cells + 1, -1), np.flatnonzero(self._is_empty)
        parts[cells] = self._narrowing.parts(cells)
        return parts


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
