"""Counting the parts of a formula, by search or by sweep."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright._engine.division import divide
from tilewright._engine.parts import CoverPart, read_part
from tilewright._engine.running.ledger import BriefTask, Job, Task
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._engine.running.settings import Settings
from tilewright._engine.search import stream
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, Searcher
from tilewright._engine.terms import Formula, Term
from tilewright._model.tables import Tables

if TYPE_CHECKING:
    from tilewright._engine.memo.forecast import Forecast
    from tilewright._engine.running.side_files import SideFile

_FIRST_SLICE_WORK = SLICE_WORK // 32  # Slices double, so that a pace is known early.
_MINOR_SHARE = 0.02  # of the work, for all the terms after the first
_MOST_HALVINGS = 40
# A brief sweep has no time to touch much of this, and asking what is free would take longer.
_BRIEF_MEMORY = 256 << 20
_LARGEST_FACTORS, _SLOW_FACTOR_SECONDS = 8, 0.2  # These get checkpoints of their own.
_WEIGHED_AT_ONCE = 16  # solutions. Each may take milliseconds.


class _PartSearcher(Searcher):
    """If it is given just what it has left, it goes on where it stopped, with its cache intact."""

    left: Sequence[CoverPart] = ()

    def take_up(self, part: CoverPart, tables: Tables) -> CoverPart:
        """Return the part that its search has begun with."""
        if part not in self.left:
            self._begun = replace(part, sweep=False)
            self.start(part.clues(tables))
        self.left = ()
        return self._begun


class CoverJob(Job[CoverPart]):
    """`count` is how it counts a part that falls into independent problems."""

    def __init__(self, formula: Formula, run: Run, count: Callable[[Formula, Run], int]) -> None:
        self._count, self._up_to, self._began = count, formula.up_to, time.monotonic()
        self._terms, self.terms, self.divisor = formula.terms, len(formula.terms), formula.divisor
        self._method, self._memory_limit = run.settings.method, run.settings.memory_limit
        self._threads = run.threads if run.settings.cluster is None else 1
        self.searchers = run.threads  # how many could search instead of one sweep
        self.searched = 0  # the work of the thread that has searched last, for the latest term
        self.has_swept = False  # whether a sweep has counted some part
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._plans: dict[int, Plan] = {}
        self._forecasts: dict[int, Forecast] = {}
        self._idle: dict[int, list[_PartSearcher]] = {}
        self._choosing = threading.Lock()  # among those
        self._sweeping = threading.Lock()  # There is memory for one sweep at a time.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(
            ["_plans", "_forecasts", "_idle", "_choosing", "_sweeping"]
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._began = time.monotonic()
        self._start_afresh()

    def plan(self, term: int) -> Plan:
        if term not in self._plans:
            plan = Plan(self._terms[term].tables, self._terms[term].is_listed, None)
            self._plans.setdefault(term, plan)  # Another thread may have been quicker.
        return self._plans[term]

    def forecast(self, term: int) -> "Forecast":
        """Foresee a sweep of a whole term, which then goes on from this."""
        from tilewright._engine.memo.forecast import Forecast

        if term not in self._forecasts:
            clues = self.whole(term).clues(self._terms[term].tables)
            self._forecasts[term] = Forecast(self.plan(term), clues)
        return self._forecasts[term]

    def first_parts(self) -> list[CoverPart]:
        return [part for term in range(self.terms) for part in self._opening(term)]

    def whole(self, term: int) -> CoverPart:
        minor = _MINOR_SHARE * (self.terms > 1)
        part = CoverPart(term, minor / (self.terms - 1) if term else 1 - minor, sweep=True)
        # Several cases would repeat most of one another's sweep, but a lone one only gains.
        if len(cases := self._terms[term].cases) == 1:
            return replace(part, excluded=cases[0][0], weight=cases[0][1])
        return part

    def _opening(self, term: int) -> list[CoverPart]:
        can_sweep = self._method == "memo" and not self._terms[term].is_listed
        return [self.whole(term)] if can_sweep else self._cases(term)

    def _cases(self, term: int) -> list[CoverPart]:
        cases, share = self._terms[term].cases, self.whole(term).share
        return [CoverPart(term, share / len(cases), weight, excluded=e) for e, weight in cases]

    def divide(self, part: CoverPart) -> list[CoverPart]:
        return divide(self.plan(part.term), part)

    def is_prompt(self, part: CoverPart) -> bool:
        return not part.sweep

    def advance(self, part: CoverPart, task: Task) -> tuple[int, list[CoverPart]]:
        if part.sweep and not part.forks:
            if self._method != "search" and not self._terms[part.term].is_listed:
                return self._sweep(part, task)
            return 0, self._for_search(part)
        searcher, task.found = self._searcher_for(part), 0
        search = self._search_cases if part.cases else self._search
        rest = search(searcher, part, task)
        with self._choosing:
            self._idle[part.term].append(searcher)
        return task.found, rest

    def _searcher_for(self, part: CoverPart) -> _PartSearcher:
        with self._choosing:
            if idle := self._idle.setdefault(part.term, []):
                idle.sort(key=lambda searcher: part in searcher.left)
                return idle.pop()
        return _PartSearcher(self.plan(part.term))

    def _search_cases(
        self, searcher: _PartSearcher, bundle: CoverPart, task: Task
    ) -> list[CoverPart]:
        cases, each = bundle.cases, bundle.share / len(bundle.cases)
        for done, case in enumerate(cases, 1):
            rest = self._search(searcher, bundle.with_cases((case,), each)[0], task, False)
            task.done = done / len(cases)
            if rest or task.cancelled or task.is_over():
                return [*bundle.with_cases(cases[done:], each * (len(cases) - done)), *rest]
        return []

    def _search(
        self, searcher: _PartSearcher, part: CoverPart, task: Task, is_all: bool = True
    ) -> list[CoverPart]:
        """Add to what the task has found, and return what is left."""
        term, share, rest = self._terms[part.term], part.share or 1, [part]
        wanted = _WEIGHED_AT_ONCE if term.weigh else stream.UNLIMITED
        # A task must do more than find its way back to where the last one ended.
        enough = searcher.work + (searcher.split_work if len(part.chosen) else searcher.setup_work)
        while rest:
            part = searcher.take_up(rest[0], term.tables)
            while not searcher.finished:
                batch = searcher.run(wanted, min(_FIRST_SLICE_WORK + searcher.work, SLICE_WORK))
                self.searched = searcher.work
                task.found += part.weight * term.count_of(batch, task.check)
                if searcher.finished:
                    break
                if is_all:
                    left = part.share - part.own_share * (1 - searcher.share_left())
                    task.report(1 - left / share)
                is_enough = searcher.work > enough or (term.weigh and task.found)
                if task.cancelled or (task.is_over() and is_enough):
                    searcher.left = rest = self._remainder(searcher, part)
                    return rest
            rest = part.forks_only()
            if task.cancelled or task.is_over():
                break
        return rest

    def _remainder(self, searcher: Searcher, part: CoverPart) -> list[CoverPart]:
        tables = self._terms[part.term].tables
        chosen, excluded, levels = searcher.remainder()
        forced, unusable, own = len(tables.forced), len(tables.unusable), part.own_share
        forks = (*part.forks, *((c - forced, e - unusable, own * share) for c, e, share in levels))
        share = sum(fork[2] for fork in forks)
        rest = replace(
            part, share=share, chosen=chosen[forced:], excluded=excluded[unusable:], at_fork=False
        )
        if levels and levels[-1][0] == len(chosen):
            return [replace(rest, forks=forks[:-1])]
        return replace(rest, forks=forks).forks_only()

    def _for_search(self, part: CoverPart) -> list[CoverPart]:
        is_whole = not len(part.chosen) + len(part.excluded) and part.weight == 1
        return self._cases(part.term) if is_whole else [replace(part, sweep=False)]

    def _sweep(self, part: CoverPart, task: Task) -> tuple[int, list[CoverPart]]:
        from tilewright._engine.memo import attempt

        plan, tables = self.plan(part.term), self._terms[part.term].tables
        clues, searched = part.clues(tables), self._for_search(part)
        task.found = part.instead[0] if part.instead else 0
        memory_limit = min(filter(None, [self._memory_limit, task.memory_limit]), default=None)
        patience = math.inf if self._method == "memo" else part.patience
        if patience is None:
            term = Term(tables, cases=[(part.excluded, 1)])
            from tilewright._engine.search import survey

            patience = survey.search_work(term, plan, 10 * SLICE_WORK, task.check) / self.searchers
        forecast = self._forecasts.pop(part.term, None) if part.instead else None
        file = self.side_files.of(part, self._digest_of(part)) if self.side_files else None
        is_brief = isinstance(task, BriefTask) and memory_limit is None
        while not self._sweeping.acquire(timeout=POLL_SECONDS):
            task.check()
        try:
            result = attempt.attempt_sweep(
                plan,
                clues,
                task,
                memory=_BRIEF_MEMORY if is_brief else table_budget(memory_limit),
                threads=self._threads,
                patience=patience,
                orders=forecast.orders if forecast else None,
                file=file,
            )
        finally:
            self._sweeping.release()
        if result.count is not None or result.factors:
            self.has_swept = True
        if result.count is not None:
            return part.weight * result.count, []
        if result.factors:
            with file.files.in_use() if file else nullcontext():
                return part.weight * self._product(result.factors, memory_limit, file, task), []
        if result.halves is None or part.share < 2**-_MOST_HALVINGS:
            return self._set_aside(part, True) if part.instead else (0, searched)
        # The cases are smaller too, and should they lose to a search, that still has them.
        if any(len(case.excluded) > len(part.excluded) for case in searched):
            return 0, [replace(case, sweep=True) for case in searched]
        return 0, [part.without(half, part.share / 2) for half in result.halves]

    def _product(
        self,
        factors: Sequence[Tables],
        memory_limit: int | None,
        file: "SideFile | None",
        task: Task,
    ) -> int:
        counts, is_slow = list[int](), False
        for tables in sorted(factors, key=lambda tables: tables.options):
            task.check()
            task.done = len(counts) / len(factors)
            # Each gets the method that suits it, whichever suited the whole.
            settings = Settings(threads=self._threads, memory_limit=memory_limit)
            is_large = len(factors) - len(counts) <= _LARGEST_FACTORS
            path = file.checkpoint(len(counts), is_slow or is_large) if file else None
            run = Run(settings._replace(progress=lambda _: task.check(), checkpoint=path))
            counts.append(self._count(Formula([Term(tables)]), run))
            is_slow |= run.seconds > _SLOW_FACTOR_SECONDS
            if not counts[-1]:
                break
        return math.prod(counts)

    def saved_form(self, part: CoverPart) -> tuple[int, list[CoverPart]]:
        """A sweep on trial stands for the search that it has set aside.

        If this run has saved none of the sweep, a later run tries it again only once it has
        lasted longer, so that short runs get on too.
        """
        return self._set_aside(part, not (self.side_files and self.side_files.has_advanced(part)))

    def _set_aside(self, part: CoverPart, must_wait: bool) -> tuple[int, list[CoverPart]]:
        if part.instead is None:
            return 0, [part]
        found, parts = part.instead
        wait = 1.5 * (time.monotonic() - self._began) * must_wait
        return found, [replace(other, wait=wait) for other in parts]

    def has_saved_sweep(self, term: int) -> bool:
        """Tell whether an earlier run has left some of a sweep of a whole term."""
        return bool(self.side_files and self.side_files.has(self._digest_of(self.whole(term))))

    def _digest_of(self, part: CoverPart) -> str:
        from tilewright._engine.running.checkpoint import digest

        clues = (np.asarray(side, "<i4").tobytes() for side in (part.chosen, part.excluded))
        return digest([f"{self._digest}, term {part.term}".encode(), *clues])

    @cached_property
    def _digest(self) -> str:
        from tilewright._engine.running.checkpoint import digest

        return digest(self.fingerprint())

    def fingerprint(self) -> Iterator[bytes]:
        yield from self._problems()
        for term in self._terms:
            yield from term.rule() if term.is_listed else ()

    def earlier_fingerprints(self) -> list[Iterable[bytes]]:
        """The first release left out the filters' rules."""
        return [self._problems()]

    def _problems(self) -> Iterator[bytes]:
        yield f"exact cover / {Decimal(self.divisor)}, up to {self._up_to}".encode()
        for term in self._terms:
            tables = term.tables
            yield f"{tables.items} items, filtered: {term.keep is not None}".encode()
            arrays = [tables.lower, tables.upper, tables.forced, tables.unusable]
            for array in [*arrays, tables.option_start, tables.entry_item, tables.entry_color]:
                yield np.asarray(array, "<i4").tobytes()

    def format_version(self, parts: Sequence[CoverPart]) -> int:
        return 2 if any(part.is_reduced for part in parts) else 1

    def describe(self, part: CoverPart) -> dict[str, Any]:
        return part.plain_data

    def read(self, term: int, share: float, fields: dict[str, Any]) -> CoverPart:
        return read_part(term, share, fields, self._terms[term].tables)
