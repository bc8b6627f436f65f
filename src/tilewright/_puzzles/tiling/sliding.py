"""Running the sliding kernel on assemblies, which are rows of placements."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.symmetry.placements import PAD
from tilewright._errors import InputError, Stopped
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.sliding import state
from tilewright._puzzles.tiling.assembly import Slide, bits
from tilewright._puzzles.tiling.pieces import Piece
from tilewright._puzzles.tiling.placements import Placements

MAX_SIDE = state.FREE // 100  # No piece can get further from another than all their sides.
_FIRST_CAPACITY, _MOST_CAPACITY, _PAIRS = 1 << 14, 1 << 30, 1 << 15
MOST_ROWS = 500  # at once, which keeps the numbers of their placements within PLACEMENT_BITS
_NO_KEY = -2
_NODE_BYTES = 72  # besides its places


class Slider:
    """One thread's arrays."""

    def __init__(
        self, placements: Placements, wants_moves: bool, memory: Callable[[], int]
    ) -> None:
        self._placements, self._memory, pieces = placements, memory, placements.pieces
        points = placements.board.points - placements.board.points.min(axis=0)
        weights = 1 << state.KEY_BITS * ((np.arange(points.shape[1]) - np.arange(3)[:, None]) % 3)
        self._keys = np.column_stack([weights @ points.T, [_NO_KEY] * 3])  # The last is for PAD.
        bit = {group: 1 << k for k, group in enumerate({g for p in pieces for g in p.groups})}
        self._may_stay = np.array([sum(bit[group] for group in p.groups) for p in pieces])
        self._is_sure = np.array([bool(p.groups) and not p.has_partial_groups for p in pieces])
        self._counts_groups = bool(self._may_stay[~self._is_sure].any())
        self._status = np.zeros(1, state.STATUS)
        self._status["axes"] = placements.board.grid.dimensions
        self._status["pair_mask"] = _PAIRS - 1
        self._status["wants_moves"] = wants_moves or self._counts_groups
        most = state.MOST_PIECES + 1
        self._arrays: dict[str, Ints] = {
            **{name: np.zeros(most, np.int32) for name in ("pieces", "members")},
            **{
                name: np.zeros(2 * most, np.int64)
                for name in ("origin", "waiting", "lain", "pushes", "choices")
            },
            "factors": (SeededRandom(0, "sliding").fractions(3 * most) * 2**53).astype(np.int64),
            "pairs": np.zeros(state.PAIR_WORDS * _PAIRS, np.int64),
            "distances": np.zeros(3 * most * most, np.int32),
        }
        self._width = 0

    def apart(self, rows: Ints, check: Callable[[], object]) -> dict[int, list[Slide]]:
        """Give the numbers of the rows that come apart, each with its slides if they are wanted."""
        self._load(rows)
        status, found = self._status[0], dict[int, list[Slide]]()
        arrays = state.Sliding(self._status, **self._arrays)
        while (outcome := compiled.slide_slice(arrays, SLICE_WORK)) != state.DONE:
            check()
            if outcome == state.FULL:
                del arrays
                self._allocate(4 * int(status["capacity"]))
                arrays = state.Sliding(self._status, **self._arrays)
            elif outcome == state.CAME_APART:
                log = arrays.log.reshape(-1, state.MOVE_WORDS)[: status["logged"]]
                number, slides = int(status["row"]) - 1, list(map(Slide._make, log.tolist()))
                if not self._counts_groups or self._groups_suffice(rows[number], slides):
                    found[number] = slides
        if status["wants_moves"]:
            return found
        return {number: [] for number in np.flatnonzero(arrays.verdicts).tolist()}

    def _load(self, rows: Ints) -> None:
        placements, status = self._placements, self._status[0]
        if (width := int((rows != PAD).sum(axis=1).max())) > state.MOST_PIECES:
            raise InputError(
                f"the limit for taking apart is {state.MOST_PIECES} pieces, not {width:,}"
            )
        used = np.unique(rows[rows != PAD])
        cells, piece = placements.cells[used], placements.piece[used]
        keys = np.sort(self._keys.take(cells, axis=1).swapaxes(0, 1))
        is_first, is_last = keys != _NO_KEY, keys != _NO_KEY
        is_apart = keys[..., 1:] != keys[..., :-1] + 1
        is_first[..., 1:] &= is_apart
        is_last[..., :-1] &= is_apart
        assemblies = np.where(rows == PAD, PAD, used.searchsorted(rows))
        self._arrays |= {
            "assemblies": assemblies.astype(np.int32).ravel(),
            "verdicts": np.zeros(len(rows), bool),
            "first_run": np.append([0], is_first.sum(axis=2)).cumsum(dtype=np.int32),
            "runs": np.column_stack([keys[is_first], keys[is_last]]).ravel(),
            "may_stay": self._may_stay[piece],
            "sure_group": self._may_stay[piece] * self._is_sure[piece],
        }
        status["rows"], status["row_width"] = rows.shape
        status["stamp"], status["row"], status["is_begun"] = status["stamp"] + 1, 0, False
        # The stamps in the slots have 31 bits.
        if width > self._width or not status["capacity"] or status["search"] > 1 << 30:
            self._width = max(width, self._width)
            self._allocate(_FIRST_CAPACITY)

    def _allocate(self, capacity: int) -> None:
        lengths = {"parent": 1, "slid": 1}
        long = {"places": self._width, "hashes": 1, "moved": 1, "slots": 2, "log": state.MOVE_WORDS}
        for name in lengths | long:
            self._arrays.pop(name, None)
        needed = capacity * (_NODE_BYTES + 8 * self._width)
        if capacity > _MOST_CAPACITY or (needed > 1 << 24 and needed > self._memory()):
            raise Stopped("stopped: an assembly's pieces can lie in too many ways for the memory")
        for name, length in (lengths | long).items():
            self._arrays[name] = np.zeros(length * capacity, np.int64 if name in long else np.int32)
        self._status["capacity"], self._status["search"] = capacity, 0

    def _groups_suffice(self, row: Ints, slides: list[Slide]) -> bool:
        kinds = self._placements.piece[row[row != PAD]].tolist()
        stuck = [Counter(kinds[k] for k in bits(s.part)) for s in slides if not s.pieces]
        return _can_group(stuck, self._placements.pieces, Counter())


def _can_group(
    stuck: list[Counter[int]], pieces: Sequence[Piece], taken: Counter[tuple[int, int]]
) -> bool:
    """Give each stuck part a group, so that none has more copies of a piece than it may."""
    if not stuck:
        return True
    part, *others = stuck
    for group in pieces[next(iter(part))].groups:
        now = taken + Counter({(group, kind): copies for kind, copies in part.items()})
        has_room = all(now[group, kind] <= pieces[kind].groups.get(group, 0) for kind in part)
        if has_room and _can_group(others, pieces, now):
            return True
    return False
