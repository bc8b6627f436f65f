"""The method `cpsat`: a problem as a model for the CP-SAT solver of OR-Tools."""

import threading
from collections import defaultdict
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._errors import InputError, Stopped, missing_extra
from tilewright._kernels.layout import Ints
from tilewright._running.background import oversee
from tilewright._running.control import POLL_SECONDS, Control
from tilewright._running.ledger import Shift
from tilewright._solve.searcher import Batch

if TYPE_CHECKING:
    from tilewright._solve.cheapest import Podium

ADVICE = "; the method cpsat may do better"
CANNOT_COUNT = "the method cpsat does not count or sample; use auto, search or memo"

_MOST_COST = 2**53  # in all; beyond it the solver's proofs rest on rounded numbers


def solutions(tables: Tables, control: Control, seed: int | None) -> Generator[Batch, None, None]:
    model, found = _Model(tables, control, seed), 0
    while (options := model.next_solution(found)) is not None:
        found += 1
        yield Batch.of([options])


def cheapest(tables: Tables, podium: "Podium", control: Control, seed: int | None) -> None:
    if sum(podium.costs) > _MOST_COST:
        raise InputError("for the method cpsat, the costs may add up to at most 2^53")
    model = _Model(tables, control, seed)
    model.minimize(podium)
    for found in range(podium.size):
        if (options := model.next_solution(found)) is None:
            return
        podium.offer(options)


class _Model:
    def __init__(self, tables: Tables, control: Control, seed: int | None) -> None:
        try:
            with control.paused():
                from ortools.sat.python import cp_model
        except ImportError:
            raise missing_extra("the method cpsat needs OR-Tools", "cpsat") from None
        self._api: Any = cp_model
        self._control, self._seed = control, (seed or 0) % 2**31
        self._model = self._api.CpModel()
        self._taken: list[Any] = []
        self._watcher: Any = None
        oversee(lambda shift: self._build(tables, shift), control)

    def _build(self, tables: Tables, shift: Shift) -> None:
        model, taken = self._model, self._taken
        holders: defaultdict[int, list[Any]] = defaultdict(list)
        shades: dict[tuple[int, int], Any] = {}
        starts, items = tables.option_start.tolist(), tables.entry_item.tolist()
        colors = tables.entry_color.tolist()
        for option in range(tables.options):
            shift.check()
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
            shift.check()
            model.add_linear_constraint(self._api.LinearExpr.sum(holders[item]), least, most)
        model.add_bool_and([taken[k] for k in tables.forced] + [~taken[k] for k in tables.unusable])

    def minimize(self, podium: "Podium") -> None:
        self._model.minimize(self._api.LinearExpr.weighted_sum(self._taken, podium.costs))
        chosen = self._chosen

        class Watcher(self._api.CpSolverSolutionCallback):  # type: ignore[misc,name-defined]
            def on_solution_callback(self) -> None:
                podium.offer(chosen(self))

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

        def solve(shift: Shift) -> Any:
            shift.found = found
            try:
                return solver.solve(self._model, self._watcher)
            finally:
                is_idle.set()

        def stop() -> None:
            while not is_idle.wait(POLL_SECONDS):
                solver.stop_search()

        try:
            outcome = oversee(solve, self._control)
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
