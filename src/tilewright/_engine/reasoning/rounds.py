"""The techniques of one run: the work that each is owed, and their turns on the run's threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial

from tilewright._engine.isomorphism.techniques import FirstBySymmetry
from tilewright._engine.outside.process import OutsideError
from tilewright._engine.presolved import Presolved
from tilewright._engine.reasoning.linear import LinearWeights
from tilewright._engine.reasoning.modular import ModularWeights
from tilewright._engine.reasoning.restarting import Restarting
from tilewright._engine.reasoning.solvers import ClauseLearning, CpSat
from tilewright._engine.reasoning.sweeping import Sweeping
from tilewright._engine.running.ledger import NoResultError, Task
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._engine.technique import Finding, Lead, Settles, Technique
from tilewright._model.tables import Tables

# In the order of their turns.
TECHNIQUES: list[Callable[[Tables, Run], Technique]] = [
    ModularWeights,
    LinearWeights,
    Restarting,
    Sweeping,
    ClauseLearning,
    CpSat,
    FirstBySymmetry,
]


class Rounds:
    """Only the calling thread uses it."""

    def __init__(self, presolved: Presolved, lead: Lead, run: Run) -> None:
        self._presolved, self._lead, self._run = presolved, lead, run
        techniques = [make(presolved.tables, run) for make in TECHNIQUES] + lead.own_techniques()
        self._credit = dict.fromkeys(techniques, 0.0)
        self._task, self._pool = Task(), ThreadPoolExecutor(run.threads, "tilewright-technique")
        self._announce = cache(lambda name: run.tell(f"trying {name}"))

    def keep_to(self, wanted: Settles) -> bool:
        """Drop the techniques that cannot help. Return whether any is left."""
        for technique in list(self._credit):
            if technique.gave_up:
                self._run.tell(f"giving up {technique.name}: {technique.gave_up}")
            if technique.gave_up or technique.is_done or not technique.settles & wanted:
                del self._credit[technique]
                technique.close()
        return bool(self._credit)

    def pay(self, work: float, allowance: float) -> bool:
        """Give each its share of a round. Return whether that has used up the whole allowance."""
        total, is_paid_up = sum(technique.share for technique in self._credit), True
        for technique, credit in self._credit.items():
            most = allowance * max(technique.share / total, technique.claim)
            self._credit[technique] = max(credit, min(credit + work * technique.share, most))
            is_paid_up &= self._credit[technique] >= most
        return is_paid_up

    def play(self) -> Iterator[tuple[str, Finding]]:
        """Give a turn to each that can afford one, and yield their findings in order."""
        due = [(each, credit - each.spent) for each, credit in self._credit.items()]
        turns = [partial(self._turn, each, work) for each, work in due if work > each.least]
        ahead: list[Future[Finding]] = []
        for number, turn in enumerate(turns):
            ahead += map(self._pool.submit, turns[len(ahead) : number + self._run.threads])
            technique = turn.args[0]
            self._announce(technique.name)
            self._lead.check()  # Always, so that a limit on work stops at the same turn each time.
            while not wait([ahead[number]], POLL_SECONDS).done:
                self._lead.check()
            finding = ahead[number].result()
            self._run.work += technique.spent + turn.args[1] - self._credit[technique]
            if technique.takes_presolved:
                finding = finding._replace(batches=self._presolved.original(finding.batches))
            yield technique.name, finding

    def _turn(self, technique: Technique, work: float) -> Finding:
        try:
            return technique.turn(work, self._task)
        except OutsideError as error:
            technique.gave_up = str(error)
        except NoResultError:  # The run is over. In a future, the error would keep its tables.
            pass
        return Finding()

    def close(self) -> None:
        self._task.cancelled = True
        for technique in self._credit:
            technique.close()
        self._pool.shutdown(wait=False, cancel_futures=True)
