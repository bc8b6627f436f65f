"""The method `memo` as a technique for listing: a sweep that is walked back rank by rank."""

from collections.abc import Iterator

from tilewright._engine.batch import Batch
from tilewright._engine.memo import attempt
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import memory_to_keep
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.technique import FEW, Finding, Settles, Technique
from tilewright._model.tables import Tables

# A sweep stops as soon as it looks too long, mostly well before it has been.
_PATIENCE = 12  # times the work that it is owed
_GROWTH = 3


class Sweeping(Technique):
    name = "memo"
    settles = Settles.MANY
    share = 1.5

    def __init__(self, tables: Tables, run: Run) -> None:
        self._tables, self._run = tables, run
        self.least = attempt.SETUP_WORK * len(tables.entry_item) / 2

    def turn(self, work: float, task: Task) -> Finding:
        plan = Plan(self._tables, False, None)
        memory = memory_to_keep(self._run.settings.memory_limit)
        result = attempt.attempt_sweep(
            plan, plan.root, task, memory=memory, threads=1, patience=_PATIENCE * work, keep=True
        )
        self.spent += result.work
        self.least = _GROWTH * work
        if result.count is not None:
            return Finding(_listed(result, result.count), True)
        self.gave_up = "" if result.needs_patience else "it needs too much memory"
        return Finding()


def _listed(result: attempt.Attempt, count: int) -> Iterator[Batch]:
    first = 0
    while first < count:
        end = min(first + min(first + 1, result.at_once, FEW), count)
        yield Batch.of(result.of_ranks(range(first, end), Task()))
        first = end
