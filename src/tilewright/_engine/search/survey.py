"""Estimating a search from random dives into its tree, as Knuth did with single paths.

A dive stops where a subtree is small, and the real search then measures that. This lowers the
variance, and gives the work in the search's own unit.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import SLICE_WORK, Searcher, give_clues
from tilewright._engine.terms import Term
from tilewright._kernels import compiled
from tilewright._kernels.search import state

_VISITS = 3.0  # to each depth, in a dive
_BRANCH_WORK = 400  # of the real search, above the subtrees
_SUBTREE_WORK = 300_000
_PYTHON_WORK = 120_000  # for each subtree
_GROWTH = 1.1
_OVERRUN = 2


class Survey:
    """Each dive gives an unbiased guess at the count. They depend on the seed alone.

    `cases` are subproblems to go by in place of the term's own, each with how many it stands for.
    """

    def __init__(
        self,
        term: Term,
        plan: Plan,
        chance: SeededRandom,
        cases: Sequence[tuple[Subproblem, float]] = (),
    ) -> None:
        self._term, self._chance, tables = term, chance, term.tables
        self._cases = [(clues, 1, times) for clues, times in cases] or [
            (Subproblem(tables.forced, np.append(tables.unusable, excluded)), weight, 1.0)
            for excluded, weight in term.cases
        ]
        self._probe, self._dive = plan.allocate_probe(), plan.allocate_dive()
        self._probe.run[0]["random"] = 1 + chance.below(2**62)
        # With a cache, a subtree's work would depend on the others.
        self._searcher = Searcher(plan, ring_bits=0)
        self._small = 64.0  # live options
        self._subtrees, self._subtree_work = 0, Decimal(0)
        self.counts: list[Decimal] = []
        self.is_cut_short = False  # Then the last dive is too low.

    @property
    def spent(self) -> int:
        work = int(self._probe.status[0]["work"]) + self._searcher.work
        return work + _PYTHON_WORK * (self._subtrees + len(self.counts))

    @property
    def search_work(self) -> float:
        branches = Decimal(np.logaddexp.reduce(self._dive.branches)).exp()
        work = (self._subtree_work + _BRANCH_WORK * branches) / len(self.counts)
        return min(float(work), 1e300)

    def run(self, budget: float, pause: Callable[[], object]) -> None:
        cases, probe, dive = self._cases, self._probe, self._dive
        while self.spent < budget or not self.counts:
            clues, weight, times = cases[self._chance.below(len(cases))]
            give_clues(probe, clues)
            dive.weight[0], outcome = math.log(len(cases) * times), state.RUNNING
            self.counts.append(Decimal(0))
            # The first dive is a single path, which teaches the rest what weights to expect.
            visits = len(self.counts) * min(_VISITS, (len(self.counts) + 7) / 8)
            while outcome != state.EXHAUSTED:
                outcome = compiled.dive_slice(probe, dive, int(self._small), visits, SLICE_WORK)
                if outcome == state.FOUND:
                    self.counts[-1] += weight * self._measure_subtree()
                pause()
                if self.spent > _OVERRUN * budget and len(self.counts) > 1:
                    self.is_cut_short = True
                    return

    def _measure_subtree(self) -> Decimal:
        """Return its weighted count. If it is too large, leave the dive to go on into it."""
        probe, searcher, status = self._probe, self._searcher, self._probe.status[0]
        chosen = probe.chosen[: status["taken"]]
        excluded = probe.excluded[: status["given_excluded"]]
        searcher.start(Subproblem(chosen, excluded))
        found = self._term.count_of(searcher.run(2**62, 1))
        before, self._subtrees = searcher.work, self._subtrees + 1
        while not searcher.finished and searcher.work - before < 4 * _SUBTREE_WORK:
            found += self._term.count_of(searcher.run(2**62, _SUBTREE_WORK))
        if not searcher.finished:
            self._small = min(self._small, status["options"] - status["removed"]) / _GROWTH**3
            return Decimal(0)
        work, status["found"] = searcher.work - before, True
        change = _GROWTH if work < _SUBTREE_WORK else 1 / _GROWTH
        self._small = min(self._small * change, status["options"])
        weight = Decimal(self._dive.weight[status["depth"] + 1]).exp()
        self._subtree_work += weight * work
        return weight * found


def search_work(term: Term, plan: Plan, budget: float, pause: Callable[[], object]) -> float:
    """Guess the work of a search, the same way each time, spending about so much on the guess."""
    survey = Survey(term, plan, SeededRandom(0, "survey"))
    survey.run(budget, pause)
    return survey.search_work
