"""Going down a search's tree level by level, with one node for all that are isomorphic."""

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

from tilewright._engine.isomorphism.labeler import Labeler, Steps

_NODE_BYTES = 500  # besides its form and its clues
_MOST_LOG_ORDER = 500.0
_PAIR, _CLUE = struct.Struct("ii"), struct.Struct("i")


class Node:
    """It stands for `weight` nodes of the whole tree."""

    __slots__ = ("branches", "clues", "log_order", "need", "sources", "weight")

    def __init__(self, clues: bytes, branches: bytes, log_order: float, need: int) -> None:
        self.clues, self.branches, self.log_order, self.weight = clues, branches, log_order, 0
        self.need = need
        self.sources: list[Source] = []

    def orbits(self) -> Iterable[list[bytes]]:
        """List the clues of its branches, with the equivalent ones together."""
        orbits: dict[int, list[bytes]] = {}
        for clue, orbit in _PAIR.iter_unpack(self.branches):
            orbits.setdefault(orbit, []).append(_CLUE.pack(clue))
        return orbits.values()


class Source(NamedTuple):
    """So much of a node's weight comes from another, by any of these further clues."""

    weight: int
    parent: Node
    clues: list[bytes]


class Frontier(NamedTuple):
    """Nodes that together stand for the whole tree, each with the weight that it had then."""

    nodes: list[tuple[int, Node]]
    log_gain: float  # the mean weight
    log_promise: float  # what that would be if all the nodes' symmetry were used too


class Levels:
    """`best` is the frontier with the most gain so far, and `seed` the best to use symmetry on."""

    def __init__(
        self, labeler: Labeler, start: Frontier | None, memory: int, keeps_sources: bool
    ) -> None:
        """It needs a labeler of its own, since a turn may end in the middle of a labeling."""
        self._labeler, self._keeps_sources = labeler, keeps_sources
        self._memory, self._bytes = memory, 0
        # By their need. Isomorphic nodes have the same, however many steps led to each.
        self._waiting: dict[int, dict[bytes, Node]] = {}
        self._ended: dict[bytes, Node] = {}
        self.start, self.best, self.seed, self.is_over = start, start, start, False
        self._steps = self._all_steps(start)

    def turn(self, work: float) -> Steps[None]:
        for step in self._steps:
            yield step
            if (work := work - step) < 0:
                return

    def close(self) -> None:
        self._steps.close()  # They refer to this object, which would otherwise outlive its use.

    def _all_steps(self, start: Frontier | None) -> Steps[None]:
        """Go on from a frontier, or from the root, to the end of the tree or of the memory."""
        for weight, node in start.nodes if start else [(1, Node(b"", b"", 0, 0))]:
            yield from self._add(Source(weight, node, [b""]))
        while self._bytes < self._memory:
            yield self._judge()
            if not self._waiting:
                break
            level = self._waiting.pop(max(self._waiting))
            nodes = list(level.values())
            self._bytes -= sum(map(len, level))
            if not self._keeps_sources:
                self._bytes -= _NODE_BYTES * len(nodes)
            level.clear()
            for node in nodes:
                for clues in node.orbits() if self._bytes < self._memory else ():
                    yield from self._add(Source(node.weight * len(clues), node, clues))
        self._waiting, self._ended, self.is_over = {}, {}, True

    def _add(self, source: Source) -> Steps[None]:
        clues = source.parent.clues + source.clues[0]
        labeling = yield from self._labeler.label(clues)
        if labeling is None:
            return
        level = self._waiting.setdefault(labeling.need, {}) if labeling.branches else self._ended
        if (node := level.get(labeling.form)) is None:
            node = Node(clues, labeling.branches, labeling.log_order, labeling.need)
            level[labeling.form] = node
            self._bytes += len(labeling.form) + _NODE_BYTES
        node.weight += source.weight
        if self._keeps_sources:
            node.sources.append(source)
            self._bytes += _NODE_BYTES // 2

    def _judge(self) -> float:
        """Return the work that this took."""
        levels = self._ended, *self._waiting.values()
        nodes = [(node.weight, node) for level in levels for node in level.values()]
        frontier = Frontier(nodes, math.inf, math.inf)
        if nodes:
            total = math.log(sum(weight for weight, _ in nodes))
            rigid = sum(math.exp(-min(node.log_order, _MOST_LOG_ORDER)) for _, node in nodes)
            frontier = Frontier(nodes, total - math.log(len(nodes)), total - math.log(rigid))
        if self.best is None or not self._waiting or frontier.log_gain > self.best.log_gain:
            self.best = frontier
        if worth(frontier) > worth(self.seed):
            self.seed = frontier
        return 1000 * len(nodes)


def worth(frontier: Frontier | None) -> float:
    """A promise is only half kept. Each node of a seed is branched on many times over."""
    if frontier is None:
        return -math.inf
    return (frontier.log_gain + frontier.log_promise - math.log(1 + len(frontier.nodes))) / 2
