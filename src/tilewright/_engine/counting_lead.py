"""The plain search of a count, which gives way to a sweep where that looks quicker."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from tilewright._engine.batch import Batch
from tilewright._engine.cover_job import CoverJob
from tilewright._engine.early_look import EarlyLook
from tilewright._engine.parts import CoverPart
from tilewright._engine.running.background import run_task
from tilewright._engine.running.dispatcher import Dispatcher
from tilewright._engine.running.ledger import BriefTask, Ledger, Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.search.stream import LARGE_ENTRIES
from tilewright._engine.technique import Lead, Settles, Technique
from tilewright._engine.terms import Formula
from tilewright._errors import plural

if TYPE_CHECKING:
    from tilewright._engine.isomorphism.techniques import CountBySymmetry

# When a sweep is considered, in times the opening. A guess at a search's length is often too low.
_LOOKS = (1, 5, 30, 300, 3000, 30_000)
_SHORT_SEARCH = 8  # times the opening
_SURVEY_SHARE = 0.04
_LEAST_SURVEY_SECONDS, _MOST_SURVEY_SECONDS = 0.008, 2.0
_WORTH_A_SURVEY, _LONG_SECONDS = 2 * WORK_PER_SECOND, 0.1  # Below both, the pace must do.
_LEAST_PATIENCE = 0.2  # of the time so far
_MOST_PATIENCE = 2  # times what the search needs at its recent pace
_MOST_OVERGUESS = 6
_BRIEF_WORK = 0.8 * BriefTask.SECONDS * WORK_PER_SECOND  # of patience
_EARLY_TRIAL = 1.5  # An early sweep counts as tried with so many times its patience.
_WORTH_STARTING_OVER = 0.7  # of the work that is left


class CountingLead(Lead):
    """Its turns go by the clock, since a count is the same whoever settles it.

    The techniques get the formula's first term. The others have only some of its solutions.
    """

    wants, rivals_share = Settles.FEW | Settles.COUNT, 0.05

    def __init__(
        self, formula: Formula, job: CoverJob, dispatcher: Dispatcher[CoverPart], run: Run
    ) -> None:
        self._formula, self._job, self._dispatcher, self._run = formula, job, dispatcher, run
        self.tables, self.is_finished = formula.terms[0].tables, not dispatcher.ledger.parts
        self._first_share = dispatcher.ledger.share_left
        self._seconds = self._swept_seconds = self._due = 0.0
        self._waited = 0.0  # the seconds for which other programs had the processor
        self._survey: list[float] = []
        self._is_by_symmetry = self._is_reduced(0)
        self._looks: list[float] = []
        self._last_look = 0.0, self._first_share  # its time, and the share that was left
        self._tried: list[float] = []  # by term: the patience of its last sweep
        # The terms whose sweeps an earlier run has saved, until they go on.
        self._saved = list(filter(job.has_saved_sweep, range(job.terms)))
        self._early: EarlyLook | None = None
        self._symmetry: CountBySymmetry | None = None
        if formula.terms[0].weigh:  # A few of its solutions may count for any number.
            self.wants = Settles.COUNT
            self.wants_first = Settles.NONE if run.settings.method == "auto" else Settles.COUNT

    def turn(self, work: float) -> Iterator[Batch]:
        self._due += work / WORK_PER_SECOND  # A turn that runs over shortens the next.
        dispatcher, end = self._dispatcher, self._due
        if not self._seconds:
            self._open(end)
        while dispatcher.ledger.parts and self._seconds < end:
            pause = self._take_remainders()
            self._look()
            self._work(min([end, pause, *self._looks]) - self._seconds)
        self.found = max(dispatcher.count, dispatcher.ledger.totals[0])
        self.is_finished = not dispatcher.ledger.parts
        self.spent = self._seconds * self._work_per_second()
        return iter(())

    def own_techniques(self) -> list[Technique]:
        from tilewright._engine.isomorphism.techniques import CountBySymmetry

        if self._formula.terms[0].keep or self._is_reduced(0):
            return []
        self._symmetry = CountBySymmetry(self._formula.terms[0], self._run)
        return [self._symmetry]

    def _is_reduced(self, term: int) -> bool:
        return any(p.is_reduced and p.term == term for p in self._dispatcher.ledger.parts)

    def _take_remainders(self) -> float:
        """Go over to what symmetry has left, if that is quicker. Return when to ask again."""
        symmetry, dispatcher = self._symmetry, self._dispatcher
        if symmetry is None or symmetry.remainders is None:
            return math.inf
        own = [part for part in dispatcher.ledger.parts if part.term == 0]
        share = sum(part.share for part in own)
        if symmetry.ratio > _WORTH_STARTING_OVER * share / self._job.whole(0).share or not own:
            self._run.tell("giving up symmetry: it saves too little")
        elif any(part.sweep for part in own) and not self._beats_sweep(symmetry.work):
            return 1.25 * self._seconds
        else:
            self._run.tell(f"symmetry leaves {plural(len(symmetry.remainders), 'case')}")
            dispatcher.set_total(0, 0, CoverPart(0, share, cases=symmetry.remainders).dealt())
            self._survey, self._is_by_symmetry = [symmetry.work], True
            self._last_look = self._seconds, dispatcher.ledger.share_left
            if self._tried and any(part.sweep for part in own):
                # The sweep has not failed, so it gets another turn if the guess proves too low.
                overdue = 2 * self._seconds + 2 * symmetry.work / WORK_PER_SECOND
                self._tried[0], self._looks = 0, sorted({overdue, *self._looks})
        self._symmetry = None
        return math.inf

    def _beats_sweep(self, work: float) -> bool:
        sweep, spent = self._dispatcher.likely_work, self._swept_seconds * WORK_PER_SECOND
        return work / self._job.searchers < max(spent, sweep - spent if sweep < math.inf else 0)

    def _open(self, seconds: float) -> None:
        dispatcher, settings = self._dispatcher, self._run.settings
        is_small = len(self.tables.entry_item) < LARGE_ENTRIES and settings.cluster is None
        self._seconds = seconds
        if self._is_sweeping():
            return
        wait = max((part.wait for part in dispatcher.ledger.parts), default=0)
        if self._saved and self._job.side_files.is_ahead:
            wait = 0
        early = self._early = EarlyLook(self._job, self._formula.terms[0], self._first_share)
        if settings.method == "memo" or (settings.method == "auto" and not wait):
            dispatcher.ledger = self._with_saved_sweeps(dispatcher.ledger)
        if self._is_sweeping():
            self._run.tell("going on with a saved sweep")
        elif is_small and not self._formula.terms[0].weigh:
            is_open = settings.method == "auto" and not wait and not self._is_by_symmetry
            dispatcher.work_alone(seconds, early.favors_sweep if is_open else lambda _: False)
        else:
            dispatcher.work(seconds)
        if settings.method != "search" and dispatcher.ledger.parts:
            done = 1 - dispatcher.ledger.share_left / self._first_share
            looks = _LOOKS[done > 2 / _SHORT_SEARCH :]
            wait *= settings.method == "auto"
            self._looks = sorted({max(wait, look * seconds) for look in looks})
            self._tried = [_SHORT_SEARCH * seconds * WORK_PER_SECOND / 3] * self._job.terms
            if settings.cluster is not None and dispatcher.workers:
                self._job.searchers = dispatcher.workers.size
            if early.patience:
                searchers, self._seconds = self._job.searchers, early.seconds
                self._tried[0] = max(self._tried[0], _EARLY_TRIAL * early.patience * searchers)
                dispatcher.ledger = self._on_trial(dispatcher.ledger, 0, early.patience * searchers)
                self._run.tell("trying memo in place of the search")
                if early.patience < _BRIEF_WORK and settings.checkpoint is None:
                    dispatcher.try_briefly()

    def _work(self, seconds: float) -> None:
        began, was_sweeping = time.monotonic(), self._is_sweeping()
        busy = time.process_time()
        self._dispatcher.work(seconds)
        if self._run.settings.cluster is None:
            self._waited += max(0, time.monotonic() - began - (time.process_time() - busy))
        seconds = max(time.monotonic() - began, seconds * bool(self._dispatcher.ledger.parts))
        self._seconds += seconds
        self._swept_seconds += seconds * (was_sweeping and self._is_sweeping())

    def _work_per_second(self) -> float:
        """The techniques are paid in counted work, and must not get more on a busy machine."""
        return WORK_PER_SECOND * (1 - self._waited / self._seconds if self._seconds else 1)

    def _is_sweeping(self) -> bool:
        return any(part.sweep for part in self._dispatcher.ledger.parts)

    def _look(self) -> None:
        if not self._looks or self._seconds < self._looks[0]:
            return
        dispatcher, (before, share) = self._dispatcher, self._last_look
        if self._is_sweeping() or before >= self._seconds:  # The search has no pace to judge.
            self._looks.append(1.5 * self._seconds)
        else:
            pace = (share - dispatcher.ledger.share_left) / (self._seconds - before)
            pace /= self._job.searchers if before else 1  # The opening had one thread.
            self._last_look = self._seconds, dispatcher.ledger.share_left
            aside = self._run.aside(self.check)
            dispatcher.ledger = run_task(lambda task: self._with_sweeps(pace, task), aside)
            if self._is_sweeping():
                self._run.tell("trying memo in place of the search")
        self._looks = sorted(look for look in self._looks if look > self._seconds)

    def _with_sweeps(self, pace: float, task: Task) -> Ledger[CoverPart]:
        """Give each term that is long to search a sweep, which is dropped once it looks longer."""
        job, seconds = self._job, self._seconds
        ledger = self._with_saved_sweeps(self._dispatcher.ledger)
        for number, term in enumerate(self._formula.terms):
            own, whole = [p for p in ledger.parts if p.term == number], job.whole(number)
            if term.is_listed or not own or own[0].instead:
                continue
            share = sum(part.share for part in own)
            work = share / pace * WORK_PER_SECOND if pace > 0 else math.inf
            if not number and self._early and self._early.rules_out_sweep(work):
                continue
            is_long = work > _WORTH_A_SURVEY or seconds > _LONG_SECONDS
            if is_long and not self._is_reduced(number):  # A survey knows only the whole problem.
                work = self._surveyed(number, share / whole.share, _MOST_PATIENCE * work, task)
            work = max(work, _LEAST_PATIENCE * seconds * WORK_PER_SECOND * job.searchers)
            if work > 3 * self._tried[number]:
                self._tried[number], ledger = work, self._on_trial(ledger, number, work)
        return ledger

    def _with_saved_sweeps(self, ledger: Ledger[CoverPart]) -> Ledger[CoverPart]:
        while self._saved:
            ledger = self._on_trial(ledger, self._saved.pop(), None)
        return ledger

    def _on_trial(
        self, ledger: Ledger[CoverPart], term: int, work: float | None
    ) -> Ledger[CoverPart]:
        """Set a term's search aside for a sweep, which may take as long as so much of it."""
        own = [part for part in ledger.parts if part.term == term]
        if not own:
            return ledger
        trial = replace(
            self._job.whole(term),
            share=sum(part.share for part in own),
            patience=work and work / self._job.searchers,
            instead=(ledger.totals[term], own),
        )
        others = (part for part in ledger.parts if part.term != term)
        return Ledger((*ledger.totals[:term], 0, *ledger.totals[term + 1 :]), (*others, trial))

    def _surveyed(self, term: int, share: float, paced: float, task: Task) -> float:
        """Guess the work for a share of a term. `paced` is the most that the pace so far allows."""
        from tilewright._engine.search import survey

        budget = min(
            max(_LEAST_SURVEY_SECONDS, _SURVEY_SHARE * self._seconds), _MOST_SURVEY_SECONDS
        )
        budget *= WORK_PER_SECOND / len({part.term for part in self._dispatcher.ledger.parts})
        plan = self._job.plan(term)
        whole = survey.search_work(self._formula.terms[term], plan, budget, task.check)
        self._survey = self._survey if term else [whole]
        # A survey is too short to learn the fastest way through the tree, and guesses high.
        # But a pace far above it comes only from early branches that were empty.
        return paced if paced < share * whole < _MOST_OVERGUESS * paced else share * whole

    def check(self) -> None:
        self._dispatcher.check()

    def guesses(self) -> Iterable[float]:
        self._look()
        done = 1 - self._dispatcher.ledger.share_left / self._first_share
        searched = (self._seconds - self._swept_seconds) * self._work_per_second()
        by_pace = searched / done if done > 0 else math.inf
        guesses = [by_pace, *(work / self._job.searchers for work in self._survey)]
        if not self._is_sweeping():
            return guesses
        sweep = self._dispatcher.likely_work  # It can tell only once it has begun.
        return [min(guess, sweep if sweep < math.inf else self.spent) for guess in guesses]

    @property
    def name(self) -> str:  # type: ignore[override]
        if self._job.has_swept:
            return "memo"
        return "symmetry and the search" if self._is_by_symmetry else "the search"
