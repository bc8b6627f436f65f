"""CP-SAT's turns, taken on another thread while branch and bound goes on."""

from concurrent.futures import Future, ThreadPoolExecutor

from tilewright._engine.cheapest.best_fit import BestFit
from tilewright._engine.reasoning.solvers import CP_SAT_SECOND
from tilewright._engine.running.ledger import Task
from tilewright._engine.technique import Finding, Technique


class AheadOfTurn(Technique):
    """A turn of `BestFit` is the same whenever it is taken. So it may be taken early, as long as
    nothing of it shows until it is due."""

    name, settles, takes_presolved = BestFit.name, BestFit.settles, BestFit.takes_presolved

    def __init__(self, solver: BestFit, threads: int, searched: float) -> None:
        self._solver, self._threads, self._searched = solver, threads, searched
        self._pool = ThreadPoolExecutor(1, "tilewright-technique")
        self._next: Future[Finding] | None = None
        self.share, self.least, self.gave_up = solver.share, solver.least, solver.gave_up
        self._is_closed = False

    def keep_up(self, searched: float) -> bool:
        """Begin the next turn, if it would end about when it is due. Return whether one runs."""
        if self._next is None and self._threads > 1 and not (self._is_closed or self.gave_up):
            meanwhile = (self._threads - 1) * self._solver.seconds * CP_SAT_SECOND
            due = self._searched + (self.spent + self.least) / self.share
            if searched + meanwhile > due:
                self._next = self._pool.submit(self._solver.turn, 0, Task())
        return self._next is not None and not self._next.done()

    def turn(self, work: float, task: Task) -> Finding:
        early, self._next = self._next, None
        finding = early.result() if early else self._solver.turn(work, task)
        self.spent, self.least = self._solver.spent, self._solver.least
        return finding

    def close(self) -> None:
        self._is_closed = True
        self._solver.close()
        self._pool.shutdown(wait=False)
