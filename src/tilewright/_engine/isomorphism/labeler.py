"""The automorphisms and the canonical form of a problem under some clues."""

import math
from collections.abc import Callable, Generator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.terms import Marks
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry import state
from tilewright._model.tables import Tables

_BYTES_PER_ENTRY, _BYTES_PER_VERTEX = 80, 300

_PYTHON_WORK, _WORK_PER_ENTRY = 40_000, 300  # for each labeling
_HANDICAP = 1e4  # above any score of a `Branching`
_ROOM_PER_VERTEX = 64  # for generators

_Result = TypeVar("_Result")
Steps = Generator[float, None, _Result]  # It yields the work that it does, a slice at a time.


class Labeling(NamedTuple):
    need: int  # the covers that are still to be made
    indexes: list[int]  # Their product is the order of the group.
    form: bytes
    branches: bytes  # as in `state.Canon`

    @property
    def log_order(self) -> float:
        return sum(map(math.log, self.indexes))


class Labeler:
    """One thread's arrays. Clues are packed as int32, an excluded option as its complement."""

    def __init__(
        self,
        plan: Plan,
        shows: int,
        marks: Marks | None = None,
        wants_form: bool = True,
        room: int = 0,
        branching: state.Branching | None = None,
    ) -> None:
        tables = plan.tables
        self._probe, self._canon = plan.allocate_probe(), _allocate(tables, marks, room)
        self._status = status = self._canon.status[0]
        status["shows"], status["wants_form"] = shows, wants_form
        status["wants_branches"], self._canon.branching[:] = bool(branching), branching or 0
        own = np.append(tables.forced, ~tables.unusable) if shows != state.SOLUTION else ()
        self._canon.clues[: len(own)], self._own = own, len(own)
        self._clues = self._canon.clues.data.cast("B")[4 * len(own) :]
        is_small = 3 * tables.options + status["points"] < 1 << 16
        self.work = 0
        self._form_type = np.uint16 if is_small else np.int32

    def prefer(self, items: list[int]) -> None:
        """Branch on the first of these that is open, if there is one."""
        self._canon.handicap[items] = _HANDICAP * np.arange(-len(items), 0)

    def label(self, clues: bytes) -> Steps[Labeling | None]:
        """Give None if the clues are seen to leave no solution."""
        canon, given, outcome = self._canon, self._own + len(clues) // 4, state.RUNNING
        self._clues[: len(clues)] = clues
        while outcome == state.RUNNING:
            outcome, work, need, depth, form, branches = compiled.label_slice(
                canon, self._probe, given, SLICE_WORK
            )
            given, self.work = -1, self.work + work + _PYTHON_WORK
            yield work + _PYTHON_WORK
        if outcome == state.FAILED:
            return None
        return Labeling(
            need,
            canon.group.indexes[:depth].tolist(),
            canon.form[:form].astype(self._form_type).tobytes(),
            canon.branches[:branches].tobytes(),
        )

    # The rest is about the last labeling.

    def taken(self) -> Ints:
        """The clues' options, and those that they force."""
        return self._probe.chosen[: self._probe.status[0]["taken"]].copy()

    def options_in_order(self) -> Ints:
        """An isomorphism carries each to the one in the same place."""
        options = slice(self._status["first_option"], self._status["vertices"])
        return np.asarray(self._canon.graph.source[self._canon.group.best_order[options]])

    def item_orbits(self) -> list[Ints]:
        roots = self._canon.group.parent[: self._status["first_color"]]
        while (roots[roots] != roots).any():
            roots = roots[roots]
        order = np.argsort(roots, kind="stable")
        return np.split(self._canon.graph.source[order], np.flatnonzero(np.diff(roots[order])) + 1)

    def generators(self) -> list[Ints] | None:
        """Give each as rows of an option and its image, or None if they need more room."""
        if self._status["is_full"]:
            return None
        group, source, found = self._canon.group, self._canon.graph.source, []
        for number in np.flatnonzero(group.is_needed[: self._status["generators"]]):
            pairs = group.pairs[slice(*group.generator_start[number : number + 2])].reshape(-1, 2)
            found.append(source[pairs[pairs[:, 0] >= self._status["first_option"]]])
        return [pairs for pairs in found if len(pairs)]


def finish(steps: Steps[_Result], check: Callable[[], object]) -> _Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
        check()


def labeling_work(tables: Tables) -> int:
    return _PYTHON_WORK + _WORK_PER_ENTRY * len(tables.entry_item)


def footprint(tables: Tables) -> int:
    vertices = tables.items + tables.options + np.count_nonzero(tables.entry_color)
    return int(_BYTES_PER_ENTRY * len(tables.entry_item) + _BYTES_PER_VERTEX * vertices)


def _allocate(tables: Tables, marks: Marks | None, room: int) -> state.Canon:
    point, is_colored = tables.entry_item.copy(), tables.entry_color > 0
    keys = point[is_colored].astype(np.int64) * tables.colors + tables.entry_color[is_colored]
    pairs, pair_of = np.unique(keys, return_inverse=True)
    point[is_colored] = tables.items + pair_of
    points, options = tables.items + len(pairs), tables.options
    size, edges = points + options + 2, len(point) + len(pairs)
    room = room or min(_ROOM_PER_VERTEX * size, (1 << 20) + 8 * size)

    def ints(length: int = size, kind: type = np.int32) -> Ints:
        return np.zeros(length, kind)

    words = partial(np.zeros, size, np.int64)
    status = np.zeros(1, state.STATUS)
    status["items"], status["points"], status["options"] = tables.items, points, options
    status["room"] = room
    marks = marks or Marks(ints(tables.items), ints(options))
    return state.Canon(
        state.Graph(
            entry_point=point,
            point_item=np.append(np.arange(tables.items), pairs // tables.colors).astype(np.int32),
            item_label=marks.items,
            option_label=marks.options,
            point_vertex=ints(points),
            option_vertex=ints(options),
            source=ints(),
            keys=ints(2 * size),
            start=ints(),
            neighbors=ints(2 * edges),
        ),
        state.Partition(
            order=ints(),
            place=ints(),
            cell=ints(),
            length=ints(),
            counts=ints(),
            touched=ints(),
            hit=words(),
            sorting=words(),
            tally=ints(),
            queue=ints(),
            is_queued=ints(size, bool),
            splits=ints(),
            trace=words(),
            first_trace=words(),
            best_trace=words(),
        ),
        state.Group(
            levels=np.zeros(size, state.LEVEL),
            first_order=ints(),
            best_order=ints(),
            parent=ints(),
            size=ints(),
            local=ints(),
            indexes=ints(),
            image=ints(),
            moved=ints(),
            marks=words(),
            generator_start=ints(2 * size),
            is_needed=ints(2 * size, bool),
            pairs=ints(room),
        ),
        status,
        clues=ints(2 * options + 1),
        form=ints(2 * (2 * size + edges)),
        branching=np.zeros(len(state.Branching._fields)),
        handicap=np.zeros(tables.primaries),
        branches=ints(2 * options + 4),
    )
