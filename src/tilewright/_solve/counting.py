"""An exact count, and the choice between searching and sweeping."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from tilewright._errors import InputError, Stopped
from tilewright._running.background import oversee
from tilewright._running.control import Control
from tilewright._running.ledger import Ledger, Shift
from tilewright._running.overseer import Overseer
from tilewright._solve import cpsat, search, survey
from tilewright._solve.cover_job import CoverJob
from tilewright._solve.memo import attempt
from tilewright._solve.parts import CoverPart
from tilewright._solve.searcher import WORK_PER_SECOND
from tilewright._solve.terms import Formula

_OPENING_SECONDS, _SECONDS_PER_ENTRY = 0.01, 3e-7
# In times the opening. There are several, since a guess at a search's length is often too low.
_LOOKS = (1, 30, 300, 3000, 30_000)
_SHORT_SEARCH = 8  # times the opening
_SURVEY_SHARE = 0.04
_LEAST_SURVEY_SECONDS, _MOST_SURVEY_SECONDS = 0.008, 2.0
_LEAST_PATIENCE = 0.2  # of the time so far
_MOST_PATIENCE = 2  # times what the search needs at its recent pace
_MOST_OVERGUESS = 6


def count_formula(formula: Formula, control: Control) -> int:
    if control.method == "cpsat":
        raise InputError(cpsat.CANNOT_COUNT)
    search.warm_up()
    if control.method == "memo":
        attempt.warm_up()
    control.start()
    job = CoverJob(formula, control, count_formula)
    entries, overseer = len(formula.terms[0].tables.entry_item), Overseer(job, control)
    with overseer.opened(), _owning_up_to_lost_sweeps(overseer, control):
        opening = max(_OPENING_SECONDS, _SECONDS_PER_ENTRY * entries)
        if not any(part.sweep for part in overseer.ledger.parts):
            share = overseer.ledger.share_left
            if entries < search.LARGE_ENTRIES and control.cluster is None:
                overseer.work_alone(opening)
            else:
                overseer.work(opening)
            if control.method != "search" and overseer.ledger.parts:
                _try_sweeps(formula, job, overseer, control, opening, share)
        overseer.work()
    control.finish(overseer.count)
    return overseer.count


@contextmanager
def _owning_up_to_lost_sweeps(overseer: Overseer[CoverPart], control: Control) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if control.checkpoint is not None and any(part.sweep for part in overseer.ledger.parts):
            stop.args = (f"{stop}; a sweep was cut short, and needs a longer run",)
        raise


def _try_sweeps(
    formula: Formula,
    job: CoverJob,
    overseer: Overseer[CoverPart],
    control: Control,
    opening: float,
    first_share: float,
) -> None:
    """Give each term that is long to search a sweep, which is dropped once it looks longer.

    `first_share` of the work was left before the `opening` seconds of search.
    """
    tried = [_SHORT_SEARCH * opening * WORK_PER_SECOND / 3] * job.terms
    if control.cluster is not None and overseer.workers:
        job.searchers = overseer.workers.size

    def propose(seconds: float, pace: float, shift: Shift) -> Ledger[CoverPart]:
        ledger, shift.found = overseer.ledger, overseer.count
        for number, term in enumerate(formula.terms):
            own, whole = [p for p in ledger.parts if p.term == number], job.whole(number)
            if term.keep or not own or any(part.sweep for part in own):
                continue
            budget = min(max(_LEAST_SURVEY_SECONDS, _SURVEY_SHARE * seconds), _MOST_SURVEY_SECONDS)
            budget *= WORK_PER_SECOND / len({part.term for part in ledger.parts})
            work = survey.search_work(term, job.plan(number), budget, shift.check)
            work *= (share := sum(part.share for part in own)) / whole.share
            paced = _MOST_PATIENCE * share / pace * WORK_PER_SECOND if pace > 0 else work
            # A survey is too short to learn the fastest way through the tree, and guesses high.
            # But a pace far above it comes only from early branches that were empty.
            if paced < work < _MOST_OVERGUESS * paced:
                work = paced
            work = max(work, _LEAST_PATIENCE * seconds * WORK_PER_SECOND * job.searchers)
            if work > 3 * tried[number]:
                tried[number], instead = work, (ledger.totals[number], own)
                trial = replace(whole, share=share, patience=work / job.searchers, instead=instead)
                others = (part for part in ledger.parts if part.term != number)
                totals = (*ledger.totals[:number], 0, *ledger.totals[number + 1 :])
                ledger = Ledger(totals, (*others, trial))
        return ledger

    pace = (first_share - overseer.ledger.share_left) / opening  # of one searcher
    seems_short = pace * opening > first_share * 2 / _SHORT_SEARCH
    wait = max(part.wait for part in overseer.ledger.parts) * (control.method == "auto")
    looks = [max(wait, look * opening) for look in _LOOKS[seems_short:]]
    for before, look in itertools.pairwise([opening, *dict.fromkeys(looks)]):
        share = overseer.ledger.share_left
        overseer.work(look - before)
        if look > before:
            pace = (share - overseer.ledger.share_left) / (look - before) / job.searchers
        if not overseer.ledger.parts:
            return
        with control.paused():
            survey.warm_up()
        ledger = oversee(partial(propose, look, pace), control)
        if ledger is not overseer.ledger:
            with control.paused():
                attempt.warm_up()
            overseer.ledger = ledger
            job.restart_clock(look)
