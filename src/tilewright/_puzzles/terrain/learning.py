"""Clause learning, with CaDiCaL, for the windows of a map in which a draft left gaps.

Loading the clauses costs more than solving them. So the only variables are the colors of points,
and the clauses of a cell are the set's bans.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.bans import find_bans
from tilewright._puzzles.terrain.narrowing import Narrowing

_SETTINGS = {"stabilizeonly": 1, "lucky": 0, "chrono": 0}
_SLICE_CONFLICTS = 500
_SLICE_ENTRIES = 200_000
_CONFLICT_WORK, _CLAUSE_WORK = 10_000, 300


class Outcome(NamedTuple):
    patterns: Ints | None = None  # the one chosen for each cell
    is_hopeless: bool = False  # whether there is proof of no solution, whatever is assumed
    blamed: Ints = np.zeros(0, int)  # the points whose assumed colors are proved not to go together


class Learner:
    def __init__(self, narrowing: Narrowing) -> None:
        self._narrowing = narrowing
        self._bans: Ints | None = None
        self._numbers = {tuple(each): k for k, each in enumerate(narrowing.patterns.tolist())}

    def solve(
        self, cells: Ints, liked: Ints, assumed: Ints, conflicts: int, check: Callable[[], object]
    ) -> Outcome:
        """Choose a pattern for each cell, of those that narrowing has left.

        By cell and slot, `liked` has the color to try first, and `assumed` a color or -1.
        """
        from concurrent.futures import ThreadPoolExecutor

        from pysat.solvers import Cadical195

        distinct, points = np.unique(self._narrowing.lattice.points[cells], return_inverse=True)
        points, allowed = points.reshape(liked.shape), self._narrowing.colors_left(distinct)
        if not allowed.any(axis=1).all():
            return Outcome(is_hopeless=True)
        variable = allowed * np.cumsum(allowed).reshape(allowed.shape)  # by point and color, or 0
        if (is_ruled_out := (assumed >= 0) & ~allowed[points, assumed]).any():
            return Outcome(blamed=distinct[points[is_ruled_out]])
        assumptions = np.unique(variable[points, assumed][assumed >= 0]).tolist()

        def search(assumptions: list[int]) -> Any:
            """On the main thread, PySAT would answer Ctrl-C by jumping out of the solver."""
            solver.conf_budget(_SLICE_CONFLICTS)
            result = thread.submit(solver.solve_limited, assumptions).result()
            self._narrowing.work += _CONFLICT_WORK * _SLICE_CONFLICTS * (result is None)
            return result

        with Cadical195() as solver, ThreadPoolExecutor(1) as thread:
            solver.configure(_SETTINGS)
            for clauses in self._clauses(points, variable, check):
                check()
                solver.append_formula(_rows(clauses))
                self._narrowing.work += _CLAUSE_WORK * len(clauses)
            first, phases = np.zeros(len(distinct), int), -np.arange(variable.max() + 1)
            first[points] = variable[points, liked]
            phases[first] = first
            solver.set_phases(phases[1:].tolist())
            for _ in range(0, conflicts, _SLICE_CONFLICTS):
                check()
                if is_solved := search(assumptions):
                    is_true = np.array([0, *solver.get_model()]) > 0
                    shown = is_true[variable].argmax(axis=1)[points].tolist()
                    return Outcome(np.array([self._numbers[tuple(its)] for its in shown]))
                if is_solved is False:
                    blamed = distinct[np.isin(variable, solver.get_core() or []).any(axis=1)]
                    return Outcome(None, not len(blamed) and search([]) is False, blamed)
        return Outcome()

    def _clauses(self, points: Ints, variable: Ints, check: Callable[[], object]) -> Iterator[Ints]:
        """Yield tables with a clause in each row, padded with zeros."""
        yield variable
        for color, own in enumerate(variable.T):
            point, other = np.nonzero(own[:, None] * variable[:, :color])
            yield -np.column_stack([variable[point, other], own[point]])
        if self._bans is None:
            self._bans = find_bans(self._narrowing.patterns, variable.shape[1], check)
        bans, step = self._bans, _SLICE_ENTRIES // (1 + self._bans.size) + 1
        for start in range(0, len(points), step):
            own = variable[points[start : start + step]]  # by cell, slot and color
            inside = np.einsum("csk,bsk->cbs", np.sign(own), bans)
            cell, ban = np.nonzero(inside.all(axis=2))
            # Some slot has a color outside of the ban. It is shorter to deny a lone one inside.
            own, is_banned = own[cell], bans[ban]
            is_lone = (inside[cell, ban] == 1) & (np.count_nonzero(own, axis=2) > 1)
            literals = np.where(is_lone[..., None], -own * is_banned, own * ~is_banned)
            yield literals.reshape(len(cell), variable.shape[1] * points.shape[1])


def _rows(table: Ints) -> Iterator[list[int]]:
    """Give the rows without their zeros, one by one: a list would keep the collector busy."""
    flat, ends = table[table != 0].tolist(), np.cumsum(np.count_nonzero(table, axis=1)).tolist()
    return (flat[start:end] for start, end in itertools.pairwise([0, *ends]))
