"""Clause learning with CaDiCaL, through PySAT."""

import itertools
from collections.abc import Callable

from pysat.card import CardEnc, EncType
from pysat.solvers import Cadical195

from tilewright._engine.outside.constraints import Constraints

# Left to choose, it would spend each short call in the mode that is worst at finding solutions.
_SETTINGS = {"stabilizeonly": 1, "target": 0, "chrono": 0}
_PAIRWISE = 12  # variables, up to which "at most one" is a clause for each pair
_SMALL_COUNTER = 2000  # variables times the bound
# A call holds the GIL, so the process notices only between calls that its parent has gone.
_LEAST_CONFLICTS, _MOST_CONFLICTS = 100, 20_000
_CONFLICT_WORK, _PROPAGATION_WORK, _VARIABLE_WORK = 30_000, 150, 200


class Solver:
    def __init__(self, constraints: Constraints) -> None:
        self._constraints, self._solver = constraints, Cadical195()
        self._solver.configure(_SETTINGS)
        self._top, self._calls = constraints.variables, 0
        add = self._solver.add_clause
        for option, color in zip(constraints.colored, constraints.colors, strict=True):
            add([-1 - option, 1 + color])
        for option in constraints.forced:
            add([1 + option])
        for option in constraints.unusable:
            add([-1 - option])
        pairs: set[tuple[int, int]] = set()
        for members, least, most in constraints.sums():
            literals = [1 + member for member in members]
            if most == 1:
                self._at_most_one(literals, pairs)
            else:
                self._at_most(literals, most)
            self._at_most([-literal for literal in literals], len(literals) - least)
        for first, second in sorted(pairs):
            add([-first, -second])
        add([-1 - self._top])  # So the solver knows of every variable, even one in no clause.

    def _at_most_one(self, literals: list[int], pairs: set[tuple[int, int]]) -> None:
        """Give each few a variable that they imply, and allow one of those."""
        while len(literals) > _PAIRWISE:
            groups = [literals[k : k + 4] for k in range(0, len(literals), 4)]
            literals = list(range(self._top + 1, self._top + 1 + len(groups)))
            self._top += len(groups)
            for leader, group in zip(literals, groups, strict=True):
                pairs.update(itertools.combinations(group, 2))
                pairs.update((literal, -leader) for literal in group)
        pairs.update(itertools.combinations(literals, 2))

    def _at_most(self, literals: list[int], most: int) -> None:
        if most < 0:
            self._solver.append_formula([[1 + self._top], [-1 - self._top]])
        elif most == len(literals) - 1:
            self._solver.add_clause([-literal for literal in literals])
        elif most < len(literals):
            is_small = len(literals) * min(most, len(literals) - most) <= _SMALL_COUNTER
            encoding = EncType.seqcounter if is_small else EncType.kmtotalizer
            formula = CardEnc.atmost(literals, most, self._top, encoding=encoding)
            self._top = max(self._top, formula.nv)
            self._solver.append_formula(formula.clauses)

    def _spent(self) -> tuple[int, int]:
        done = self._solver.accum_stats()
        work = _CONFLICT_WORK * done["conflicts"] + _PROPAGATION_WORK * done["propagations"]
        return done["conflicts"], work + _VARIABLE_WORK * self._top * self._calls

    def search(self, report: Callable[..., None], work: float, wanted: int) -> None:
        """Find new solutions. Report them, whether there are no more, and the work done."""
        solver, found, outcome = self._solver, list[list[int]](), None
        before = self._spent()[1]
        while outcome is not False and len(found) < wanted:
            conflicts, spent = self._spent()
            if spent - before >= work:
                break
            affordable = (before + work - spent) * conflicts / max(1, spent)
            solver.conf_budget(int(min(max(_LEAST_CONFLICTS, affordable), _MOST_CONFLICTS)))
            self._calls += 1
            if outcome := solver.solve_limited():
                values = solver.get_model()[: self._constraints.options]
                found.append([value - 1 for value in values if value > 0])
                solver.add_clause([v + (v >= 0) for v in self._constraints.unlike(found[-1])])
        report(found, outcome is False, self._spent()[1] - before)
