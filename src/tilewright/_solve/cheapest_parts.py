"""The cheapest solutions, put together from those of a problem's independent parts."""

import heapq
from functools import partial
from typing import Any

import numpy as np

from tilewright._cover.problem import Problem
from tilewright._cover.tables import Tables
from tilewright._kernels.layout import Ints
from tilewright._running.background import WarmUp, oversee
from tilewright._running.control import Control
from tilewright._running.ledger import Shift
from tilewright._running.memory import table_budget
from tilewright._solve import cpsat, quota
from tilewright._solve.cheapest import Podium, branch_and_bound, without_common_cost
from tilewright._solve.memo.residue import Residue
from tilewright._solve.narrow import NarrowSweep, Ranking
from tilewright._solve.plan import Plan, Subproblem
from tilewright._solve.search import warm_up
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import NO_OPTIONS

# A sweep has a state for each number of covers, which is too dear past these.
_FEW_COVERS, _FEW_HOLDERS = 3, 200


class CheapestByParts:
    """Sweeps the narrow parts, and gives each of the others to branch and bound."""

    def __init__(self, tables: Tables, costs: Ints, size: int) -> None:
        self._tables, self._costs, self._size = tables, costs, size
        self._narrow: list[Ranking] = [[]]
        self._wide: list[tuple[Podium, Ints]] = []  # with the positions of their options

    def find(self, control: Control) -> None:
        warm_up()
        _warm_up()
        control.start()
        control.advice = cpsat.ADVICE
        oversee(partial(self._find, table_budget(control.memory_limit)), control)

    def solutions(self) -> Batch:
        """The cheapest so far. Another thread may still be searching."""
        rankings = self._narrow[:]
        for podium, positions in self._wide[:]:
            rankings.append([(cost, positions[options]) for cost, options in podium.ranked()])
        return Batch.of(_cheapest_unions(rankings, self._size))

    def _find(self, memory: int, shift: Shift) -> None:
        tables, plan = self._tables, Plan(self._tables, False, None)
        residue = Residue(plan, plan.root)
        if not residue.failed and (clues := self._clues(residue, memory, shift)):
            residue = Residue(plan, clues)
        if residue.failed:
            return
        shift.check()
        sweep = NarrowSweep(residue, self._costs, self._size, memory)
        narrow, wide = sweep.rankings(shift), sweep.wide()
        del sweep
        if not all(narrow):
            return
        left = []
        for positions in wide:
            shift.check()
            part, _ = _part(tables, residue, positions)
            podium = Podium(without_common_cost(part, self._costs[positions].tolist()), self._size)
            left.append((part, podium))
            self._wide.append((podium, positions))
        self._narrow = [[(0, residue.taken)], *narrow]
        # Each part first gets a dive, so that there is a solution to show at a limit.
        for is_dive in (True, False) if left[1:] else (False,):
            turns, left = left, []
            for turn, (part, podium) in enumerate(turns):
                for has_dived, done in branch_and_bound(part, podium):
                    shift.check()
                    shift.found = len(self._wide[-1][0])  # The last is the last to have any.
                    shift.done = 0.0 if is_dive else (turn + done) / len(turns)
                    if is_dive and has_dived and len(podium):
                        left.append((part, podium))
                        break
                if not len(podium):
                    return

    def _clues(self, residue: Residue, memory: int, shift: Shift) -> Subproblem | None:
        """Settle what can be, in each part that has a large quota."""
        is_quota = (residue.upper > _FEW_COVERS) & (residue.holders > _FEW_HOLDERS)
        if not is_quota.any():
            return None
        quotas = np.flatnonzero(is_quota)
        quotas = quotas[np.argsort(-residue.holders[quotas], kind="stable")]
        quotas = quotas[np.unique(residue.component[quotas], return_index=True)[1]]
        label = np.full(residue.options, -1)
        label[residue.entry_option] = residue.component[residue.entry_item]
        order = np.argsort(label, kind="stable")
        label = label[order]
        taken, excluded = [residue.taken], [self._tables.unusable]
        for item in quotas:
            shift.check()
            first, end = np.searchsorted(label, residue.component[item] + np.arange(2))
            positions = residue.position[order[first:end]]
            part, items = _part(self._tables, residue, positions)
            number, costs = int(np.searchsorted(items, item)), self._costs[positions]
            take, exclude = quota.settled(part, number, costs, self._size, memory, shift)
            taken.append(positions[take].astype(np.int32))
            excluded.append(positions[exclude].astype(np.int32))
        return Subproblem(np.concatenate(taken), np.concatenate(excluded))


def _part(tables: Tables, residue: Residue, options: Ints) -> tuple[Tables, Ints]:
    """Make a problem of some options, in a time that depends on them alone. Also list its items."""
    starts = tables.option_start[options]
    lengths = tables.option_start[options + 1] - starts
    entries = tables.entries_of(options)
    # A primary item stays even if it constrains nothing, because every option needs one.
    item = tables.entry_item[entries]
    stays = (item < tables.primaries) | (residue.holders[item] > 0)
    items, renumbered = np.unique(item[stays], return_inverse=True)
    primary = items[items < tables.primaries]
    colors, color = np.unique(np.append(0, tables.entry_color[entries[stays]]), return_inverse=True)
    part = Tables(
        items=len(items),
        colors=len(colors),
        lower=residue.lower[primary],
        upper=np.minimum(residue.upper[primary], len(options)),
        option_start=np.append(0, np.cumsum(stays)[np.cumsum(lengths) - 1]).astype(np.int32),
        entry_item=renumbered.astype(np.int32),
        entry_color=color[1:].astype(np.int32),
        forced=NO_OPTIONS,
        unusable=NO_OPTIONS,
    )
    return part, items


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


def _exercise() -> None:
    tables = Problem.from_options([[0], [0]])._tables()
    for memory in (0, 1 << 20):  # Without any, nothing is swept.
        CheapestByParts(tables, np.arange(2), 1)._find(memory, Shift())


_warm_up = WarmUp(_exercise)
