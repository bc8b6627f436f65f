"""A plain `Problem` as the simplest puzzle: its answers are its solutions."""

import itertools
from collections.abc import Iterable, Iterator

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._errors import Stopped
from tilewright._running.background import call_aside
from tilewright._running.control import Control
from tilewright._solve import cpsat
from tilewright._solve.cheapest import Podium, branch_and_bound
from tilewright._solve.puzzle import CoverPuzzle
from tilewright._solve.search import LARGE_ENTRIES
from tilewright._solve.terms import Term


class Covers(CoverPuzzle[Solution]):
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def _term(self, up_to: str | None) -> Term:
        is_large = len(self._problem._entry_item) > LARGE_ENTRIES
        return Term(call_aside(self._problem._tables) if is_large else self._problem._tables())

    def _answers(self, solutions: Iterable[bytes]) -> Iterator[Solution]:
        return map(Solution, itertools.repeat(self._problem), solutions)

    def _cheapest(
        self, control: Control, seed: int | None, size: int, up_to: str | None
    ) -> list[Solution]:
        if not self._problem._costs:
            return super()._cheapest(control, seed, size, up_to)
        tables = self._term(None).tables
        podium = Podium([self._problem._costs.get(k, 0) for k in range(tables.options)], size)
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
