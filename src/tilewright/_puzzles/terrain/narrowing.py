"""Ruling out the terrains that a point cannot have, by arc consistency on many cells at once.

A point's terrains are bits in bytes, and a cell's patterns are bits in words.
"""

from collections.abc import Callable

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.lattice import Lattice

_BATCH_WORDS = 1 << 20
_ROUND_WORK = 500  # the cost of a round in itself, counted in cells


class Narrowing:
    """`patterns` are those that may be laid. `labels[cell]` is the pattern of a painted cell.

    `leeway` has some points, and for each a color that the painted cells there do not rule out.
    """

    def __init__(
        self, lattice: Lattice, patterns: Ints, labels: Ints, leeway: tuple[Ints, Ints]
    ) -> None:
        self.lattice, self.patterns, self.labels = lattice, patterns, labels
        self.work = 0
        colors = 1 + max(int(patterns.max(initial=0)), int(labels.max()))
        self._bit_of = np.packbits(np.eye(colors, dtype=bool), axis=1, bitorder="little")
        slots, width, words = patterns.shape[1], self._bit_of.shape[1], len(patterns) // 64 + 1
        shows = np.zeros((slots, 8 * width, 64 * words), bool)
        shows[np.arange(slots), patterns, np.arange(len(patterns))[:, None]] = True
        packed = np.packbits(shows, axis=2, bitorder="little").view(np.uint64)
        self._showing = packed[:, :colors]  # [slot, color] -> the patterns that have it there
        # [slot, which byte, its value] -> the patterns that have one of those colors there
        self._fitting = np.zeros((slots, width, 1, words), np.uint64)
        for bit in range(8):
            more = self._fitting | packed[:, bit::8, None]
            self._fitting = np.concatenate([self._fitting, more], axis=2)
        self._allowed = np.zeros((len(lattice.cells_at), width), np.uint8)
        self._leeway = np.zeros_like(self._allowed)
        np.bitwise_or.at(self._leeway, leeway[0], self._bit_of[leeway[1]])
        self._is_live = np.zeros(lattice.cells, bool)

    def narrow(self, empty: Ints, painted: Ints, check: Callable[[], object]) -> Ints:
        """Start afresh with just these cells. Return the empty ones that no pattern fits."""
        points, allowed = self.lattice.points, self._allowed
        allowed[points[empty]] = 255
        for slot in range(points.shape[1]):
            its = points[painted, slot]
            allowed[its] &= self._bit_of[self.labels[painted, slot]] | self._leeway[its]
        self._is_live[empty] = True
        dead, waiting, step = [empty[:0]], empty, _BATCH_WORDS // self._showing[0].size + 1
        try:
            while len(waiting):
                self.work += len(waiting) + _ROUND_WORK
                changed = []
                for start in range(0, len(waiting), step):
                    check()
                    cells = waiting[start : start + step]
                    fits = self._words(cells)
                    has_any = fits.any(axis=1)
                    dead.append(cells[~has_any])
                    self._is_live[dead[-1]] = False
                    changed += self._keep_shown(cells[has_any], fits[has_any])
                waiting = self.lattice.touching(np.concatenate(changed))
                waiting = waiting[self._is_live[waiting]]
        finally:
            self._is_live[empty] = False
        return np.concatenate(dead)

    def fits(self, cells: Ints) -> Ints:
        """Tell for some of the empty cells which patterns are left."""
        bits = self._words(cells).view(np.uint8)
        return np.unpackbits(bits, axis=1, count=len(self.patterns), bitorder="little").view(bool)

    def colors_left(self, points: Ints) -> Ints:
        """Tell for some points of the empty cells which colors are left."""
        count = len(self._bit_of)
        return np.unpackbits(self._allowed[points], axis=1, count=count, bitorder="little") > 0

    def _words(self, cells: Ints) -> Ints:
        allowed = self._allowed[self.lattice.points[cells].T]
        slots, width = (np.arange(length) for length in self._fitting.shape[:2])
        by_byte = self._fitting[slots[:, None, None], width[:, None], allowed.transpose(0, 2, 1)]
        return np.ascontiguousarray(np.bitwise_and.reduce(np.bitwise_or.reduce(by_byte, axis=1)))

    def _keep_shown(self, cells: Ints, fits: Ints) -> list[Ints]:
        """Leave the cells' points only the colors that their patterns show. List those changed."""
        changed = []
        for slot, showing in enumerate(self._showing):
            shown = np.packbits((fits[:, None] & showing).any(axis=2), axis=1, bitorder="little")
            points = self.lattice.points[cells, slot]
            before = self._allowed[points]
            self._allowed[points] = after = before & shown
            changed.append(points[(after != before).any(axis=1)])
        return changed
