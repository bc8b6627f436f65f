"""The graph of a sweep: all its nodes at once, without their keys, as a front and a back."""

import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright._engine.memo.growth import Growth
from tilewright._engine.memo.next_nodes import MOST_NODES, NO_WORDS, WATCHED_NODES, NextNodes
from tilewright._engine.memo.schedule import Schedule
from tilewright._engine.memo.sweep_threads import SweepThreads
from tilewright._engine.running.memory import return_freed_memory
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import Layer, Links, Vertices

_CHUNK_WORDS = 1 << 16
_CHUNK_VERTICES = 1 << 15
_VERTEX_BYTES = 32
# Most lists of the back last until the front reaches them, while those of the front soon go. So
# the front gets a vertex unless that has this many times as many paths to the start as to the end.
_BIAS = 256.0
_STAGE_WORK, _LINK_WORK = 400_000, 20
_TRIMMED_BYTES = 32 << 20  # Freed memory is returned in amounts of this size.


class Level(NamedTuple):
    """The vertices of one stage. No link joins two of them."""

    base: int  # its first vertex
    size: int
    out: Links  # In the end, only those that lead to the back.


class Bound(NamedTuple):
    """Without keys, a node may need the same piece twice. Too many such make a graph useless."""

    stages: int
    nodes: int  # the most that any of those first stages may lead to


class _Edges(NamedTuple):
    """Those of one stage, as runs of nodes that each have their first node."""

    nodes: int
    runs: list[tuple[int, Links]]


class Graph:
    """It raises MemoryError rather than pass its budget, or its bound.

    `report` is told of each piece of work, and of the share of the graph that is then made.
    """

    def __init__(
        self,
        schedule: Schedule,
        bound: Bound,
        memory: int,
        workers: SweepThreads,
        growth: Growth,
        report: Callable[[int, float], object],
    ) -> None:
        assert schedule.key_rule is not None
        self.rule, self.bits = schedule.key_rule, schedule.key_bits
        self.spare, self._freed = memory, 0
        self.levels: list[Level] = []  # from the end, which is in none of them
        self.spare_keys = schedule.spare_keys()
        self.size = 1
        stages = self._find_edges(schedule.anew(), bound, workers, growth, report)
        to_end = self._reduce(stages, report)
        self._divide(to_end, report)

    def need(self, size: int) -> int:
        if size > self.spare:
            raise MemoryError
        return self.spare - size

    def _take(self, *arrays: Ints) -> None:
        self.spare = self.need(sum(array.nbytes + 200 for array in arrays))

    def _release(self, *arrays: Ints) -> None:
        size = sum(array.nbytes + 200 for array in arrays)
        self.spare, self._freed = self.spare + size, self._freed + size
        if self._freed > min(_TRIMMED_BYTES, self.spare // 8):
            return_freed_memory()
            self._freed = 0

    def _find_edges(
        self,
        schedule: Schedule,
        bound: Bound,
        workers: SweepThreads,
        growth: Growth,
        report: Callable[[int, float], object],
    ) -> list[_Edges]:
        stages, states, nodes = [], np.zeros(schedule.words - 1, np.int64), 1
        done = 0
        for number in range(schedule.stages):
            stage = schedule.stage(number, nodes >= WATCHED_NODES)
            labels = stage.sets[:: schedule.words] | stage.adds[:: schedule.words]
            old, runs = Layer(states, NO_WORDS, np.ones(nodes, np.int32), NO_WORDS), []
            self._take(*old)
            new, before, later = NextNodes(stage, 0, self.need), done, schedule.later_cost(number)
            for edges, work in new.edges_from(old, nodes, workers, _CHUNK_WORDS):
                if count := len(edges.source):
                    first, last = int(edges.source[0]), int(edges.source[-1])
                    packed = Links(np.empty(last - first + 2, np.int32), np.empty(count, np.int64))
                    compiled.pack_edges(edges, count, labels, self.bits, packed)
                    runs.append((first, packed))
                    self._take(*packed)
                    self.need(new.bytes)
                if number < bound.stages and new.count > bound.nodes:
                    raise MemoryError
                done += work
                growth.note(number, before, done)
                left = later * max(done - before, done / (number + 1))
                spent = done + number * _STAGE_WORK
                report(work, 0.7 * spent / (spent + left))
            report(_STAGE_WORK, 0)
            stages.append(_Edges(nodes, runs))
            states, nodes = new.nodes[: new.count * (schedule.words - 1)].copy(), new.count
            del new
            self._release(*old)
        return stages

    def _reduce(self, stages: list[_Edges], report: Callable[[int, float], object]) -> Ints:
        """Make the levels, from the end. Return each vertex's paths to it."""
        nodes = sum(stage.nodes for stage in stages) + 3
        if nodes > MOST_NODES:
            raise MemoryError
        self.need(8 * nodes)
        self._take(to_end := np.empty(nodes, np.float64))
        to_end[0], later = len(self.spare_keys), np.zeros(1, np.int64)
        total, done = sum(len(run.links) for stage in stages for _, run in stage.runs), 0
        while stages:
            nodes, runs = stages.pop()
            edges = sum(len(run.links) for _, run in runs)
            bits = (nodes + nodes // 3).bit_length()
            self.need(later.nbytes + 16 * (nodes + edges) + (8 << bits))
            if edges > MOST_NODES:
                raise MemoryError
            ways, slots = np.full(nodes, -1, np.int64), np.zeros(1 << bits, np.int64)
            out, count = Links(np.zeros(nodes + 1, np.int32), np.empty(edges, np.int64)), 0
            for first, run in runs:
                sources = len(run.first) - 1
                count = compiled.add_vertices(
                    self.rule,
                    run,
                    sources,
                    later,
                    ways[first:],
                    out,
                    self.size,
                    count,
                    slots,
                    bits,
                    to_end,
                )
                done += len(run.links)
                report(_LINK_WORK * len(run.links), 0.7 + 0.2 * done / total)
            later, arrays = ways, [array for _, run in runs for array in run]
            if count:
                self._add_level(_first_of(out, count))
            runs.clear()
            self._release(*arrays)
        # The start leads to a second vertex, which then has a turn like any other of the front.
        for links in later[later >= 0], [self.size << self.bits]:
            to_end[self.size] = np.inf
            self._add_level(Links(np.array([0, len(links)], np.int32), np.array(links, np.int64)))
        return to_end

    def _add_level(self, out: Links) -> None:
        self._take(*out)
        self.levels.append(Level(self.size, len(out.first) - 1, out))
        self.size += len(out.first) - 1

    def _divide(self, to_end: Ints, report: Callable[[int, float], object]) -> None:
        size, bits = self.size, self.bits
        self.need(_VERTEX_BYTES * size)
        vertices = Vertices(np.zeros(size), to_end, np.zeros(size, bool), np.zeros(size, np.int32))
        vertices.to_start[-1], arrivals = 1, np.zeros(size + 1, np.int32)
        self._take(vertices.to_start, vertices.is_front, vertices.last_use, arrivals)
        for base, count, out in reversed(self.levels):
            for first, stop in _slices(count):
                compiled.choose_sides(out, base, first, stop, bits, _BIAS, vertices, arrivals)
                report(_LINK_WORK // 2 * int(out.first[stop] - out.first[first]), 0.9)
        arrivals[:-1] *= vertices.is_front
        if (turned := int(arrivals.sum(dtype=np.int64))) > MOST_NODES:
            raise MemoryError
        self.need(8 * turned)
        self.turned = Links(np.cumsum(arrivals, out=arrivals), np.empty(turned, np.int64))
        self._take(self.turned.links)
        self.paths: list[Ints] = []  # level -> a measure of the lists of its back and its front
        for number, (base, count, out) in enumerate(self.levels):
            self.need(2 * (out.first.nbytes + out.links.nbytes) + 32 * count)
            kept = Links(np.zeros_like(out.first), np.empty_like(out.links))
            for first, stop in _slices(count):
                compiled.turn_links(
                    out, base, first, stop, bits, 2 * size, vertices, kept, self.turned
                )
                report(_LINK_WORK // 2 * int(out.first[stop] - out.first[first]), 0.95)
            self.levels[number] = Level(base, count, _first_of(kept, count))
            self._take(*self.levels[number].out)
            self._release(*out)
            to_start, to_finish, is_front = (column[base : base + count] for column in vertices[:3])
            paths = np.minimum(np.where(is_front, to_start, to_finish), 1 << bits) + 1
            self.paths.append(np.bincount(is_front, paths, 2))
        self.vertices = vertices._replace(to_start=np.zeros(0), to_end=np.zeros(0))
        self._release(vertices.to_start, vertices.to_end)

    @cached_property
    def checksum(self) -> int:
        """It tells this graph from one that another release would make of the same schedule."""
        arrays = [self.vertices.is_front, self.vertices.last_use]
        checksum = 0
        for array in arrays + [array for level in self.levels for array in level.out]:
            checksum = zlib.crc32(array.data, checksum)
        return checksum


def _first_of(links: Links, count: int) -> Links:
    """Copy the links of so many vertices, so that the rest of their room can be freed."""
    return Links(links.first[: count + 1].copy(), links.links[: links.first[count]].copy())


def _slices(count: int) -> Iterator[tuple[int, int]]:
    for first in range(0, count, _CHUNK_VERTICES):
        yield first, min(first + _CHUNK_VERTICES, count)
