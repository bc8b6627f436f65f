"""The places where two painted tiles do not fit."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.painting import Cell, Painting
from tilewright._puzzles.terrain.tileset import SLOT_NAMES, SLOTS


class Seam(NamedTuple):
    """Two cells, and for each point where they differ, its slot and color in either."""

    cells: tuple[Cell, Cell]
    slots: list[tuple[int, int]]
    colors: list[tuple[int, int]]

    def describe(self, painting: Painting) -> str:
        sides = []
        for k, cell in enumerate(self.cells):
            places: dict[str, list[str]] = {}
            for slot, color in zip(self.slots, self.colors, strict=True):
                name = painting.terrain.colors[color[k]][0]
                places.setdefault(name, []).append(SLOT_NAMES[slot[k]])
            has = (f"{name} at its {' and '.join(its)}" for name, its in places.items())
            sides.append(f"{list(cell)} has {' and '.join(has)}")
        return ", but ".join(sides)


class BadSeams:
    """Cells that touch only at a corner count unless a cell beside both already shows the fault."""

    def __init__(
        self, painting: Painting, lattice: Lattice, labels: Ints, has_labels: Ints
    ) -> None:
        self._painting, self._labels, self._slots = painting, labels, lattice.slots
        self._lattice, self._is_known = lattice, np.append(has_labels, False)  # for NO_CELL
        cells, is_known = np.flatnonzero(has_labels), self._is_known
        found = [np.zeros((5, 0), int)]
        for (mine, slot), (theirs, other) in itertools.permutations(enumerate(self._slots), 2):
            down, right = np.subtract(SLOTS[slot], SLOTS[other]).tolist()
            if down % 2 or right % 2 or (down, right) < (0, 0):
                continue
            near = lattice.cells_at[lattice.points[cells, mine], other // 2]
            is_bad = is_known[near] & (labels[cells, mine] != labels[near, theirs])
            first, second = cells[is_bad], near[is_bad]
            if down and right:
                is_alone = is_known[lattice.cells_at[lattice.points[first, mine]]].sum(axis=1) == 2
                first, second = first[is_alone], second[is_alone]
            found.append(
                np.stack(np.broadcast_arrays(first, 3 * down + right, second, mine, theirs))
            )
        points = np.hstack(found)
        self._points = points[:, np.lexsort(points[::-1])].T
        self._starts = np.flatnonzero(np.diff(self._points[:, :2], axis=0, prepend=-1).any(axis=1))

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Seam]:
        for start, end in itertools.pairwise([*self._starts.tolist(), len(self._points)]):
            rows = self._points[start:end].tolist()
            first, _, second = rows[0][:3]
            yield Seam(
                (self._painting.cell(first), self._painting.cell(second)),
                [(self._slots[a], self._slots[b]) for *_, a, b in rows],
                [(self._labels.item(first, a), self._labels.item(second, b)) for *_, a, b in rows],
            )

    @property
    def pairs(self) -> Ints:
        """The numbers of the two cells of each."""
        return np.asarray(self._points[self._starts][:, [0, 2]])

    def leeway(self) -> tuple[Ints, Ints]:
        """Give the corners at which a bad seam meets an empty cell, each with a color to take.

        No new tile can fit all the tiles there, so it may side with any that lies beside it. Tiles
        that touch only at the corner show no seam yet, and a pin must be fitted: neither counts.
        """
        lattice, painting = self._lattice, self._painting
        columns = [column for column, slot in enumerate(self._slots) if slot % 2]
        rows = self._points[np.isin(self._points[:, 3], columns)]
        if not len(rows):
            return rows[:, 0], rows[:, 0]
        points = np.unique(lattice.points[rows[:, 0], rows[:, 3]])
        cells = lattice.cells_at[points]  # in turn around each point
        colors, is_known = self._labels[cells, columns], self._is_known[cells]
        is_empty = np.append(painting.gids == 0, False)[cells]
        is_seam = is_known & np.roll(is_known, 1, 1) & (colors != np.roll(colors, 1, 1))
        is_wished = np.isin(cells, painting.pins) | is_known & is_empty
        is_beside = is_known & (np.roll(is_empty, 1, 1) | np.roll(is_empty, -1, 1))
        # A tile without labels may lie between the seam and the empty cell.
        is_beside |= is_known & (is_empty.any(axis=1) & ~is_beside.any(axis=1))[:, None]
        is_excused = is_seam.any(axis=1) & ~is_wished.any(axis=1)
        point, place = np.nonzero(is_beside & is_excused[:, None])
        return points[point], colors[point, place]
