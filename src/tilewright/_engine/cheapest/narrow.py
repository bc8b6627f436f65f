"""The cheapest covers of the parts of a problem that are small, or long and narrow."""

import heapq
import itertools
from collections.abc import Iterator

import numpy as np

from tilewright._engine.memo.remainder import Remainder, index
from tilewright._engine.running.ledger import Task
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._kernels import compiled
from tilewright._kernels.cheapest import state
from tilewright._kernels.layout import Ints, Records

_MOST_STATES = 1 << 14  # a power of 2
_BATCH_STEPS, _FREE_STEPS, _STEPS_PER_OPTION, _MOST_STEPS = 1 << 20, 1 << 24, 64, 1 << 27
# A node of branch and bound costs the whole part, and a dive has a node for every few items. So a
# sweep may have some states for each item, or as many as take no time to speak of.
_STATES_PER_ITEM, _FREE_STATES = 16, 1 << 18

Ranking = list[tuple[int, Ints]]  # costs, up to a constant, and options; the cheapest first


class NarrowSweep:
    """Sweeps the parts of a residue that are narrow enough, for so many cheapest covers.

    With a tally, each part is swept for every number of the tallied options that it can take.
    """

    def __init__(
        self, remainder: Remainder, costs: Ints, size: int, memory: int, tally: Ints | None = None
    ) -> None:
        self._remainder, self._size = remainder, size
        self.part_of, parts = _parts(remainder)
        items = np.zeros(len(remainder.holders), state.ITEM)
        items["lower"], items["upper"] = remainder.lower, remainder.upper
        items["colors"] = remainder.colors
        items["bits"] = np.frexp(np.maximum(remainder.upper, remainder.colors + 1))[1]
        steps = min(_FREE_STEPS + _STEPS_PER_OPTION * remainder.options, _MOST_STEPS)
        steps = min(steps, max(0, memory) // state.STEP.itemsize)
        statuses = np.zeros(1, state.STATUS)
        self._status = status = statuses[0]
        status["layer_size"], status["parts"] = 2 * _MOST_STATES, len(parts)
        status["forks"], status["last_step"] = size > 1, state.START
        status["most_steps"], status["batch_steps"] = steps, min(_BATCH_STEPS, steps // 2)
        if tally is not None:
            most = int(np.bincount(self.part_of, tally[remainder.position]).max(initial=1))
            status["tally_mask"], status["batch_steps"] = (1 << most.bit_length()) - 1, steps
        self.front = state.Front(
            **index(remainder.entry_option, remainder.entry_item, remainder.options, len(items)),
            entry_color=remainder.entry_color,
            cost=costs[remainder.position],
            tally=np.zeros(remainder.options, bool) if tally is None else tally[remainder.position],
            decided=np.empty(remainder.options, bool),
            items=items,
            parts=parts,
            opened=np.empty(state.KEY_BITS, np.int32),
            states=np.empty(4 * _MOST_STATES, state.STATE),
            table=np.full(4 * _MOST_STATES, -1, np.int32),
            steps=np.empty(steps, state.STEP),
            ends=np.empty(0 if tally is None else 2 * remainder.options, state.STATE),
            status=statuses,
        )

    def rankings(self, task: Task) -> list[Ranking]:
        """Rank the covers of each batch of parts. A ranking is empty if there is no cover."""
        rankings = []
        for _ in self._batches(task):
            rankings.append(self._ranking(task))
            self._status["steps"], self._status["last_step"] = 0, state.START
        return [[]] if self._status["impossible"] else rankings

    def ends(self, task: Task) -> Records | None:
        """Return the last states of each part, whose keys are its tallies, unless one has none."""
        for _ in self._batches(task):
            pass
        if self._status["impossible"] or not self.front.parts["swept"].all():
            return None
        return self.front.ends[: self._status["ends"]]

    def wide(self) -> list[Ints]:
        """The options of each part that could not be swept."""
        parts = self.front.parts
        left = np.flatnonzero(parts["swept"][self.part_of] == 0)
        left = left[np.argsort(self.part_of[left], kind="stable")]
        ends = np.cumsum(parts["options"][parts["swept"] == 0])
        return np.split(self._remainder.position[left], ends)[:-1]

    def walk(self, last: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the options on the ways to some steps, the forks, and the options before each."""
        found, forks, before = np.empty((3, self._status["steps"]), np.int32)
        options, count = compiled.walk_back(self.front.steps, last, len(last), found, forks, before)
        return self._remainder.position[found[:options]], forks[:count], before[:count]

    def _batches(self, task: Task) -> Iterator[None]:
        front, status = self.front, self._status
        for order in (state.OLDEST, state.NEAREST_DONE):
            status["order"], status["part"] = order, 0
            front.decided[:], front.items["cursor"] = False, 0
            front.items["left"] = self._remainder.holders
            while status["part"] < status["parts"]:
                while not compiled.sweep_slice(front, SLICE_WORK):
                    task.check()
                if status["impossible"]:
                    return
                yield

    def _ranking(self, task: Task) -> Ranking:
        """Each cover is an earlier one up to some fork, and then the dearer way at its cheapest."""
        steps, ranking, numbers = self.front.steps, Ranking(), itertools.count(1)
        # The extra cost, a number for ties, the options that are settled, and the step after them.
        waiting: list[tuple[int, int, Ints, int]]
        waiting = [(0, 0, np.zeros(0, np.int32), int(self._status["last_step"]))]
        while waiting and len(ranking) < self._size:
            task.check()
            extra, _, settled, step = heapq.heappop(waiting)
            options, forks, before = self.walk(np.array([step]))
            ranking.append((extra, cover := np.concatenate([settled, options], dtype=np.int32)))
            best = _least(steps[forks], more := self._size - len(ranking))
            turns = zip(steps[forks[best]].tolist(), before[best].tolist(), strict=True)
            for (_, other, high, low), shared in turns:
                dearer, opening = extra + (high << state.LOW_BITS) + low, len(settled) + shared
                heapq.heappush(waiting, (dearer, next(numbers), cover[:opening], other))
            if len(waiting) > 2 * more:
                waiting = heapq.nsmallest(more, waiting)
        return ranking


def _least(forks: Records, count: int) -> Ints:
    """Find the forks of least extra cost."""
    near = np.arange(len(forks))
    if count < len(forks):
        rounded = forks["high"] * 2.0**state.LOW_BITS + forks["low"]
        near = near[rounded <= np.partition(rounded, count)[count]]
    return near[np.lexsort((forks["low"][near], forks["high"][near]))[:count]]


def _parts(remainder: Remainder) -> tuple[Ints, Records]:
    """Return each option's part, and the parts."""
    # An option that nothing constrains is a part of its own.
    label = len(remainder.holders) + np.arange(remainder.options)
    label[remainder.entry_option] = remainder.component[remainder.entry_item]
    labels, first, part_of, options = np.unique(label, True, True, True)
    items = np.bincount(remainder.component, minlength=len(remainder.holders) + remainder.options)
    parts = np.zeros(len(labels), state.PART)
    parts["first"], parts["options"] = first, options
    worthwhile = np.maximum(_STATES_PER_ITEM * items[labels], _FREE_STATES // options)
    parts["most_states"] = np.minimum(worthwhile, _MOST_STATES)
    return part_of, parts
