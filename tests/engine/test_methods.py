"""Every verb with every method against brute force, and each method beyond brute force's reach."""

import gc
import itertools
import json
import math
import os
import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.oracle import Case, all_pairs, dominoes, endless, queens, solved_cases
from support.pacing import AMPLE, run_out_of_time

import tilewright as tw
from tilewright._engine import cover_job, estimating
from tilewright._engine.counting import count_formula
from tilewright._engine.memo import attempt, factors, schedule, sweep
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._engine.search.plan import Plan
from tilewright._engine.terms import Formula, Term
from tilewright._model.problem import tables_of

METHODS = ["auto", "search", "memo", "cpsat"]
# OEIS A004003, for the squares of side 2, 4, ... 20.
DOMINO_TILINGS = [
    2, 36, 6728, 12988816, 258584046368, 53060477521960000, 112202208776036178000000,
    2444888770250892795802079170816, 548943583215388338077567813208427340288,
    1269984011256235834242602753102293934298576249856,
]  # fmt: skip


@pytest.fixture(scope="module")
def cases():
    return solved_cases(int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 8)))


def with_costs(case, seed):
    rng = random.Random(seed)
    top = rng.choice([1, 5, 1000, 10**12])
    costs = [rng.randint(0, top) for _ in case.options]
    return case.problem(costs), costs


@pytest.mark.parametrize("method", METHODS)
def test_conformance(cases, method):
    for seed, case, truth in cases:
        problem, costs = with_costs(case, seed)
        found = tw.solve(problem, method=method)
        assert found.options in truth if truth else found is None, seed
        best = tw.cheapest(problem, 3, method=method)
        assert [s.cost for s in best] == sorted(sum(costs[k] for k in s) for s in truth)[:3], seed
        assert len({s.options for s in best} & set(truth)) == len(best), seed
        if method != "cpsat" or len(truth) < 10:
            assert sorted(s.options for s in tw.solutions(problem, method=method)) == truth, seed
        if method != "cpsat":
            assert tw.count(problem, method=method) == len(truth), seed
            drawn = [s.options for s in tw.sample(problem, 5, method=method, seed=seed)]
            assert len(drawn) == 5 * bool(truth) and set(drawn) <= set(truth), seed


@pytest.mark.parametrize("lasting", [0.3, 2], ids=["keys", "no keys"])
def test_each_rank_of_a_sweep_is_another_solution(cases, monkeypatch, lasting):
    monkeypatch.setattr(schedule, "_LASTING", lasting)
    monkeypatch.setattr(sweep, "WATCHED_NODES", 0)
    keyed = swept = 0
    for seed, case, truth in cases:
        # Small and large stages follow one another in every way.
        monkeypatch.setattr(sweep, "_CHUNK_ENTRIES", random.Random(seed).choice([8, 8, 64]))
        monkeypatch.setattr(sweep, "_CHUNK_WORDS", random.Random(~seed).choice([8, 8, 64]))
        plan = Plan(tables_of(case.problem()), False, None)
        settings = {"memory": 1 << 28, "threads": 2, "patience": math.inf}
        unkept = attempt.attempt_sweep(plan, plan.root, Task(), **settings)
        if unkept.factors:
            counts = [
                count_formula(Formula([Term(f)]), Run(Settings("search"))) for f in unkept.factors
            ]
            assert math.prod(counts) == len(truth), seed
        else:
            assert unkept.count == len(truth), seed
            swept += 1
        result = attempt.attempt_sweep(plan, plan.root, Task(), keep=True, **settings)
        assert result.count == len(truth), seed
        if 0 < len(truth) < 200:
            drawn = result.draw(30 * len(truth), SeededRandom(seed, ""), Task())
            assert {tuple(sorted(row.tolist())) for row in drawn} == set(truth), seed
            keyed += result._sweep.schedule.key_bits > 0
    assert swept > len(cases) // 2
    assert (keyed > 20) == (lasting < 1)


def test_domino_tilings_to_20x20():
    assert [tw.count(dominoes(2 * n, 2 * n)) for n in range(1, 11)] == DOMINO_TILINGS


def test_the_order_comes_from_the_structure():
    assert tw.count(dominoes(16, 16, random.Random(1))) == DOMINO_TILINGS[7]


def test_huge_counts_with_keys():
    """Three of 300 places get a named dot each, and the others one of three plain ones."""
    options = [[place, *dot] for place in range(300) for dot in ("a", "b", "c", "", "", "")]
    problem = tw.Problem.from_options(options)
    assert tw.count(problem, method="memo") == 300 * 299 * 298 * 3**297
    assert [tw.violations(problem, s) for s in tw.sample(problem, 20, seed=1)] == [[]] * 20


def test_independent_parts_multiply(cli):
    board = [option.items for option in queens(6).options.values()]
    options = [[(copy, item) for item in items] for copy in range(40) for items in board]
    diagonals = {item for items in options for item in items if item[1][0] in "+-"}
    assert tw.count(tw.Problem.from_options(options, secondary=diagonals)) == 4**40
    tw.save(tw.Problem.from_options([[k // 10] for k in range(50_000)]), "p.dlx")
    assert cli("count", "p.dlx")[1] == "1" + "0" * 5000 + "\n"
    assert f'"count": 1{"0" * 5000},' in cli("count", "p.dlx", "--json")[1]


def test_parts_that_no_sweep_suits_multiply_too():
    words = tw.load("number-words")
    problem = tw.Problem(
        [*itertools.product(range(3), words.primary), "coin"],
        itertools.product(range(3), words.secondary),
    )
    for copy, option in itertools.product(range(3), words.options.values()):
        problem.add([(copy, option.items[0])], {(copy, k): c for k, c in option.colors.items()})
    problem.add(["coin"])
    problem.add(["coin"])
    assert tw.count(problem) == 2 * 352**3


def test_factors_against_brute_force(cases, monkeypatch):
    monkeypatch.setattr(factors, "_FEW_OPTIONS", 0)
    monkeypatch.setattr(attempt, "factors", lambda *a: made.append(factors.factors(*a)) or made[-1])
    made = []
    for (seed, one, truth), (_, other, more) in itertools.pairwise(cases):
        both = Case(
            one.bounds | {(item,): bounds for item, bounds in other.bounds.items()},
            one.secondary + [(item,) for item in other.secondary],
            one.options + [{(item,): c for item, c in option.items()} for option in other.options],
            one.forced + [len(one.options) + k for k in other.forced],
            one.forbidden + [len(one.options) + k for k in other.forbidden],
        )
        assert tw.count(both.problem(), method="memo") == len(truth) * len(more), seed
    assert sum(map(bool, made)) > 20


def test_puzzles_gain_from_memo():
    assert tw.count(tw.TilingPuzzle("8x8", "tetrominoes", count="any")) == 19077209438
    puzzle = tw.TilingPuzzle("12x12", "dominoes", count=72)
    assert tw.count(puzzle) == DOMINO_TILINGS[5]
    assert DOMINO_TILINGS[5] / 8 < tw.count(puzzle, up_to="symmetry") < DOMINO_TILINGS[5] / 7.99
    soma = tw.load("soma")
    assert [tw.count(soma, method="memo", up_to=u) for u in (None, "symmetry")] == [11520, 240]


@pytest.mark.parametrize("memory", [0, 1_800_000, 2_000_000])
def test_with_little_memory_the_work_is_split_or_searched(monkeypatch, memory):
    results, real = [], attempt.attempt_sweep
    monkeypatch.setattr(cover_job, "table_budget", lambda _: memory)
    monkeypatch.setattr("tilewright._engine.running.memory.table_budget", lambda _: 2 * memory)
    monkeypatch.setattr(
        attempt, "attempt_sweep", lambda *a, **k: results.append(real(*a, **k)) or results[-1]
    )
    puzzle = tw.TilingPuzzle("4x15", "pentominoes")
    assert tw.count(puzzle, method="memo") == 4 * 368
    assert any(result.halves for result in results) == (memory > 0)
    drawn = tw.sample(puzzle.problem(), 30, method="memo", seed=1)
    assert len(set(drawn)) > 25 and not any(tw.violations(puzzle.problem(), s) for s in drawn)


def test_a_sweep_that_overflows_frees_its_layers_at_once():
    plan = Plan(tables_of(all_pairs(61)), False, None)
    gc.collect()
    gc.disable()
    try:
        settings = {"memory": 1 << 25, "threads": 2, "patience": math.inf}
        assert attempt.attempt_sweep(plan, plan.root, Task(), **settings).halves
        assert not any(type(thing) is sweep.Sweep for thing in gc.get_objects())
    finally:
        gc.enable()


@pytest.mark.parametrize("size", ["2 bananas", "", 0, 1.5, "-1G"])
def test_bad_memory_limits(size):
    with pytest.raises(tw.InputError, match="memory limit"):
        tw.count(tw.Problem(), memory_limit=size)


def chi_square(drawn, classes):
    expected, times = len(drawn) / classes, Counter(drawn)
    assert len(times) <= classes
    return sum(
        (n - expected) ** 2 / expected for n in [*times.values(), *[0] * (classes - len(times))]
    )


@pytest.mark.parametrize("method", ["search", "memo"])
def test_samples_are_uniform_and_a_shuffled_search_is_not(method):
    problem, critical = dominoes(4, 4), 66.6  # for 35 degrees of freedom, at 0.001
    assert chi_square(tw.sample(problem, 3600, method=method, seed=1), 36) < critical
    assert chi_square([tw.solve(problem, seed=seed) for seed in range(3600)], 36) > critical


def test_samples_of_classes_are_uniform():
    puzzle = tw.TilingPuzzle("4x4", "dominoes", count="any")
    assert chi_square(tw.sample(puzzle, 900, up_to="symmetry", seed=1), 9) < 26.1


def test_samples_from_a_vast_count():
    """A corner lies either way with equal chance, and a seed gives the same on any threads."""
    problem = dominoes(16, 16)
    drawn = tw.sample(problem, 400, seed=5, threads=1)
    assert drawn == tw.sample(problem, 400, seed=5, threads=3)
    assert len(set(drawn)) == 400 and not any(tw.violations(problem, s) for s in drawn[:20])
    for corner in [((0, 0), (0, 1)), ((15, 14), (15, 15))]:
        assert 165 < sum(corner in solution.options for solution in drawn) < 235


def test_a_word_search_is_sampled_from_its_listing():
    puzzle = tw.WordSearch(["ab", "cd"], 2, directions="right,left")
    assert chi_square([grid.grid for grid in tw.sample(puzzle, 400, seed=1)], 8) < 24.3
    assert tw.solve(puzzle, method="cpsat").grid in {grid.grid for grid in tw.solutions(puzzle)}


def assignment(size, seed):
    rng, problem = random.Random(seed), tw.Problem([*itertools.product("rc", range(size))])
    for row, col in itertools.product(range(size), repeat=2):
        problem.add([("r", row), ("c", col)], cost=rng.randrange(1000))
    return problem


def test_the_bound_settles_what_no_listing_could():
    problem = assignment(40, 1)
    costs = [[s.cost for s in tw.cheapest(problem, 3, method=m)] for m in ("auto", "cpsat")]
    assert costs[0] == costs[1]


def test_costs_are_exact_however_large():
    problem = tw.Problem(range(30))
    for item, extra in itertools.product(range(30), (1, 0)):
        problem.add([item], cost=10**18 - 1 + extra if item < 10 else extra * 10**17)
    assert [s.cost - 10**19 for s in tw.cheapest(problem, 2)] == [-10, -9]


def test_a_large_common_cost_hides_no_difference():
    def least(base):
        rng, problem = random.Random(1), tw.Problem(dominoes(10, 10).primary)
        for pair in dominoes(10, 10).options:
            problem.add(pair, cost=base + rng.randrange(100))
        return tw.cheapest(problem)[0].cost - 50 * base

    assert least(10**17) == least(0)


def test_a_stopped_search_for_the_cheapest_keeps_its_best(cli, monkeypatch):
    rng, problem = random.Random(1), tw.Problem(range(180))
    for triple in rng.sample(list(itertools.combinations(range(180), 3)), 30000):
        problem.add(triple, cost=rng.randrange(1000, 100_000))
    run_out_of_time(monkeypatch.setattr, lambda found: found >= 2)
    with pytest.raises(tw.Stopped, match="time limit") as stop:
        tw.cheapest(problem, 2, time_limit=AMPLE)
    assert 60 * 1000 <= stop.value.bound <= stop.value.best[0].cost
    assert [tw.violations(problem, s) for s in stop.value.best] == [[], []]
    tw.save(problem, "p.dlx")
    run_out_of_time(monkeypatch.setattr, lambda found: found >= 1)
    status, out, err = cli("solve", "p.dlx", "--cheapest", 1, "--time-limit", AMPLE, "--json")
    assert (status, len(json.loads(out)["options"])) == (3, 60)
    assert "not proved cheapest; no solution costs less than" in err


def test_solve_escapes_where_a_plain_search_stalls():
    problem = queens(200)
    found = [tw.solve(problem, threads=threads) for threads in (1, 2)]
    assert found[0] == found[1] and tw.violations(problem, found[0]) == []


def test_solve_proves_by_a_sweep_what_a_search_cannot():
    options = dominoes(14, 14).options.values()
    mutilated = [o.items for o in options if not {(0, 0), (13, 13)} & {*o.items}]
    assert tw.solve(tw.Problem.from_options(mutilated)) is None


@pytest.mark.parametrize("method", ["auto", "cpsat"])
def test_a_stopped_solve_is_not_impossible(method):
    with pytest.raises(tw.Stopped, match="no solution yet"):
        tw.solve(endless(), method=method, time_limit=0.1)


def test_cpsat_does_not_count(cli):
    assert "does not count" in cli("count", "queens", "--method", "cpsat")[2]


@pytest.mark.parametrize(
    ("problem", "truth"),
    [(queens(18), 666090624), (dominoes(12, 12), DOMINO_TILINGS[5])],
    ids=["queens", "dominoes"],
)
def test_an_estimate_has_the_truth_in_its_range(monkeypatch, problem, truth):
    monkeypatch.setattr(estimating, "_EXACT_SECONDS", 0)
    # By this clock the dives take a second.
    monkeypatch.setattr(estimating, "time", SimpleNamespace(thread_time=iter([0, 1]).__next__))
    guess = tw.estimate(problem, method="search", threads=1, seed=1)
    assert not guess.exact and guess.seconds > 5
    assert guess.low <= truth <= guess.high < 10 * guess.low


def test_an_estimate_is_never_a_bare_number(cli, monkeypatch, exact_estimates):
    assert cli("count", "queens", "--estimate")[1].startswith("exactly 92 solutions")
    monkeypatch.setattr(estimating, "_EXACT_SECONDS", 0)
    tw.save(endless(), "p.dlx")
    assert "does not show that there is none" in cli("count", "p.dlx", "--estimate")[1]
    fields = json.loads(cli("count", "p.dlx", "--estimate", "--json")[1])
    assert (fields["complete"], fields["high"]) == (False, None)


def test_sample_and_cheapest_on_the_command_line(cli):
    Path("p.dlx").write_text("a b\na |5\nb |1\na b |4\n")
    lines = cli("solve", "p.dlx", "--cheapest", 9, "--json")[1].splitlines()
    assert [json.loads(line)["cost"] for line in lines] == [4, 6]
    status, out, err = cli("solve", "soma", "--sample", 3)
    assert cli("solve", "soma", "--sample", 3, "--seed", err.split()[-1]) == (status, out, "")
