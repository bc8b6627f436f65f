"""The CP-SAT solver of OR-Tools.

This uses the layer below `cp_model`, since that module imports pandas and so takes four times as
long to load.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ortools.sat.python import cp_model_helper as api

from tilewright._engine.outside.constraints import Constraints, Outcome


class Solver:
    def __init__(self, constraints: Constraints, costs: Sequence[int], seed: int) -> None:
        self._constraints, self._seed, self._has_costs = constraints, seed, bool(costs)
        self._model = model = api.CpModelProto()
        domains = [(0, 1)] * constraints.variables
        for option in constraints.forced:
            domains[option] = 1, 1
        for domain in domains:
            model.variables.add().domain.extend(domain)
        if constraints.unusable:
            model.constraints.add().bool_and.literals.extend([~k for k in constraints.unusable])
        for option, color in zip(constraints.colored, constraints.colors, strict=True):
            model.constraints.add().bool_or.literals.extend([~option, color])
        for members, least, most in constraints.sums():
            constraint = model.constraints.add()
            if most == 1 >= least:
                kind = constraint.exactly_one if least else constraint.at_most_one
                kind.literals.extend(members)
            else:
                constraint.linear.vars.extend(members)
                constraint.linear.coeffs.extend([1] * len(members))
                constraint.linear.domain.extend([least, most])
        if costs:
            model.objective.vars.extend([k for k, cost in enumerate(costs) if cost])
            model.objective.coeffs.extend([cost for cost in costs if cost])

    def next_solution(self, report: Callable[..., None], seconds: float) -> None:
        """Find a new solution, or the cheapest new one. The seconds are CP-SAT's counted ones.

        The last report has the outcome, the solution if that is PROVED, and the seconds.
        """
        settings, solver = api.SatParameters(), api.SolveWrapper()
        options = self._constraints.options
        # One worker, because the solution that several find depends on their number.
        settings.num_workers, settings.random_seed = 1, self._seed
        settings.catch_sigint_signal, settings.max_deterministic_time = False, seconds
        solver.set_parameters(settings)

        def chosen(response: Any) -> list[int]:
            return [k for k, value in zip(range(options), response.solution, strict=False) if value]

        class Watcher(api.SolutionCallback):  # type: ignore[misc]
            def OnSolutionCallback(self) -> None:  # noqa: N802
                report(Outcome.SOLUTION, chosen(self.Response()))

        if self._has_costs:
            solver.add_solution_callback(watcher := Watcher())  # noqa: F841
            solver.add_best_bound_callback(
                lambda bound: report(Outcome.BOUND, math.floor(bound + 1e-6))
            )
        response, status = solver.solve(self._model), api.CpSolverStatus
        if response.status == status.MODEL_INVALID:
            raise ValueError(response.solution_info)
        outcomes = {status.OPTIMAL: Outcome.PROVED, status.INFEASIBLE: Outcome.NO_MORE}
        outcome, found = outcomes.get(response.status, Outcome.UNFINISHED), []
        if outcome == Outcome.PROVED:
            found = chosen(response)
            self._model.constraints.add().bool_or.literals.extend(self._constraints.unlike(found))
        report(outcome, found, response.deterministic_time)
