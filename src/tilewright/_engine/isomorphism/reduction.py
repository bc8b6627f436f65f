"""Cutting a problem down by its symmetry to a few weighted remainders, for as long as that pays.

Several ways of branching take turns. Some keep to one corner of the problem, so that what is left
stays symmetric and many remainders merge. Another starts from the best that those have reached, and
uses up the symmetry there. All choices rest on counted work.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tilewright._engine.isomorphism.labeler import Labeler, Steps
from tilewright._engine.isomorphism.levels import Frontier, Levels, worth
from tilewright._engine.isomorphism.orders import close_order
from tilewright._engine.parts import unpacked
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.search.survey import Survey
from tilewright._engine.terms import Marks, Term
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry import state

_KEEPING = state.Branching(slack=100, orbits=0.01, width=1, must_gain=False)
_USING = state.Branching(slack=-1, orbits=2, width=0, must_gain=True)
_MOST_ORDERS = 4
LABELERS = 2 + _MOST_ORDERS  # that a reduction may hold at once

_MOST_SHARE = 0.4  # of the work that is left
_IDLE_SHARE = 0.01  # while nothing is gained, times the logarithm of the gain so far
_IDLE_ROUNDS = 2
_GROWTH = 1.6
_SURVEY_SHARE, _MOST_SURVEY_WORK = 0.15, 100 * SLICE_WORK
_SURVEYED_NODES = 200
_NODE_WORK = 150_000  # to start a search
_SOLUTION_COST = 10  # of labeling one, in times a problem


class Reduction:
    """With `marks`, only symmetries of the whole problem are used, so that every class is kept."""

    def __init__(
        self, plan: Plan, marks: Marks | None, memory: int, keeps_sources: bool = False
    ) -> None:
        self._plan, self._memory, self._keeps_sources = plan, memory, keeps_sources
        self._marks, self._levels = marks, list[Levels]()
        self._chance = SeededRandom(0, "reduction")
        self._solution_work = self._spent = 0.0
        self.check: Callable[[], object] = int
        self.log_order = 0.0  # of the problem's group
        self.best: Frontier | None = None  # It stays None if there is no symmetry.
        self.work = math.inf  # a guess at what a search of `best` takes
        self.has_met_solutions = False

    def steps(self) -> Steps[None]:
        try:
            for work in self._rounds():
                self._spent += work
                yield work
        finally:
            while self._levels:
                self._levels.pop().close()

    def _rounds(self) -> Steps[None]:
        root = yield from (labeler := self._labeler(None)).label(b"")
        if root and not root.indexes:
            return
        self.log_order = root.log_order if root else 0
        self._solution_work = _SOLUTION_COST * self._spent * bool(self._marks)
        kinds = self._kinds_of_item(labeler) if root else []
        del labeler
        keeping, using = [self._start(_KEEPING)], self._start(_USING)
        budget, works = SLICE_WORK + 5 * self._spent, list[float]()
        while True:
            keeping.sort(key=lambda levels: -worth(levels.seed))
            for levels in keeping:
                work = budget if levels is keeping[0] else budget / (len(keeping) - 1)
                yield from levels.turn(work)
            seed = max((levels.seed for levels in keeping), key=worth)
            if seed is not using.start and (using.is_over or _is_leap(seed, using.start)):
                self._levels.remove(using)
                using.close()
                using = self._start(_USING, seed)
            yield from using.turn(budget)

            bests = [max((levels.best for levels in keeping), key=_gain), using.best]
            yield from self._choose([self.best, *bests], _SURVEY_SHARE * budget)
            works.append(self.work)
            is_idle = len(works) > _IDLE_ROUNDS and 2 * self.work > works[-1 - _IDLE_ROUNDS]
            share = _IDLE_SHARE * max(2, min(_gain(self.best), self.log_order))
            if self._spent > min(share if is_idle else 1, _MOST_SHARE) * self.work:
                return
            if kinds:
                order = yield from close_order(self._plan.tables, kinds.pop(0))
                keeping.append(self._start(_KEEPING, order=order))
            elif all(levels.is_over for levels in self._levels) and seed is using.start:
                return
            budget *= _GROWTH

    def _kinds_of_item(self, labeler: Labeler) -> list[Ints]:
        """Give the largest orbits of primary items."""
        primaries = self._plan.tables.primaries
        orbits = [each for each in labeler.item_orbits() if len(each) > 2 and each[0] < primaries]
        return sorted(orbits, key=len, reverse=True)[:_MOST_ORDERS]

    def _labeler(self, branching: state.Branching | None) -> Labeler:
        shows = state.PARTIAL if self._marks else state.REMAINDER
        return Labeler(self._plan, shows, self._marks, branching=branching)

    def _start(
        self, branching: state.Branching, start: Frontier | None = None, order: Sequence[int] = ()
    ) -> Levels:
        (labeler := self._labeler(branching)).prefer(list(order))
        memory = self._memory // LABELERS
        self._levels.append(Levels(labeler, start, memory, self._keeps_sources))
        return self._levels[-1]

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
        # The few nodes that are left most to do may hold most of the work, so they are favored.
        tables, needs = self._plan.tables, np.array([-node.need for _, node in nodes])
        _, level, sizes = np.unique(needs, return_inverse=True, return_counts=True)
        odds = 1 / ((1 + level) * sizes[level])
        odds = (odds / odds.sum() + 1 / len(nodes)) / 2
        picks = np.searchsorted(odds.cumsum()[:-1], self._chance.fractions(_SURVEYED_NODES))
        starts = {k: unpacked(nodes[k][1].clues, tables) for k in set(picks.tolist())}
        cases = [(starts[k], 1 / (len(picks) * float(odds[k]))) for k in picks.tolist()]
        survey = Survey(Term(tables), self._plan, self._chance, cases)
        survey.run(budget, self.check)
        yield survey.spent
        solutions = min(float(sum(survey.counts) / len(survey.counts)), 1e200)
        self.has_met_solutions |= solutions > 0
        work = survey.search_work + solutions * self._solution_work
        return work + len(nodes) * (_NODE_WORK + 30 * len(tables.entry_item))


def _gain(frontier: Frontier | None) -> float:
    return frontier.log_gain if frontier else -math.inf


def _is_leap(new: Frontier | None, old: Frontier | None) -> bool:
    """Whether a seed is so much better that the work on the old one should be dropped."""
    return worth(new) > worth(old) + math.log(4)
