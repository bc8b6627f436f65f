"""A map to be laid in which painted tiles give way, as few as are found to be enough."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._engine.running.run import Run
from tilewright._errors import Stopped, plural
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.conflict_text import Conflict, name_cells
from tilewright._puzzles.terrain.conflicts import MOST_CONFLICTS
from tilewright._puzzles.terrain.model import MapModel
from tilewright._puzzles.terrain.painting import Painting
from tilewright._puzzles.terrain.tileset import Tileset

_SPARING_ROUNDS = 8  # in which a conflict loses one tile. Later it loses all.


class MendingModel(MapModel):
    """Pins never give way, so its `conflicts` have no other painted cells."""

    def __init__(self, painting: Painting, tileset: Tileset, *wishes: Any) -> None:
        super().__init__(painting, tileset, *wishes)
        self._given = tileset, *wishes
        self._is_pinned = np.isin(np.arange(self.lattice.cells), painting.pins)

    @property
    def notes(self) -> list[str]:
        return [conflict.text for conflict in self.conflicts or []]

    def solve(self, run: Run) -> list[TileMap]:
        gids, rounds = self.painting.gids.copy(), itertools.count()
        gids.flat[self._outvoted()] = 0
        while True:
            model = MapModel(replace(self.painting, gids=gids.copy()), *self._given)
            try:
                if found := model.complete(run, most_conflicts=gids.size):
                    return [self._restored(found[0])]
            except Stopped as stop:
                stop.best = list(map(self._restored, stop.best))
                raise
            conflicts = model.conflicts or []
            going = [self._movable(each, gids) for each in conflicts]
            if lasting := [each for each, its in zip(conflicts, going, strict=True) if not its]:
                self.conflicts = lasting[:MOST_CONFLICTS]
                return []
            run.check()  # A stop leaves conflicts unexplained.
            most = 1 if next(rounds) < _SPARING_ROUNDS else None
            gids.flat[[cell for its in going for cell in its[:most]]] = 0

    def _outvoted(self) -> Ints:
        """List the cells that differ at some point from a pin there, or else from most cells."""
        lattice, (labels, is_painted) = self.lattice, self.painting.labels()
        cells, shown = np.flatnonzero(is_painted), np.zeros(lattice.cells_at.shape, np.uint8)
        say = np.zeros_like(shown)
        for column, slot in enumerate(lattice.slots):
            place = lattice.points[cells, column], slot // 2
            shown[place], say[place] = labels[cells, column], 1 + 3 * self._is_pinned[cells]
        votes = np.einsum("pab,pb->pa", shown[:, :, None] == shown[:, None], say)
        winner = np.take_along_axis(shown, votes.argmax(axis=1)[:, None], axis=1)
        return np.asarray(lattice.cells_at[(say == 1) & (shown != winner)])

    def _movable(self, conflict: Conflict, gids: Ints) -> list[int]:
        """List its painted cells but for pins, with the most lonely first."""
        top, left, _, cols = self.painting.box
        cells = [(row - top) * cols + col - left for row, col in conflict.painted]
        return sorted(
            (cell for cell in cells if not self._is_pinned[cell]),
            key=lambda cell: np.count_nonzero(gids.flat[self.lattice.around(cell, 2)]),
        )

    def _restored(self, laid: TileMap) -> TileMap:
        """Put back the tiles whose labels came out the same, and name the others."""
        before, gids = self.painting, np.array(laid.tiles)
        (old, is_painted), (new, _) = before.labels(), replace(before, gids=gids).labels()
        is_same = (old == new).all(axis=1)
        gids.flat[is_painted & is_same] = before.gids.flat[is_painted & is_same]
        notes = laid.notes
        if changed := list(map(before.cell, np.flatnonzero(is_painted & ~is_same).tolist())):
            count = plural(len(changed), "painted tile")
            notes = (f"replaced {count}, at {name_cells(changed)}", *notes)
        return replace(laid, tiles=tuple(map(tuple, gids.tolist())), notes=notes)
