"""A plain `Problem` as the simplest puzzle: its answers are its solutions."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution, solutions_of
from tilewright._errors import Stopped
from tilewright._running.background import call_aside
from tilewright._running.control import Control
from tilewright._solve import cpsat
from tilewright._solve.cheapest import Podium, without_common_cost
from tilewright._solve.cheapest_parts import CheapestByParts
from tilewright._solve.puzzle import CoverPuzzle
from tilewright._solve.search import LARGE_ENTRIES
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Term

_FEW_BYTES = 1 << 16  # of solutions


class Covers(CoverPuzzle[Solution]):
    def __init__(self, problem: Problem) -> None:
        self._problem, self._listed = problem, 0

    def _footprint(self) -> tuple[int, int]:
        entries = len(self._problem._entry_item)
        return (0 if self._problem._cached_tables else 8 * entries), entries

    def _term(self, up_to: str | None) -> Term:
        is_large = len(self._problem._entry_item) > LARGE_ENTRIES
        return Term(call_aside(self._problem._tables) if is_large else self._problem._tables())

    def _answers(self, batch: Batch) -> Iterator[Solution]:
        problem = self._problem
        self._listed += len(batch.packed)
        if self._listed > _FEW_BYTES + 4 * len(problem.options):
            return solutions_of(problem, itertools.chain.from_iterable(batch.named(self._names)))
        # So few are not worth a table of the names.
        rows: Iterable[Iterable[Any]] = batch.positions()
        if problem._names:
            rows = (map(problem._name, row) for row in rows)
        return solutions_of(problem, map(tuple, rows))

    @cached_property
    def _names(self) -> tuple[Any, ...]:
        return tuple(self._problem.options)

    def _cheapest(
        self, control: Control, seed: int | None, size: int, up_to: str | None
    ) -> list[Solution]:
        if not self._problem._costs:
            return super()._cheapest(control, seed, size, up_to)
        tables = self._term(None).tables
        costs, given = np.zeros(tables.options, np.int64), self._problem._costs
        costs[np.fromiter(given, np.int64)] = np.fromiter(given.values(), np.int64)
        best: Podium | CheapestByParts
        if control.method == "cpsat":
            best = Podium(without_common_cost(tables, costs.tolist()), size)
            find = partial(cpsat.cheapest, tables, best, control, seed)
        else:
            best = CheapestByParts(tables, costs, size)
            find = partial(best.find, control)
        try:
            find()
        except Stopped as stop:
            stop.best = list(self._answers(best.solutions()))
            raise
        control.finish((found := best.solutions()).found)
        return list(self._answers(found))
