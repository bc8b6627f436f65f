"""A user's own `Puzzle`, and subclasses of the built-in ones."""

import functools
import itertools
import json
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from support.kinds import Derangements, Rooks

import tilewright as tw

VERBS = [tw.solve, tw.count, tw.sample, tw.cheapest, tw.estimate, tw.is_unique]
VERBS.append(pytest.param(lambda *a, **k: list(tw.solutions(*a, **k)), id="solutions"))


def puzzle_of(make, read=None):
    methods = {"problem": lambda _: make()} | ({"answer": lambda _, s: read(s)} if read else {})
    return type("Own", (tw.Puzzle,), methods)()


def two_ways():
    return tw.Problem.from_options({"x": ["a"], "y": ["a"]})


def test_a_whole_program(python, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    script = """
import tilewright as tw

class Seats:
    def __init__(self, cells): self.cells = cells
    def picture(self):
        picture = tw.Picture()
        for cell in self.cells:
            picture.cell(cell, text="R", color="gold")
        picture.outline([(0, 0), (0, 1)])
        return picture

class NobodyStays(tw.Puzzle):
    def problem(self):
        moves = [(old, new) for old in range(6) for new in range(6) if old != new]
        return tw.Problem.from_options({(r, c): [("row", r), ("col", c)] for r, c in moves})
    def answer(self, solution):
        return Seats(solution.options)

print(tw.count(NobodyStays()))
tw.save(tw.solve(NobodyStays()), "a.svg")
tw.save(NobodyStays(), "p.dlx")
clues = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
print(*tw.solve(tw.Sudoku(clues)).rows[0], sep="")
"""
    assert python(script).split() == ["265", "534678912"]
    assert Path("a.svg").read_text().count(">R</text>") == 6
    assert tw.count(tw.load("p.dlx")) == 265


def test_an_answer_is_by_default_the_solution():
    assert list(tw.solutions(puzzle_of(two_ways))) == list(tw.solutions(two_ways()))


@pytest.mark.parametrize("answer", [0, "", [], False])
def test_a_false_answer_is_an_answer(answer):
    puzzle = puzzle_of(two_ways, lambda _: answer)
    assert tw.solve(puzzle) is answer
    assert list(tw.solutions(puzzle)) == tw.cheapest(puzzle, 3) == [answer] * 2


@pytest.mark.parametrize("method", ["auto", "search", "memo", "cpsat"])
def test_costs_count(method):
    def make():
        problem = tw.Problem([(side, k) for side in "rc" for k in range(4)])
        for r, c in itertools.product(range(4), repeat=2):
            problem.add([("r", r), ("c", c)], name=(r, c), cost=(r + 1) * (c + 2) ** 2)
        return problem

    def cost(cells):
        return sum((r + 1) * (c + 2) ** 2 for r, c in cells)

    truth = sorted(cost(enumerate(p)) for p in itertools.permutations(range(4)))
    assert tw.cheapest(puzzle_of(make, lambda s: cost(s.options)), 5, method=method) == truth[:5]


@pytest.mark.parametrize("verb", VERBS)
def test_each_call_builds_the_problem_once(verb):
    calls = []
    puzzle = puzzle_of(lambda: calls.append(1) or two_ways())
    verb(puzzle)
    verb(puzzle)
    assert len(calls) == 2


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("make", [two_ways, lambda: tw.Problem(["a"])], ids=["two", "none"])
def test_the_time_limit_covers_building_the_problem(verb, make, monkeypatch):
    hours = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 3600 * len(hours))
    monkeypatch.setattr("tilewright._engine.running.run.time", clock)
    slow = puzzle_of(lambda: hours.append(1) or make())
    verb(slow, time_limit=5000)
    with pytest.raises(tw.Stopped, match="time limit") as stop:
        verb(slow, time_limit=3000)
    assert stop.value.seconds >= 3600


@pytest.mark.parametrize("verb", VERBS)
def test_mistakes_are_named(verb):
    with pytest.raises(tw.InputError, match=r"write Derangements\(\)"):
        verb(Derangements)
    with pytest.raises(tw.InputError, match="must return a Problem, not None"):
        verb(puzzle_of(lambda: None))
    with pytest.raises(ZeroDivisionError):
        verb(puzzle_of(lambda: 1 / 0))


@pytest.mark.parametrize("verb", [tw.solve, tw.sample, tw.cheapest, VERBS[-1]])
def test_an_error_in_answer_comes_out(verb):
    with pytest.raises(ZeroDivisionError):
        verb(puzzle_of(two_ways, lambda _: 1 / 0))
    # This one would otherwise pass for the end of the answers.
    with pytest.raises(RuntimeError):
        verb(puzzle_of(two_ways, lambda _: next(iter(()))))


@pytest.mark.parametrize(
    "members", [{"problem": property(lambda _: two_ways())}, {"answer": lambda self: 1}]
)
def test_a_method_of_the_wrong_form_is_named(members):
    puzzle = type("Own", (tw.Puzzle,), {"problem": lambda _: two_ways()} | members)()
    with pytest.raises(tw.InputError, match=f"Own.{next(iter(members))} must be a method"):
        tw.solve(puzzle)


def test_static_and_class_methods():
    members = {"problem": staticmethod(two_ways), "answer": classmethod(lambda _, s: s.options)}
    assert list(tw.solutions(type("Own", (tw.Puzzle,), members)())) == [("x",), ("y",)]


def test_a_puzzle_needs_a_problem():
    with pytest.raises(TypeError, match="problem"):
        type("Empty", (tw.Puzzle,), {})()


@dataclass(frozen=True, slots=True)
class Frozen:
    cells: tuple
    picture = Rooks.picture


class Named(NamedTuple):
    cells: tuple
    picture = Rooks.picture


@pytest.mark.parametrize("kind", [Rooks, Frozen, Named])
def test_an_answer_with_a_picture_is_shown_and_saved(kind, tmp_path):
    answer = tw.solve(puzzle_of(Derangements(2).problem, lambda s: kind(s.options)))
    assert type(answer) is kind and answer._repr_svg_().count(">R</text>") == 2
    tw.save(answer, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "  R\nR\n"
    tw.save(answer, tmp_path / "a.json")
    cells = [[0, 1], [1, 0]]
    expected = [cells] if kind is Named else {"cells": cells}
    assert json.loads((tmp_path / "a.json").read_text()) == expected


def test_a_notebook_gets_nothing_that_the_answer_did_not_offer():
    class Own(Rooks):
        def _repr_svg_(self):
            return "mine"

    class Photo:
        picture = "holiday.jpg"

    assert tw.solve(puzzle_of(two_ways, Own))._repr_svg_() == "mine"
    assert not hasattr(tw.solve(puzzle_of(two_ways, lambda _: Photo())), "_repr_svg_")


BUILT_IN = pytest.mark.parametrize(
    ("base", "arguments", "count", "classes"),
    [
        (tw.TilingPuzzle, ("2x4", [{"shape": "##", "count": "any"}]), 5, 4),
        (tw.EdgePuzzle, ({"abaa": "any"}, "1x2"), 10, 5),
    ],
)


@BUILT_IN
def test_a_subclass_changes_the_problem(base, arguments, count, classes, tmp_path):
    class Narrower(base):
        def problem(self):
            problem = super().problem()
            problem.force(*tw.solve(problem).options)
            return problem

    class Further(Narrower):
        pass

    for puzzle in (Narrower(*arguments), Further(*arguments)):
        assert tw.count(puzzle) == 1
        assert tw.solve(puzzle) in list(tw.solutions(base(*arguments)))
        tw.save(puzzle, tmp_path / "p.dlx")
        assert tw.count(tw.load(tmp_path / "p.dlx")) == 1
        with pytest.raises(tw.InputError):  # Its symmetries are no longer known.
            tw.count(puzzle, up_to="symmetry")


@BUILT_IN
def test_a_subclass_changes_the_answer(base, arguments, count, classes):
    class Wordy(base):
        def answer(self, solution):
            return repr(super().answer(solution))

    truth = sorted(map(repr, tw.solutions(base(*arguments))))
    assert sorted(tw.solutions(Wordy(*arguments))) == truth and len(truth) == count


def logged(method):
    @functools.wraps(method)
    def wrapper(*arguments):
        return method(*arguments)

    return wrapper


@BUILT_IN
def test_an_override_may_be_decorated_or_have_defaults(base, arguments, count, classes):
    class Decorated(base):
        @logged
        def answer(self, solution):
            return "mine"

    class Defaults(base):
        def answer(self, solution, word="mine"):
            return word

    class Cached(base):
        @functools.cache  # noqa: B019
        def problem(self):
            return tw.Problem(["a"])

    assert tw.solve(Decorated(*arguments)) == tw.solve(Defaults(*arguments)) == "mine"
    assert tw.count(Cached(*arguments)) == 0


@BUILT_IN
@pytest.mark.parametrize(
    "members",
    [
        {},
        {"problem": "Problem 7", "answer": 42},
        {"problem": property(lambda _: 7), "answer": property(tw.solve)},
        {"problem": lambda self, number: number, "answer": lambda self: tw.solve(self)},
    ],
    ids=["on the instance", "values", "properties", "other methods"],
)
def test_a_subclass_merely_uses_the_names(base, arguments, count, classes, members, tmp_path):
    puzzle = type("Mine", (base,), members)(*arguments)
    vars(puzzle).update(problem="Problem 7", answer=42)
    assert (tw.count(puzzle), tw.count(puzzle, up_to="symmetry")) == (count, classes)
    assert tw.solve(puzzle) == tw.solve(base(*arguments))
    tw.save(puzzle, tmp_path / "p.dlx")
    assert tw.count(tw.load(tmp_path / "p.dlx")) == count


@BUILT_IN
def test_a_subclass_changes_one_and_merely_names_the_other(base, arguments, count, classes):
    members = {"problem": "Problem 7", "answer": lambda self, solution: "mine"}
    assert list(tw.solutions(type("Mine", (base,), members)(*arguments))) == ["mine"] * count


def test_an_own_puzzle_may_keep_things_under_those_names():
    puzzle = Derangements()
    puzzle.problem, puzzle.answer = "Problem 7", 42
    assert (tw.count(puzzle), type(tw.solve(puzzle))) == (9, Rooks)


def test_an_answer_that_is_keyed_by_cells_is_saved_as_json(tmp_path):
    class Marks:
        def __init__(self):
            self.marks, self.names, self.used = {(0, 1): "a"}, {"a": (0, 1)}, {"b", "a"}

        def picture(self):
            return tw.Picture()

    tw.save(answer := Marks(), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == {
        "marks": [[[0, 1], "a"]],
        "names": {"a": [0, 1]},
        "used": ["a", "b"],
    }
    answer.marks = answer
    with pytest.raises(tw.InputError, match="it contains itself"):
        tw.save(answer, tmp_path / "a.json")


@pytest.mark.parametrize("nothing", [None, []])
def test_saving_no_solution_says_so(nothing, tmp_path):
    with pytest.raises(tw.InputError, match="holds no solution"):
        tw.save(nothing, tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("verb", [tw.solve, lambda puzzle: list(tw.solutions(puzzle))])
def test_a_forgotten_return_is_not_taken_for_no_solution(verb):
    class Forgetful(tw.Puzzle):
        def problem(self):
            return tw.Problem.from_options([["a"]])

        def answer(self, solution):
            pass

    with pytest.raises(tw.InputError, match="is a `return` missing"):
        verb(Forgetful())
