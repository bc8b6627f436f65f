"""CP-SAT as a technique for the cheapest solutions. Its cutting planes prove best fits."""

from tilewright._engine.batch import Batch
from tilewright._engine.cheapest.best import BestSolutions
from tilewright._engine.outside.constraints import Outcome
from tilewright._engine.reasoning.solvers import CP_SAT_SECOND, CpSat
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.technique import Finding, Settles
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

MOST_COST = 2**53  # in all; beyond it the solver's bounds rest on rounded numbers

# With so few different costs there are many ties, on which branch and bound stalls.
_FEW_COSTS = 8


class BestFit(CpSat):
    settles, takes_presolved = Settles.CHEAPEST, False
    share, seconds, _growth = 0.5, 0.5, 6

    def __init__(self, tables: Tables, best: BestSolutions, run: Run) -> None:
        super().__init__(tables, run, best.costs)
        self._best, self._proved = best, 0
        self._met: list[Ints] = []  # in the turn under way
        self._bound = 0
        if sum(best.costs) > MOST_COST:
            self.gave_up = "the costs add up to more than 2^53"
        self._is_favorite = len(set(best.costs)) <= _FEW_COSTS
        if self._is_favorite:
            self.share, self.seconds, self.least = 4, 3, 0

    def turn(self, work: float, task: Task) -> Finding:
        self._met, seconds = [], self.seconds
        end = self.spent + seconds * CP_SAT_SECOND
        outcome = Outcome.PROVED
        while outcome == Outcome.PROVED and self._proved < self._best.size and self.spent < end:
            for outcome, content in self.attempt(seconds):
                if outcome == Outcome.BOUND and not self._proved:
                    self._bound = max(self._bound, content)
                elif outcome in (Outcome.SOLUTION, Outcome.PROVED):
                    self._met.append(content)
            self._proved += outcome == Outcome.PROVED
        self.least *= not self._is_favorite
        is_final = outcome == Outcome.NO_MORE or self._proved == self._best.size
        return Finding([Batch.of(self._met)], is_final)

    def hand_in(self) -> None:
        """At a limit, pass on what the turn that is cut short has learned."""
        for options in self._met[:]:
            self._best.offer(options)
        self._best.raise_bound(self._bound)
