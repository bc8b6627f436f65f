import random

import pytest
from support.oracle import brute_force, random_case

import tilewright as tw


class Logged(tw.AlgorithmXSolver):
    def __init__(self, *arguments, pruned=()):
        super().__init__(*arguments)
        self.log, self.pruned = [], pruned

    def _process_row_selection(self, action):
        self.log.append(f"+{action}")
        if action in self.pruned:
            self.solution_is_valid = False

    def _process_row_deselection(self, action):
        self.log.append(f"-{action}")


TWO_BY_TWO = (["x", "y"], {"a": ["x"], "b": ["x"], "c": ["y"], "d": ["y"]})


@pytest.mark.parametrize("kind", [tw.AlgorithmXSolver, Logged])
def test_both_engines_agree_with_brute_force(kind):
    for seed in range(40):
        case = random_case(seed, 18, 6, multiplicities=False)
        case.options = [dict.fromkeys(option) for option in case.options]
        case.forced = case.forbidden = []
        actions = {k: list(option) for k, option in enumerate(case.options)}
        solver = kind(list(case.bounds), actions, case.secondary)
        found = list(solver.solve())
        assert sorted(tuple(sorted(solution)) for solution in found) == brute_force(case)
        assert solver.solution_count == len(found)


def test_only_hooks_leave_the_compiled_engine(monkeypatch):
    class Plain(tw.AlgorithmXSolver):
        pass

    monkeypatch.setattr("tilewright._puzzles.cover.algorithm_x.Stream", lambda *_: 1 / 0)
    assert len(list(Logged(*TWO_BY_TWO).solve())) == 4
    with pytest.raises(ZeroDivisionError):
        next(Plain(*TWO_BY_TWO).solve())
    looked_at = Plain(*TWO_BY_TWO)
    assert looked_at.R["x"].size == 2
    with pytest.raises(ZeroDivisionError):
        next(looked_at.solve())


def test_deselection_follows_a_pruned_selection():
    solver = Logged(*TWO_BY_TWO, pruned="ad")
    assert list(solver.solve()) == [["b", "c"]]
    assert " ".join(solver.log) == "+a -a +b +c -c +d -d -b"


def test_a_solution_can_be_rejected():
    class Picky(tw.AlgorithmXSolver):
        def _process_solution(self):
            self.solution_is_valid = "c" not in self.solution

    solver = Picky(*TWO_BY_TWO)
    assert (list(solver.solve()), solver.solution_count) == ([["a", "d"], ["b", "d"]], 2)


def test_sort_criteria_order_the_search():
    class Backward(tw.AlgorithmXSolver):
        def _requirement_sort_criteria(self, node):
            return node.size, -ord(node.title)

        def _action_sort_criteria(self, node):
            return -ord(node.title)

    assert ["".join(s) for s in Backward(*TWO_BY_TWO).solve()] == ["db", "da", "cb", "ca"]


def test_remembering_removes_the_orders_of_equal_slots():
    class Lessons(tw.AlgorithmXSolver):
        def _process_row_selection(self, action):
            self._remember(action[1])

    actions = {(slot, day): [slot, day] for slot in range(3) for day in "MTWRF"}
    found = [
        frozenset(day for _, day in s) for s in Lessons(range(3), actions, list("MTWRF")).solve()
    ]
    assert len(found) == len(set(found)) == 10


def test_solving_again_after_a_break_first_undoes_the_selections():
    solver = Logged(*TWO_BY_TWO)
    next(solver.solve())
    assert solver.log == ["+a", "+c"]
    assert len(list(solver.solve())) == solver.solution_count == 4
    assert solver.log[2:5] == ["-c", "-a", "+a"]


def test_hooks_are_not_limited_by_recursion():
    assert len(next(Logged(range(1200), {k: [k] for k in range(1200)}).solve())) == 1200


def test_an_unknown_requirement_names_the_action():
    with pytest.raises(tw.InputError, match="action 'go': item 'z' is not declared"):
        tw.AlgorithmXSolver(["x"], {"go": ["z"]})


def textbook(required, actions):
    """Meet the first of the requirements that have the fewest actions."""
    if not required:
        yield []
        return
    for action in min(([a for a in actions if r in actions[a]] for r in required), key=len):
        met = set(actions[action])
        rest = {other: needs for other, needs in actions.items() if met.isdisjoint(needs)}
        for tail in textbook([r for r in required if r not in met], rest):
            yield [action, *tail]


@pytest.mark.parametrize("kind", [tw.AlgorithmXSolver, Logged])
def test_solutions_and_their_actions_come_in_the_order_of_algorithm_x(kind):
    for seed in range(80):
        rng, size = random.Random(seed), seed % 13
        required, optional = rng.sample(range(size), size), [size, size + 1, size + 2]
        actions = {k: rng.sample(range(size + 3), rng.randint(1, 3)) for k in range(3 * size)}
        solver = kind(required, actions, optional)
        assert list(solver.solve()) == list(textbook(required, actions)), seed
        assert solver.solution == []


@pytest.mark.parametrize("kind", [tw.AlgorithmXSolver, Logged])
def test_a_requirement_listed_twice_counts_once(kind):
    actions = {"a": ["x", "o", "x", "o"], "b": ["y", "o"], "c": ["y", "y"]}
    assert list(kind(["x", "y"], actions, ["o"]).solve()) == [["a", "c"]]


def test_the_short_keywords_and_attributes():
    actions = {"a": ["x", "o"], "b": ["x"]}
    solver = tw.AlgorithmXSolver(R=["x"], A=actions, O=["o"])
    assert [(r, cell.title, cell.size) for r, cell in solver.R.items()] == [
        ("x", "x", 2),
        ("o", "o", 1),
    ]
    assert isinstance(solver.R["x"], tw.DLXCell) and solver.matrix_root.next_x is solver.R["x"]
    assert solver.A is actions and ({"o"}, [set()]) == (solver.O, solver.history)
    named = tw.AlgorithmXSolver(requirements=["x"], actions=actions, optional=["o"])
    assert list(solver.solve()) == list(named.solve()) == [["a"], ["b"]]
    with pytest.raises(tw.InputError, match="one of `requirements` and `R`"):
        tw.AlgorithmXSolver(["x"], actions, R=["x"])


def test_history_has_a_set_for_each_level():
    class Direct(Logged):
        def _process_row_selection(self, action):
            self.history[-1].add(action)
            self.log.append(["".join(sorted(keys)) for keys in self.history])
            if action == "c":
                self._remember("b")

    solver = Direct(*TWO_BY_TWO)
    assert list(solver.solve()) == [["a", "c"], ["a", "d"], ["b", "d"]]
    assert solver.log[:2] == [["", "a"], ["", "a", "ac"]] and solver.history == [set()]


def test_select_and_deselect_are_hooks():
    class Watching(Logged):
        def select(self, node):
            self.log.append(node.col_header.title)
            super().select(node)

        def deselect(self, node):
            super().deselect(node)
            self.log.append(node.row_header.title)

    solver = Watching(["x"], {"a": ["x"], "b": ["x"]})
    assert list(solver.solve()) == [["a"], ["b"]]
    assert " ".join(solver.log) == "x +a -a a x +b -b b"


def test_an_action_can_be_selected_ahead():
    solver = tw.AlgorithmXSolver(*TWO_BY_TWO)
    next(solver.solve())
    solver.select(node := solver.R["y"].prev_y)
    for _ in range(2):
        assert list(solver.solve()) == [["d", "a"], ["d", "b"]]
    solver.deselect(node)
    assert len(list(solver.solve())) == 4


@pytest.mark.parametrize("kind", [tw.AlgorithmXSolver, Logged])
def test_a_subclass_may_have_its_own_uses_for_those_names(kind):
    class Own(kind):
        def __init__(self):
            self.R, self.history = 9, ["before"]
            super().__init__(*TWO_BY_TWO)
            self.A, self.deselect = None, True

        @property
        def O(self):  # noqa: E743, N802
            return "letter"

        def select(self, row, col):
            raise AssertionError

    solver = Own()
    assert ["".join(s) for s in solver.solve()] == ["ac", "ad", "bc", "bd"]
    assert (solver.R, solver.A, solver.O, solver.history) == (9, None, "letter", ["before"])
