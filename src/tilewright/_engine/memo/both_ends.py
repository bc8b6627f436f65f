"""Counting the paths of a sweep's graph from both ends, so that they meet where they are fewest."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from tilewright._engine.memo.graph import Bound, Graph, Level
from tilewright._engine.memo.growth import Growth
from tilewright._engine.memo.schedule import Schedule
from tilewright._engine.memo.sweep_threads import SweepThreads
from tilewright._engine.running.memory import return_freed_memory
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import DIGIT_BITS, LENGTH_BITS, SPARE_WORDS, Links, Lists

_CHUNK_READS = 1 << 19  # between two looks at the clock
_CHUNK_WORDS = 1 << 21
_RANGES_PER_THREAD, _FEWEST_VERTICES = 16, 64
_SLACK = 0.2  # Lists that have served are cleared out whenever the words have grown by this share.
_READ_WORK, _PATH_WORK = 8, 0.3
_EVEN_KEY_BITS = 14  # The lists then cost about what the graph does, and twice that for two more.
_FIRM_SHARE = 0.02  # of the paths. The work of fewer says little about the rest.


class BothEnds:
    """A *step* makes the lists of one side of a level: first all of the back, and then the front.

    During a pause, and after one has raised, `saved_form` is the whole result of `steps` steps.
    """

    def __init__(self, stalls: int = 0) -> None:
        self.stalls = stalls  # the runs in a row that ended before they could take a step
        self.steps = self.work = 0
        self.likely_work = 1.0
        self.growth = Growth(0)  # of its graph
        self._total = 0  # the solutions that have crossed from the front so far
        self._graph: Graph | None = None
        self._checksum = 0
        self._saved: list[Ints] = []  # the lists of an earlier run, until there is a graph
        self._used, self._gap = 1, (1, 1)  # The words in the gap are not lists.

    def resume(self, steps: int, checksum: int, total: int, lists: list[Ints]) -> None:
        """The lists are checked once there is a graph. If they fail, the steps start over."""
        self.steps, self._checksum, self._total, self._saved = steps, checksum, total, lists

    def saved_form(self) -> tuple[dict[str, Any], list[Ints]]:
        lists, checksum = self._saved, self._checksum
        if self._graph:
            words, checksum = self._lists.words, self._graph.checksum
            lists = [words[1 : self._gap[0]], words[self._gap[1] : self._used]]
        return {"steps": self.steps, "graph": checksum, "total": hex(self._total)}, lists

    def count(
        self,
        schedule: Schedule,
        bound: Bound,
        memory: int,
        workers: SweepThreads,
        pause: Callable[[], object],
    ) -> int:
        """Raise MemoryError rather than pass the budget or the bound.

        Raise OverflowError if the count of some entry needs more than one limb.
        """
        lists = 2 ** ((schedule.key_bits - _EVEN_KEY_BITS) / 2)

        def report(work: int, share: float) -> None:
            self.work += work
            self.likely_work = self.work * (1 + lists) / share if share else self.likely_work
            self.likely_work = max(self.likely_work, self.work)
            pause()

        self.growth = Growth(schedule.stages)
        memory -= sum(part.nbytes for part in self._saved)
        graph = Graph(schedule, bound, memory, workers, self.growth, report)
        return_freed_memory()
        levels = list(enumerate(graph.levels[:-1]))
        steps = [(False, *level) for level in levels] + [(True, *level) for level in levels[::-1]]
        steps = [step for step in steps if graph.paths[step[1]][int(step[0])]]
        paths = np.cumsum([0, *(graph.paths[number][int(side)] for side, number, _ in steps)])
        self._begin(graph, len(steps), int(paths[-1]), workers.threads)
        earlier, paths, kept = self.work, paths - paths[self.steps], self._used
        self.likely_work = max(1, earlier + _PATH_WORK * float(paths[-1]))
        for is_front, _, level in steps[self.steps :]:
            room = self._room - self._used
            if self._used - kept > min(_SLACK * kept + _CHUNK_WORDS, room / 4):
                turn = 2 * graph.size - (level.base + level.size - 1) if is_front else level.base
                kept = self._clear_out(graph, turn, pause)
            self._step(graph, level, is_front, workers, pause)
            share = paths[self.steps] / paths[-1]
            self.likely_work = max(self.likely_work, self.work)
            if share > _FIRM_SHARE:
                self.likely_work = earlier + (self.work - earlier) / share
        return self._total

    def _begin(self, graph: Graph, steps: int, most_words: int, threads: int) -> None:
        """Make room for the lists, and put in those of the two ends, or those that were saved."""
        keys, saved, one = 1 << graph.bits, self._saved, 1 << graph.bits
        self._reads = min(_CHUNK_READS, graph.spare // (128 * threads) + 1)
        spare = graph.need(8 * (graph.size + threads * (self._reads + 3 * keys + 2)))
        self._tables = [
            (np.zeros(keys, np.int64), np.empty(self._reads + 2 * keys + 2, np.int64))
            for _ in range(threads)
        ]
        # Only the part that is written takes memory.
        room = min(spare // 8 + sum(map(len, saved)), most_words + len(graph.spare_keys) + 4)
        fits = 0 < self.steps <= steps and sum(map(len, saved)) < room
        if not (fits and self._checksum == graph.checksum and _are_safe(saved, graph)):
            end = np.append([len(graph.spare_keys)], one | graph.spare_keys)
            start = np.array([graph.size - 1 << LENGTH_BITS | 1, one], np.int64)
            self.steps, self._total, saved[:] = 0, 0, [end, start]
        if sum(map(len, saved)) >= room:
            raise MemoryError
        words, used, self._room = np.empty(room + SPARE_WORDS, np.int64), 1, room
        self._lists = Lists(np.zeros(graph.size, np.int64), words, words.view(np.uint32))
        words[0] = 0
        for part in saved:
            place, used = used, used + len(part)
            while len(part):  # It shrinks as it is copied, or it would take twice the memory.
                rest = max(0, len(part) - _CHUNK_WORDS)
                words[place + rest : place + len(part)] = part[rest:]
                part.resize(rest, refcheck=False)
        self._used = compiled.move_lists(
            words, 1, used, self._lists, 1, graph.vertices.last_use, 0
        )[1]
        self._graph, self._saved = graph, []

    def _clear_out(self, graph: Graph, turn: int, pause: Callable[[], object]) -> int:
        """Drop the lists that no turn from this one on reads. Return the words that are left."""
        lists, last_use = self._lists, graph.vertices.last_use
        place = first = 1
        while first < self._used:
            stop = min(first + _CHUNK_WORDS, self._used)
            first, place = compiled.move_lists(
                lists.words, first, stop, lists, place, last_use, turn
            )
            self._gap = place, first
            pause()
        self._used, self._gap = place, (1, 1)
        return place

    def _step(
        self,
        graph: Graph,
        level: Level,
        is_front: bool,
        workers: SweepThreads,
        pause: Callable[[], object],
    ) -> None:
        lists, lock, used, total = self._lists, threading.Lock(), self._used, 0
        turned = Links(graph.turned.first[level.base :], graph.turned.links)
        fixed = graph.rule, turned if is_front else level.out, level.out, level.base

        def make(thread: int, first: int, stop: int) -> int:
            nonlocal used, total
            (sums, made), digits = self._tables[thread], np.zeros(4, np.int64)
            reached, size, reads = compiled.make_lists(
                *fixed,
                first,
                stop,
                is_front,
                graph.vertices,
                lists,
                sums,
                made,
                self._reads,
                digits,
            )
            if reached < 0:
                raise OverflowError
            with lock:
                place, used = used, used + size
                total += sum(digit << DIGIT_BITS * k for k, digit in enumerate(digits.tolist()))
                self.work += _READ_WORK * reads
            if place + size > self._room:
                raise MemoryError
            compiled.move_lists(made, 0, size, lists, place, graph.vertices.last_use, 0)
            return reached

        size = max(_FEWEST_VERTICES, level.size // (_RANGES_PER_THREAD * workers.threads))
        ranges = [(first, min(first + size, level.size)) for first in range(0, level.size, size)]
        workers.share(ranges, make, pause, workers.threads)
        self.steps, self._used, self._total = self.steps + 1, used, self._total + total


def _are_safe(parts: list[Ints], graph: Graph) -> bool:
    return all(
        compiled.are_lists_safe(part, part.view(np.uint32), len(part), graph.size, graph.bits)
        for part in parts
    )
