"""Drawing solutions exactly uniformly.

A sweep that keeps its steps can be walked back from a random rank. Failing that, the solutions
are counted, and a listing picks those of the ranks drawn. The choice rests on counted work, so a
seed gives the same solutions on any number of threads.
"""

import math
from contextlib import closing
from functools import partial

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.counting import count_formula
from tilewright._engine.listing import first_solutions, listing
from tilewright._engine.memo import attempt
from tilewright._engine.running.background import run_task
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import memory_to_keep
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import CPSAT_CANNOT_COUNT
from tilewright._engine.search import survey
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.technique import FEW
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_LISTING_COST = 3  # times a count's
_MOST_PER_ROUND = 100_000


def draw(term: Term, run: Run, chance: SeededRandom, samples: int) -> Batch:
    """Return so many solutions, or none if there is none."""
    if run.settings.method == "cpsat":
        raise InputError(CPSAT_CANNOT_COUNT)
    drawn: list[Ints] = []
    size = samples if term.keep is None else 4 * samples + 20
    while len(drawn) < samples and (rows := _draw(term.tables, run, chance, size)):
        drawn += rows if term.keep is None else list(term.keep(Batch.of(rows).rows()))
        size = max(size, min(4 * size, _MOST_PER_ROUND))
    return Batch.of(drawn[:samples])


def _draw(tables: Tables, run: Run, chance: SeededRandom, samples: int) -> list[Ints]:
    if run.settings.method == "auto":
        few = first_solutions(tables, run.aside(run.check, seed=None), FEW)
        if few.found < FEW:
            every = few.rows()
            return [
                every[chance.uniform_below(few.found)] for _ in range(samples * bool(few.found))
            ]
    result = attempt.Attempt() if run.settings.method == "search" else _sweep(tables, run)
    if result.count is not None:
        return run_task(partial(result.draw, samples, chance), run) if result.count else []
    if result.halves is None:
        return _pick_from_listing(tables, run, chance, samples)
    halves = [tables.with_clues([], half.tolist()) for half in result.halves]
    sizes = [count_formula(Formula([Term(half)]), run) for half in halves]
    sides = [chance.uniform_below(sum(sizes)) >= sizes[0] for _ in range(samples * any(sizes))]
    rows = [
        _draw(half, run, chance, sides.count(side)) if side in sides else []
        for side, half in zip((False, True), halves, strict=True)
    ]
    return [rows[side].pop() for side in sides]


def _sweep(tables: Tables, run: Run) -> attempt.Attempt:
    def guess(task: Task) -> tuple[Plan, float]:
        plan = Plan(tables, False, None)
        if run.settings.method == "memo":
            return plan, math.inf
        work = survey.search_work(Term(tables), plan, 4 * SLICE_WORK, task.check)
        return plan, _LISTING_COST * work

    plan, patience = run_task(guess, run)
    if patience < 10 * SLICE_WORK:
        return attempt.Attempt()
    memory = memory_to_keep(run.settings.memory_limit)
    sweep = partial(attempt.attempt_sweep, plan, plan.root, threads=run.threads, keep=True)
    return run_task(partial(sweep, memory=memory, patience=patience), run)


def _pick_from_listing(tables: Tables, run: Run, chance: SeededRandom, samples: int) -> list[Ints]:
    if not (total := count_formula(Formula([Term(tables)]), run)):
        return []
    ranks = [chance.uniform_below(total) for _ in range(samples)]
    wanted, picked, listed = sorted(set(ranks), reverse=True), {}, 0
    aside = run.aside(
        run.check, seed=None, method="auto" if run.settings.method == "auto" else "search"
    )
    with closing(listing(Term(tables), aside, wanted[0] + 1)) as batches:
        for batch in batches:
            rows = batch.rows() if wanted and wanted[-1] < listed + batch.found else ()
            while wanted and wanted[-1] < listed + batch.found:
                rank = wanted.pop()
                picked[rank] = np.array(rows[rank - listed])
            listed += batch.found
    return [picked[rank] for rank in ranks]
