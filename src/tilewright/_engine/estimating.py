"""`Estimate`: a quick guess at a count, and at the time that it would take."""

import math
import time
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from tilewright._engine.counting import count_formula
from tilewright._engine.running.background import run_task
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.terms import Formula
from tilewright._errors import InputError, Stopped

_EXACT_SECONDS = 0.4
_SURVEY_WORK = 0.8 * WORK_PER_SECOND
_MINOR_SHARE = 0.1
# With fewer dives that matter, a rare large one is likely to be missing.
_TRUSTED_DIVES = 12
_ERRORS_BELOW, _ERRORS_ABOVE = 3, 5
_MARKOV_ODDS = 20


@dataclass(frozen=True)
class Estimate:
    """What `estimate` gives.

    The count lies between `low` and `high` in about 19 cases of 20. `high` is None if the probes
    were too uneven to bound it; the count may then be far above the guess. `seconds` is how long
    a search would take. If `exact` is set, the count was finished, and took that long.
    """

    count: int
    low: int
    high: int | None
    seconds: float
    exact: bool


def estimate_formula(formula: Formula, run: Run, chance: SeededRandom) -> Estimate:
    trial = run.trial(_EXACT_SECONDS)
    try:
        count = count_formula(formula, trial)
    except Stopped as stop:
        if any(term.weigh for term in formula.terms):
            raise InputError(
                "this problem's classes cannot be estimated; leave out up_to"
            ) from None
        return run_task(partial(_survey, formula, chance, run.threads, stop.count), run)
    return Estimate(count, count, count, trial.seconds, True)


def _survey(
    formula: Formula, chance: SeededRandom, threads: int, seen: int, task: Task
) -> Estimate:
    from tilewright._engine.search import survey

    mean = variance = Decimal(0)
    work, spent, began, is_trusted = 0.0, 0, time.thread_time(), False
    for number, term in enumerate(formula.terms):
        dives = survey.Survey(term, Plan(term.tables, bool(term.keep), None), chance)
        dives.run(_SURVEY_WORK * (_MINOR_SHARE / len(formula.terms) if number else 1), task.check)
        counts = [count / formula.divisor for count in dives.counts]
        total, squares = sum(counts, Decimal(0)), sum(count**2 for count in counts)
        mean += total / len(counts)
        variance += abs(squares - total**2 / len(counts)) / len(counts) ** 2
        work, spent = work + dives.search_work, spent + dives.spent
        is_trusted |= not number and not dives.is_cut_short and total**2 > _TRUSTED_DIVES * squares

    # Whatever the tree, a mean is seldom many times what it estimates (Markov's inequality).
    low, high = mean / _MARKOV_ODDS, None
    if is_trusted:
        error = variance.sqrt() / mean
        low = mean / (_ERRORS_BELOW * error).exp()
        high = max(seen, math.ceil(mean * (_ERRORS_ABOVE * error).exp()))
    seconds = work / spent * (time.thread_time() - began) / threads
    return Estimate(max(seen, round(mean)), max(seen, math.floor(low)), high, seconds, False)
