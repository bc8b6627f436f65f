"""From a solution of a remainder to one of the many that it stands for, each equally likely."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from tilewright._engine.isomorphism.labeler import Labeler, finish
from tilewright._engine.isomorphism.levels import Node
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.plan import Plan
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry.state import REMAINDER

_REMEMBERED_OPTIONS = 1 << 23


class Lifter:
    """It needs nodes that have kept their sources."""

    def __init__(self, plan: Plan, check: Callable[[], object]) -> None:
        self._options, self._check = plan.tables.options, check
        parts = partial(_taken_and_left, Labeler(plan, REMAINDER), check)
        self._parts = lru_cache(_REMEMBERED_OPTIONS // (100 + self._options))(parts)

    def lift(self, weight: int, node: Node, solution: Ints, chance: SeededRandom) -> Ints:
        """Walk up to the root by one of the `weight` ways that first led to the node."""
        rank = chance.uniform_below(weight)
        while node.sources:
            self._check()
            for source in node.sources:
                if rank < source.weight:
                    break
                rank -= source.weight
            rank, branch = divmod(rank, len(source.clues))
            taken, left = self._parts(source.parent.clues + source.clues[branch])
            is_chosen = np.zeros(self._options, bool)
            is_chosen[solution] = True
            solution = np.append(taken, left[is_chosen[self._parts(node.clues)[1]]])
            node = source.parent
        return solution


def _taken_and_left(
    labeler: Labeler, check: Callable[[], object], clues: bytes
) -> tuple[Ints, Ints]:
    finish(labeler.label(clues), check)
    return labeler.taken(), labeler.options_in_order()
