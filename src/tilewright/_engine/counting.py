"""An exact count."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tilewright._engine.counting_lead import CountingLead
from tilewright._engine.cover_job import CoverJob
from tilewright._engine.parts import CoverPart
from tilewright._engine.running.dispatcher import Dispatcher
from tilewright._engine.running.run import Run
from tilewright._engine.strategy import opening_work, settle
from tilewright._engine.terms import Formula
from tilewright._errors import Stopped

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
    run.settings.refuse_cpsat()
    job = CoverJob(formula, run, count_formula)
    dispatcher = Dispatcher(job, run)
    with _telling_of_sweeps(dispatcher, job, run), dispatcher.opened():
        lead = CountingLead(formula, job, dispatcher, run)
        if run.settings.method != "auto" and not formula.terms[0].weigh:
            lead.turn(opening_work(lead.tables))
        elif not lead.is_finished:
            found = list(settle(lead, run))
            if not lead.is_finished:  # So a technique has found every solution.
                dispatcher.set_total(0, sum(map(formula.terms[0].count_of, found)))
                for term in range(1, job.terms * all(not batch.found for batch in found)):
                    dispatcher.set_total(term, 0)
        lead.turn(math.inf)
    return dispatcher.count


@contextmanager
def _telling_of_sweeps(
    dispatcher: Dispatcher[CoverPart], job: CoverJob, run: Run
) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if run.settings.checkpoint is None:
            raise
        sweeps, files = [part for part in dispatcher.ledger.parts if part.sweep], job.side_files
        if sweeps:
            is_saved = files and any(map(files.has_advanced, sweeps))
            outlook = "will go on from its last save" if is_saved else "needs a longer run"
            stop.args = (f"{stop}; a sweep was cut short, and {outlook}",)
        raise
