"""Closing a draft's gaps by moving them, with the kernel of the same name."""

from typing import NamedTuple

import numpy as np

from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.terrain.state import CHANGED, SAME, UNLAID, WALK, Walk
from tilewright._puzzles.terrain.drafting import Drafting
from tilewright._puzzles.terrain.narrowing import SLICE_WORK, Narrowing
from tilewright._puzzles.terrain.tileset import SLOTS

_MOST_FINES = 1 << 22
_SMOOTHINGS = 8
_SPARSE_BITS = 3  # A hash table has so many doublings of room to spare.


class Manner(NamedTuple):
    """How a walk chooses its steps. The figures are beside a gap's own cost of 100."""

    cell_fine: int = 10  # for a gap that is stuck: for being in that cell,
    key_fine: int = 40  # and for having those colors there
    pull: int = 0  # towards the rows that are not begun, where any gap ends


class Walker:
    """The cells that are begun are the draft's laid ones and its gaps."""

    def __init__(
        self, narrowing: Narrowing, draft: Drafting, is_begun: Ints, chance: SeededRandom
    ) -> None:
        self._narrowing, self._draft = narrowing, draft
        self.heading = 1  # or -1, if the rows to come are above
        (count, slots), cells = narrowing.patterns.shape, narrowing.lattice.cells
        self._walk = Walk(
            points=narrowing.remaining.points,
            cells_at=narrowing.remaining.cells_at,
            allowed=narrowing.remaining.allowed,
            pulls=np.zeros(slots, np.int64),
            is_begun=is_begun,
            pattern_keys=_keys(narrowing.patterns),
            table=np.full(_room(4 * count), UNLAID, np.int32),
            laid=draft.laid,
            keys=np.empty(cells, np.int64),
            states=np.full(cells, SAME, np.uint8),
            changed=np.empty(cells, np.int32),
            moving=np.empty(cells, np.int32),
            fines=np.empty(0, np.int32),
            trail=np.empty(0, np.int64),
            status=np.zeros(1, WALK),
        )
        self._walk.status[["per_side", "width"]] = slots // 4, narrowing.allowed.shape[1]
        self._walk.status[["table_mask", "random"]] = _room(4 * count) - 1, 1 + chance.below(2**62)
        compiled.index_patterns(self._walk, count)

    def walk(self, gaps: Ints, walks: int, patience: int, manner: Manner, check: Check) -> Ints:
        """Walk from the first so many of all the gaps. Return the gaps then, never more."""
        room = min(_room(patience), _MOST_FINES)
        walk = self._walk._replace(
            fines=np.empty(room, np.int32), trail=np.empty(patience, np.int64)
        )
        draft, status = self._draft, walk.status[0]
        points = self._narrowing.lattice.points[gaps].ravel()
        left, colors = self._narrowing.colors_left(points), draft.color[points]
        # A point among gaps alone may never have had a color.
        colors = np.where(left[np.arange(len(points)), colors], colors, left.argmax(axis=1))
        walk.keys[gaps] = _keys(colors.reshape(len(gaps), -1))
        walk.changed[: len(gaps)], walk.states[gaps] = gaps, CHANGED
        walk.status[["changed", "walks", "turn"]] = len(gaps), walks, 0
        walk.status[["patience", "fines_mask"]] = patience, room - 1
        walk.status[["cell_fine", "key_fine"]] = manner.cell_fine, manner.key_fine
        downward = np.array(SLOTS)[self._narrowing.lattice.slots, 0]
        walk.pulls[:] = manner.pull * self.heading * downward
        compiled.look_up_changed(walk)
        is_done = False
        while not is_done:
            check()
            status["work"] = 0
            is_done = compiled.walk_slice(walk, SLICE_WORK)
            self._narrowing.work += int(status["work"])
        for _ in range(_SMOOTHINGS):
            if not compiled.smooth_changed(walk, draft.color):
                break
        cells = walk.changed[: status["changed"]]
        walk.states[cells], is_laid = SAME, draft.laid[cells] != UNLAID
        draft.put(cells[is_laid], draft.laid[cells[is_laid]])
        draft.take_up(cells[~is_laid])
        return np.asarray(cells[~is_laid])


def _keys(colors: Ints) -> Ints:
    return np.asarray((colors.astype(np.int64) << 8 * np.arange(colors.shape[1])).sum(axis=1))


def _room(entries: int) -> int:
    return 1 << (entries - 1).bit_length() + _SPARSE_BITS
