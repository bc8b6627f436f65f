"""Counting layer by layer, within a budget of memory."""

import math
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

import numpy as np

from tilewright._engine.memo.both_ends import BothEnds
from tilewright._engine.memo.graph import Bound
from tilewright._engine.memo.next_nodes import MOST_NODES, NO_WORDS, WATCHED_NODES, NextNodes
from tilewright._engine.memo.schedule import Schedule
from tilewright._engine.memo.sweep_threads import SweepThreads
from tilewright._engine.running.memory import return_freed_memory
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import LIMB_BITS, Edges, Layer, Scratch, Stage

_CHUNK_WORDS = 1 << 15  # of new nodes, between two looks at the clock
_CHUNK_ENTRIES = 1 << 18
_SCRATCH_BYTES = 8 << 20
# A layer this large, with so many keys to a node, this early, shows that a graph would pay.
_DENSE_ENTRIES, _DENSE_KEYS, _EARLY = 1 << 16, 6, 0.6
_LEAST_GAIN = 3  # of entries over the nodes of the graph, up to that layer

# In the search's unit, rough cycles.
STAGE_WORK, _EDGE_WORK, _ENTRY_WORK = 150_000, 100, 8

_NO_LENGTHS = np.zeros(0, np.int32)


class Step(NamedTuple):
    """What it takes to walk back through a stage."""

    stage: Stage
    edges: Edges
    layer: Layer  # before the stage
    limbs: int
    paths: int  # If the stage leads to a single state: the paths to it since the last such.


class Sweep:
    """With `keep`, it keeps its `steps`. It raises MemoryError rather than pass its budget."""

    def __init__(self, schedule: Schedule, memory: int, threads: int, keep: bool) -> None:
        self.schedule = schedule
        self.done = self.work = 0  # stages, and the work that they took
        self.stage_work = 0  # so far, of the stage under way
        self.steps: list[Step] = []
        self.factors: list[int] = []  # The count is their product.
        self.ends: BothEnds | None = None  # While it lasts, it counts in place of the stages.
        self.may_take_ends = not keep
        self._spare, self._threads, self._keep = memory, threads, keep
        self._size = schedule.words - 1
        self._tables: list[Ints] = []
        self._scratch: Scratch | None = None
        self._spares: list[Layer] = []  # Small stages write to these two in turn.
        # Under a tight limit, or for steps that are kept, each stage takes just what it needs.
        self._has_scratch = not keep and memory > 16 * _SCRATCH_BYTES
        self._spare -= _SCRATCH_BYTES * self._has_scratch
        self._restart(np.zeros(self._size, np.int64), 1, 0, 0)

    def run(self, pause: Callable[[], object]) -> None:
        """Count, with a pause every few milliseconds, which may raise.

        During a pause, and after one has raised, `layer` is the whole result of `done` stages.
        """
        self._pause = pause
        try:
            with closing(SweepThreads(self._threads)) as self._workers:
                while self.done < self.schedule.stages and self.factors[-1:] != [0]:
                    if self._count_from_both_ends():
                        return
                    self.stage_work = STAGE_WORK
                    self._advance()
                    if self.layer.entries.nbytes + self.layer.nodes.nbytes > self._spare // 8:
                        return_freed_memory()
                    self.done, self.work = self.done + 1, self.work + self.stage_work
        finally:
            del self._pause  # It refers to the sweep, and a cycle would keep the layers alive.

    @property
    def likely_work(self) -> float:
        """A guess at the work of the whole sweep."""
        if self.ends:
            return self.work + self.ends.likely_work
        later, own = self.schedule.stages - self.done - 1, self.stage_work - STAGE_WORK
        cost = self.schedule.later_cost(self.done) if own > STAGE_WORK and later > 0 else later
        return self.work + self.stage_work + STAGE_WORK * later + own * cost

    @property
    def work_so_far(self) -> int:
        return self.work + (self.ends.work if self.ends else self.stage_work)

    def _count_from_both_ends(self) -> bool:
        """Try that once, if it suits. If it fails, the layer is still there to go on from."""
        is_dense = self.entries >= max(_DENSE_ENTRIES, _DENSE_KEYS * self.nodes)
        is_early = self.done < _EARLY * self.schedule.stages
        if not (self.ends or (self.may_take_ends and is_dense and is_early and self.limbs == 1)):
            return False
        self.may_take_ends, count = False, None
        if self.schedule.key_rule is not None:
            self.ends = self.ends or BothEnds()
            with suppress(MemoryError, OverflowError):
                bound = Bound(self.done, self.entries // _LEAST_GAIN)
                count = self.ends.count(
                    self.schedule, bound, self._need(0), self._workers, self._pause
                )
            self.work += self.ends.work
        self.ends = None
        if count is None:
            return_freed_memory()
            return False
        self.done, self.factors = self.schedule.stages, [count]
        return True

    def resume(self, layer: Layer, limbs: int) -> None:
        self.layer, self.limbs = layer, limbs
        self.nodes, self.entries = len(layer.nodes) // self._size, len(layer.entries) // limbs

    def _restart(self, states: Ints, nodes: int, node: int, key: int) -> None:
        """Make a layer with a single state, counted once."""
        self.last_state, length = (node, key), (np.arange(nodes) == node).astype(np.int32)
        entries = np.array([1 << self.schedule.key_bits | key])
        self.layer = Layer(states, np.zeros(nodes, np.int64), length, entries)
        self.nodes, self.entries, self.limbs = nodes, 1, 1

    def _need(self, size: int) -> int:
        """Make sure that so many bytes fit beside the current layer. Return how many more would."""
        spare = self._spare - size - sum(a.nbytes for a in (*self.layer, *self._tables))
        if spare < 0:
            raise MemoryError
        return spare

    def _limbs_for(self, terms: int) -> int:
        """Allow for a sum of so many of the current counts."""
        top = int(self.layer.entries[self.limbs - 1 :: self.limbs].max())
        bits = LIMB_BITS * (self.limbs - 1) + top.bit_length() + terms.bit_length()
        return max(self.limbs, -(-bits // LIMB_BITS))

    def _advance(self) -> None:
        old, old_limbs, old_nodes = self.layer, self.limbs, self.nodes
        stage = self.schedule.stage(self.done, self.entries >= WATCHED_NODES)
        new, nodes, limbs, edges = self._small_stage(stage) or self._large_stage(stage)
        self.layer, self.nodes, self.limbs = new, nodes, limbs
        self.entries, count = len(new.entries) // limbs, 0
        if self.entries <= 1:
            # All that follows is independent of all that went before.
            value = sum(limb << LIMB_BITS * k for k, limb in enumerate(new.entries.tolist()))
            count, key = divmod(value, 1 << self.schedule.key_bits)
            self.factors.append(count)
            if count:
                node = int(new.length.argmax()) if self.schedule.key_bits else 0
                self._restart(new.nodes, nodes, node, key)
        if self._keep and edges:
            if not self.schedule.key_bits:
                old = Layer(
                    NO_WORDS, np.arange(old_nodes), np.ones(old_nodes, np.int32), old.entries
                )
            self.steps.append(Step(stage, edges, old._replace(nodes=NO_WORDS), old_limbs, count))
            self._spare -= sum(a.nbytes for a in (*edges, *old[1:], *stage[:4])) + 2000

    def _small_stage(self, stage: Stage) -> tuple[Layer, int, int, None] | None:
        """Make the next layer in one call, unless it proves too large for that."""
        size, limbs, key_bits = self._size, self.limbs, self.schedule.key_bits
        room = _CHUNK_WORDS // size
        is_small = 2 * self.nodes < room and 2 * self.entries * limbs < _CHUNK_ENTRIES
        if not (self._has_scratch and is_small) or self._limbs_for(room << key_bits) > limbs:
            return None
        self._scratch = self._scratch or _scratch(room, size)
        self._spares = self._spares or [_empty_layer(room, size), _empty_layer(room, size)]
        if len(self._scratch.sums) < limbs << key_bits:
            self._need(8 * limbs << key_bits)
            self._scratch = self._scratch._replace(sums=self._key_tables(1, limbs)[0])
        self._spares.reverse()
        new = self._spares[0]
        nodes, entries, edges, reads = compiled.small_stage(
            stage, self.layer, self.nodes, limbs, self._scratch, new, room, _CHUNK_ENTRIES
        )
        if nodes < 0:
            return None
        self.stage_work += int(stage.shape[0]["work"]) + 6 * edges * (size + limbs)
        if key_bits:
            self.stage_work += _ENTRY_WORK * limbs * (reads + entries) + _EDGE_WORK * edges
        self._pause()
        keyed = nodes * bool(key_bits)
        layer = Layer(
            new.nodes[: nodes * size],
            new.start[:keyed],
            new.length[:keyed],
            new.entries[: entries * limbs],
        )
        return layer, nodes, limbs, None

    def _large_stage(self, stage: Stage) -> tuple[Layer, int, int, Edges | None]:
        new, nodes, limbs, chunks = self._find_nodes(stage)
        edges = self._sorted(chunks, nodes, new) if chunks else None
        if self.schedule.key_bits and edges and nodes:
            new, limbs = self._gather(stage, edges, new.nodes, nodes)
        return new, nodes, limbs, edges

    def _key_tables(self, count: int, limbs: int) -> list[Ints]:
        """Give at least so many tables in which to merge keys."""
        size = limbs << self.schedule.key_bits
        self._tables = [table for table in self._tables if len(table) == size]
        self._tables += [np.zeros(size, np.int64) for _ in range(count - len(self._tables))]
        return self._tables

    def _find_nodes(self, stage: Stage) -> tuple[Layer, int, int, list[Edges]]:
        """Make the next layer's nodes, and if there are no keys, their counts too."""
        has_keys, old = self.schedule.key_bits > 0, self.layer
        limbs = 0 if has_keys else self._limbs_for(self.nodes * int(stage.shape[0]["moves"]))
        chunks: list[Edges] = []
        listed = 0
        new = NextNodes(stage, limbs, lambda size: self._need(size + 12 * listed))
        for edges, work in new.edges_from(old, self.nodes, self._workers, _CHUNK_WORDS):
            count = len(edges.source)
            if not has_keys:
                compiled.push(edges, count, old.entries, self.limbs, new.sums, limbs)
            if has_keys or self._keep:
                chunks.append(Edges(*(column.copy() for column in edges)))
                listed += count
                self._need(new.bytes + 12 * listed)
            self.stage_work += work
            self._pause()
        layer = Layer(new.nodes, NO_WORDS, _NO_LENGTHS, new.sums[: new.count * limbs])
        return layer, new.count, limbs or 1, chunks

    def _sorted(self, chunks: list[Edges], nodes: int, new: Layer) -> Edges:
        count = sum(len(chunk.source) for chunk in chunks)
        self._need(24 * count + 4 * nodes + new.nodes.nbytes + new.entries.nbytes)
        if count > MOST_NODES:
            raise MemoryError
        edges = Edges(*map(np.concatenate, zip(*chunks, strict=True)))
        chunks.clear()
        grouped = Edges(
            np.empty(count, np.int32), np.empty(count, np.int32), np.zeros(nodes + 1, np.int32)
        )
        compiled.sort_edges(edges, count, nodes, grouped)
        return grouped

    def _gather(self, stage: Stage, edges: Edges, states: Ints, nodes: int) -> tuple[Layer, int]:
        """Make the entries of the next layer's nodes, on all threads."""
        old, keys = self.layer, 1 << self.schedule.key_bits
        cleared = (~int(stage.words[0]["kept"])).bit_count()
        limbs = self._limbs_for(int(np.diff(edges.target).max()) << cleared)
        held = states.nbytes + 16 * len(edges.source) + 32 * nodes
        self._need(held)
        reads = np.cumsum(old.length[edges.source], dtype=np.int64)[edges.target[1:] - 1]
        total, reads = int(reads[-1]), np.append([0], reads)
        cuts = np.searchsorted(reads, np.arange(_CHUNK_ENTRIES, total, _CHUNK_ENTRIES))
        cuts = np.unique([0, *cuts, nodes])
        ranges = list(zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True))
        threads = min(self._threads, len(cuts) - 1)
        buffer = limbs * (min(total, _CHUNK_ENTRIES + 2 * keys) + 1)
        tables = max(0, threads - len(self._key_tables(0, limbs)))
        spare = self._need(held + 8 * (threads * buffer + tables * keys * limbs))
        self._key_tables(threads, limbs)
        # Only the part that is written takes memory.
        entries = np.empty(min(total * limbs, spare // 8), np.int64)
        start, length = np.empty(nodes, np.int64), np.empty(nodes, np.int32)
        used, lock = 0, threading.Lock()
        parts = [Layer(states, start, length, np.empty(buffer, np.int64)) for _ in range(threads)]

        def pull(thread: int, first: int, stop: int) -> int:
            nonlocal used
            part, table = parts[thread], self._tables[thread]
            size = limbs * compiled.pull(
                stage, edges, first, stop, old, self.limbs, part, limbs, table
            )
            with lock:
                place, used = used, used + size
            if place + size > len(entries):
                raise MemoryError
            entries[place : place + size] = part.entries[:size]
            start[first:stop] += place // limbs
            return stop

        self.stage_work += _ENTRY_WORK * limbs * total + _EDGE_WORK * len(edges.source)
        self._pause()
        self._workers.share(ranges, pull, self._pause, threads)
        self.stage_work += _ENTRY_WORK * used
        return Layer(states, start, length, entries[:used]), limbs

    @property
    def count(self) -> int:
        factors = self.factors
        while len(factors) > 8:  # In pairs, or many factors would take quadratic time.
            factors = [math.prod(factors[k : k + 2]) for k in range(0, len(factors), 2)]
        return math.prod(factors)


def _scratch(room: int, size: int) -> Scratch:
    edges, grouped = (Edges(*np.empty((3, room + 1), np.int32)) for _ in range(2))
    made, slots = np.empty(room * size, np.int64), np.empty(4 * room, np.int64)
    return Scratch(edges, grouped, made, slots, NO_WORDS)


def _empty_layer(room: int, size: int) -> Layer:
    nodes, entries = np.empty(room * size, np.int64), np.empty(_CHUNK_ENTRIES, np.int64)
    return Layer(nodes, np.empty(room, np.int64), np.empty(room, np.int32), entries)
