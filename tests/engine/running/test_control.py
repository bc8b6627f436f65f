"""Threads, limits, progress, interruption and memory."""

import gc
import itertools
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.oracle import all_pairs, endless, queens, solved_cases
from support.pacing import AMPLE, ctrl_c_once_begun, run_out_of_time

import tilewright as tw
from tilewright._engine.running.dispatcher import Dispatcher
from tilewright._engine.search import pool, searcher, stream


def search_threads():
    names = ("tilewright-search", "tilewright-count", "tilewright-sweep", "tilewright-race")
    threads = [thread for thread in threading.enumerate() if thread.name.startswith(names)]
    for thread in threads:
        thread.join(60)
    return [thread for thread in threads if thread.is_alive()]


@pytest.fixture
def eager_threads(monkeypatch):
    """Make even tiny searches use threads, split at every chance, and run out of buffer."""
    monkeypatch.setattr(stream, "SLICE_WORK", 0)
    monkeypatch.setattr(searcher.Searcher.run, "__defaults__", (3000,))
    monkeypatch.setattr(searcher.Searcher.split, "__defaults__", (0,))
    monkeypatch.setattr(pool, "_BUFFER_BYTES", 200)


@pytest.mark.parametrize("threads", [2, 5])
@pytest.mark.usefixtures("eager_threads")
def test_threads_change_nothing_however_the_tree_is_cut(threads):
    problems = [case.problem() for _, case, _ in solved_cases(2)] + [queens(8)]
    for seed, problem in enumerate(problems):
        alone = list(tw.solutions(problem, threads=1, seed=seed))
        assert list(tw.solutions(problem, threads=threads, seed=seed)) == alone
        assert list(tw.solutions(problem, threads=threads, seed=seed, limit=3)) == alone[:3]
        assert tw.count(problem, threads=threads) == len(alone)
    assert not search_threads()


def test_threads_on_a_real_search():
    problem = queens(13)
    alone = [solution.options for solution in tw.solutions(problem, threads=1)]
    assert [solution.options for solution in tw.solutions(problem, threads=3)] == alone
    assert len(alone) == 73712
    assert tw.count(queens(14), threads=3) == 365596


def test_one_problem_in_several_threads():
    problem = queens(11)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(tw.count, [problem] * 8)) == {2680}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("verb", [tw.solve, tw.count, tw.is_unique])
def test_a_time_limit_is_stopped_and_not_impossible(verb, threads):
    with pytest.raises(tw.Stopped, match=r"time limit of 0\.1 s") as stop:
        verb(endless(), time_limit=0.1, threads=threads)
    assert stop.value.count == 0
    assert not search_threads()


def test_stopped_carries_what_was_found(monkeypatch):
    seen = []
    run_out_of_time(monkeypatch.setattr, lambda found: found > 5000)
    with pytest.raises(tw.Stopped) as stop:
        seen.extend(tw.solutions(all_pairs(60), time_limit=AMPLE))
    assert stop.value.count == len(seen) > 0
    assert pickle.loads(pickle.dumps(stop.value)).count == len(seen)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", ["auto", "search"])
def test_progress_rises_and_is_whole_only_at_the_end(threads, method, monkeypatch):
    monkeypatch.setattr("tilewright._engine.running.run._REPORT_SECONDS", 0)
    monkeypatch.setattr(Dispatcher, "work_alone", lambda self, *_: self.check())  # It is silent.
    reports = []
    tw.count(queens(15), method=method, threads=threads, progress=reports.append)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert fractions[-2] < fractions[-1] == 1
    assert reports[-1].count == 2279184
    assert max(report.count for report in reports) == 2279184
    if method == "search":  # Symmetry starts the count afresh, at some point of its own.
        assert all(abs(report.fraction - report.count / 2279184) < 0.25 for report in reports)


def test_a_callback_can_end_the_search():
    with pytest.raises(ZeroDivisionError):
        tw.count(endless(), threads=2, progress=lambda _: 1 / 0)
    assert not search_threads()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_reaches_the_caller(threads):
    with pytest.raises(KeyboardInterrupt):
        tw.count(endless(), threads=threads, progress=ctrl_c_once_begun())
    assert not search_threads()


def test_an_abandoned_listing_stops_its_threads():
    found = tw.solutions(all_pairs(60), threads=2)
    while "tilewright-search" not in {thread.name for thread in threading.enumerate()}:
        next(found)
    del found
    assert not search_threads()


def test_a_listing_left_open_does_not_hold_up_the_exit(python):
    script = """
import itertools, support.oracle as oracle, tilewright as tw
found = tw.solutions(oracle.all_pairs(60), threads=2)
print(len(list(itertools.islice(found, 200_000))))
"""
    assert python(script) == "200000\n"


def test_nothing_piles_up_over_many_solves_or_solutions():
    problem = tw.Problem.from_options([["a", "b"], ["a"], ["b"]])
    found = tw.solutions(all_pairs(60), threads=1)
    next(itertools.islice(found, 10_000, None))
    tw.solve(problem)
    tracemalloc.start()
    try:
        for _ in range(10_000):
            tw.solve(problem)
        next(itertools.islice(found, 100_000, None))
        found.close()
        gc.collect()
        # The interpreter's own caches fill up to about half of this.
        assert tracemalloc.get_traced_memory()[0] < 500_000
    finally:
        tracemalloc.stop()
