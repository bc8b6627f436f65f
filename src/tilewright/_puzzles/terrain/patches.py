"""Steering how much there is of each terrain, and how large its patches are.

A **sketch** gives every point the terrain that is wanted there, and the patterns that come closest
to it are the cheapest. The tiles may not be able to follow it, as when two terrains need a third
between them. So the map is measured, the sketch is corrected, and the map is laid again.
"""

import math
from collections.abc import Callable

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.laying import Check, Preference, halvings
from tilewright._puzzles.terrain.motifs import find_motif
from tilewright._puzzles.terrain.narrowing import Narrowing

USUAL_PATCH = 12

_CLOSE_ENOUGH = 0.015
_PULL = 20.0  # halvings of the odds, for each step by which a slot is off the sketch
_MOST_WEIGHT = 4.0  # halvings that the probabilities of tiles may count for
_FEWEST_TRIES, _MOST_TRIES = 6, 24
_WORK = 1_000_000  # after which the fewest tries must do
_PATIENCE, _LEAST_PATIENCE = 3, 100_000  # a try's work: as a multiple of the first's, and at least
_TRIES_PER_LANDSCAPE = 5
_PAINTED_PULL = 3.0  # how much the painting raises or lowers a landscape, in the noise's deviations

Lay = Callable[[Preference, Check], Ints]


class _TooHard(Exception):  # noqa: N818
    pass


class Steering:
    """`shares` maps colors to their part of all labels. The other colors divide the rest by `odds`.

    `weights` are those of the patterns, without the odds of their colors.
    """

    def __init__(
        self,
        narrowing: Narrowing,
        is_empty: Ints,
        is_painted: Ints,
        weights: Ints,
        odds: Ints,
        shares: dict[int, float],
        seed: int,
    ) -> None:
        self._lattice, self._patterns = narrowing.lattice, narrowing.patterns
        self._labels, self._is_empty, self._is_painted = narrowing.labels, is_empty, is_painted
        self._seed, self._named = seed, np.array(list(shares), int)
        self._is_laid = np.isin(np.arange(len(odds)), self._patterns)
        self._odds = odds * self._is_laid
        self._odds[self._named] = 0
        self._price = -np.clip(halvings(weights / np.median(weights)), -_MOST_WEIGHT, _MOST_WEIGHT)

        painted = np.bincount(self._labels[is_painted & ~is_empty].ravel(), minlength=len(odds))
        slots = int(is_empty.sum()) * self._patterns.shape[1]
        lacking = np.array(list(shares.values())) * (slots + painted.sum()) - painted[self._named]
        self._needed = self._feasible(lacking / slots)  # of the labels that are to be laid

        self._steps = steps = _steps_between(self._patterns, len(odds))
        has_no_share = ~np.isin(np.arange(len(odds)), self._named)
        self._order = np.lexsort(((steps == 1).sum(axis=1), has_no_share))
        # Where the sketch cannot be followed, terrains without a share are the ones to fill in.
        extra = np.zeros(len(odds))
        extra[self._named] = np.where(self._needed > 0, 0.25, 2)
        self._cost = _PULL * (steps + extra * (steps > 0))
        self._sketch = np.zeros(len(self._lattice.cells_at), np.uint8)
        self._motifs: dict[int, Ints] = {}

        self._narrowing, self._most_work = narrowing, math.inf  # for one try
        self._best: Ints | None = None
        self._least = math.inf  # how far its worst share is off
        self.stop: Stopped | None = None

    def prices(self, cells: Ints, cell: Ints, pattern: Ints) -> Ints:
        wanted, total = self._sketch[self._lattice.points[cells]], self._price
        for colors, shown in zip(wanted.T, self._patterns.T, strict=True):
            total = total + self._cost[colors][:, shown]
        return np.asarray(total[cell, pattern])

    def best(self, lay: Lay, patch: int | None, check: Check) -> Ints:
        """Lay the map until the shares are met. A stop after the first map is kept in `stop`."""
        try:
            self._steer(lay, patch, check)
            if self._least > 2 * _CLOSE_ENOUGH and self._simplify(check):
                self._steer(lay, patch, check)
        except Stopped as stop:
            if self._best is None:
                raise
            self.stop = stop
        assert self._best is not None
        return self._best

    def _steer(self, lay: Lay, patch: int | None, check: Check) -> None:
        """Correct the sketch after each try. Unless `patch` is given, the patches may grow."""
        size, largest = patch or USUAL_PATCH, max(self._lattice.size)
        aim, gain = self._needed, np.ones(len(self._needed))
        least, last, deadline = math.inf, 0 * aim, self._narrowing.work + _WORK
        for attempt in range(_MOST_TRIES):
            if attempt >= _FEWEST_TRIES and self._narrowing.work > deadline:
                break
            # On one landscape, a share may jump past the wanted value. Then another is tried.
            self._draw(aim, min(size, largest), attempt // _TRIES_PER_LANDSCAPE, check)
            if (off := self._try(lay)) is None:
                break
            error, before = abs(off).max(initial=0), least
            least = min(least, error)
            if least <= _CLOSE_ENOUGH * (1 if attempt < _TRIES_PER_LANDSCAPE else 2):
                break
            # Correct more where the last correction did little, and less where it overshot.
            is_slow = (off * last > 0) & (abs(off) > abs(last) / 2)
            gain = np.clip(gain * np.where(off * last < 0, 0.6, 1 + 0.6 * is_slow), 0.2, 4)
            wished, last = aim + gain * off, off
            old, aim = aim, self._feasible(wished)
            # Larger patches have less border, which leaves more room for each terrain.
            is_cramped = abs(aim - wished).max() > _CLOSE_ENOUGH
            is_stuck = abs(aim - old).max() < _CLOSE_ENOUGH / 10
            if is_cramped and (is_stuck or error > before / 2) and not patch and size < largest:
                size, gain = 2 * size, np.ones(len(aim))
            elif is_stuck:
                break

    def _try(self, lay: Lay) -> Ints | None:
        """Lay the sketch and tell how far each share is short, unless it proves much too hard."""
        start = self._narrowing.work

        def check() -> None:
            if self._narrowing.work - start > self._most_work:
                raise _TooHard

        try:
            laid = lay(self, check)
        except _TooHard:
            return None
        if self._best is None:
            self._most_work = max(_LEAST_PATIENCE, _PATIENCE * (self._narrowing.work - start))
        counts = np.bincount(self._patterns[laid].ravel(), minlength=len(self._odds))
        off: Ints = self._needed - counts[self._named] / counts.sum()
        if (error := abs(off).max(initial=0)) < self._least:
            self._best, self._least = laid, error
        return off

    def _simplify(self, check: Check) -> bool:
        """Make the sketches easier to follow, and tell whether that changes anything.

        Terrains with no plain tile get a motif, and one terrain takes all that has no share.
        """
        chance, free = SeededRandom(self._seed, "motifs"), np.flatnonzero(self._odds)
        motifs = {
            color: find_motif(self._lattice, self._patterns, color, chance, check)
            for color in np.flatnonzero(self._is_laid).tolist()
        }
        if len(free) > 1:
            taken = [np.isin(motifs[color], self._named).mean() for color in free.tolist()]
            borders = (self._steps[free] == 1).sum(axis=1)
            self._odds[free[np.lexsort((-self._odds[free], -borders, taken))[1:]]] = 0
        self._motifs = {color: its for color, its in motifs.items() if (its != color).any()}
        return len(free) > 1 or bool(self._motifs)

    def _feasible(self, aim: Ints) -> Ints:
        aim = np.maximum(aim, 0) * self._is_laid[self._named]
        return np.asarray(aim / max(1, aim.sum()))

    def _draw(self, aim: Ints, patch: int, number: int, check: Check) -> None:
        """Give each terrain the highest places of a random landscape of its own.

        Those with a share choose first. The one that borders on most others fills the rest.
        """
        areas = self._odds * max(0, 1 - aim.sum()) / (self._odds.sum() or 1)
        areas[self._named] = aim
        areas = areas if areas.any() else 1.0 * self._is_laid
        order = self._order[areas[self._order] > 0]
        wanted, free = np.full(self._lattice.cells, order[-1]), np.flatnonzero(self._is_empty)
        counts = np.rint(areas / areas.sum() * len(free)).astype(int)
        for color in order[:-1].tolist():
            check()
            height = self._landscape(color, patch, number)[free]
            highest = np.argsort(-height, kind="stable")[: counts[color]]
            wanted[free[highest]] = color
            free = np.delete(free, highest)
        for points in self._lattice.points[self._is_empty].T:
            self._sketch[points] = wanted[self._is_empty]
        self._add_borders(order, check)
        points = self._lattice.points[self._is_empty]
        rows, cols = (each[self._is_empty] for each in self._lattice.squares)
        plain = self._sketch[points]
        for color, motif in self._motifs.items():
            shown = motif[rows % motif.shape[0], cols % motif.shape[1]]
            self._sketch[points[plain == color]] = shown[plain == color]

    def _add_borders(self, order: Ints, check: Check) -> None:
        """Where terrains meet that no tile joins, draw those that lead from one to the other."""
        points, sketch, steps = self._lattice.points[self._is_empty], self._sketch, self._steps
        is_settled = np.zeros(len(sketch), bool)
        for color in order[:-1].tolist():
            is_near = sketch == color
            is_settled |= is_near
            is_joined = steps[color] < len(steps)
            for distance in range(1, steps[color, is_joined].max()):
                check()
                is_near[points[is_near[points].any(axis=1)]] = True
                # For each terrain, the one on the way to it that is so far from this one.
                between = np.argmin(np.where(steps[color] == distance, steps, len(steps)), axis=1)
                is_cut = is_near & ~is_settled & (is_joined & (steps[color] > distance))[sketch]
                sketch[is_cut] = between[sketch[is_cut]]
                is_settled |= is_cut

    def _landscape(self, color: int, patch: int, number: int) -> Ints:
        """Blur noise, so that its hills are about `patch` across. Painted patches go on in it."""
        lattice, (rows, cols) = self._lattice, self._lattice.size
        # Blurred noise crosses its mean once in so many deviations of the blur.
        blurs = [patch / (math.pi * math.sqrt(2))] * 2
        if lattice.layout.is_staggered:
            blurs = [blurs[0] * math.sqrt(2), blurs[0] / math.sqrt(2)]
            blurs = blurs if lattice.layout.stagger_axis == "y" else blurs[::-1]
        # The blur wraps. A margin hides that where the map does not.
        axes = zip(lattice.size, blurs, lattice.wrap, strict=True)
        shape = [side + (0 if wraps else min(side, int(4 * blur))) for side, blur, wraps in axes]
        down, right = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
        blur = np.exp(-2 * math.pi**2 * ((blurs[0] * down) ** 2 + (blurs[1] * right) ** 2))

        def blurred(values: Ints) -> Ints:
            return np.fft.irfft2(np.fft.rfft2(values, shape, (0, 1)) * blur, shape, (0, 1))

        noise = SeededRandom(self._seed, f"terrain {color} {number}").fractions(shape[0] * shape[1])
        height = blurred(noise.reshape(shape) - noise.mean())
        height /= height.std() or 1
        if self._is_painted.any():
            pull = (2 * (self._labels == color).mean(axis=1) - 1) * self._is_painted
            height += _PAINTED_PULL * blurred(pull.reshape(rows, cols))
        # Rounded, so that no machine's last digits can matter.
        return np.asarray(height[:rows, :cols].ravel().astype(np.float32))


def _steps_between(patterns: Ints, colors: int) -> Ints:
    """Count the borders to cross from each terrain to each other."""
    steps = np.full((colors, colors), colors)
    steps[patterns[:, :, None], patterns[:, None, :]] = 1
    np.fill_diagonal(steps, 0)
    for via in range(colors):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return steps
