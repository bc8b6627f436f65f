"""The model and the verbs, as a user of the library meets them."""

import itertools
import pickle
import re
import sys

import numpy as np
import pytest
from support.oracle import queens, solved_cases

import tilewright as tw
from tilewright._puzzles.cover.dlx_reader import read_dlx


def parse(text):
    return read_dlx(re.split("[/;]", text), "test")


def listing(problem, **keywords):
    return [solution.options for solution in tw.solutions(problem, **keywords)]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a b c / a; b", 0),
        ("a / a; a", 2),
        ("a b / a; b", 1),
        ("a b | x / a x; a; b x; b", 3),
        ("a b | x y / a x:R; b x:R", 1),
        ("a b | x / a x:R; b x", 0),
        ("2|a / a; a; a", 3),
        ("0:2|a / a; a", 4),
        ("0:1|x / x", 2),
        ("0:1|a b / b", 1),
        ("a | x / a; x", 1),
        ("1000000000000000000|a / a; a", 0),
        ("0:1000000000000000000|a / a; a", 4),
    ],
)
def test_small_counts(text, count):
    problem = parse(text)
    assert tw.count(problem) == len(set(listing(problem))) == count
    assert (tw.solve(problem) is None) == (count == 0)
    assert tw.is_unique(problem) == (count == 1)


def test_the_empty_problem_has_the_empty_solution():
    assert listing(tw.Problem()) == [()]
    assert tw.solve(tw.Problem(), seed=1)


def test_an_ignored_option_keeps_its_position_and_is_noted():
    problem = tw.Problem.from_options([["b"], [], ["a"]])
    assert listing(problem) == [(0, 2)]
    assert problem.notes == ["ignored for holding no primary item: option 1"]


def test_notes_give_plain_reasons():
    assert parse("a b c / a; b").notes == ["no option holds item 'c'"]
    assert "3 times, but is in only 2 options" in parse("3|a / a; a").notes[0]
    problem = parse("a b | x / a x:R; b x:G; b")
    assert problem.notes == []
    problem.force(0, 1)
    assert problem.notes == ["the forced options 0, 1 clash on item 'x'"]


def test_a_solution_gives_names_colors_and_cost():
    problem = tw.Problem(["a", "b"], ["x", "y", "z"])
    problem.add(["b", "z"], {"y": "red"}, name="first", cost=3)
    problem.add(["a", "x"], {"y": "red", "x": (1, 2)}, cost=4)
    solution = tw.solve(problem)
    assert solution.options == ("first", 1)
    assert list(solution.colors.items()) == [("x", (1, 2)), ("y", "red")]
    assert solution.cost == 7
    assert pickle.loads(pickle.dumps(solution)) == solution


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [(0, 0, 1), ("", "", 1), (False, False, 1), (0, "", 0), (0, None, 0), (None, None, 0)],
)
def test_false_values_are_colors_but_none_is_not(one, other, count):
    problem = tw.Problem(["a", "b"], "x")
    problem.add("a", {"x": one})
    problem.add("b", {"x": other})
    assert [solution.colors["x"] is one for solution in tw.solutions(problem)] == [True] * count


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"items": ["a", "a"], "name": "n"}, "option 'n': it holds item 'a' twice"),
        ({"items": "b", "colors": {"a": 1}}, "option 1: item 'a' is primary"),
        ({"items": ["Apple"]}, "'Apple' is not declared; did you mean 'apple'"),
        ({"items": [["a"]]}, "is not declared"),
        ({"items": "apple"}, r"write \['apple'\] for one value"),
        ({"items": 5}, "must be a list"),
        ({"items": {"a": None, "x": 1}}, "its colors as `colors`"),
        ({"items": "a", "colors": {"x": []}}, "not hashable"),
        ({"items": "a", "colors": ["x"]}, "must be a dict"),
        ({"items": "a", "name": 0}, "same name"),
        ({"items": "a", "cost": -(10**19)}, "the cost must be from"),
        ({"items": "a", "cost": float("nan")}, "must be a number"),
        ({"items": "a", "cost": "1"}, "must be a number"),
    ],
)
def test_a_bad_option_is_named_and_changes_nothing(arguments, message):
    problem = tw.Problem(["a", "b", "apple"], ["x"])
    problem.add(["a", "b", "apple"])
    with pytest.raises(tw.InputError, match=message):
        problem.add(**arguments)
    assert listing(problem) == [(0,)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tw.Problem(["a", "b"], "b"), "'b' is declared twice"),
        (lambda: tw.Problem({"a": 0}), "upper bound of item 'a'"),
        (lambda: tw.Problem({"a": (2, 1)}), "lower bound of item 'a'"),
        (lambda: tw.Problem(range(10**30)), "the limit is"),
        (lambda: tw.Problem.from_matrix([[1, 0], [1]]), "row 1 of the matrix"),
        (lambda: tw.Problem.from_matrix([[1, 0], [1, 2]]), "row 1, column 1"),
        (lambda: tw.Problem.from_matrix([["1"]]), "row 0, column 0"),
        (lambda: tw.Problem.from_matrix([1, 0]), "2 dimensions"),
        (lambda: tw.Problem("a").force("nothing"), "no option 'nothing'"),
        (lambda: tw.count("queens"), "`load` reads a file"),
        (lambda: tw.solutions(tw.Problem(), threads=0), "threads"),
        (lambda: tw.solve(tw.Problem(), time_limit=float("nan")), "time limit"),
        (lambda: tw.solve(tw.Problem(), method="magic"), "method"),
        (lambda: tw.solve(tw.Problem(), seed="x"), "seed"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(tw.InputError, match=message):
        make()


MATRIX = [[0, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [1, 1, 0, 1]]


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        np.array(MATRIX),
        np.asfortranarray(MATRIX),
        np.array(MATRIX, bool),
        np.double(MATRIX),
    ],
)
def test_every_form_of_matrix(matrix):
    assert sorted(listing(tw.Problem.from_matrix(matrix))) == [(0, 3), (1, 2)]
    assert sorted(listing(tw.Problem.from_matrix(matrix, secondary=[2]))) == [(1, 2), (3,)]


def test_clues_leave_the_original_of_a_copy_alone():
    problem = queens(8)
    assert tw.count(problem) == 92
    corner = problem.copy()
    corner.force((0, 0))
    assert tw.count(corner) == 4
    corner.forbid((1, 6), (1, 5))
    assert tw.is_unique(corner)
    assert tw.count(problem) == 92


def test_options_added_after_a_search_take_part_in_the_next():
    problem = tw.Problem.from_options(["a"])
    first = tw.solve(problem)
    problem.add("a")
    assert (tw.count(problem), first.options) == (2, (0,))


def test_seeds_shuffle_reproducibly_and_lose_nothing():
    problem = queens(8)
    assert listing(problem, seed=1) == listing(problem, seed=1)
    assert len({tw.solve(problem, seed=seed) for seed in range(20)}) > 10
    for seed, case, truth in solved_cases(2):
        assert sorted(listing(case.problem(), seed=seed)) == truth


def test_the_checker_agrees_with_brute_force():
    for _, case, truth in solved_cases(2):
        problem = case.problem()
        for solution in truth[:3]:
            assert tw.violations(problem, solution) == []
            for option in range(min(30, len(case.options))):
                changed = tuple(sorted({option} ^ set(solution)))
                assert (tw.violations(problem, changed) == []) == (changed in truth)


def test_the_checker_says_what_is_wrong():
    problem = parse("a b | x / a x:R; b x:G")
    assert tw.violations(problem, [0, 0, 7]) == [
        "option 0 is chosen 2 times",
        "there is no option 7",
        "item 'b' is covered 0 times, not 1",
    ]
    assert tw.violations(problem, [0, 1]) == ["item 'x' is shared without agreeing on a color"]


@pytest.mark.parametrize("choices", [1, 3])
def test_depth_has_no_cap(choices):
    problem = tw.Problem.from_options([[k // choices] for k in range(100_000 * choices)])
    assert tw.solve(problem).options == tuple(range(0, 100_000 * choices, choices))


def test_a_short_solution_among_many_options_is_sorted():
    problem = tw.Problem.from_options([[k % 3] for k in range(3000)])
    listed = list(tw.solutions(problem, seed=1, limit=50))
    assert len(listed) == 50
    for found in listed:
        assert list(found.options) == sorted(found.options)
        assert not tw.violations(problem, found)


def test_an_item_may_be_covered_very_often():
    problem = tw.Problem({"a": 100_000}, ["x"])
    for _ in range(200_000):
        problem.add("a", {"x": "shared"})
    assert len(tw.solve(problem).options) == 100_000


def test_the_hash_seed_does_not_show(python):
    script = """
import itertools, tilewright as tw
pairs = {frozenset(pair) for pair in itertools.combinations(["a", "b", ("c", 1), "d", 5, None], 2)}
problem = tw.Problem.from_options(pairs)
print([[problem.options[n].items for n in s.options] for s in tw.solutions(problem)])
"""
    assert python(script, PYTHONHASHSEED="1") == python(script, PYTHONHASHSEED="2")


def test_a_long_listing_shares_its_names_and_lets_them_go():
    class Name:
        pass

    problem, pairs = tw.Problem(range(13)), [(Name(), Name()) for _ in range(13)]
    for item, pair in enumerate(pairs):
        for name in pair:
            problem.add([item], name=name)
    problem.add(range(13), name="all")
    watched = pairs[0][0]
    before = sys.getrefcount(watched)
    found = [solution.options for solution in tw.solutions(problem, threads=1)]
    assert found == [*itertools.product(*pairs), ("all",)]
    assert sys.getrefcount(watched) == before + 2**12
    del found
    assert sys.getrefcount(watched) == before


def test_options_from_a_generator_are_read_as_they_come():
    def reusing_one_list():
        row = []
        for k in range(3):
            row[:] = [(k, 0), (k, 1)]
            yield row

    lazy = (((k, j) for j in range(2)) for k in range(3))
    for options in lazy, reusing_one_list():
        found = [option.items for option in tw.Problem.from_options(options).options.values()]
        assert found == [((k, 0), (k, 1)) for k in range(3)]
