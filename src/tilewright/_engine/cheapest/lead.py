"""The cheapest solutions of one part: branch and bound leads, and CP-SAT has its turns."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from tilewright._engine.batch import Batch
from tilewright._engine.cheapest.best import BestSolutions
from tilewright._engine.cheapest.branching import branch_and_bound
from tilewright._engine.running.background import run_task
from tilewright._engine.running.run import Run
from tilewright._engine.running.shared_turns import share_turns
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.search.stream import LARGE_ENTRIES
from tilewright._engine.technique import Lead, Settles, Technique
from tilewright._model.tables import Tables

if TYPE_CHECKING:
    from tilewright._engine.cheapest.ahead import AheadOfTurn
    from tilewright._engine.cheapest.best_fit import BestFit

_SHORT_WORK = WORK_PER_SECOND / 25
_MOST_MEMORY = 512 << 20  # for the subtrees


class CheapestLead(Lead):
    """`check` keeps to the limits. What its turns find goes straight into `best`."""

    name = "branch and bound"
    best_fit: "BestFit | None" = None
    wants, wants_first = Settles.CHEAPEST, Settles.NONE | Settles.SOME

    def __init__(
        self,
        tables: Tables,
        best: BestSolutions,
        run: Run,
        check: Callable[[float], object],
        pool: ThreadPoolExecutor,
    ) -> None:
        self.tables, self.best, self._run, self._check = tables, best, run, check
        # It must not depend on what is free, or ties would be settled differently each time.
        limit = run.settings.memory_limit
        memory = min(_MOST_MEMORY, limit // 8) if limit else _MOST_MEMORY
        self._steps, self._done = branch_and_bound(tables, best, memory, self._play), 0.0
        self._pool, self._threads = pool, 1
        self._pause: Callable[[], object] = int
        self._ahead: AheadOfTurn | None = None

    def turn(self, work: float) -> Iterator[Batch]:
        if len(self.tables.entry_item) < LARGE_ENTRIES / 10:
            self.advance(work, self.check, self._run.threads)
        else:
            aside = self._run.aside(self.check)
            run_task(lambda task: self.advance(work, task.check, self._run.threads), aside)
        return iter(())

    def advance(self, work: float, pause: Callable[[], object], threads: int) -> None:
        """Search from any thread, with a pause every few milliseconds, which may raise."""
        end, self._pause, self._threads = self.spent + work, pause, threads
        try:
            for self.spent, self._done in self._steps:  # noqa: B020
                if self.spent > end:
                    break
            else:
                self.is_finished = True
        finally:
            self._pause = int  # It may refer to this lead.
        self.found = min(1, len(self.best))

    def _play(self, turns: Sequence[Callable[[], object]]) -> None:
        is_one_busy = self._ahead is not None and self._ahead.keep_up(self.spent)
        share_turns(turns, self._pool, self._threads - is_one_busy, self._pause)

    def close(self) -> None:
        """Free its arrays, which its own generator would keep in a cycle."""
        self._steps = iter(())

    def check(self) -> None:
        self._check(self._done)

    def guesses(self) -> Iterable[float]:
        """A bound can end a search at any moment, so there is no telling."""
        return [self.spent if self.spent < _SHORT_WORK else math.inf]

    def own_techniques(self) -> list[Technique]:
        from tilewright._engine.cheapest.ahead import AheadOfTurn
        from tilewright._engine.cheapest.best_fit import BestFit

        self.best_fit = BestFit(self.tables, self.best, self._run)
        self._ahead = AheadOfTurn(self.best_fit, self._run.threads, self.spent)
        return [self._ahead]
