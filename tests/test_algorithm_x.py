import pytest
from oracle import brute_force, random_case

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

    monkeypatch.setattr("tilewright._solve.algorithm_x.solutions", lambda _: 1 / 0)
    assert len(list(Logged(*TWO_BY_TWO).solve())) == 4
    with pytest.raises(ZeroDivisionError):
        next(Plain(*TWO_BY_TWO).solve())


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
