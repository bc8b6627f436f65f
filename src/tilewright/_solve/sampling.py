"""Drawing solutions exactly uniformly.

A sweep that keeps its steps can be walked back from a random rank. Failing that, the solutions
are counted, and a listing picks those of the ranks drawn. The choice rests on counted work, so a
seed gives the same solutions on any number of threads.
"""

import math
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._errors import InputError
from tilewright._kernels.layout import Ints
from tilewright._running.background import oversee
from tilewright._running.control import Control
from tilewright._running.dice import Dice
from tilewright._running.ledger import Shift
from tilewright._running.memory import table_budget
from tilewright._solve import cpsat, search, survey
from tilewright._solve.counting import count_formula
from tilewright._solve.memo import attempt
from tilewright._solve.plan import Plan
from tilewright._solve.searcher import SLICE_WORK, Batch
from tilewright._solve.terms import Formula, Term

_USUAL_MEMORY = 4 << 30  # Fixed, so that larger machines draw alike.
_LISTING_COST = 3  # times a count's
_MOST_PER_ROUND = 100_000


def draw(term: Term, control: Control, dice: Dice, samples: int) -> Batch:
    """Return so many solutions, or none if there is none."""
    if control.method == "cpsat":
        raise InputError(cpsat.CANNOT_COUNT)
    search.warm_up()
    survey.warm_up()
    control.start()
    drawn: list[Ints] = []
    size = samples if term.keep is None else 4 * samples + 20
    with control.part(0, 1):
        while len(drawn) < samples and (rows := _draw(term.tables, control, dice, size)):
            drawn += rows if term.keep is None else list(term.keep(Batch.of(rows).rows()))
            size = max(size, min(4 * size, _MOST_PER_ROUND))
    control.finish(min(samples, len(drawn)))
    return Batch.of(drawn[:samples])


def _draw(tables: Tables, control: Control, dice: Dice, samples: int) -> list[Ints]:
    result = attempt.Attempt() if control.method == "search" else _sweep(tables, control)
    if result.count is not None:
        return oversee(partial(result.draw, samples, dice), control) if result.count else []
    if result.halves is None:
        return _pick_from_listing(tables, control, dice, samples)
    halves = [
        replace(tables, unusable=np.append(tables.unusable, half).astype(np.int32))
        for half in result.halves
    ]
    sizes = [count_formula(Formula([Term(half)]), control) for half in halves]
    sides = [dice.uniform_below(sum(sizes)) >= sizes[0] for _ in range(samples * any(sizes))]
    rows = [
        _draw(half, control, dice, sides.count(side)) if side in sides else []
        for side, half in zip((False, True), halves, strict=True)
    ]
    return [rows[side].pop() for side in sides]


def _sweep(tables: Tables, control: Control) -> attempt.Attempt:
    def guess(shift: Shift) -> tuple[Plan, float]:
        plan = Plan(tables, False, None)
        if control.method == "memo":
            return plan, math.inf
        work = survey.search_work(Term(tables), plan, 4 * SLICE_WORK, shift.check)
        return plan, _LISTING_COST * work

    plan, patience = oversee(guess, control)
    if patience < 10 * SLICE_WORK:
        return attempt.Attempt()
    with control.paused():
        attempt.warm_up()
    # Rounded down, so that it does not vary from run to run.
    memory = 1 << max(1, table_budget(control.memory_limit)).bit_length() - 1
    memory = memory if control.memory_limit else min(memory, _USUAL_MEMORY)
    sweep = partial(attempt.attempt_sweep, plan, plan.root, threads=control.threads, keep=True)
    return oversee(partial(sweep, memory=memory, patience=patience), control)


def _pick_from_listing(tables: Tables, control: Control, dice: Dice, samples: int) -> list[Ints]:
    if not (total := count_formula(Formula([Term(tables)]), control)):
        return []
    ranks = [dice.uniform_below(total) for _ in range(samples)]
    wanted, picked, listed = sorted(set(ranks), reverse=True), {}, 0
    with closing(search.search(tables, control, None, wanted[0] + 1)) as batches:
        for batch in batches:
            rows = batch.rows() if wanted and wanted[-1] < listed + batch.found else ()
            while wanted and wanted[-1] < listed + batch.found:
                rank = wanted.pop()
                picked[rank] = np.array(rows[rank - listed])
            listed += batch.found
    return [picked[rank] for rank in ranks]
