"""`Solution`: a choice of options, under the user's names."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._model.storage import Storage


class Solution:
    """One solution of a `Problem`. The solver makes these.

    `options` has the names of the chosen options, in the order in which they were added.
    """

    __slots__ = ("_problem", "options")
    options: tuple[Any, ...]
    _problem: Storage

    @property
    def colors(self) -> dict[Any, Any]:
        """The color of each secondary item that has been given one, in the items' order."""
        problem, colors = self._problem, {}
        if problem.entry_color:
            for position in self._positions():
                colors.update(problem.option_colors(position))
        return {item: colors[item] for item in sorted(colors, key=problem.numbers.__getitem__)}

    @property
    def cost(self) -> Any:
        """The sum of the chosen options' costs: an int, unless one of them is a float."""
        given = self._problem.costs
        costs = [given.get(position, 0) for position in self._positions()] if given else []
        return math.fsum(costs) if float in map(type, costs) else sum(costs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return (self.options, self.colors, self.cost) == (other.options, other.colors, other.cost)

    def __hash__(self) -> int:
        return hash(self.options)

    def __repr__(self) -> str:
        return f"Solution(options={self.options!r}, colors={self.colors!r}, cost={self.cost})"

    def _positions(self) -> Iterable[int]:
        problem = self._problem
        return map(problem.position, self.options) if problem.names else self.options


def solutions_of(problem: Storage, choices: Iterable[tuple[Any, ...]]) -> Iterator[Solution]:
    for options in choices:
        solution = Solution()
        solution._problem, solution.options = problem, options
        yield solution


def source_of(solution: Solution) -> Storage:
    return solution._problem
