"""The strategy: each technique against brute force, stubborn problems, and outside processes."""

import itertools
import math
import os
import random
import signal
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from support.oracle import Case, all_pairs, dominoes, endless, queens, random_clauses, solved_cases
from support.pacing import AMPLE, run_out_of_time

import tilewright as tw
from bench import instances
from tilewright._engine import early_look, listing_lead, strategy
from tilewright._engine.cover_job import CoverJob
from tilewright._engine.memo import attempt
from tilewright._engine.memo.sweep import Sweep
from tilewright._engine.outside import process
from tilewright._engine.reasoning import rounds, solvers
from tilewright._engine.reasoning.modular import ModularWeights
from tilewright._engine.reasoning.presolve import presolve
from tilewright._engine.running.ledger import BriefTask, Task
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import WORK_PER_SECOND, Searcher
from tilewright._engine.terms import Formula, Term
from tilewright._model.problem import tables_of
from tilewright._puzzles.cover import examples

ROUNDS = int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 4))
TECHNIQUES = {technique.__name__: technique for technique in rounds.TECHNIQUES}


@pytest.mark.parametrize("name", TECHNIQUES)
def test_each_technique_alone_agrees_with_brute_force(only, events, name):
    only(name)
    for seed, case, truth in solved_cases(ROUNDS):
        problem = case.problem()
        found = tw.solve(problem, seed=seed % 2 or None)
        assert found.options in truth if truth else found is None, seed
        assert tw.is_unique(problem) == (len(truth) == 1), seed
        if len(truth) < 30 or name != "CpSat":
            assert sorted(s.options for s in tw.solutions(problem)) == truth, seed
            assert tw.count(problem) == len(truth), seed
    for size in 5, 7, 9:
        assert tw.solve(all_pairs(size)) is None
        assert tw.count(pigeons(size)) == 0
    assert any(event.endswith(f" by {TECHNIQUES[name].name}") for event in events)


def pigeons(holes):
    pairs = itertools.product(range(holes + 1), range(-holes, 0))
    return tw.Problem.from_options(pairs, secondary=range(-holes, 0))


@pytest.mark.parametrize("names", [(), ("ClauseLearning",), tuple(TECHNIQUES)], ids=len)
@pytest.mark.parametrize("kind", ["whole", "negative", "float"])
def test_the_cheapest_with_any_costs(only, events, names, kind):
    only(*names)
    for seed, case, truth in solved_cases(2):
        rng = random.Random(seed)
        costs = [rng.randint(0 if kind == "whole" else -9, 9) for _ in case.options]
        costs = [cost / 8 for cost in costs] if kind == "float" else costs
        best = tw.cheapest(case.problem(costs), 3)
        assert [s.cost for s in best] == sorted(sum(costs[k] for k in s) for s in truth)[:3], seed
        assert len({s.options for s in best} & set(truth)) == len(best), seed
    assert any(event.endswith("settled by CP-SAT") for event in events)


def test_a_tenth_is_not_rounded_away():
    problem = tw.Problem({"a": (0, None), "b": 1})
    for items, cost in (["a"], -1e-7), (["a"], 0.1), (["b"], 1e6 + 0.2), (["b"], 1e6 + 0.1):
        problem.add(items, cost=cost)
    assert [s.options for s in tw.cheapest(problem, 2)] == [(0, 3), (3,)]


def test_presolve_maps_back_exactly():
    smaller = 0
    for seed, case, truth in solved_cases(ROUNDS):
        twinned = Case(case.bounds, case.secondary, case.options * 2)
        for problem in case.problem(), *[twinned.problem()] * (len(case.options) < 17):
            done = presolve(tables_of(problem), seed, True, Task())
            run = Run(Settings("search"))
            found = [] if done.failed else listing_lead.Stream(done.tables, run, None, 10**9).rest()
            solutions = [tuple(row) for b in done.original(found) for row in b.positions()]
            wanted = [s.options for s in tw.solutions(problem, method="search")]
            assert sorted(solutions) == sorted(wanted), seed
            smaller += bool(truth) and done.tables.options < len(problem.options)
    assert smaller > 20


def test_weights_are_found_just_where_they_exist():
    """Against trying every weighting of a few items."""
    proved = 0
    for seed in range(60):
        rng = random.Random(seed)
        needs = [rng.randint(1, 3) for _ in range(4)]
        rows = [rng.sample(range(4), rng.randint(2, 4)) for _ in range(rng.randint(3, 5))]
        problem = Case({k: (n, n) for k, n in enumerate(needs)}, [], list(map(dict.fromkeys, rows)))
        matrix = np.array([[item in row for item in range(4)] for row in rows])
        exists = False
        for modulus in 16, 9, 5, 7:
            every = np.array(list(itertools.product(range(modulus), repeat=4)))
            exists |= bool((every[~(every @ matrix.T % modulus).any(1)] @ needs % modulus).any())
        technique = ModularWeights(tables_of(problem.problem()), Run(Settings()))
        assert technique.turn(math.inf, Task()).is_final == exists, seed
        proved += exists
    assert 10 < proved < 55


def langford(n):
    places = ((d, first) for d in range(1, n + 1) for first in range(2 * n - d - 1))
    return tw.Problem.from_options([-d, first, first + d + 1] for d, first in places)


@pytest.mark.parametrize(
    ("make", "technique"),
    [
        (lambda: all_pairs(61), "modulo"),
        (lambda: langford(18), "modulo"),
        (lambda: tw.TilingPuzzle("22x26", [{"shape": "###\n#..", "count": "any"}]), "modulo"),
        (lambda: pigeons(40), "linear"),
        (lambda: random_clauses(150), "clause learning"),
    ],
)
def test_stubborn_problems_are_settled_for_every_verb(events, make, technique):
    problem = make()
    for verb in tw.solve, tw.count, tw.is_unique, tw.sample, tw.cheapest:
        assert not verb(problem)
    assert sum("settled by" in event and technique in event for event in events) >= 3


def test_threads_change_nothing_where_techniques_race():
    problem = tw.Problem(range(760), [f"x{k}" for k in range(190)])
    for option in itertools.islice(random_clauses(190, 3).options.values(), 3 * 760):
        problem.add(option.items, option.colors)
    found = [list(tw.solutions(problem, limit=5, threads=n)) for n in (1, 2, 5)]
    assert found[0] == found[1] == found[2] and len(set(found[0])) == 5
    assert not any(tw.violations(problem, solution) for solution in found[0])


def test_a_wrong_outside_solution_is_not_believed(only, events, monkeypatch):
    only("ClauseLearning")
    ask = process.Process.ask
    lie = [([[0, 1]], True, 0)]
    monkeypatch.setattr(process.Process, "ask", lambda *a: lie if a[1] == "search" else ask(*a))
    assert tw.count(queens(6)) == 4
    assert any("it gave a wrong solution" in event for event in events)


def test_without_another_python_the_search_goes_on(only, events, monkeypatch):
    monkeypatch.setattr(process, "_idle", {})
    monkeypatch.setattr("sys.executable", "")
    assert tw.count(dominoes(4, 4)) == 36
    assert any("cannot start another Python" in event for event in events)
    with pytest.raises(tw.Stopped, match="CP-SAT gave up"):
        tw.solve(queens(6), method="cpsat")


@pytest.mark.parametrize("stop", [KeyboardInterrupt, tw.Stopped])
@pytest.mark.parametrize("name", ["ClauseLearning", "CpSat"])
def test_a_stop_ends_a_busy_outside_solver(only, monkeypatch, name, stop):
    only(name)
    monkeypatch.setattr(solvers.CpSat, "seconds", 1000)
    monkeypatch.setattr(strategy, "_OPENING_WORK", 10**14)
    monkeypatch.setattr(process, "_idle", {})
    started, start = [], process._start
    monkeypatch.setattr(process, "_start", lambda: started.append(start()) or started[-1])
    late = threading.Event()
    run_out_of_time(monkeypatch.setattr, lambda _: late.is_set())
    end = late.set if stop is tw.Stopped else lambda: signal.raise_signal(signal.SIGINT)
    timer, ask = threading.Timer(0.2, end), process.Process.ask

    def end_soon(self, method, *arguments):
        if method != process.serve.MAKE and not timer.ident:
            timer.start()
        return ask(self, method, *arguments)

    monkeypatch.setattr(process.Process, "ask", end_soon)
    with pytest.raises(stop):
        tw.solve(endless(), time_limit=AMPLE)
    assert started and not any(psutil.pid_exists(child.pid) for child in started)


def test_verbose_tells_what_settled_it(cli, only):
    only("ModularWeights")
    tw.save(all_pairs(11), "p.dlx")
    status, out, err = cli("count", "p.dlx", "--verbose")
    assert (status, out) == (0, "0\n") and "settled by weights modulo small numbers" in err
    assert "settled" not in cli("count", "p.dlx")[2]
    assert "settled by weights" in cli("solve", "p.dlx", "--verbose")[2]
    assert "settled by weights" not in cli("solve", "p.dlx", "--verbose", "--method=search")[2]


def test_a_count_leaves_its_opening_for_a_sweep_that_is_sure_to_be_quicker(monkeypatch, events):
    monkeypatch.setattr(strategy, "_OPENING_WORK", 10**14)  # No later look would come in time.
    assert tw.count(dominoes(12, 12)) == 53060477521960000
    assert events[-1].endswith("settled by memo")


def test_a_count_is_right_after_an_early_sweep_is_given_up(monkeypatch):
    def favor_once_begun(self, share_left):
        self.patience = float(share_left < 0.9)
        return share_left < 0.9

    tried, real = [], attempt.attempt_sweep
    monkeypatch.setattr(strategy, "_OPENING_WORK", 10**14)
    monkeypatch.setattr(early_look.EarlyLook, "favors_sweep", favor_once_begun)
    monkeypatch.setattr(attempt, "attempt_sweep", lambda *a, **k: tried.append(1) or real(*a, **k))
    assert (tw.count(queens(12)), len(tried)) == (14200, 1)


@pytest.mark.parametrize(("seconds", "on_this_thread"), [(math.inf, [True]), (-1, [True, False])])
def test_a_brief_sweep_needs_no_other_thread_unless_it_lasts(monkeypatch, seconds, on_this_thread):
    def favor(self, share_left):
        self.patience = WORK_PER_SECOND / 20
        return True

    def sweep(*arguments, real=attempt.attempt_sweep, **settings):
        tried.append(threading.current_thread() is threading.main_thread())
        return real(*arguments, **settings)

    tried = []
    monkeypatch.setattr(strategy, "_OPENING_WORK", 10**14)
    monkeypatch.setattr(early_look.EarlyLook, "favors_sweep", favor)
    monkeypatch.setattr(attempt, "attempt_sweep", sweep)
    monkeypatch.setattr(BriefTask, "SECONDS", seconds)
    assert (tw.count(dominoes(10, 10)), tried) == (258584046368, on_this_thread)


@pytest.mark.parametrize(
    "lines",
    [
        partial(instances.packing, (10, 6), instances.PENTOMINOES),
        partial(instances.packing, (8, 8), instances.TETROMINOES, each_once=False),
        partial(instances.grid_colorings, 5, 4),
        partial(instances.some_triples, 27, 0.09),
        partial(instances.regular_graphs, 14, 3),
        partial(instances.skolem, 12),
        partial(examples.queens, 13),
    ],
    ids=lambda lines: lines.func.__name__,
)
def test_a_sweep_is_kept_if_it_will_win_by_far_and_dropped_early_if_not(
    monkeypatch, tmp_path, lines
):
    def swept(patience):
        settings = {"memory": 1 << 30, "threads": 1, "patience": patience}
        return attempt.attempt_sweep(plan, plan.root, Task(), **settings), sweeps[-1].work_so_far

    def run(sweep, pause, real=Sweep.run):
        sweeps.append(sweep)
        real(sweep, pause)

    (tmp_path / "p.dlx").write_text("\n".join(lines()))
    plan, sweeps = Plan(tables_of(tw.load(tmp_path / "p.dlx")), False, None), []
    monkeypatch.setattr(Sweep, "run", run)
    monkeypatch.setattr(attempt, "SETUP_WORK", 0)
    whole, work = swept(math.inf)
    assert swept(6 * work)[0].count == whole.count > 0
    result, wasted = swept(work / 4)
    assert result.needs_patience and wasted < work / 10


def test_a_search_that_is_still_in_its_first_branch_stakes_little_on_a_sweep(monkeypatch):
    clock = SimpleNamespace()
    monkeypatch.setattr(early_look, "time", clock)
    for problem, is_favored in (queens(30), False), (dominoes(8, 8), True):
        term, clock.monotonic = Term(tables_of(problem)), lambda: 0.0
        look = early_look.EarlyLook(CoverJob(Formula([term]), Run(Settings()), None), term, 1.0)
        clock.monotonic = lambda: 0.001
        assert look.favors_sweep(1.0) == is_favored
        assert look.patience < WORK_PER_SECOND / 10


def test_progress_is_not_read_from_a_search_that_runs_aside(monkeypatch):
    """Its levels are then half written, which could end in a division by zero."""

    def run(self, wanted, usual=Searcher.run):
        running.set()
        assert reported.wait(60)
        running.clear()
        return usual(self, wanted)

    def share_left(self, usual=Searcher.share_left):
        assert not running.is_set()
        return usual(self)

    running, reported = threading.Event(), threading.Event()
    monkeypatch.setattr("tilewright._engine.search.stream.LARGE_ENTRIES", 0)
    monkeypatch.setattr(Searcher, "run", run)
    monkeypatch.setattr(Searcher, "share_left", share_left)
    assert tw.solve(all_pairs(8), progress=lambda _: running.is_set() and reported.set())
