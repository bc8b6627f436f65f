"""Laying patterns on a map, a block at a time, so that all that they share agrees.

A cell is a primary item. Each corner or edge is a secondary item, with its terrain as color.
A block is solved along with a margin of the cells to come. If it fails, its window grows over
what is already laid, at last to the whole map, so the search is complete.
"""

import itertools
from collections import deque
from collections.abc import Callable

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import Run
from tilewright._engine.search.restarts import Prices, Restarts
from tilewright._errors import Stopped
from tilewright._grids.seams import Position
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables, make_tables
from tilewright._puzzles.terrain.tileset import SLOTS

UNLAID = -1
OUTSIDE = -2  # among the pins, a square that is no cell of the map

_BLOCK, _MARGIN = 10, 3
_UNIT = 1000  # the price of halving the odds of a pattern
_MOST_ENTRIES = 60_000_000
_WORK_PER_ENTRY = 600
_REGION = 9  # cells between the random points of a terrain's preference
_REGION_PULL = 11.0  # halvings of the odds, from where a terrain is most wanted to where least

Window = tuple[slice, slice]


class Terrain:
    """`patterns` has a row of colors for each; those of weight 0 are laid only where pinned.

    `pins` has for each square its pattern, or `UNLAID`, or `OUTSIDE`.
    """

    def __init__(
        self, patterns: Ints, weights: Ints, slots: range, pins: Ints, chance: SeededRandom
    ) -> None:
        self._patterns, self._pins, self._chance = patterns, pins, chance
        self._usable = weights > 0
        self._price = -_halvings(np.where(self._usable, weights, 1))
        self._offsets = np.array([SLOTS[slot] for slot in slots])
        self.laid: Ints = np.full(pins.shape, UNLAID)
        # Chance alone scatters the terrains. Each terrain is also favored in regions of its own.
        coarse = (int(patterns.max()) + 1, *(side // _REGION + 2 for side in pins.shape))
        self._favor = chance.fractions(int(np.prod(coarse))).reshape(coarse)

    def lay(self, run: Run) -> bool:
        """Fill `laid`, or return False if that is impossible."""
        rows, cols = self.laid.shape
        given = self._patterns, self._usable, self._offsets, self._pins
        if (possible := _possible_patterns(*given, run.check)) is None:
            return False
        self._possible = possible
        for top, left in itertools.product(range(0, rows, _BLOCK), range(0, cols, _BLOCK)):
            if (self._pins[top : top + _BLOCK, left : left + _BLOCK] == OUTSIDE).all():
                continue
            done = (top * cols + left * _BLOCK) / self.laid.size
            if not self._lay_block(top, left, lambda: run.check(0, lambda: done)):  # noqa: B023
                return False
        return True

    def _lay_block(self, top: int, left: int, check: Callable[[], None]) -> bool:
        rows, cols = self.laid.shape
        for attempt in itertools.count():
            grown = (1 << min(attempt, 20)) - 1
            reach = _BLOCK + _MARGIN + grown
            window = (
                slice(max(0, top - grown), min(rows, top + reach)),
                slice(max(0, left - grown), min(cols, left + reach)),
            )
            found, impossible, constrained = self._solve(window, attempt, check)
            if found is not None:
                kept = np.zeros(self.laid.shape, dtype=bool)
                kept[top : top + _BLOCK, left : left + _BLOCK] = True
                kept = kept[window] | (self.laid[window] != UNLAID)
                self.laid[window] = np.where(kept, found, UNLAID)
                return True
            if impossible and not constrained:
                return False
        raise AssertionError

    def _solve(
        self, window: Window, attempt: int, check: Callable[[], None]
    ) -> tuple[Ints | None, bool, bool]:
        """Return the window's patterns; or else whether there are none, and whether cells that
        were laid around it had a say in that."""
        inside = self._pins[window] != OUTSIDE
        shape, inner = inside.shape, np.argwhere(inside)
        if len(inner) * self._patterns.size > _MOST_ENTRIES:
            raise Stopped(f"stopped: a part of {shape[0]}x{shape[1]} cells is too large to settle")
        # The lattice has a point for each cell, edge and corner, and a ring of cells around.
        width = 2 * shape[1] + 5
        steps = self._offsets @ (width, 1)
        points = ((2 * inner + 3) @ (width, 1))[:, None] + steps

        ring_laid, ring_pins = (_with_ring(values, window) for values in (self.laid, self._pins))
        ring_laid[1:-1, 1:-1] = UNLAID
        fixed = np.where(ring_laid != UNLAID, ring_laid, np.maximum(ring_pins, UNLAID))
        fixed[1:-1, 1:-1] = UNLAID
        known = np.full((2 * shape[0] + 5) * width, UNLAID)
        outer = np.argwhere(fixed != UNLAID)
        around = ((2 * outer + 1) @ (width, 1))[:, None] + steps
        known[around] = self._patterns[fixed[fixed != UNLAID]]

        corner = np.array([window[0].start, window[1].start])
        places = map(tuple, (inner + corner).tolist())
        fits = np.array([self._possible.get(place, self._usable) for place in places])
        for slot in range(len(steps)):
            there = known[points[:, slot, None]]
            fits &= (there == UNLAID) | (there == self._patterns[:, slot])
        cell, pattern = np.nonzero(fits)

        tables = _tables(cell, len(inner), points[cell], self._patterns[pattern], len(known))
        restarts = Restarts(tables, self._bias(inner + corner, cell, pattern), self._chance)
        work = (_WORK_PER_ENTRY * len(tables.entry_item) + 10**6) * (1 + attempt)
        restarts.search(Prices(noise=_UNIT * min(attempt, 8)), work, check)
        found = None
        if restarts.options is not None:
            found = np.full(shape, UNLAID)
            found[inside] = pattern[restarts.options]
        return found, restarts.impossible, bool((ring_laid != UNLAID).any())

    def _bias(self, cells: Ints, cell: Ints, pattern: Ints) -> Ints:
        """Price options so that the cheapest is a draw by weight: a race of exponential clocks."""
        (top, left), (down, right) = (part.T for part in np.divmod(cells, _REGION))
        down, right = down / _REGION, right / _REGION
        favor = sum(
            self._favor[:, top + a, left + b]
            * (down if a else 1 - down)
            * (right if b else 1 - right)
            for a, b in itertools.product((0, 1), repeat=2)
        )
        pull = np.asarray(favor)[self._patterns[pattern], cell[:, None]].mean(axis=1)
        clock = _halvings(-_halvings((self._chance.fractions(len(cell)) + 2**-54) * (1 - 2**-20)))
        return np.asarray(_UNIT * (self._price[pattern] + clock - _REGION_PULL * pull), np.int32)


def _halvings(values: Ints) -> Ints:
    """The base-2 logarithm, rounded so that no machine's last digits can matter."""
    return np.asarray(np.log2(values), dtype=np.float32).astype(np.float64)


def _with_ring(values: Ints, window: Window) -> Ints:
    rows, cols = window
    ring = np.full((rows.stop - rows.start + 2, cols.stop - cols.start + 2), UNLAID)
    top, left = max(0, rows.start - 1), max(0, cols.start - 1)
    part = values[top : rows.stop + 1, left : cols.stop + 1]
    y, x = top - rows.start + 1, left - cols.start + 1
    ring[y : y + part.shape[0], x : x + part.shape[1]] = part
    return ring


def _tables(cell: Ints, cells: int, points: Ints, colors: Ints, lattice: int) -> Tables:
    once, lengths = np.ones(cells), np.full(len(cell), 1 + points.shape[1])
    items, shades = np.column_stack([cell, cells + points]), np.column_stack([0 * cell, 1 + colors])
    return make_tables(cells + lattice, once, once, lengths, items.ravel(), shades.ravel())


def _possible_patterns(
    patterns: Ints, usable: Ints, offsets: Ints, pins: Ints, check: Callable[[], None]
) -> dict[Position, Ints] | None:
    """Mark the patterns that are left for each cell that the pins restrict, by arc consistency.

    Return None if some cell has none. `offsets` lead from a cell's center to its slots, in halves.
    """
    steps, (rows, cols) = offsets.tolist(), pins.shape
    shows = patterns[..., None] == np.arange(patterns.max() + 1)  # [pattern, slot, color]
    sharing = [
        ((y - v) // 2, (x - u) // 2, slot, their_slot)
        for (slot, (y, x)), (their_slot, (v, u)) in itertools.permutations(enumerate(steps), 2)
        if (y - v) % 2 == (x - u) % 2 == 0
    ]
    pinned = np.argwhere(pins >= 0).tolist()
    left = {(y, x): np.arange(len(patterns)) == pins[y, x] for y, x in pinned}
    changed = deque(left)
    while changed:
        check()
        y, x = changed.popleft()
        colors = shows[left[y, x]].any(axis=0)
        for down, right, slot, their_slot in sharing:
            near = y + down, x + right
            if 0 <= near[0] < rows and 0 <= near[1] < cols and pins[near] != OUTSIDE:
                before = left.get(near, usable)
                after = before & colors[slot, patterns[:, their_slot]]
                if not after.any():
                    return None
                if (after != before).any():
                    left[near] = after
                    changed.append(near)
    return left
