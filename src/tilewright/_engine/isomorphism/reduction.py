"""Cutting a problem down by its symmetry to a few weighted remainders, for as long as that pays.

Two ways of branching take turns. One keeps to a corner of the problem, so that what is left stays
symmetric and many remainders merge. The other starts from the best that the first has reached, and
uses up the symmetry there. All choices rest on counted work.
"""

import math
from collections.abc import Callable

from tilewright._engine.isomorphism.labeler import Labeler, Steps
from tilewright._engine.isomorphism.levels import Frontier, Levels
from tilewright._engine.parts import unpacked
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.search.survey import Survey
from tilewright._engine.terms import Marks, Term
from tilewright._kernels.symmetry import state

_MOST_SHARE, _IDLE_SHARE = 0.3, 0.02  # of the work that is left. The second holds without gains.
_IDLE_ROUNDS = 2
_GROWTH = 1.6
_SURVEY_SHARE, _MOST_SURVEY_WORK = 0.15, 100 * SLICE_WORK
_SURVEYED_NODES = 500
_NODE_WORK = 150_000  # to start a search
_SOLUTION_COST = 10  # of labeling one, in times a problem


class Reduction:
    """With `marks`, only symmetries of the whole problem are used, so that every class is kept."""

    def __init__(
        self, plan: Plan, marks: Marks | None, memory: int, keeps_sources: bool = False
    ) -> None:
        self._plan, self._memory, self._keeps_sources = plan, memory, keeps_sources
        self.labeler = Labeler(plan, state.PARTIAL if marks else state.REMAINDER, marks)
        self._is_marked, self._chance = bool(marks), SeededRandom(0, "reduction")
        self._solution_work = self._spent = 0.0
        self.check: Callable[[], object] = int
        self.log_order = 0.0  # of the problem's group
        self.best: Frontier | None = None  # It stays None if there is no symmetry.
        self.work = math.inf  # a guess at what a search of `best` takes

    def steps(self) -> Steps[None]:
        for work in self._rounds():
            self._spent += work
            yield work

    def _rounds(self) -> Steps[None]:
        root = yield from self.labeler.label(b"")
        if root and not root.indexes:
            return
        self.log_order = root.log_order if root else 0
        self._solution_work = _SOLUTION_COST * self._spent * self._is_marked
        keeping, using = self._levels(state.KEEP_SYMMETRY), self._levels(state.USE_SYMMETRY)
        keep, use, seed = keeping.steps(None), using.steps(None), None
        budget, works = SLICE_WORK + 5 * self._spent, list[float]()
        while True:
            yield from _some(keep, budget)
            if keeping.seed is not seed and (using.is_over or _is_leap(keeping.seed, seed)):
                seed, using = keeping.seed, self._levels(state.USE_SYMMETRY)
                use = using.steps(seed)
            yield from _some(use, budget)
            yield from self._choose([self.best, keeping.best, using.best], _SURVEY_SHARE * budget)
            works.append(self.work)
            is_idle = len(works) > _IDLE_ROUNDS and 2 * self.work > works[-1 - _IDLE_ROUNDS]
            if self._spent > (_IDLE_SHARE if is_idle else _MOST_SHARE) * self.work:
                return
            if keeping.is_over and using.is_over and keeping.seed is seed:
                return
            budget *= _GROWTH

    def _levels(self, branching: int) -> Levels:
        return Levels(self.labeler, branching, self._memory // 2, self._keeps_sources)

    def _choose(self, frontiers: list[Frontier | None], budget: float) -> Steps[None]:
        """The best so far is guessed at anew, since it may have won by a lucky guess."""
        self.work = math.inf
        for frontier in {id(each): each for each in frontiers if each}.values():
            work = yield from self._guess(frontier, min(budget, _MOST_SURVEY_WORK))
            if work < self.work:
                self.best, self.work = frontier, work

    def _guess(self, frontier: Frontier, budget: float) -> Steps[float]:
        if not (nodes := frontier.nodes):
            return 0
        tables, some = self._plan.tables, nodes
        if len(nodes) > _SURVEYED_NODES:
            some = [nodes[self._chance.below(len(nodes))] for _ in range(_SURVEYED_NODES)]
        starts = [(unpacked(node.clues, tables), 1) for _, node in some]
        survey = Survey(Term(tables), self._plan, self._chance, starts)
        survey.run(budget, self.check)
        yield survey.spent
        solutions = min(float(sum(survey.counts) / len(survey.counts)), 1e200)
        work = survey.search_work + solutions * self._solution_work
        return len(nodes) * (work / len(some) + _NODE_WORK + 30 * len(tables.entry_item))


def _some(steps: Steps[None], work: float) -> Steps[None]:
    for step in steps:
        yield step
        if (work := work - step) < 0:
            return


def _is_leap(new: Frontier | None, old: Frontier | None) -> bool:
    """Whether a seed is so much better that the work on the old one should be dropped."""
    return bool(new and (old is None or new.log_promise > old.log_promise + math.log(4)))
