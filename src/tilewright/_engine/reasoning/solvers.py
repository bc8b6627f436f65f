"""The outside solvers as techniques. Each solution that they give is checked."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.outside.constraints import Constraints, Outcome
from tilewright._engine.outside.process import OutsideError, Process
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.technique import FEW, Finding, Settles, Technique
from tilewright._kernels.layout import Ints
from tilewright._model.checker import is_solution
from tilewright._model.tables import Tables

# For each solver: the seconds that it takes to start, and the work and bytes for each entry.
_COSTS = {"cadical": (0.06, 12_000, 900), "glop": (0.05, 3000, 300), "cp_sat": (0.2, 8000, 1500)}
_PROCESS_BYTES = 60 << 20
_SMALL_ENTRIES = 100_000  # A process that has held more is not kept for later.
_MOST_SOLUTIONS = 10 * FEW  # Each is a clause, and is remembered.
CP_SAT_SECOND = WORK_PER_SECOND / 1.5  # the work in one of the seconds that CP-SAT counts


class Outside:
    """A solver that gets its process, and the problem, only when it is started."""

    def __init__(self, solver: str, tables: Tables, run: Run, *arguments: Any) -> None:
        seconds, work, size = _COSTS[solver]
        entries = len(tables.entry_item)
        self.process = Process(solver, entries < _SMALL_ENTRIES)
        self.setup_work = seconds * WORK_PER_SECOND + work * entries
        self._tables, self._arguments, self._is_started = tables, arguments, False
        self._bytes, self._memory_limit = _PROCESS_BYTES + size * entries, run.settings.memory_limit

    def start(self) -> float:
        """Return the work that this took."""
        if self._is_started:
            return 0
        if self._bytes > table_budget(self._memory_limit):
            raise OutsideError(f"it needs about {self._bytes >> 20:,}M of memory")
        self.process.make(_constraints(self._tables), *self._arguments)
        self._is_started = True
        return self.setup_work

    def checked(self, options: list[int]) -> Ints:
        chosen = np.array(options, np.int32)
        if not is_solution(self._tables, chosen):
            raise OutsideError("it gave a wrong solution")
        return chosen


class ClauseLearning(Technique):
    name = "clause learning (CaDiCaL)"
    settles = Settles.NONE | Settles.SOME | Settles.FEW

    def __init__(self, tables: Tables, run: Run) -> None:
        self._solver, self._found = Outside("cadical", tables, run), 0
        # On large problems its conflicts are slow, and restarts mostly do better.
        self.share = 20 if len(tables.entry_item) < _SMALL_ENTRIES / 4 else 6
        self.least = self._solver.setup_work

    def turn(self, work: float, task: Task) -> Finding:
        self.spent += self._solver.start()
        # As many again, so that a caller who wants few does not wait for more.
        ((rows, is_final, spent),) = self._solver.process.ask("search", work, self._found + 1)
        self._found, self.spent, self.least = self._found + len(rows), self.spent + spent, 0
        if self._found > _MOST_SOLUTIONS and not is_final:
            self.gave_up = "it has found many solutions"
        return Finding([Batch.of(list(map(self._solver.checked, rows)))], is_final)

    def close(self) -> None:
        self._solver.process.close()


class CpSat(Technique):
    """It cannot go on where it stopped, so each try is several times as long as the last."""

    name = "CP-SAT"
    settles = Settles.NONE | Settles.SOME | Settles.FEW
    share = 2.0
    seconds, _growth = 0.25, 4

    def __init__(self, tables: Tables, run: Run, costs: Sequence[int] = ()) -> None:
        seed = 1 if run.settings.seed is None else run.settings.seed % 2**31  # 1 is its default.
        self._solver = Outside("cp_sat", tables, run, costs, seed)
        self.least = self._solver.setup_work + self.seconds * CP_SAT_SECOND

    def turn(self, work: float, task: Task) -> Finding:
        *_, (outcome, options) = self.attempt(self.seconds)
        found = [Batch.of([options])] if outcome == Outcome.PROVED else []
        return Finding(found, outcome == Outcome.NO_MORE)

    def attempt(self, seconds: float) -> Iterator[tuple[str, Any]]:
        """Look for the next solution. Yield what is met on the way, and then the outcome."""
        self.spent += self._solver.start()
        for outcome, content, *spent in self._solver.process.ask("next_solution", seconds):
            has_solution = outcome in (Outcome.SOLUTION, Outcome.PROVED)
            self.spent += sum(spent) * CP_SAT_SECOND
            if outcome == Outcome.UNFINISHED:
                if seconds == math.inf:
                    raise OutsideError("it reached a limit of its own")
                self.seconds *= self._growth
            yield outcome, self._solver.checked(content) if has_solution else content
        self.spent += self._solver.setup_work / 4
        self.least = self.seconds * CP_SAT_SECOND

    def close(self) -> None:
        self._solver.process.close()


def _constraints(tables: Tables) -> Constraints:
    owner, item, color = tables.owners(), tables.entry_item, tables.entry_color
    is_plain = color == 0
    keys = item[~is_plain].astype(np.int64) * tables.colors + color[~is_plain]
    pairs, pair_of = np.unique(keys, return_inverse=True)
    sum_of = np.append(item[is_plain], pairs // tables.colors)
    members = np.append(owner[is_plain], tables.options + np.arange(len(pairs)))
    lists = (
        np.append([0], np.cumsum(np.bincount(sum_of, minlength=tables.items))),
        members[np.argsort(sum_of, kind="stable")],
        *tables.bounds(),
        owner[~is_plain],
        tables.options + pair_of,
        tables.forced,
        tables.unusable,
        np.flatnonzero(np.bincount(owner, tables.is_exact[item], tables.options) == 0),
    )
    packed = (array("i", values.astype(np.int32).tobytes()) for values in lists)
    return Constraints(tables.options, tables.options + len(pairs), *packed)
