"""The method `cpsat`: a problem as a model for the CP-SAT solver of OR-Tools."""

import threading
from collections import defaultdict
from collections.abc import Generator
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.best import BestSolutions
from tilewright._engine.running.background import run_task
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._errors import InputError, Stopped, missing_extra
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

ADVICE = "; the method cpsat may do better"
CANNOT_COUNT = "the method cpsat does not count or sample; use auto, search or memo"

_MOST_COST = 2**53  # in all; beyond it the solver's proofs rest on rounded numbers


def solutions(tables: Tables, run: Run, seed: int | None) -> Generator[Batch, None, None]:
    model, found = _Model(tables, run, seed), 0
    while (options := model.next_solution(found)) is not None:
        found += 1
        yield Batch.of([options])


def cheapest(tables: Tables, best: BestSolutions, run: Run, seed: int | None) -> None:
    if sum(best.costs) > _MOST_COST:
        raise InputError("for the method cpsat, the costs may add up to at most 2^53")
    model = _Model(tables, run, seed)
    model.minimize(best)
    for found in range(best.size):
        if (options := model.next_solution(found)) is None:
            return
        best.offer(options)


class _Model:
    def __init__(self, tables: Tables, run: Run, seed: int | None) -> None:
        try:
            from ortools.sat.python import cp_model
        except ImportError:
            raise missing_extra("the method cpsat needs OR-Tools", "cpsat") from None
        self._api: Any = cp_model
        self._run, self._seed = run, (seed or 0) % 2**31
        self._model = self._api.CpModel()
        self._taken: list[Any] = []
        self._watcher: Any = None
        run_task(lambda task: self._build(tables, task), run)

    def _build(self, tables: Tables, task: Task) -> None:
        model, taken = self._model, self._taken
        holders: defaultdict[int, list[Any]] = defaultdict(list)
        shades: dict[tuple[int, int], Any] = {}
        starts, items = tables.option_start.tolist(), tables.entry_item.tolist()
        colors = tables.entry_color.tolist()
        for option in range(tables.options):
            task.check()
            taken.append(model.new_bool_var(""))
            for entry in range(starts[option], starts[option + 1]):
                item, color = pair = items[entry], colors[entry]
                if not color:
                    holders[item].append(taken[option])
                    continue
                if pair not in shades:
                    shades[pair] = model.new_bool_var("")
                    holders[item].append(shades[pair])
                model.add_implication(taken[option], shades[pair])
        bounds = [*zip(tables.lower.tolist(), tables.upper.tolist(), strict=True)]
        for item, (least, most) in enumerate(bounds + [(0, 1)] * (tables.items - len(bounds))):
            task.check()
            model.add_linear_constraint(self._api.LinearExpr.sum(holders[item]), least, most)
        model.add_bool_and([taken[k] for k in tables.forced] + [~taken[k] for k in tables.unusable])

    def minimize(self, best: BestSolutions) -> None:
        self._model.minimize(self._api.LinearExpr.weighted_sum(self._taken, best.costs))
        chosen = self._chosen

        class Watcher(self._api.CpSolverSolutionCallback):  # type: ignore[misc,name-defined]
            def on_solution_callback(self) -> None:
                best.offer(chosen(self))

        self._watcher = Watcher()

    def _chosen(self, solver: Any) -> Ints:
        return np.flatnonzero([solver.boolean_value(variable) for variable in self._taken])

    def next_solution(self, found: int) -> Ints | None:
        """Return a solution, or the best, and rule it out for the next time."""
        solver = self._api.CpSolver()
        settings = solver.parameters
        settings.random_seed, settings.catch_sigint_signal = self._seed, False
        # One worker, because the solution that several find depends on their number.
        settings.num_workers = 1
        # The linear program is what bounds a cost, and only slows the hunt for any solution.
        settings.linearization_level = 2 if self._watcher else 0
        is_idle = threading.Event()

        def solve(task: Task) -> Any:
            task.found = found
            try:
                return solver.solve(self._model, self._watcher)
            finally:
                is_idle.set()

        def stop() -> None:
            while not is_idle.wait(POLL_SECONDS):
                solver.stop_search()

        try:
            outcome = run_task(solve, self._run)
        finally:
            # Python waits for this thread at exit; ending while the solver runs would abort.
            if not is_idle.is_set():
                threading.Thread(target=stop, name="tilewright-cpsat").start()
        if outcome == self._api.INFEASIBLE:
            return None
        if outcome != self._api.OPTIMAL:
            raise Stopped(f"stopped: CP-SAT gave up, as {solver.status_name(outcome)}", found)
        options = self._chosen(solver)
        chosen = set(options.tolist())
        self._model.add_bool_or([~v if k in chosen else v for k, v in enumerate(self._taken)])
        return options
