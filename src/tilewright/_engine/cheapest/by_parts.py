"""The cheapest solutions, put together from those of a problem's independent parts."""

import heapq
import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.cheapest import quota
from tilewright._engine.cheapest.best import BestSolutions
from tilewright._engine.cheapest.lead import CheapestLead
from tilewright._engine.cheapest.narrow import NarrowSweep, Ranking
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.running.background import run_task
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.run import Run
from tilewright._engine.running.shared_turns import share_turns
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.strategy import opening_work, settle
from tilewright._errors import InputError, Stopped
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

# A sweep has a state for each number of covers, which is too dear past these.
_FEW_COVERS, _FEW_HOLDERS = 3, 200
_NO_BOUND = 10**40


class CheapestByParts:
    """Sweeps the narrow parts, and gives each of the others to branch and bound."""

    def __init__(self, tables: Tables, costs: Ints, size: int) -> None:
        self._tables, self._costs, self._size = tables, costs, size
        self._narrow: list[Ranking] = [[]]
        self._wide: list[tuple[BestSolutions, Ints]] = []  # with the positions of their options

    def find(self, run: Run) -> None:
        if run.settings.method == "cpsat":
            self._by_cpsat(run)
            return
        parts = run_task(partial(self._split, table_budget(run.settings.memory_limit)), run)
        if parts:
            with ExitStack() as stack:
                self._search(parts, run, stack)

    def _search(self, parts: list[Tables], run: Run, stack: ExitStack) -> None:
        pool = ThreadPoolExecutor(run.threads, "tilewright-cheapest")
        stack.callback(pool.shutdown, wait=False)
        leads, impossible, turn = list[CheapestLead](), list[CheapestLead](), 0
        bests = [best for best, _ in self._wide]
        unsolved = bests.copy()

        def check(done: float) -> None:
            while unsolved and len(unsolved[-1]):
                unsolved.pop()
            run.check(0 if unsolved else len(bests[-1]), lambda: (turn + done) / len(parts))

        def dive(lead: CheapestLead, task: Task) -> None:
            if not impossible:
                lead.advance(opening_work(lead.tables), task.check, 1)
                if lead.is_finished and not len(lead.best):
                    impossible.append(lead)

        def dives(task: Task) -> None:
            share_turns(
                (partial(dive, lead, task) for lead in leads), pool, run.threads, task.check
            )

        for part, best in zip(parts, bests, strict=True):
            leads.append(lead := CheapestLead(part, best, run, check, pool))
            stack.callback(lead.close)
        # Each part first gets a dive, so that there is a solution to show at a limit.
        if parts[1:]:
            run_task(dives, run.aside(partial(check, 0)))
        if impossible:
            return
        for turn, lead in enumerate(leads):  # noqa: B007
            try:
                if run.settings.method != "auto":
                    lead.turn(math.inf)
                elif not lead.is_finished:
                    _offer(settle(lead, run), lead.best)
            except Stopped:
                if lead.best_fit:
                    lead.best_fit.hand_in()
                raise
            if not len(lead.best):
                return
            lead.best.raise_bound(_NO_BOUND)
            lead.close()

    def _by_cpsat(self, run: Run) -> None:
        from tilewright._engine import cpsat
        from tilewright._engine.cheapest.best_fit import BestFit

        best = BestSolutions(self._tables, self._costs.tolist(), self._size)
        self._narrow, self._wide = [], [(best, np.arange(self._tables.options))]
        if (solver := BestFit(self._tables, best, run)).gave_up:
            raise InputError("for the method cpsat, the costs may add up to at most 2^53")
        try:
            _offer(cpsat.solutions(solver, run), best)
        finally:
            solver.hand_in()

    def bound(self) -> int:
        """No solution costs less."""
        swept = (self._costs[ranking[0][1]].tolist() for ranking in self._narrow[:] if ranking)
        return sum(map(sum, swept)) + sum(best.least_cost for best, _ in self._wide[:])

    def solutions(self) -> Batch:
        """The cheapest so far. Another thread may still be searching."""
        rankings = self._narrow[:]
        for best, positions in self._wide[:]:
            rankings.append([(cost, positions[options]) for cost, options in best.ranked()])
        return Batch.of(_cheapest_unions(rankings, self._size))

    def _split(self, memory: int, task: Task) -> list[Tables]:
        """Sweep what can be, and return the other parts."""
        plan = Plan(self._tables, False, None)
        remainder = Remainder(plan, plan.root)
        if not remainder.failed and (clues := self._clues(remainder, memory, task)):
            remainder = Remainder(plan, clues)
        if remainder.failed:
            return []
        task.check()
        sweep = NarrowSweep(remainder, self._costs, self._size, memory)
        narrow, wide = sweep.rankings(task), sweep.wide()
        del sweep
        if not all(narrow):
            return []
        parts = []
        for positions in wide:
            task.check()
            parts.append(part := remainder.part(positions)[0])
            best = BestSolutions(part, self._costs[positions].tolist(), self._size)
            self._wide.append((best, positions))
        self._narrow = [[(0, remainder.taken)], *narrow]
        return parts

    def _clues(self, remainder: Remainder, memory: int, task: Task) -> Subproblem | None:
        """Settle what can be, in each part that has a large quota."""
        is_quota = (remainder.upper > _FEW_COVERS) & (remainder.holders > _FEW_HOLDERS)
        if not is_quota.any():
            return None
        quotas = np.flatnonzero(is_quota)
        quotas = quotas[np.argsort(-remainder.holders[quotas], kind="stable")]
        quotas = quotas[np.unique(remainder.component[quotas], return_index=True)[1]]
        label = remainder.option_components()
        order = np.argsort(label, kind="stable")
        label = label[order]
        taken, excluded = [remainder.taken], [self._tables.unusable]
        for item in quotas:
            task.check()
            first, end = np.searchsorted(label, remainder.component[item] + np.arange(2))
            positions = remainder.position[order[first:end]]
            part, items = remainder.part(positions)
            number, costs = int(np.searchsorted(items, item)), self._costs[positions]
            take, exclude = quota.settled(part, number, costs, self._size, memory, task)
            taken.append(positions[take].astype(np.int32))
            excluded.append(positions[exclude].astype(np.int32))
        return Subproblem(np.concatenate(taken), np.concatenate(excluded))


def _offer(batches: Iterable[Batch], best: BestSolutions) -> None:
    for batch in batches:
        for row in batch.rows():
            best.offer(row[row >= 0])


def _cheapest_unions(rankings: list[Ranking], size: int) -> list[Ints]:
    """Join one entry of each ranking, in the cheapest ways."""
    if not all(rankings):
        return []
    best: list[tuple[int, Any]] = [(0, None)]  # a cost, and a linked list of arrays
    for ranking in rankings:
        waiting = [(cost + ranking[0][0], k, 0) for k, (cost, _) in enumerate(best)]
        joined: list[tuple[int, Any]] = []
        while waiting and len(joined) < size:
            cost, k, rank = heapq.heappop(waiting)
            joined.append((cost, (ranking[rank][1], best[k][1])))
            if rank + 1 < len(ranking):
                heapq.heappush(waiting, (best[k][0] + ranking[rank + 1][0], k, rank + 1))
        best = joined
    unions = []
    for _, chain in best:
        pieces = []
        while chain is not None:
            piece, chain = chain
            pieces.append(piece)
        unions.append(np.concatenate(pieces))
    return unions
