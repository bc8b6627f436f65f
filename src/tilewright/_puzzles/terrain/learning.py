"""Clause learning, with CaDiCaL, for the windows of a map that the plain search fails on."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tilewright._kernels.layout import Ints

_SETTINGS = {"stabilizeonly": 1, "lucky": 0, "chrono": 0}
_SLICE_CONFLICTS = 500
_SLICE_CLAUSES = 20_000


class Outcome(NamedTuple):
    options: Ints | None  # the one chosen for each cell
    is_hopeless: bool  # whether there is proof of no solution, even without what was assumed


def learn(
    points: Ints,
    cell: Ints,
    colors: Ints,
    prices: Ints,
    assumed: Ints,
    conflicts: int,
    check: Callable[[], object],
) -> Outcome:
    """Choose an option for each cell. Option k gives `colors[k]` to `points[cell[k]]`.

    `assumed` has a color or -1 for each of `points`. Cheap options are tried first.
    """
    from concurrent.futures import ThreadPoolExecutor

    from pysat.solvers import Cadical195

    if len(np.unique(cell)) < len(points):
        return Outcome(None, True)
    # There is a variable for each option, and then one for each color that a point may have.
    width, (cells, slots) = int(colors.max()) + 1, points.shape
    pairs = points.astype(np.int64) * width
    known, numbers = np.unique((pairs[cell] + colors).ravel(), return_inverse=True)
    option, first = np.arange(1, len(cell) + 1), len(cell) + 1
    shown = numbers.reshape(-1, slots) + first
    of_point = _groups(known // width, np.arange(len(known)) + first)

    def search(assumptions: list[int]) -> Any:
        """On the main thread, PySAT would answer Ctrl-C by jumping out of the solver."""
        solver.conf_budget(_SLICE_CONFLICTS)
        return thread.submit(solver.solve_limited, assumptions).result()

    with Cadical195() as solver, ThreadPoolExecutor(1) as thread:
        solver.configure(_SETTINGS)
        solver.append_formula(_groups(cell, option))
        solver.append_formula(
            [-a, -b] for each in of_point for a, b in itertools.combinations(each, 2)
        )
        for slot in range(slots):
            implied = np.column_stack([-option, shown[:, slot]])
            for start in range(0, len(implied), _SLICE_CLAUSES):
                check()
                solver.append_formula(implied[start : start + _SLICE_CLAUSES].tolist())
            # A color needs an option that shows it, in each of its point's cells.
            here = np.flatnonzero(np.isin(known // width, points[:, slot])) + first
            solver.append_formula(_groups(np.r_[here, shown[:, slot]], np.r_[-here, option]))

        cheapest = np.lexsort((prices, cell))[np.searchsorted(cell, np.arange(cells))]
        phases = -np.arange(first + len(known))
        phases[option[cheapest]], phases[shown[cheapest]] = option[cheapest], shown[cheapest]
        solver.set_phases(phases[1:].tolist())
        wanted = np.unique((pairs + assumed)[assumed >= 0])
        if not np.isin(wanted, known).all():
            return Outcome(None, False)
        assumptions = (np.searchsorted(known, wanted) + first).tolist()
        for _ in range(0, conflicts, _SLICE_CONFLICTS):
            check()
            if is_solved := search(assumptions):
                return Outcome(np.flatnonzero(np.array(solver.get_model()[: len(cell)]) > 0), False)
            if is_solved is False:
                return Outcome(None, not solver.get_core() and search([]) is False)
    return Outcome(None, False)


def _groups(keys: Ints, values: Ints) -> list[list[int]]:
    """Gather the values that have the same key."""
    order = np.argsort(keys, kind="stable")
    flat, ends = values[order].tolist(), (np.flatnonzero(np.diff(keys[order])) + 1).tolist()
    return [flat[start:end] for start, end in itertools.pairwise([0, *ends, len(flat)])]
