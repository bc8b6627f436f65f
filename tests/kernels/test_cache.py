"""The search's cache of counts, on problems whose remainders repeat."""

import itertools
import random

import pytest
from support.oracle import dominoes

import tilewright as tw
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import Searcher
from tilewright._kernels.search import state
from tilewright._model.problem import tables_of

POLICIES = [state.ADAPTIVE, state.ALWAYS_DENSE, state.ALWAYS_COMPACT, state.ALWAYS_THIN]


def count(searcher, subproblem):
    searcher.start(subproblem)
    total = 0
    while not searcher.finished:
        total += searcher.run(2**62).found
    return total


def cubic_graphs(vertices):
    problem = tw.Problem(dict.fromkeys(range(vertices), 3))
    for pair in itertools.combinations(range(vertices), 2):
        problem.add(pair)
    return problem


def colorings(side):
    cells = list(itertools.product(range(side), repeat=2))
    edges = [((r, c), to) for r, c in cells for to in [(r, c + 1), (r + 1, c)] if to in cells]
    problem = tw.Problem(edges, cells)
    for (a, b), (x, y) in itertools.product(edges, itertools.permutations(range(3), 2)):
        problem.add([(a, b)], {a: x, b: y})
    return problem


# The counts are terms of A004003, A002829 and A078099 (times 3) in the OEIS.
@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    ("problem", "truth"),
    [(dominoes(6, 6), 6728), (cubic_graphs(8), 19355), (colorings(4), 7812)],
    ids=["by items", "with multiplicities", "with colors"],
)
def test_it_saves_work_and_keeps_the_count(problem, truth, policy):
    plan = Plan(tables_of(problem), False, None, policy)
    none, tiny, roomy = searchers = [Searcher(plan, ring_bits) for ring_bits in (0, 6, 14)]
    assert [count(searcher, plan.root) for searcher in searchers] == [truth] * 3
    assert policy == state.ADAPTIVE or roomy.work < min(none.work, tiny.work)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("problem", [dominoes(6, 6), cubic_graphs(8), colorings(4)])
def test_what_one_subproblem_leaves_does_not_mislead_the_next(problem, policy):
    plan, rng = Plan(tables_of(problem), False, None, policy), random.Random(policy)
    kept, plain = Searcher(plan, 14), Searcher(plan, 0)
    for _ in range(12):
        first, *others = rng.sample(range(len(problem.options)), 4)
        clues = Subproblem([first][: rng.randrange(2)], others)
        assert count(kept, clues) == count(plain, clues)


def test_a_count_beyond_a_machine_word_is_exact():
    truth, before = 1, 0
    for _ in range(93):
        truth, before = truth + before, truth
    assert tw.count(dominoes(93, 2), method="search", threads=1) == truth > 2**64
