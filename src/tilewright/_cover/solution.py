"""`Solution`: a choice of options, under the user's names."""

import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tilewright._cover.problem import Problem


class Solution:
    """One solution of a `Problem`. The solver makes these; their parts are worked out on use."""

    __slots__ = ("_packed", "_problem")

    def __init__(self, problem: Problem, packed: bytes) -> None:
        self._problem = problem
        self._packed = packed  # The options' positions as int32, ascending.

    @property
    def options(self) -> tuple[Any, ...]:
        """The names of the chosen options, in the order in which they were added."""
        positions, names = self._positions(), self._problem._names
        return tuple(map(names.get, positions, positions)) if names else positions

    @property
    def colors(self) -> dict[Any, Any]:
        """The color of each secondary item that has been given one, in the items' order."""
        problem, colors = self._problem, {}
        if problem._entry_color:
            for position in self._positions():
                colors.update(problem._option_colors(position))
        return {item: colors[item] for item in sorted(colors, key=problem._numbers.__getitem__)}

    @property
    def cost(self) -> int:
        """The sum of the chosen options' costs."""
        costs = self._problem._costs
        return sum(costs.get(position, 0) for position in self._positions()) if costs else 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return (self.options, self.colors, self.cost) == (other.options, other.colors, other.cost)

    def __hash__(self) -> int:
        return hash(self.options)

    def __repr__(self) -> str:
        return f"Solution(options={self.options!r}, colors={self.colors!r}, cost={self.cost})"

    def _positions(self) -> tuple[int, ...]:
        return _unpacker(len(self._packed))(self._packed)


@lru_cache(1024)
def _unpacker(size: int) -> Callable[[bytes], tuple[int, ...]]:
    return struct.Struct(f"{size // 4}i").unpack
