"""The keywords `force`, `forbid` and `reject`, on every verb against brute force."""

import random
from collections import Counter

import pytest
from support.oracle import dominoes, queens, solved_cases

import tilewright as tw
from tilewright._engine import rejecting

pytestmark = pytest.mark.usefixtures("exact_estimates")


def check_every_verb(problem, costs, truth, **settings):
    found = tw.solve(problem, **settings)
    assert found.options in truth if truth else found is None
    assert sorted(s.options for s in tw.solutions(problem, **settings)) == truth
    assert tw.count(problem, **settings) == len(truth)
    assert tw.is_unique(problem, **settings) == (len(truth) == 1)
    guess = tw.estimate(problem, **settings)
    assert not guess.exact or guess.count == len(truth)
    drawn = [s.options for s in tw.sample(problem, 4, seed=1, **settings)]
    assert len(drawn) == 4 * bool(truth) and set(drawn) <= set(truth)
    best = tw.cheapest(problem, 3, **settings)
    assert [s.cost for s in best] == sorted(sum(costs[k] for k in s) for s in truth)[:3]
    assert len({s.options for s in best} & set(truth)) == len(best)
    assert set(tw.backbone(problem, **settings).never) == set(problem.options).difference(*truth)


def test_clues_hold_for_one_call():
    for seed, case, truth in solved_cases(3):
        rng = random.Random(seed)
        problem = case.problem(costs := [rng.randrange(9) for _ in case.options])
        force = list(rng.choice(truth)[:1]) if truth else []
        forbid = rng.sample(range(len(costs)), min(2, len(costs)))
        kept = [s for s in truth if set(force) <= set(s) and not set(forbid) & set(s)]
        check_every_verb(problem, costs, kept, force=force, forbid=set(forbid))
        assert tw.count(problem) == len(truth), seed


@pytest.mark.parametrize("remembered", [3, 10**6])
def test_a_rule_rejects_by_names_or_outright(monkeypatch, remembered):
    monkeypatch.setattr(rejecting, "_MOST_REMEMBERED", remembered)
    for seed, case, truth in solved_cases(2):
        rng = random.Random(seed)
        problem = case.problem(costs := [rng.randrange(9) for _ in case.options])
        some = [s for s in rng.sample(truth, min(4, len(truth))) if s]
        bans = [rng.sample(s, rng.randint(min(2, len(s)), len(s))) for s in some]

        def rule(options):
            return next((b for b in bans if set(b) <= set(options)), sum(options) % 3 == 0)  # noqa: B023

        kept = [s for s in truth if not rule(s)]
        check_every_verb(problem, costs, kept, reject=lambda solution: rule(solution.options))


def test_names_prune_the_search():
    """There are 10^8 tilings, and only one without an upright domino."""
    problem, judged = dominoes(8, 10), []

    def upright(solution):
        judged.append(solution)
        return [pair for pair in solution.options if pair[0][1] == pair[1][1]][:1]

    assert tw.count(problem, reject=upright) == 1 and len(judged) < 100


def test_samples_stay_uniform_under_a_rule(monkeypatch):
    monkeypatch.setattr(rejecting, "FEW", 2)
    corner = ((0, 0), (0, 1))
    drawn = tw.sample(dominoes(4, 4), 1800, seed=1, reject=lambda s: corner in s.options)
    times = Counter(drawn).values()
    assert len(times) == 18 and sum((n - 100) ** 2 / 100 for n in times) < 40.8


def test_puzzles_take_them_too():
    puzzle = tw.TilingPuzzle("3x20", "pentominoes")
    first = tw.solve(puzzle)
    having = sum(first.pieces[0] in tiling.pieces for tiling in tw.solutions(puzzle))
    assert tw.count(puzzle, force=first.pieces[:1]) == having
    assert tw.count(puzzle, forbid=first.pieces[:1]) == 8 - having
    assert tw.count(puzzle, reject=lambda t: set(t.pieces) & {first.pieces[0]}) == 8 - having
    assert tw.solve(tw.Sudoku("." * 16), force=[(0, 0, 3)]).rows[0][0] == 3
    with pytest.raises(tw.InputError, match="up_to takes no"):
        tw.count(puzzle, forbid=[0], up_to="symmetry")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"force": [(9, 9)]}, "no option"),
        ({"forbid": "ab"}, "not a string"),
        ({"reject": True}, "must be a function"),
        ({"reject": lambda _: 1}, "must return False, True or a list"),
        ({"reject": lambda _: [(0, 0)]}, "not in the solution"),
        ({"reject": lambda _: False, "checkpoint": "c.json"}, "no checkpoint"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(tw.InputError, match=message):
        tw.count(queens(4), **settings)


def test_an_open_upper_bound(tmp_path):
    problem = tw.Problem({"a": (1, None), "b": (0, None)})
    for items, cost in (["a"], -3), (["a"], 2.5), (["a", "b"], 1e-9), (["b"], 0):
        problem.add(items, cost=cost)
    tw.save(problem, tmp_path / "p.dlx")
    loaded = tw.load(tmp_path / "p.dlx")
    assert tw.count(problem) == tw.count(loaded) == 14
    assert [option.cost for option in loaded.options.values()] == [-3, 2.5, 1e-9, 0]
