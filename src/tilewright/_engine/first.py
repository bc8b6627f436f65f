"""One solution of a problem that may be hard.

The plain search races a search that learns from its failures and restarts, in rounds of equal
work. Now and then a sweep has a try too. The plain search makes the race complete, and the rounds
make its winner the same on any number of threads.
"""

from functools import partial

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.running.background import call_aside, run_task
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.run import Run
from tilewright._engine.search import restarts, stream
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.restarts import Prices, Restarts
from tilewright._engine.search.searcher import SLICE_WORK, Searcher
from tilewright._model.tables import Tables

_ROUND_WORK = 4 * SLICE_WORK
_OPENING_WORK_PER_ENTRY = 200
_SWEEP_ROUNDS = 32  # before the first sweep; then each waits four times as long as the last
_SWEEP_MEMORY = 1 << 27
_PRICES = (Prices(crowding=100, noise=30), Prices(crowding=100, noise=200))


def first_solution(tables: Tables, run: Run, seed: int | None) -> Batch:
    if len(tables.entry_item) > stream.LARGE_ENTRIES:
        plan, searcher = call_aside(partial(stream.begin, tables, seed), run.check)
        batch = run_task(partial(_opening, tables, searcher), run)
    else:
        plan, searcher = stream.begin(tables, seed)
        batch = _opening(tables, searcher, Task(), run)
    if not batch.found and not searcher.finished:
        batch = _race(tables, plan, searcher, run, SeededRandom(seed or 0, "race"))
    return batch


def _opening(tables: Tables, searcher: Searcher, task: Task, run: Run | None = None) -> Batch:
    work = 2 * _ROUND_WORK + _OPENING_WORK_PER_ENTRY * len(tables.entry_item)
    return _search(searcher, work, task.check if run is None else run.check)


def _search(searcher: Searcher, work: int, pause: restarts.Pause) -> Batch:
    end = searcher.work + work
    while not (batch := searcher.run(1)).found and not searcher.finished and searcher.work < end:
        pause()
    return batch


def _race(tables: Tables, plan: Plan, searcher: Searcher, run: Run, chance: SeededRandom) -> Batch:
    from concurrent.futures import ThreadPoolExecutor

    from tilewright._engine.memo import attempt

    bias = np.zeros(tables.options, np.int32)
    learner = call_aside(partial(Restarts, tables, bias, chance), run.check)

    def run_rounds(rounds: int, task: Task) -> Batch | None:
        with ThreadPoolExecutor(1, "tilewright-race") as pool:
            for _ in range(rounds):
                learn = partial(learner.learn, _PRICES, _ROUND_WORK, task.check)
                finish = pool.submit(learn).result if run.threads > 1 else learn
                batch = _search(searcher, _ROUND_WORK, task.check)
                if batch.found or searcher.finished:
                    return batch
                finish()
                if learner.options is not None or learner.impossible:
                    return Batch.of([] if learner.options is None else [learner.options])
                task.done = 1 - searcher.share_left()
        return None

    def sweep(task: Task) -> Batch | None:
        memory = min(_SWEEP_MEMORY, table_budget(run.settings.memory_limit))
        whole = Plan(tables, False, None)
        result = attempt.attempt_sweep(
            whole, whole.root, task, memory=memory, threads=1, patience=searcher.work, keep=True
        )
        if result.count is None:
            return None
        return Batch.of(result.draw(1, chance, task) if result.count else [])

    rounds = _SWEEP_ROUNDS
    while (batch := run_task(partial(run_rounds, rounds), run)) is None:
        if (batch := run_task(sweep, run)) is not None:
            break
        rounds *= 4
    return batch
