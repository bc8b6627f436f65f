"""Drawing solutions exactly uniformly.

A sweep that keeps its steps can be walked back from a random rank. A problem with much symmetry is
drawn from by way of its remainders. Failing both, the solutions are counted, and a listing picks
those of the ranks drawn. The choice rests on counted work, so a seed gives the same solutions on
any number of threads.
"""

import math
from bisect import bisect_right
from collections import Counter
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.counting import count_formula
from tilewright._engine.isomorphism.labeler import footprint, labeling_work
from tilewright._engine.isomorphism.levels import Frontier
from tilewright._engine.isomorphism.lifting import Lifter
from tilewright._engine.isomorphism.reduction import LABELERS, Reduction
from tilewright._engine.listing import first_solutions, listing
from tilewright._engine.memo import attempt
from tilewright._engine.parts import unpacked
from tilewright._engine.running.background import run_task
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import memory_to_keep, symmetry_budget
from tilewright._engine.running.run import Run
from tilewright._engine.search import survey
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, Searcher
from tilewright._engine.search.stream import UNLIMITED
from tilewright._engine.technique import FEW
from tilewright._engine.terms import Formula, Term
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_LISTING_COST = 3  # times a count's
_MOST_PER_ROUND = 100_000
_LEAST_LOG_ORDER, _LEAST_LOG_GAIN = math.log(100), math.log(10)
_SHORT_COUNT, _SHORT_LISTING = 10 * SLICE_WORK, 100_000  # work, and solutions


class _Remainders(NamedTuple):
    plan: Plan
    frontier: Frontier


def draw(term: Term, run: Run, chance: SeededRandom, samples: int) -> Batch:
    """Return so many solutions, or none if there is none."""
    run.settings.refuse_cpsat()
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
    result = attempt.Attempt() if run.settings.method == "search" else _prepare(tables, run)
    if isinstance(result, _Remainders):
        return _draw_by_symmetry(result, run, chance, samples)
    if result.count is not None:
        return run_task(partial(result.draw, samples, chance), run) if result.count else []
    if result.halves is None:
        return _pick_from_listing(tables, _count(tables, run), run, chance, samples)
    halves = [tables.with_clues([], half.tolist()) for half in result.halves]
    sizes = [_count(half, run) for half in halves]
    sides = [chance.uniform_below(sum(sizes)) >= sizes[0] for _ in range(samples * any(sizes))]
    rows = [
        _draw(half, run, chance, sides.count(side)) if side in sides else []
        for side, half in zip((False, True), halves, strict=True)
    ]
    return [rows[side].pop() for side in sides]


def _count(tables: Tables, run: Run) -> int:
    return count_formula(Formula([Term(tables)]), run)


def _prepare(tables: Tables, run: Run) -> attempt.Attempt | _Remainders:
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

    def race(task: Task) -> attempt.Attempt | _Remainders:
        """Give a sweep and a reduction ever more work, until one of them ends."""
        room = symmetry_budget(run.settings.memory_limit) - LABELERS * footprint(tables)
        reduction, work = Reduction(plan, None, room, keeps_sources=True), labeling_work(tables)
        reduction.check, spent = task.check, 0.0
        if run.settings.method == "auto" and room > 0 and 20 * work < patience:
            with closing(reduction.steps()) as steps:
                for step in steps:
                    task.check()
                    if 0 < reduction.log_order < _LEAST_LOG_ORDER or spent > patience:
                        break
                    if (spent := spent + step) > work and reduction.log_order:
                        work = max(4 * work, 10 * SLICE_WORK)
                        if (swept := sweep(task, memory=memory, patience=work)).count is not None:
                            return swept
            if reduction.best and reduction.best.log_gain > _LEAST_LOG_GAIN:
                swept = sweep(task, memory=memory, patience=min(patience, reduction.work))
                return _Remainders(plan, reduction.best) if swept.count is None else swept
        return sweep(task, memory=memory, patience=patience)

    return run_task(race, run)


def _draw_by_symmetry(
    left: _Remainders, run: Run, chance: SeededRandom, samples: int
) -> list[Ints]:
    """Draw a remainder as likely as the solutions that it stands for, and then one of those."""
    tables, nodes, searcher = left.plan.tables, left.frontier.nodes, Searcher(left.plan)
    aside, counts = run.aside(run.check), list[int]()

    def remainder(number: int) -> Tables:
        clues = unpacked(nodes[number][1].clues, tables)
        return tables.with_clues(clues.chosen.tolist(), clues.excluded.tolist())

    for number, (_, node) in enumerate(nodes):
        searcher.start(unpacked(node.clues, tables))
        found, end = 0, searcher.work + _SHORT_COUNT
        while not searcher.finished and searcher.work < end:
            run.check(0, lambda: len(counts) / len(nodes))
            found += searcher.run(UNLIMITED).found
        counts.append(found if searcher.finished else _count(remainder(number), aside))
    ends = list(
        accumulate(weight * count for (weight, _), count in zip(nodes, counts, strict=True))
    )
    if not any(counts):
        return []
    picks = [bisect_right(ends, chance.uniform_below(ends[-1])) for _ in range(samples)]
    rows = {
        number: _draw(remainder(number), aside, chance, size)
        if counts[number] > _SHORT_LISTING
        else _pick_from_listing(remainder(number), counts[number], aside, chance, size)
        for number, size in Counter(picks).items()
    }
    lifter = Lifter(left.plan, run.check)
    picked = ((*nodes[number], rows[number].pop()) for number in picks)
    return [lifter.lift(weight, node, row[row >= 0], chance) for weight, node, row in picked]


def _pick_from_listing(
    tables: Tables, total: int, run: Run, chance: SeededRandom, samples: int
) -> list[Ints]:
    if not total:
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
