"""A plain `Problem` as the simplest puzzle: its answers are its solutions."""

import struct
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution, solutions_in, solutions_of
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._running.background import call_aside
from tilewright._running.control import Control
from tilewright._solve import cpsat
from tilewright._solve.cheapest import Podium, branch_and_bound, without_common_cost
from tilewright._solve.puzzle import CoverPuzzle
from tilewright._solve.search import LARGE_ENTRIES
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Term

_LONG_SOLUTION = 64  # From here on, sharing the ints beats making them.
_MANY_NAMES = 1 << 13


class Covers(CoverPuzzle[Solution]):
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def _term(self, up_to: str | None) -> Term:
        is_large = len(self._problem._entry_item) > LARGE_ENTRIES
        return Term(call_aside(self._problem._tables) if is_large else self._problem._tables())

    def _answers(self, batch: Batch) -> Iterator[Solution]:
        problem, numbers = self._problem, np.frombuffer(batch.packed, np.int32)
        size = len(numbers) // max(1, batch.found)
        is_even = size * batch.found == len(numbers) > 0 and numbers[size - 1 :: size].max() < 0
        if is_even and size < _LONG_SOLUTION and not problem._names:
            return solutions_of(problem, struct.iter_unpack(f"{size - 1}i4x", batch.packed))
        if len(numbers) > min(_MANY_NAMES, 2 * len(problem.options) + 2):
            names = self._names[numbers].tolist()
        else:  # So few are not worth a table.
            names = numbers.tolist()
            names = map(problem._names.get, names, names) if problem._names else names
        return solutions_in(problem, tuple(names), np.flatnonzero(numbers < 0).tolist())

    @cached_property
    def _names(self) -> Ints:
        return np.fromiter([*self._problem.options, None], object)

    def _cheapest(
        self, control: Control, seed: int | None, size: int, up_to: str | None
    ) -> list[Solution]:
        if not self._problem._costs:
            return super()._cheapest(control, seed, size, up_to)
        tables = self._term(None).tables
        costs = [self._problem._costs.get(k, 0) for k in range(tables.options)]
        podium = Podium(without_common_cost(tables, costs), size)
        try:
            if control.method == "cpsat":
                cpsat.cheapest(tables, podium, control, seed)
            else:
                branch_and_bound(tables, podium, control)
        except Stopped as stop:
            stop.best = list(self._answers(podium.solutions()))
            raise
        control.finish(len(podium))
        return list(self._answers(podium.solutions()))
