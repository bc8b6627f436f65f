"""Steering how much there is of each terrain, and how large its patches are.

A **sketch** gives every point the terrain that is wanted there, and the patterns that come closest
to it are the likeliest. The tiles may not be able to follow it, as when two terrains need a third
between them. So the map is measured, the sketch is corrected, and the map is laid again.
"""

import math
from collections.abc import Callable

import numpy as np

from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.borders import all_borders, safe_borders, steps_between
from tilewright._puzzles.terrain.drafting import Preference
from tilewright._puzzles.terrain.motifs import find_motifs
from tilewright._puzzles.terrain.narrowing import Narrowing

USUAL_PATCH = 12

_CLOSE_ENOUGH = 0.015
_PULL = 20.0  # halvings of the odds, for each step by which a slot is off the sketch
_MOST_PULL = 120.0  # Eight slots together must not bring the odds down to 0.
_MOST_WEIGHT = 16.0  # the factor that the probabilities of tiles may count for
_UNSAFE_ODDS = 2.0**-30  # of a pattern with a border that no sketch has
_HINT = 0.01  # how much a terrain's part of the painting counts, beside the area that it is to get
_FEWEST_TRIES, _MOST_TRIES = 6, 24
_WORK = 10**9  # after which the fewest tries must do
_PATIENCE, _LEAST_PATIENCE = 3, 2 * 10**8  # a try's work: times the first's, and at least
_TRIES_PER_LANDSCAPE = 5
_FFT_STEP = 32  # A side that is a multiple of it is quick to transform.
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
        self._plain_weights = np.clip(weights / np.median(weights), 1 / _MOST_WEIGHT, _MOST_WEIGHT)

        painted = np.bincount(self._labels[is_painted & ~is_empty].ravel(), minlength=len(odds))
        slots = int(is_empty.sum()) * self._patterns.shape[1]
        lacking = np.array(list(shares.values())) * (slots + painted.sum()) - painted[self._named]
        self._needed = self._feasible(lacking / slots)  # of the labels that are to be laid

        sizes = self._areas(self._needed) + _HINT * painted / max(1, painted.sum())
        self._use_borders(safe_borders(self._patterns, sizes))
        self._sketch = np.zeros(len(self._lattice.cells_at), np.uint8)
        self._points = np.ascontiguousarray(self._lattice.points[is_empty].T)  # [slot, empty cell]
        self._motifs: dict[int, Ints] = {}

        self._narrowing, self._most_work = narrowing, math.inf  # for one try
        self._best: Ints | None = None
        self._least = math.inf  # how far its worst share is off
        self.stop: Stopped | None = None

    def _use_borders(self, borders: Ints) -> None:
        """Let the sketches have only these borders."""
        self._steps = steps = steps_between(borders)
        is_used = borders[self._patterns[:, :, None], self._patterns[:, None]].all(axis=(1, 2))
        self.weights = self._plain_weights * np.where(is_used, 1, _UNSAFE_ODDS)
        self._has_all_borders = bool(is_used.all())
        has_no_share = ~np.isin(np.arange(len(steps)), self._named)
        self._order = np.lexsort(((steps == 1).sum(axis=1), has_no_share))
        # Where the sketch cannot be followed, terrains without a share are the ones to fill in.
        # If one terrain is to have everything, not even a speck of them is wanted.
        extra = np.full(len(steps), float((self._needed == 1).any()))
        extra[self._named] = np.where(self._needed > 0, 0.25, 2)
        self._factors = np.exp2(-np.minimum(_PULL * (steps + extra * (steps > 0)), _MOST_PULL))

    def odds(self, cells: Ints) -> tuple[Ints, Ints]:
        return self._factors, self._sketch[self._lattice.points[cells]]

    def best(self, lay: Lay, patch: int | None, check: Check) -> Ints:
        """Lay the map until the shares are met. A stop after the first map is kept in `stop`."""
        try:
            self._steer(lay, patch, check)
            if self._least > 2 * _CLOSE_ENOUGH and not self._has_all_borders:
                self._use_borders(all_borders(self._patterns, len(self._odds)))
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
        motifs = find_motifs(self._lattice, self._patterns, self._named, chance, check)
        if len(free) > 1:
            taken = [np.isin(motifs.get(each, each), self._named).mean() for each in free.tolist()]
            borders = (self._steps[free] == 1).sum(axis=1)
            self._odds[free[np.lexsort((-self._odds[free], -borders, taken))[1:]]] = 0
        self._motifs = motifs
        return len(free) > 1 or bool(motifs)

    def _feasible(self, aim: Ints) -> Ints:
        aim = np.maximum(aim, 0) * self._is_laid[self._named]
        return np.asarray(aim / max(1, aim.sum()))

    def _areas(self, aim: Ints) -> Ints:
        areas: Ints = self._odds * max(0, 1 - aim.sum()) / (self._odds.sum() or 1)
        areas[self._named] = aim
        return areas if areas.any() else 1.0 * self._is_laid

    def _draw(self, aim: Ints, patch: int, number: int, check: Check) -> None:
        """Give each terrain the highest places of a random landscape of its own.

        Those with a share choose first. The one that borders on most others fills the rest.
        """
        areas = self._areas(aim)
        order = self._order[areas[self._order] > 0]
        wanted = np.full(self._lattice.cells, order[-1], np.uint8)
        free = np.flatnonzero(self._is_empty)
        counts = np.rint(areas / areas.sum() * len(free)).astype(int)
        for color in order[:-1].tolist():
            check()
            highest = _highest(self._landscape(color, patch, number)[free], counts[color])
            wanted[free[highest]] = color
            free = np.delete(free, highest)
        wanted = wanted[self._is_empty]
        for points in self._points:
            self._sketch[points] = wanted
        self._add_borders(order, check)
        if self._motifs:
            self._add_motifs()

    def _add_motifs(self) -> None:
        rows, cols = (each[self._is_empty] for each in self._lattice.squares)
        plain = self._sketch[self._points]
        for color, motif in self._motifs.items():
            shown = motif[rows % motif.shape[0], cols % motif.shape[1]].T
            self._sketch[self._points[plain == color]] = shown[plain == color]

    def _add_borders(self, order: Ints, check: Check) -> None:
        """Where terrains meet that no tile joins, draw those that lead from one to the other."""
        points, sketch, steps = self._points, self._sketch, self._steps
        is_settled = np.zeros(len(sketch), bool)
        for color in order[:-1].tolist():
            is_near = sketch == color
            is_settled |= is_near
            is_joined = steps[color] < len(steps)
            for distance in range(1, steps[color, is_joined].max()):
                check()
                is_far = ~is_settled & (is_joined & (steps[color] > distance))[sketch]
                if not is_far.any():
                    break
                is_near[points[:, is_near[points].any(axis=0)]] = True
                # For each terrain, the one on the way to it that is so far from this one.
                between = np.argmin(np.where(steps[color] == distance, steps, len(steps)), axis=1)
                is_cut = is_near & is_far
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
        shape = [
            side if wraps else -(-(side + min(side, int(4 * blur))) // _FFT_STEP) * _FFT_STEP
            for side, blur, wraps in axes
        ]
        down, right = (
            np.exp(-2 * (math.pi * blur * np.fft.fftfreq(side)) ** 2)
            for blur, side in zip(blurs, shape, strict=True)
        )
        noise = SeededRandom(self._seed, f"terrain {color} {number}").fractions(shape[0] * shape[1])
        height = noise.reshape(shape)
        if self._is_painted.any():
            # The deviation that the noise has once it is blurred.
            deviation = math.sqrt((down**2).mean() * (right**2).mean() / 12)
            share = (self._labels[self._is_painted] == color).mean(axis=1)
            pull = _PAINTED_PULL * deviation * (2 * share - 1)
            height[:rows, :cols][self._is_painted.reshape(rows, cols)] += pull
        waves = np.fft.rfft2(height - height.mean())
        height = np.fft.irfft2(waves * np.outer(down, right[: waves.shape[1]]), shape)
        # Rounded, so that no machine's last digits can matter.
        return np.asarray(height[:rows, :cols].ravel().astype(np.float32))


def _highest(heights: Ints, count: int) -> Ints:
    """Give the places of so many of the greatest. Of equals, the first are taken."""
    if not 0 < count < len(heights):
        return np.arange(len(heights))[:count]
    least = np.partition(heights, -count)[-count]
    return np.append(np.flatnonzero(heights > least), np.flatnonzero(heights == least))[:count]
