"""The linear program behind a counting proof, with the simplex solver of OR-Tools."""

from collections.abc import Callable

from ortools.linear_solver import pywraplp

from tilewright._engine.outside.constraints import Constraints


class Solver:
    """It takes options in fractions, and misses as few of the items' covers as it can.

    With `once`, no option is taken more than once. Otherwise an upper bound above the number of
    options stands for none.
    """

    def __init__(self, constraints: Constraints, once: bool) -> None:
        self._solver = solver = pywraplp.Solver.CreateSolver("GLOP")
        unlimited, missed = solver.infinity(), solver.Objective()
        taken = [solver.NumVar(0, 1 if once else unlimited, "") for _ in range(constraints.options)]
        self._rows = []
        for members, least, most in constraints.sums():
            row = solver.Constraint(
                least or -unlimited, unlimited if most > constraints.options else most
            )
            self._rows.append(row)
            if max(members, default=0) < constraints.options:  # It has no colors.
                for member in members:
                    row.SetCoefficient(taken[member], 1)
            if least:
                row.SetCoefficient(short := solver.NumVar(0, unlimited, ""), 1)
                missed.SetCoefficient(short, 1)

    def weigh(self, report: Callable[..., None], steps: int) -> None:
        """Go on for so many steps. Report whether it is solved, and the items' prices if any."""
        solver = self._solver
        # Without preprocessing, each call starts where the last one ended.
        solver.SetSolverSpecificParametersAsString(
            f"use_preprocessing: false use_dual_simplex: true max_number_of_iterations: {steps}"
        )
        is_solved = solver.Solve() == solver.OPTIMAL
        is_short = is_solved and solver.Objective().Value() > 1e-7
        prices = [row.dual_value() for row in self._rows] if is_short else []
        report(is_solved or solver.iterations() < steps, prices, solver.iterations())
