"""Every data structure of the search, alone and in any splitting, against brute force."""

import os
import random
from array import array

import pytest
from support.oracle import queens, solved_cases

import tilewright as tw
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import Searcher
from tilewright._kernels.search import state
from tilewright._model.problem import tables_of

POLICIES = [
    state.ADAPTIVE,
    state.ALWAYS_SPARSE,
    state.ALWAYS_DENSE,
    state.ALWAYS_COMPACT,
    state.ALWAYS_THIN,
    state.ALWAYS_ENDGAME,
    state.ALWAYS_MIDGAME,
    state.ALWAYS_WIDE,
]


@pytest.fixture(scope="module")
def cases():
    rounds = int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 8))
    return [(seed, case.problem(), truth) for seed, case, truth in solved_cases(rounds)]


def run(problem, policy, listing, splitter=None, ring_bits=10):
    """Return the count and the solutions in order. A splitter cuts the tree at random moments."""
    plan = Plan(tables_of(problem), listing, None, policy)
    searcher, waiting, count, found = Searcher(plan, ring_bits), [plan.root], 0, []
    while waiting:
        searcher.start(waiting.pop(0))
        while not searcher.finished:
            batch = searcher.run(10**9, splitter.choice([1, 300, 5000]) if splitter else 10**7)
            count += batch.found
            found += [tuple(array("i", packed)) for packed in batch.unpack()]
            if splitter and splitter.random() < 0.3:
                waiting[:0] = searcher.split(splitter.randint(1, 3), min_work=0)
    return count, found


def test_the_cases_are_worth_running(cases):
    solvable = [problem for _, problem, truth in cases if len(truth) > 1]
    assert len(solvable) > len(cases) // 3
    assert any(not truth for _, _, truth in cases)
    assert {63, 64, 65, 127, 128, 129} <= {len(problem.options) for problem in solvable}
    assert {63, 64, 65} <= {len(problem.primary) for problem in solvable}


@pytest.mark.parametrize("policy", POLICIES)
def test_every_path_lists_the_true_solutions_in_one_order(cases, policy):
    for seed, problem, truth in cases:
        count, found = run(problem, policy, listing=True)
        assert (count, sorted(found)) == (len(truth), truth), seed
        assert found == run(problem, state.ALWAYS_SPARSE, listing=True)[1], seed
        assert found == run(problem, policy, listing=True, ring_bits=0)[1], seed
        for ring_bits in (0, 5, 10):  # No cache, one that keeps losing records, and a roomy one.
            assert run(problem, policy, False, ring_bits=ring_bits)[0] == len(truth), seed


@pytest.mark.parametrize("policy", POLICIES)
def test_any_splitting_keeps_the_solutions_and_their_order(cases, policy):
    for seed, problem, _ in cases:
        whole = run(problem, state.ALWAYS_SPARSE, listing=True)
        assert run(problem, policy, True, random.Random(seed)) == whole, seed


def latin_squares(size):
    span = range(size)
    cells = [(r, c, d) for r in span for c in span for d in span if r or c == d]
    return tw.Problem.from_options([[("p", r, c), ("r", r, d), ("c", c, d)] for r, c, d in cells])


def small_sudoku():
    """Its small nodes have more items than an endgame has bits for."""
    digits = range(6)
    cells = [
        (r, c, d) for r in digits for c in digits for d in digits if r > 1 or d == (c + 3 * r) % 6
    ]
    return [[("p", r, c), ("r", r, d), ("c", c, d), ("b", r // 2, c // 3, d)] for r, c, d in cells]


@pytest.mark.parametrize("policy", POLICIES)
def test_many_items_and_few_options(policy):
    problem = tw.Problem.from_options(small_sudoku())
    count, found = run(problem, state.ALWAYS_SPARSE, listing=True)
    assert count > 100 and not any(tw.violations(problem, options) for options in found)
    assert run(problem, policy, listing=True) == (count, found)
    assert run(problem, policy, listing=False)[0] == count


def counted(problem, policy=state.ADAPTIVE):
    """Return the count and the searcher's arrays, with the choices of the widest processors."""
    searcher = Searcher(plan := Plan(tables_of(problem), False, None, policy))
    searcher._status["vector_parts"] = 1
    searcher.start(plan.root)
    count = 0
    while not searcher.finished:
        count += searcher.run(1).found
    return count, searcher._arrays


def test_a_count_goes_over_to_columns_where_they_pay():
    count, arrays = counted(latin_squares(6))
    assert count == 812851200 // 720 and arrays.history["wide_visits"].sum() > 2


@pytest.mark.parametrize(
    ("make", "size", "published"), [(queens, 12, 14200), (latin_squares, 6, 1128960)]
)
def test_columns_overflow_to_their_stack_and_come_back(make, size, published):
    count, arrays = counted(make(size), state.ALWAYS_WIDE)
    assert count == published and arrays.status[0]["branches"] < 200


@pytest.mark.parametrize(
    ("board", "pieces", "count", "published"),
    [("4x15", "pentominoes", 1, 4 * 368), ("5x8", "tetrominoes", 2, 3106)],
)
def test_a_count_goes_over_to_midgames_where_they_pay(board, pieces, count, published):
    found, arrays = counted(tw.TilingPuzzle(board, pieces, count=count).problem())
    assert found == published and arrays.history["midgame_gain"].max() > 0


def partitions(size):
    subsets = range(1, 1 << size)
    return tw.Problem.from_options([[k for k in range(size) if s >> k & 1] for s in subsets])


def independent_choices(number):
    return tw.Problem.from_options([[k // 2] for k in range(2 * number)])


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    ("make", "size", "published"),
    [
        (queens, 10, 724),
        (latin_squares, 5, 161280 // 120),
        (partitions, 10, 115975),
        (independent_choices, 16, 2**16),  # Too wide for one endgame.
    ],
)
def test_published_counts_in_wide_frames(policy, make, size, published):
    assert run(make(size), policy, listing=False)[0] == published


@pytest.mark.parametrize("policy", [state.ALWAYS_THIN, state.ALWAYS_ENDGAME])
def test_a_few_choices_among_very_many_dead_options(policy):
    """Its frames pass 64 words, and its solutions share long runs of options."""
    free, rng = range(0, 100, 50), random.Random(1)
    options = [[k] for k in [*range(100), *free]] + [["gate"]] * 2 + [["pair", "key"]] * 2
    options += [["gate", "key", rng.randrange(100)] for _ in range(4300)]
    options += [["pair", "bar"], ["bar", "key"], ["bar"]]
    rng.shuffle(options)
    problem = tw.Problem.from_options(options)
    count, found = run(problem, policy, listing=True)
    assert (count, found) == run(problem, state.ALWAYS_SPARSE, listing=True)
    assert count > 4300 and not any(tw.violations(problem, chosen) for chosen in found[::997])
