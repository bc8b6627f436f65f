"""One solution of a problem that may be hard.

The plain search races a search that learns from its failures and restarts, in rounds of equal
work. Now and then a sweep has a try too. The plain search makes the race complete, and the rounds
make its winner the same on any number of threads.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._running.background import call_aside, oversee
from tilewright._running.control import Control
from tilewright._running.dice import Dice
from tilewright._running.ledger import Shift
from tilewright._running.memory import table_budget
from tilewright._solve import restarts, search
from tilewright._solve.memo import attempt
from tilewright._solve.plan import Plan
from tilewright._solve.restarts import Prices, Restarts
from tilewright._solve.searcher import SLICE_WORK, Batch, Searcher

_ROUND_WORK = 4 * SLICE_WORK
_OPENING_WORK_PER_ENTRY = 200
_SWEEP_ROUNDS = 32  # before the first sweep; then each waits four times as long as the last
_SWEEP_MEMORY = 1 << 27
_PRICES = (Prices(crowding=100, noise=30), Prices(crowding=100, noise=200))


def first_solution(tables: Tables, control: Control, seed: int | None) -> Batch:
    search.warm_up()
    control.start()
    if len(tables.entry_item) > search.LARGE_ENTRIES:
        plan, searcher = call_aside(partial(search.begin, tables, seed), partial(_check, control))
        batch = oversee(partial(_opening, tables, searcher), control)
    else:
        plan, searcher = search.begin(tables, seed)
        batch = _opening(tables, searcher, Shift(), control)
    if not batch.found and not searcher.finished:
        batch = _race(tables, plan, searcher, control, Dice(seed or 0, "race"))
    control.finish(batch.found)
    return batch


def _check(control: Control) -> None:
    control.check(0, float)


def _opening(
    tables: Tables, searcher: Searcher, shift: Shift, control: Control | None = None
) -> Batch:
    work = 2 * _ROUND_WORK + _OPENING_WORK_PER_ENTRY * len(tables.entry_item)
    return _search(searcher, work, shift.check if control is None else partial(_check, control))


def _search(searcher: Searcher, work: int, pause: restarts.Pause) -> Batch:
    end = searcher.work + work
    while not (batch := searcher.run(1)).found and not searcher.finished and searcher.work < end:
        pause()
    return batch


def _race(tables: Tables, plan: Plan, searcher: Searcher, control: Control, dice: Dice) -> Batch:
    with control.paused():
        restarts.warm_up()
    bias = np.zeros(tables.options, np.int32)
    learner = call_aside(partial(Restarts, tables, bias, dice), partial(_check, control))

    def run_rounds(rounds: int, shift: Shift) -> Batch | None:
        with ThreadPoolExecutor(1, "tilewright-race") as pool:
            for _ in range(rounds):
                learn = partial(learner.learn, _PRICES, _ROUND_WORK, shift.check)
                finish = pool.submit(learn).result if control.threads > 1 else learn
                batch = _search(searcher, _ROUND_WORK, shift.check)
                if batch.found or searcher.finished:
                    return batch
                finish()
                if learner.options is not None or learner.impossible:
                    return Batch.of([] if learner.options is None else [learner.options])
                shift.done = 1 - searcher.share_left()
        return None

    def sweep(shift: Shift) -> Batch | None:
        memory = min(_SWEEP_MEMORY, table_budget(control.memory_limit))
        whole = Plan(tables, False, None)
        result = attempt.attempt_sweep(
            whole, whole.root, shift, memory=memory, threads=1, patience=searcher.work, keep=True
        )
        if result.count is None:
            return None
        return Batch.of(result.draw(1, dice, shift) if result.count else [])

    rounds = _SWEEP_ROUNDS
    while (batch := oversee(partial(run_rounds, rounds), control)) is None:
        with control.paused():
            attempt.warm_up()
        if (batch := oversee(sweep, control)) is not None:
            break
        rounds *= 4
    return batch
