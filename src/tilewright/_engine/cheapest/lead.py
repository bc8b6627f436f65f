"""The cheapest solutions of one part: branch and bound leads, and CP-SAT has its turns."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from tilewright._engine.batch import Batch
from tilewright._engine.cheapest.best import BestSolutions
from tilewright._engine.cheapest.branching import branch_and_bound
from tilewright._engine.running.background import run_task
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.search.stream import LARGE_ENTRIES
from tilewright._engine.technique import Lead, Settles, Technique
from tilewright._model.tables import Tables

if TYPE_CHECKING:
    from tilewright._engine.cheapest.best_fit import BestFit

_SHORT_WORK = WORK_PER_SECOND / 25


class CheapestLead(Lead):
    """`check` keeps to the limits. What its turns find goes straight into `best`."""

    name = "branch and bound"
    best_fit: "BestFit | None" = None
    wants, wants_first = Settles.CHEAPEST, Settles.NONE | Settles.SOME

    def __init__(
        self, tables: Tables, best: BestSolutions, run: Run, check: Callable[[float], object]
    ) -> None:
        self.tables, self.best, self._run, self._check = tables, best, run, check
        self._steps, self._done = branch_and_bound(tables, best), 0.0

    def turn(self, work: float) -> Iterator[Batch]:
        if len(self.tables.entry_item) < LARGE_ENTRIES / 10:
            self._advance(work, self.check)
        else:
            run_task(lambda task: self._advance(work, task.check), self._run.aside(self.check))
        return iter(())

    def _advance(self, work: float, pause: Callable[[], object]) -> None:
        end = self.spent + work
        for self.spent, self._done in self._steps:  # noqa: B020
            pause()
            if self.spent > end:
                break
        else:
            self.is_finished = True
        self.found = min(1, len(self.best))

    def check(self) -> None:
        self._check(self._done)

    def guesses(self) -> Iterable[float]:
        """A bound can end a search at any moment, so there is no telling."""
        return [self.spent if self.spent < _SHORT_WORK else math.inf]

    def own_techniques(self) -> list[Technique]:
        from tilewright._engine.cheapest.best_fit import BestFit

        self.best_fit = BestFit(self.tables, self.best, self._run)
        return [self.best_fit]
