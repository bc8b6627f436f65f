"""Finding the nodes that a stage leads to."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tilewright._engine.memo.sweep_threads import SweepThreads
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import Edges, Layer, Stage

MOST_NODES = 1 << 30
WATCHED_NODES = 200  # Smaller layers are not worth the setting up.
_MOST_AHEAD = 8  # One thread merges, and it cannot keep up with more that expand.
_RUN_SHARE = 4  # A thread takes as many nodes at a time as fill a chunk with so many edges each.

NO_WORDS = np.zeros(0, np.int64)


class _Chunk:
    """Some edges, with the nodes that they lead to."""

    def __init__(self, stage: Stage, old: Layer, first: int, stop: int, room: int) -> None:
        stage = stage._replace(shape=stage.shape.copy())  # Each thread counts its own work.
        stage.shape["work"] = 0
        edges = Edges(*np.empty((3, room), np.int32))
        self.made = np.empty(room * (len(stage.words) - 1), np.int64)
        self.reached, count = compiled.expand(stage, old, first, stop, edges, self.made, room)
        self.edges = Edges(*(column[:count] for column in edges))
        self.work = int(stage.shape[0]["work"])


class NextNodes:
    """They are numbered as they are met, and `sums` has `limbs` words for each, which start at 0.

    `need` raises MemoryError unless so many bytes fit, and tells how many more would.
    """

    def __init__(self, stage: Stage, limbs: int, need: Callable[[int], int]) -> None:
        self.nodes = self.sums = self._table = NO_WORDS
        self.count = self._room = self._bits = 0
        self._stage, self._size, self._limbs, self._need = stage, len(stage.words) - 1, limbs, need

    @property
    def bytes(self) -> int:
        return self.nodes.nbytes + self.sums.nbytes + self._table.nbytes

    def edges_from(
        self, old: Layer, nodes: int, workers: SweepThreads, chunk_words: int
    ) -> Iterator[tuple[Edges, int]]:
        """Yield the edges in chunks, in the order of their sources, each with the work it took."""
        stage, size = self._stage, self._size
        moves = int(stage.shape[0]["moves"])
        room = max(moves, min(nodes * moves, chunk_words // size))
        run = max(1, room // min(moves, _RUN_SHARE))
        # At worst every move of a run is allowed. Threads work ahead only if that would be little.
        depth = min(2 * workers.threads, _MOST_AHEAD) * (workers.threads > 1 and nodes > 2 * run)
        depth *= 8 * depth * (run * moves + room) * (12 + 8 * size) < self._need(0)

        def chunks(first: int, stop: int) -> Iterator[_Chunk]:
            while first < stop:
                yield (chunk := _Chunk(stage, old, first, stop, room))
                first = chunk.reached

        def run_from(first: int) -> list[_Chunk]:
            return list(chunks(first, min(first + run, nodes)))

        calls = (partial(run_from, first) for first in range(0, nodes, run))
        for each in workers.ahead(calls, depth) if depth else [chunks(0, nodes)]:
            for chunk in each:
                count = len(chunk.edges.source)
                if self.count + count > self._room:
                    self._grow(count, chunk.reached, nodes)
                self.count = compiled.merge(
                    size,
                    chunk.made,
                    count,
                    chunk.edges,
                    self._table,
                    self._bits,
                    self.nodes,
                    self.count,
                )
                yield chunk.edges, chunk.work + count * (size + self._limbs) * self._merge_work

    @property
    def _merge_work(self) -> int:
        return max(6, 3 * self._bits - 48)

    def _grow(self, more: int, reached: int, sources: int) -> None:
        known, size, limbs = self.count, self._size, self._limbs
        # The share of the sources that is done tells roughly how many nodes will come.
        likely = min((known + more) * sources // reached, 2 * max(known, sources))
        self._room = room = max(likely, known + known // 4) + more
        bits = (room + room // 3).bit_length()
        self._need(self.bytes + 8 * (room * (size + limbs) + (1 << bits)))
        if room > MOST_NODES:
            raise MemoryError
        self.nodes, self.sums = _grown(self.nodes, room * size), _grown(self.sums, room * limbs)
        if bits > self._bits:
            smaller, self._table = self._table, np.zeros(1 << bits, np.int64)
            if known:
                compiled.rehash(smaller, self._bits, self._table, bits)
            self._bits = bits


def _grown(array: Ints, size: int) -> Ints:
    grown = np.zeros(size, np.int64)
    grown[: len(array)] = array
    return grown
