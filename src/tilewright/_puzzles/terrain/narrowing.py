"""Ruling out the terrains that a point cannot have, given what is painted."""

import numpy as np

from tilewright._engine.memo.remainder import components
from tilewright._engine.model import Check
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import IDLE, STATUS, TRAIL, WAITING, Remaining
from tilewright._puzzles.terrain.lattice import Lattice

SLICE_WORK = 1_000_000  # Work is counted in steps of the kernels, of about 5 ns.

_CALL_WORK = 10_000


class Narrowing:
    """`patterns` are those that may be laid. `labels[cell]` is the pattern of a painted cell.

    `leeway` has some points, and for each a color that the painted cells there do not rule out.
    """

    def __init__(
        self, lattice: Lattice, patterns: Ints, labels: Ints, leeway: tuple[Ints, Ints]
    ) -> None:
        self.lattice, self.patterns, self.labels = lattice, patterns, labels
        colors = 1 + max(int(patterns.max(initial=0)), int(labels.max()))
        self.bit_of = np.packbits(np.eye(colors, dtype=bool), axis=1, bitorder="little")
        slots, width, words = patterns.shape[1], self.bit_of.shape[1], len(patterns) // 64 + 1
        shows = np.zeros((slots, 8 * width, 64 * words), bool)
        shows[np.arange(slots), patterns, np.arange(len(patterns))[:, None]] = True
        showing = np.packbits(shows, axis=2, bitorder="little").view(np.int64)
        fitting = np.zeros((slots, width, 1, words), np.int64)
        for bit in range(8):
            fitting = np.concatenate([fitting, fitting | showing[:, bit::8, None]], axis=2)
        self.allowed = np.zeros((len(lattice.cells_at), width), np.uint8)
        self._leeway = np.zeros_like(self.allowed)
        np.bitwise_or.at(self._leeway, leeway[0], self.bit_of[leeway[1]])
        self.remaining = Remaining(
            points=lattice.points.ravel(),
            cells_at=lattice.cells_at.ravel(),
            allowed=self.allowed.ravel(),
            fitting=fitting.ravel(),
            activity=np.zeros(lattice.cells, np.uint8),
            queue=np.empty(lattice.cells, np.int32),
            fits=np.empty(words, np.int64),
            trail=np.empty(TRAIL, np.int64),
            status=np.zeros(1, STATUS),
        )
        self._status = self.remaining.status[0]
        self.remaining.status[["slots", "width", "words"]] = slots, width, words
        self._status["room"] = lattice.cells

    @property
    def work(self) -> int:
        """All that has been done for this map. Choices depend on it, and never on a clock."""
        return int(self._status["work"])

    @work.setter
    def work(self, work: int) -> None:
        self._status["work"] = work

    def narrow(self, empty: Ints, painted: Ints, check: Check) -> Ints:
        """Start afresh with just these cells. Return the empty ones that no pattern fits."""
        self._start(empty, painted)
        try:
            return settle(self.remaining, empty, check)
        finally:
            self.remaining.activity[empty] = IDLE

    def fits_paint(self, empty: Ints, painted: Ints) -> Ints:
        """Start afresh, and tell for each cell whether a pattern fits the painted ones it meets."""
        self._start(empty, painted)
        return np.asarray(self._words(empty).any(axis=1))

    def fits(self, cells: Ints) -> Ints:
        """Tell for some of the empty cells which patterns are left."""
        bits = self._words(cells).view(np.uint8)
        return np.unpackbits(bits, axis=1, count=len(self.patterns), bitorder="little").view(bool)

    def colors_left(self, points: Ints) -> Ints:
        """Tell for some points of the empty cells which colors are left."""
        count = len(self.bit_of)
        return np.unpackbits(self.allowed[points], axis=1, count=count, bitorder="little") > 0

    def parts(self, cells: Ints) -> Ints:
        """Number the parts that some empty cells fall into, which share only decided points."""
        points = self.lattice.points[cells]
        cell, slot = np.nonzero(np.bitwise_count(self.allowed[points]).sum(axis=2) > 1)
        distinct, numbers = np.unique(points[cell, slot], return_inverse=True)
        return components(numbers, cell, len(distinct), len(cells))

    def _start(self, empty: Ints, painted: Ints) -> None:
        points, allowed = self.lattice.points, self.allowed
        allowed[points[empty]] = np.bitwise_or.reduce(self.bit_of)
        for slot in range(points.shape[1]):
            its = points[painted, slot]
            allowed[its] &= self.bit_of[self.labels[painted, slot]] | self._leeway[its]
        self.work += _CALL_WORK + 4 * points.shape[1] * len(painted)

    def _words(self, cells: Ints) -> Ints:
        words = np.empty((len(cells), len(self.remaining.fits)), np.int64)
        compiled.list_fits(self.remaining, cells.astype(np.int32), len(cells), words.ravel())
        return words


def settle(remaining: Remaining, cells: Ints, check: Check) -> Ints:
    """Make cells live, and narrow from there. Return those that no pattern fits, now idle."""
    remaining.queue[: len(cells)], remaining.activity[cells] = cells, WAITING
    remaining.status[["first", "waiting", "dead"]] = 0, len(cells), 0
    status, dead = remaining.status[0], np.empty_like(remaining.queue)  # Any live cell may die.
    while status["waiting"]:
        check()
        compiled.narrow_slice(remaining, dead, SLICE_WORK)
    return dead[: status["dead"]]
