"""An exact count, and the choice between searching and sweeping."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from tilewright._engine import cpsat
from tilewright._engine.cover_job import CoverJob
from tilewright._engine.parts import CoverPart
from tilewright._engine.running.background import run_task
from tilewright._engine.running.dispatcher import Dispatcher
from tilewright._engine.running.ledger import Ledger, Task
from tilewright._engine.running.run import Run
from tilewright._engine.search import stream
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.terms import Formula
from tilewright._errors import InputError, Stopped

_OPENING_SECONDS, _SECONDS_PER_ENTRY = 0.01, 3e-7
# In times the opening. There are several, since a guess at a search's length is often too low.
_LOOKS = (1, 30, 300, 3000, 30_000)
_SHORT_SEARCH = 8  # times the opening
_SURVEY_SHARE = 0.04
_LEAST_SURVEY_SECONDS, _MOST_SURVEY_SECONDS = 0.008, 2.0
_LEAST_PATIENCE = 0.2  # of the time so far
_MOST_PATIENCE = 2  # times what the search needs at its recent pace
_MOST_OVERGUESS = 6
_RECOUNT_SECONDS = 1.0


def resume_formula(formula: Formula, path: str, run: Run) -> int:
    """Count, going on from the run's checkpoint in whichever way that was begun."""
    from tilewright._engine.running.checkpoint import digest, stored_fingerprint

    stored = stored_fingerprint(path)
    for way in filter(None, [formula.earlier, formula] if stored else []):
        job = CoverJob(way, run, count_formula)
        if stored == digest(job.fingerprint()):
            return count_formula(way, run)
        if any(term.keep for term in way.terms) and stored in [
            *map(digest, job.earlier_fingerprints())
        ]:
            # Such a file could be of a puzzle with another filter, so a quick count outranks it.
            with suppress(Stopped):
                return count_formula(formula, run.trial(_RECOUNT_SECONDS))
            return count_formula(way, run)
    return count_formula(formula, run)


def count_formula(formula: Formula, run: Run) -> int:
    if run.settings.method == "cpsat":
        raise InputError(cpsat.CANNOT_COUNT)
    job = CoverJob(formula, run, count_formula)
    entries, dispatcher = len(formula.terms[0].tables.entry_item), Dispatcher(job, run)
    with dispatcher.opened(), _owning_up_to_lost_sweeps(dispatcher, run):
        opening = max(_OPENING_SECONDS, _SECONDS_PER_ENTRY * entries)
        if not any(part.sweep for part in dispatcher.ledger.parts):
            share = dispatcher.ledger.share_left
            if entries < stream.LARGE_ENTRIES and run.settings.cluster is None:
                dispatcher.work_alone(opening)
            else:
                dispatcher.work(opening)
            if run.settings.method != "search" and dispatcher.ledger.parts:
                _try_sweeps(formula, job, dispatcher, run, opening, share)
        dispatcher.work()
    return dispatcher.count


@contextmanager
def _owning_up_to_lost_sweeps(dispatcher: Dispatcher[CoverPart], run: Run) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if run.settings.checkpoint is not None and any(
            part.sweep for part in dispatcher.ledger.parts
        ):
            stop.args = (f"{stop}; a sweep was cut short, and needs a longer run",)
        raise


def _try_sweeps(
    formula: Formula,
    job: CoverJob,
    dispatcher: Dispatcher[CoverPart],
    run: Run,
    opening: float,
    first_share: float,
) -> None:
    """Give each term that is long to search a sweep, which is dropped once it looks longer.

    `first_share` of the work was left before the `opening` seconds of search.
    """
    from tilewright._engine.search import survey

    tried = [_SHORT_SEARCH * opening * WORK_PER_SECOND / 3] * job.terms
    if run.settings.cluster is not None and dispatcher.workers:
        job.searchers = dispatcher.workers.size

    def propose(seconds: float, pace: float, task: Task) -> Ledger[CoverPart]:
        ledger, task.found = dispatcher.ledger, dispatcher.count
        for number, term in enumerate(formula.terms):
            own, whole = [p for p in ledger.parts if p.term == number], job.whole(number)
            if term.keep or not own or any(part.sweep for part in own):
                continue
            budget = min(max(_LEAST_SURVEY_SECONDS, _SURVEY_SHARE * seconds), _MOST_SURVEY_SECONDS)
            budget *= WORK_PER_SECOND / len({part.term for part in ledger.parts})
            work = survey.search_work(term, job.plan(number), budget, task.check)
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

    pace = (first_share - dispatcher.ledger.share_left) / opening  # of one searcher
    seems_short = pace * opening > first_share * 2 / _SHORT_SEARCH
    wait = max(part.wait for part in dispatcher.ledger.parts) * (run.settings.method == "auto")
    looks = [max(wait, look * opening) for look in _LOOKS[seems_short:]]
    for before, look in itertools.pairwise([opening, *dict.fromkeys(looks)]):
        share = dispatcher.ledger.share_left
        dispatcher.work(look - before)
        if look > before:
            pace = (share - dispatcher.ledger.share_left) / (look - before) / job.searchers
        if not dispatcher.ledger.parts:
            return
        dispatcher.ledger = run_task(partial(propose, look, pace), run)
