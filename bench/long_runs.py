"""What checkpoints cost, how a cluster scales, and a projection to a large one."""

import heapq
import itertools
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import tilewright as tw
from bench import table
from bench.solvers import timed
from tilewright._engine.batch import Batch
from tilewright._engine.running import cluster
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import Searcher
from tilewright._model.problem import tables_of
from tilewright._puzzles.cover import examples

_SIZE, _COUNT = 16, 14772512  # queens
_WORKERS, _HOURS = 1000, 1


def _seconds(problem: tw.Problem, **settings: Any) -> float:
    timing = timed(partial(tw.count, problem, method="search", **settings))
    table.checked("queens", [timing.count, _COUNT])
    return timing.seconds


def _steady_cost(problem: tw.Problem, **settings: Any) -> tuple[float, float]:
    """Return a run's seconds, and the same in units of work, which a slow spell leaves alone."""
    run, searching, work = Searcher.run, 0.0, 0

    def metered(searcher: Searcher, wanted: int) -> Batch:
        nonlocal searching, work
        before, start = searcher.work, time.perf_counter()
        batch = run(searcher, wanted)
        searching += time.perf_counter() - start
        work += searcher.work - before
        return batch

    with mock.patch.object(Searcher, "run", metered):
        seconds = _seconds(problem, threads=1, **settings)
    return seconds, seconds * work / searching


def _subproblem_seconds(problem: tw.Problem) -> list[float]:
    """Time the search below each way to place the queens of the first four rows."""
    plan, times, total = Plan(tables_of(problem), False, None), [], 0
    searcher, rows = Searcher(plan), np.arange(4, dtype=np.int32)
    for cols in itertools.permutations(range(_SIZE), len(rows)):
        if len(set(cols + rows)) == len(set(cols - rows)) == len(rows):
            searcher.start(Subproblem(_SIZE * rows + cols, plan.root.excluded))
            start = time.perf_counter()
            while not searcher.finished:
                total += searcher.run(1).found
            times.append(time.perf_counter() - start)
    table.checked("subproblems", [total, _COUNT])
    return times


def run(folder: Path, repeats: int) -> None:
    from distributed import Client

    (folder / "queens.dlx").write_text("\n".join(examples.queens(_SIZE)))
    problem = tw.load(folder / "queens.dlx")
    tw.count(tw.Problem())
    table.heading(f"Long runs, on {_SIZE} queens", ["what", "figure"])
    pairs = [
        (_steady_cost(problem, checkpoint=folder / f"{k}.json"), _steady_cost(problem))
        for k in range(repeats)
    ]
    for k, measure in enumerate(["by the clock", "at an equal speed of the search"]):
        ratios = [saved[k] / plain[k] for saved, plain in pairs]
        spread = f"{statistics.median(ratios):.3f}x ({min(ratios):.3f} to {max(ratios):.3f})"
        table.row(f"Time with a checkpoint, {measure}", spread)
    thread = min(plain[0] for _, plain in pairs)

    local = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}

    def on_cluster(workers: int) -> float:
        """Each has its own, since even an idle cluster takes some of the machine."""
        with Client(n_workers=workers, **local) as client:
            client.run(tw.count, tw.Problem())
            return _seconds(problem, cluster=client)

    runs = [(on_cluster(1), on_cluster(2)) for _ in range(repeats)]
    alone, together = map(min, zip(*runs, strict=True))
    table.row("One worker", f"{alone:.1f} s; {alone / thread:.2f}x a thread")
    table.row("Gain of two workers", f"{alone / together:.2f}x")
    with Client(n_workers=2, **local) as client:
        start, tasks = time.perf_counter(), 500
        for future in [client.submit(abs, k) for k in range(tasks)]:
            future.result()
        per_task = (time.perf_counter() - start) / tasks
    table.row("The cost of a task", f"{1000 * per_task:.1f} ms")

    # Hand the subproblems out in order, scaled up, and never split one again.
    times = _subproblem_seconds(problem)
    scale, free_at = _WORKERS * _HOURS * 3600 / sum(times), [0.0] * _WORKERS
    for seconds in times:
        heapq.heapreplace(free_at, free_at[0] + scale * seconds)
    load = _WORKERS * per_task / cluster.LONGEST_TASK
    efficiency = _HOURS * 3600 / max(free_at) / max(1 + load / _WORKERS, load)
    table.row(
        f"Projected for {_WORKERS:,} workers and {_HOURS} h, from {len(times):,} subproblems",
        f"{efficiency:.0%}, with the scheduler {load:.0%} busy",
    )
