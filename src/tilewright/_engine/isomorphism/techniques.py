"""Symmetry as a technique of the strategy."""

import math

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.isomorphism.labeler import Steps, footprint, labeling_work
from tilewright._engine.isomorphism.levels import Frontier
from tilewright._engine.isomorphism.reduction import LABELERS, Reduction
from tilewright._engine.parts import Case, unpacked
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import symmetry_budget
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, Searcher
from tilewright._engine.search.survey import search_work
from tilewright._engine.technique import Finding, Settles, Technique
from tilewright._engine.terms import Marks, Term
from tilewright._model.tables import Tables

_MOST_SHARE, _MOST_CLAIM = 20, 25
_GAIN_PER_CLAIM = 5
_CLEAR_GAIN = math.log(1000)  # It needs no survey of the plain search.


class _Reducing(Technique):
    name = "symmetry"

    def __init__(self, tables: Tables, run: Run, marks: Marks | None = None) -> None:
        self._tables, self._marks, self._memory_limit = tables, marks, run.settings.memory_limit
        self._reduction: Reduction | None = None
        self._task, self._found = Task(), Finding()
        self._steps = self._all_steps()
        self.least = labeling_work(tables)

    def turn(self, work: float, task: Task) -> Finding:
        self._task, self.least, end = task, 0, self.spent + work
        for step in self._steps:
            task.check()
            self.spent += step
            if self.spent > end:
                self._raise_claim()
                return Finding()
        self.is_done = True
        return self._found

    def _raise_claim(self) -> None:
        """Without solutions, another technique may well be the one to settle the problem.

        Merging equal remainders gains without any symmetry, but a sweep does that faster.
        """
        if reduction := self._reduction:
            log_gain = reduction.best.log_gain if reduction.best else math.inf
            log_gain = min(log_gain, reduction.log_order, 100 if reduction.has_met_solutions else 2)
            self.share = max(1, min(2 * log_gain, _MOST_SHARE) * reduction.has_met_solutions)
            self.claim = min(math.expm1(log_gain) / _GAIN_PER_CLAIM, _MOST_CLAIM)

    def _all_steps(self) -> Steps[None]:
        memory = symmetry_budget(self._memory_limit) - LABELERS * footprint(self._tables)
        if memory < 0:
            self.gave_up = "it needs too much memory"
            return
        plan = Plan(self._tables, False, None)
        self._reduction = reduction = Reduction(plan, self._marks, memory)
        reduction.check = self._check
        yield from reduction.steps()
        self._reduction = None
        if reduction.best is None:
            self.gave_up = "the problem has none"
        else:
            yield from self._use(plan, reduction.best, reduction.work)

    def _check(self) -> None:
        self._task.check()

    def _use(self, plan: Plan, frontier: Frontier, work: float) -> Steps[None]:
        raise NotImplementedError

    def close(self) -> None:
        self._steps = self._all_steps()  # The old ones hold the tables, and refer to this object.
        self._steps.close()


class FirstBySymmetry(_Reducing):
    """If none of the remainders has a solution, the problem has none."""

    settles = Settles.SOME

    def _use(self, plan: Plan, frontier: Frontier, work: float) -> Steps[None]:
        searcher = Searcher(Plan(self._tables, True, None))
        for _, node in frontier.nodes:
            searcher.start(unpacked(node.clues, self._tables))
            while not searcher.finished:
                before, batch = searcher.work, searcher.run(1)
                if batch.found:
                    self._found = Finding([Batch.of(list(batch.first(1).rows()))])
                    return
                yield searcher.work - before + searcher.setup_work / 10
        self._found = Finding((), True)


class CountBySymmetry(_Reducing):
    """It leaves its remainders for the count's own search to take up."""

    settles, takes_presolved = Settles.COUNT, False

    def __init__(self, term: Term, run: Run) -> None:
        super().__init__(term.tables, run, term.marks)
        self._term = term
        self.remainders: tuple[Case, ...] | None = None
        self.work = math.inf  # a guess at what they take
        self.ratio = 0.0  # and at that over what the whole search does

    def _use(self, plan: Plan, frontier: Frontier, work: float) -> Steps[None]:
        if self._marks:
            self.ratio = math.exp(-frontier.log_gain)
        elif frontier.log_gain < _CLEAR_GAIN:
            budget = SLICE_WORK + self.spent / 5
            whole = search_work(self._term, plan, budget, self._check)
            # Two guesses can differ by much. The gain is exact, but knows nothing of the cases.
            weights = [weight for _, weight in self._term.cases]
            known = np.mean(weights) / math.exp(frontier.log_gain)
            self.ratio = max(work / max(1, whole), float(known))
            yield budget
        self.work = work
        self.remainders = tuple((weight, node.clues) for weight, node in frontier.nodes)
