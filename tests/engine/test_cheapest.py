"""The cheapest covers of problems in many parts, against brute force and plain recurrences."""

import itertools
import os
import random

import pytest
from support.oracle import Case, brute_force, queens, random_case, solved_cases

import tilewright as tw
from tilewright._engine.cheapest import ahead, branching, narrow, quota, subtrees

ROUNDS = int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 8))
TOPS = [1, 5, 1000, 10**18]


def least_sums(groups, size):
    sums = [0]
    for group in groups:
        sums = sorted(a + b for a in sums for b in group)[:size]
    return sums


def check(problem, size, truth):
    found = tw.cheapest(problem, size)
    assert [s.cost for s in found] == truth
    assert len({s.options for s in found}) == len(found)
    assert not any(tw.violations(problem, s) for s in found)


def joined(cases, rng):
    """Put cases side by side, with their options mixed. Also return the costs of each case."""
    whole, costs, top = Case({}, [], []), [], rng.choice(TOPS)
    for k, case in enumerate(cases):
        whole.bounds |= {item if item == "all" else (k, item): b for item, b in case.bounds.items()}
        whole.secondary += [(k, item) for item in case.secondary]
        costs.append([rng.randint(0, top) for _ in case.options])
    places = [(k, j) for k, case in enumerate(cases) for j in range(len(case.options))]
    rng.shuffle(places)
    for place, (k, j) in enumerate(places):
        option = cases[k].options[j]
        whole.options.append({i if i == "all" else (k, i): color for i, color in option.items()})
        whole.forced += [place] * (j in cases[k].forced)
        whole.forbidden += [place] * (j in cases[k].forbidden)
    return whole, [costs[k][j] for k, j in places], costs


@pytest.fixture
def no_bounding(monkeypatch):
    """Each node of branch and bound costs the whole problem, so these must not get there."""
    monkeypatch.setattr("tilewright._engine.cheapest.lead.branch_and_bound", None)


@pytest.mark.parametrize(
    "setting", [{}, {"_BATCH_STEPS": 0}, {"_MOST_STATES": 4}, {"_MOST_STEPS": 0}], ids=str
)
def test_parts_agree_with_brute_force_however_they_are_solved(monkeypatch, setting):
    for name, value in setting.items():
        monkeypatch.setattr(narrow, name, value)
    solved = solved_cases(ROUNDS)
    for seed, *first in solved:
        rng = random.Random(seed)
        others = rng.sample([(case, truth) for _, case, truth in solved if truth], seed % 3)
        cases, truths = zip(first, *others, strict=True)
        whole, mixed, costs = joined(cases, rng)
        sums = [[sum(c[k] for k in s) for s in t] for c, t in zip(costs, truths, strict=True)]
        size = rng.choice([1, 2, 12])
        check(whole.problem(mixed), size, least_sums(sums, size))


@pytest.mark.parametrize("bounds", [(1, 1), (0, 1), (1, 2)])
@pytest.mark.parametrize("top", [1000, 10**18])
def test_many_items_with_options_of_their_own(no_bounding, bounds, top):
    rng, problem, groups = random.Random(1), tw.Problem(dict.fromkeys(range(5000), bounds)), []
    for item in range(5000):
        a, b = rng.randrange(top), rng.randrange(top)
        problem.add([item], cost=a)
        problem.add([item], cost=b)
        groups.append([a, b] + [0] * (bounds[0] == 0) + [a + b] * (bounds[1] == 2))
    check(problem, 4, least_sums(groups, 4))


@pytest.mark.parametrize("shared", [0, 1, 3])
def test_a_long_shuffled_chain_with_a_shared_item(no_bounding, shared):
    rng, length = random.Random(shared), 3000
    ways = [(1, 0), (2, 0)] + [(1, 1)] * bool(shared)  # cells, and covers of the shared item
    costs = {
        (end, *way): rng.randrange(10**18) for way in ways for end in range(way[0], length + 1)
    }
    best = {(0, 0): [0]}
    for end, covers in itertools.product(range(1, length + 1), range(shared + 1)):
        sums = (s + costs[end, n, c] for n, c in ways for s in best.get((end - n, covers - c), ()))
        best[end, covers] = sorted(sums)[:5]
    items = dict.fromkeys(rng.sample(range(length), length), 1)
    problem = tw.Problem(items | ({"all": shared} if shared else {}))
    for end, cells, covers in rng.sample(list(costs), len(costs)):
        problem.add([*range(end - cells, end)] + ["all"] * covers, cost=costs[end, cells, covers])
    check(problem, 5, best[length, shared])


def test_a_quota_of_half_the_items(no_bounding):
    rng, count = random.Random(1), 40_000
    pairs = [(rng.randrange(10**18), rng.randrange(10**18)) for _ in range(count)]
    problem = tw.Problem(dict.fromkeys(range(count), 1) | {"all": count // 2})
    for item, (plain, counted) in enumerate(pairs):
        problem.add([item], cost=plain)
        problem.add([item, "all"], cost=counted)
    extras = sorted(counted - plain for plain, counted in pairs)
    least = sum(plain for plain, _ in pairs) + sum(extras[: count // 2])
    check(problem, 2, [least, least + extras[count // 2] - extras[count // 2 - 1]])


def test_a_quota_over_parts_of_any_form(monkeypatch):
    settle, shares = quota.settled, []

    def watched(tables, *arguments):
        taken, excluded = settle(tables, *arguments)
        shares.append((len(taken) + len(excluded)) / tables.options)
        return taken, excluded

    monkeypatch.setattr(quota, "settled", watched)
    for seed in range(2 * ROUNDS):
        rng, forms = random.Random(seed), []
        while len(forms) < 3:
            case = random_case(rng.random(), rng.randint(2, 6), rng.randint(1, 3), seed % 2)
            for option in case.options:
                if rng.random() < 0.5 and option.keys() & case.bounds:
                    option["all"] = None
            case.bounds["all"] = 0, 99
            tallied = [(sum("all" in case.options[k] for k in s), s) for s in brute_force(case)]
            if len({covers for covers, _ in tallied}) > 1 and len(tallied) < 7:
                forms.append((case, tallied))
        cases, truths = zip(*rng.choices(forms, k=250), strict=True)
        whole, mixed, costs = joined(cases, rng)
        size, best = rng.choice([1, 3, 7]), {0: [0]}
        for cost, truth in zip(costs, truths, strict=True):
            before, best = best, {}
            for covers, solution in truth:
                price = sum(cost[k] for k in solution)
                for total, sums in before.items():
                    best.setdefault(total + covers, []).extend(s + price for s in sums)
            best = {total: sorted(sums)[:size] for total, sums in best.items()}
        least = rng.randint(max(1, min(best)), max(best))
        whole.bounds["all"] = least, most = least, least + rng.choice([0, 0, 2, 100])
        sums = [s for total in range(least, most + 1) for s in best.get(total, ())]
        check(whole.problem(mixed), size, sorted(sums)[:size])
    assert max(shares) > 0.5


def priced(problem, rng, top):
    result = tw.Problem(problem.primary, problem.secondary)
    for option in problem.options.values():
        result.add(option.items, option.colors, cost=rng.randrange(top))
    return result


@pytest.fixture
def splits(monkeypatch):
    """Make rounds of a node or so, so that even a small tree is split many times."""
    for module in subtrees, branching:
        monkeypatch.setattr(module, "SLICE_WORK", 2000)
    monkeypatch.setattr(branching, "_OPENING_WORK", 2000)
    monkeypatch.setattr(narrow, "_MOST_STEPS", 0)
    made, copy = [], subtrees._Subtree.copy
    monkeypatch.setattr(subtrees._Subtree, "copy", lambda *a: made.append(1) or copy(*a))
    return made


@pytest.mark.parametrize("saved_prices", [0, 30, 10**4])
def test_subtrees_agree_with_brute_force(monkeypatch, splits, saved_prices):
    monkeypatch.setattr(subtrees, "_SAVED_PRICES", saved_prices)
    monkeypatch.setattr(branching._Listing, "turns", lambda *_: [])
    for seed, case, truth in solved_cases(ROUNDS):
        rng = random.Random(seed)
        top, size = rng.choice(TOPS), rng.choice([1, 5, 40])
        costs = [rng.randint(0, top) for _ in case.options]
        check(case.problem(costs), size, sorted(sum(costs[k] for k in s) for s in truth)[:size])
    assert len(splits) > 200


def test_a_split_listing_misses_nothing(monkeypatch, splits):
    made, split = [], branching.Searcher.split
    monkeypatch.setattr(branching, "SLICE_WORK", 50_000)
    monkeypatch.setattr(branching.Searcher, "split", lambda s, n: made.append(1) or split(s, n, 0))
    monkeypatch.setattr(subtrees._Subtree, "search", lambda s, *_: setattr(s, "turn_work", 10**5))
    problem = priced(queens(10), random.Random(1), 1000)
    found = tw.cheapest(problem, 1000, method="search")
    assert [s.cost for s in found] == sorted(s.cost for s in tw.solutions(problem)) and made


@pytest.mark.parametrize("top", [2, 10, 1000])
def test_threads_do_not_change_which_are_cheapest(splits, top):
    rng, problem = random.Random(top), tw.Problem(range(42))
    for first, _ in itertools.product((0, 21), range(130)):
        problem.add(rng.sample(range(first, first + 21), 3), cost=rng.randrange(top))
    found = [tw.cheapest(problem, 6, method="search", threads=n) for n in (1, 2, 5)]
    assert found[0] == found[1] == found[2] and len(found[0]) == 6 and splits


def test_an_early_turn_of_cp_sat_changes_nothing(monkeypatch, events):
    early, turn = [], ahead.AheadOfTurn.turn
    monkeypatch.setattr(ahead.AheadOfTurn, "turn", lambda *a: early.append(a[0]._next) or turn(*a))
    monkeypatch.setattr(subtrees._Subtree, "search", lambda s, *_: setattr(s, "turn_work", 10**7))
    monkeypatch.setattr(branching._Listing, "turns", lambda *_: [])
    monkeypatch.setattr(narrow, "_MOST_STEPS", 0)
    problem = priced(queens(8), random.Random(1), 10)
    alone = tw.cheapest(problem, 4, threads=1)
    assert not any(early) and events[-1].endswith("settled by CP-SAT")
    assert [s.cost for s in alone] == sorted(s.cost for s in tw.solutions(problem))[:4]
    assert tw.cheapest(problem, 4, threads=3) == alone and any(early)


def test_a_stop_among_many_subtrees_has_a_true_bound(monkeypatch, splits):
    monkeypatch.setattr("tilewright._engine.running.run._REPORT_SECONDS", 0)
    monkeypatch.setattr(branching._Listing, "turns", lambda *_: [])
    problem = priced(queens(11), random.Random(1), 1000)
    least = min(s.cost for s in tw.solutions(problem))
    for most in 1, 5, 15:

        def stop_in_time(now, most=most):
            if len(splits) > most and now.count:
                raise tw.Stopped("enough")

        splits.clear()
        with pytest.raises(tw.Stopped) as stop:
            tw.cheapest(problem, 3, method="search", threads=3, progress=stop_in_time)
        assert 0 < stop.value.bound <= least <= stop.value.best[0].cost
        assert not any(tw.violations(problem, s) for s in stop.value.best)


def test_a_stopped_search_of_several_hard_parts_has_whole_solutions():
    rng, problem = random.Random(1), tw.Problem(range(181))
    for first in (0, 90):
        for triple in rng.sample(list(itertools.combinations(range(first, first + 90), 3)), 20000):
            problem.add(triple, cost=rng.randrange(1000, 100_000))
    problem.add([180], cost=1)
    problem.add([180], cost=2)

    def stop_once_found(now):
        if now.count:
            raise tw.Stopped("enough", now.count, now.seconds)

    with pytest.raises(tw.Stopped) as stop:
        tw.cheapest(problem, 2, progress=stop_once_found)
    assert [tw.violations(problem, s) for s in stop.value.best] == [[], []]
