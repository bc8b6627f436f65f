"""The plain search of a listing, as the strategy leads it."""

import math
from collections.abc import Callable, Iterable, Iterator

from tilewright._engine.batch import Batch
from tilewright._engine.presolved import Presolved
from tilewright._engine.running.background import run_task
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, WORK_PER_SECOND
from tilewright._engine.search.stream import UNLIMITED, Stream
from tilewright._engine.technique import FEW, Finding, Lead, Settles, Technique
from tilewright._engine.terms import Term
from tilewright._model.tables import Tables

_SHORT_WORK = WORK_PER_SECOND / 2
_SURVEY_SHARE, _SURVEY_EVERY = 0.05, 10  # of the work so far, and in times that
_TRUSTED_SHARE = 0.05  # of its likely work. A search that has done so much will hardly need help.
# For pieces of so many items the guesses are often far too low, so the beam search gets some turns.
_LARGE_OPTION, _DOUBTED_WORK = 10, 2 * WORK_PER_SECOND
_WORTH_A_RESTART = 0.9  # of the options, left by presolve


class ListingLead(Lead):
    """`first` lists some solutions of another problem, for one that falls into parts.

    `uncut` is as in a `Term`.
    """

    wants = Settles.SOME | Settles.FEW | Settles.MANY

    def __init__(
        self,
        tables: Tables,
        run: Run,
        limit: int,
        first: Callable[[Tables, Run, int], Batch],
        uncut: Tables | None = None,
    ) -> None:
        self.tables, self._run, self._limit, self._first = tables, run, limit, first
        self._searched, self._stream = tables, Stream(tables, run, run.settings.seed, UNLIMITED)
        self._stream.likely_limit, self._uncut = limit, uncut or tables
        self._original: Callable[[Iterable[Batch]], Iterator[Batch]] = iter
        self._surveyed_at = self._survey = 0.0
        self._beam: Technique | None = None

    def turn(self, work: float) -> Iterator[Batch]:
        stream = self._stream
        for batch in self._original(stream.some(work, FEW) if work < math.inf else stream.rest()):
            self.found += batch.found
            yield batch
        self.spent, self.is_finished = stream.searcher.work, stream.searcher.finished

    def check(self) -> None:
        self._stream.check()

    def guesses(self) -> Iterable[float]:
        done = 1 - self._stream.searcher.share_left()
        by_pace = self.spent / done if done > 0 else math.inf
        if self.found > 1 and by_pace < _SHORT_WORK:
            return [by_pace]
        if self.spent > _SURVEY_EVERY * self._surveyed_at:
            self._surveyed_at = self.spent
            self._survey = run_task(self._guess, self._run.aside(self.check))
        return by_pace, self._survey

    def _guess(self, task: Task) -> float:
        from tilewright._engine.search.survey import search_work

        plan, budget = Plan(self._searched, False, None), SLICE_WORK + _SURVEY_SHARE * self.spent
        return search_work(Term(self._searched), plan, budget, task.check)

    def wants_last_turn(self, likely_work: float) -> bool:
        """Only then can it use several threads, since their work differs from run to run."""
        trusted = max(_TRUSTED_SHARE * likely_work, _DOUBTED_WORK * self._is_stuck_on_large())
        return self._limit > 1 and (self.found > 1 or self.spent > trusted)

    def _is_stuck_on_large(self) -> bool:
        """Whether it has found nothing in what may be a packing of large pieces."""
        is_large = len(self.tables.entry_item) >= _LARGE_OPTION * self.tables.options
        return is_large and self.tables.colors == 1 and not self.found

    def own_techniques(self) -> list[Technique]:
        from tilewright._engine.beam.technique import BeamSearch

        self._beam = self._beam or BeamSearch(self._uncut, self._run)
        return [self._beam]

    def early_techniques(self) -> list[Technique]:
        return self.own_techniques() if self._is_stuck_on_large() else []

    def take_up(self, presolved: Presolved) -> Iterator[Finding]:
        from tilewright._engine.reasoning.by_parts import Parts

        tables, aside = presolved.tables, self._run.aside(self.check)
        parts = run_task(lambda _: Parts(tables), aside)
        if parts.groups:
            self._run.tell(f"listing {len(parts.groups):,} independent parts")
            for found, is_final in parts.findings(lambda part, k: self._first(part, aside, k)):
                yield Finding(presolved.original(found), is_final)
        if tables.options < _WORTH_A_RESTART * self.tables.options:
            self._searched, self._original = tables, presolved.original
            self._stream, self._surveyed_at = Stream(tables, self._run, None, UNLIMITED), 0.0
