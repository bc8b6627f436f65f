"""Counting the parts of a formula, by search or by sweep."""

import math
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._running.control import POLL_SECONDS, Control
from tilewright._running.ledger import Job, Shift
from tilewright._running.memory import table_budget
from tilewright._solve import search, survey
from tilewright._solve.memo import attempt
from tilewright._solve.parts import HALVE, SEARCH, SWEEP, CoverPart, read_part
from tilewright._solve.plan import Plan
from tilewright._solve.searcher import SLICE_WORK, Searcher
from tilewright._solve.terms import Formula, Term

_MINOR_SHARE = 0.02  # of the work, for all the terms after the first
_MOST_HALVINGS = 40
_MOST_RETRIES = 8  # halvings of a sweep that is cut short again and again


class CoverJob(Job[CoverPart]):
    def __init__(self, formula: Formula, control: Control) -> None:
        self._terms, self.terms, self.divisor = formula.terms, len(formula.terms), formula.divisor
        self._method, self._memory_limit = control.method, control.memory_limit
        self._threads = control.threads if control.cluster is None else 1
        self.searchers = control.threads  # how many could search instead of one sweep
        self._unswept: set[int] = set()  # terms whose sweeps have been given up
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._plans: dict[int, Plan] = {}
        self._idle: dict[int, list[Searcher]] = {}
        self._sweeping = threading.Lock()  # There is memory for one sweep at a time.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(["_plans", "_idle", "_sweeping"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh()

    def plan(self, term: int) -> Plan:
        if term not in self._plans:
            listing = self._terms[term].keep is not None
            self._plans[term] = Plan(self._terms[term].tables, listing, None)
        return self._plans[term]

    def warm_up(self) -> None:
        search.warm_up()

    def first_parts(self) -> list[CoverPart]:
        return [part for term in range(self.terms) for part in self._opening(term)]

    def whole(self, term: int) -> CoverPart:
        minor = _MINOR_SHARE * (self.terms > 1)
        part = CoverPart(term, minor / (self.terms - 1) if term else 1 - minor, hint=SWEEP)
        # Several cases would repeat most of one another's sweep, but a lone one only gains.
        if len(cases := self._terms[term].cases) == 1:
            return replace(part, excluded=cases[0][0], weight=cases[0][1])
        return part

    def _opening(self, term: int) -> list[CoverPart]:
        can_sweep = self._method == "memo" and self._terms[term].keep is None
        return [self.whole(term)] if can_sweep else self._cases(term)

    def _cases(self, term: int) -> list[CoverPart]:
        cases, share = self._terms[term].cases, self.whole(term).share
        return [CoverPart(term, share / len(cases), weight, excluded=e) for e, weight in cases]

    def divide(self, part: CoverPart) -> list[CoverPart]:
        top = part.forks_only(1)
        if not top:
            return [part]
        return [*top, replace(part, share=max(0, part.share - top[0].share), forks=part.forks[1:])]

    def advance(self, part: CoverPart, shift: Shift) -> tuple[int, list[CoverPart]]:
        if part.hint == HALVE and part.share * 2**_MOST_RETRIES < self.whole(part.term).share:
            self._unswept.add(part.term)
        may_sweep = self._method != "search" and self._terms[part.term].keep is None
        if part.hint != SEARCH and not part.forks:
            if may_sweep and part.term not in self._unswept:
                return self._sweep(part, shift)
            return 0, self._for_search(part)
        idle = self._idle.setdefault(part.term, [])
        try:
            searcher = idle.pop()
        except IndexError:
            searcher = Searcher(self.plan(part.term))
        outcome = self._search(searcher, replace(part, hint=SEARCH), shift)
        idle.append(searcher)
        return outcome

    def _search(
        self, searcher: Searcher, part: CoverPart, shift: Shift
    ) -> tuple[int, list[CoverPart]]:
        term, share, rest = self._terms[part.term], part.share or 1, [part]
        shift.found = 0
        # A shift must do more than find its way back to where the last one ended.
        enough = searcher.work + searcher.split_work
        while rest:
            (part,) = rest
            searcher.start(part.clues(term.tables))
            while not searcher.finished:
                shift.found += part.weight * term.count_of(searcher.run(search.UNLIMITED))
                if searcher.finished:
                    break
                if shift.cancelled or (shift.is_over() and searcher.work > enough):
                    return shift.found, self._remainder(searcher, part)
                shift.done = 1 - (part.share - part.own_share * (1 - searcher.share_left())) / share
            rest = part.forks_only()
            if shift.cancelled or shift.is_over():
                break
        return shift.found, rest

    def _remainder(self, searcher: Searcher, part: CoverPart) -> list[CoverPart]:
        tables = self._terms[part.term].tables
        chosen, excluded, levels = searcher.remainder()
        forced, unusable, own = len(tables.forced), len(tables.unusable), part.own_share
        forks = (*part.forks, *((c - forced, e - unusable, own * share) for c, e, share in levels))
        share = sum(fork[2] for fork in forks)
        rest = replace(part, share=share, chosen=chosen[forced:], excluded=excluded[unusable:])
        if levels and levels[-1][0] == len(chosen):
            return [replace(rest, forks=forks[:-1])]
        return replace(rest, forks=forks).forks_only()

    def _for_search(self, part: CoverPart) -> list[CoverPart]:
        is_whole = not len(part.chosen) + len(part.excluded) and part.weight == 1
        return self._cases(part.term) if is_whole else [replace(part, hint=SEARCH)]

    def _sweep(self, part: CoverPart, shift: Shift) -> tuple[int, list[CoverPart]]:
        attempt.warm_up()
        plan, tables = self.plan(part.term), self._terms[part.term].tables
        clues, searched = part.clues(tables), self._for_search(part)
        instead = part.instead or (0, searched)
        shift.found = instead[0]
        patience = math.inf if self._method == "memo" else part.patience
        if patience is None:
            survey.warm_up()
            term = Term(tables, cases=[(part.excluded, 1)])
            patience = survey.search_work(term, plan, 10 * SLICE_WORK, shift.check) / self.searchers
        while not self._sweeping.acquire(timeout=POLL_SECONDS):
            shift.check()
        try:
            result = attempt.attempt_sweep(
                plan,
                clues,
                shift,
                memory=table_budget(self._memory_limit),
                threads=self._threads,
                patience=patience,
                halve=part.hint == HALVE,
            )
        finally:
            self._sweeping.release()
        if result.count is not None:
            return part.weight * result.count, []
        if result.halves is None or part.share < 2**-_MOST_HALVINGS:
            return instead
        # The cases are smaller too, and should they lose to a search, that still has them.
        if any(len(case.excluded) > len(part.excluded) for case in searched):
            return 0, [replace(case, hint=SWEEP) for case in searched]
        return 0, [replace(part.without(h, part.share / 2), hint=SWEEP) for h in result.halves]

    def fingerprint(self) -> Iterator[bytes]:
        yield f"exact cover / {self.divisor}".encode()
        for term in self._terms:
            tables = term.tables
            yield f"{tables.items} items, filtered: {term.keep is not None}".encode()
            arrays = [tables.lower, tables.upper, tables.forced, tables.unusable]
            for array in [*arrays, tables.option_start, tables.entry_item, tables.entry_color]:
                yield np.asarray(array, "<i4").tobytes()

    def describe(self, part: CoverPart, begun: bool) -> dict[str, Any]:
        # A sweep that is cut short starts over, so next time it is made smaller.
        hint = HALVE if begun and part.hint == SWEEP else part.hint
        return replace(part, hint=SEARCH if part.term in self._unswept else hint).plain_data()

    def read(self, term: int, share: float, fields: dict[str, Any]) -> CoverPart:
        return read_part(term, share, fields, self._terms[term].tables)
