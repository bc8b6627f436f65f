"""The cheapest solutions, by branch and bound."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial

import numpy as np

from tilewright._engine.cheapest.best import BestSolutions, Finds
from tilewright._engine.cheapest.subtrees import Subtrees
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import SLICE_WORK, WORK_PER_SECOND, Searcher
from tilewright._engine.search.stream import UNLIMITED
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_ROUNDING = 1e-9
_LISTING_WORK = 100 * WORK_PER_SECOND  # A listing that looks longer than this is given up.
_OPENING_WORK = 4 * SLICE_WORK
_MOST_LISTERS, _MOST_SLICES = 32, 4  # the second in one turn
# The search is quickest with a cutoff close to the bound, so the cutoff rises by shares of the gap.
_GAP_SHARES = (1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)

Play = Callable[[Sequence[Callable[[], object]]], object]  # It takes turns, in any order.


def branch_and_bound(
    tables: Tables, best: BestSolutions, memory: int, play: Play
) -> Iterator[tuple[int, float]]:
    """Bound, and list too. Where solutions are few, looking at all of them is the quicker way.

    The turns of a round learn nothing of one another, and what they find is read in order.
    Between rounds, yield the work since the first dive, and the share that is done.
    """
    plan = Plan(tables, True, None)
    tree = Subtrees(plan, best, memory)
    listing = _Listing(plan, tree.cost)
    for ceiling, done in _bounding(tree, best):
        turns = listing.turns(tree.work - _OPENING_WORK, tree.width)
        turns += tree.turns(ceiling)
        finds = [Finds(best) for _ in turns]
        play(list(map(partial, turns, finds)))
        for found in finds:
            found.hand_in()
        tree.end_round()
        if listing.is_finished:
            return
        yield tree.work - _OPENING_WORK, done


def _bounding(tree: Subtrees, best: BestSolutions) -> Iterator[tuple[float, float]]:
    """Yield the most that a solution may cost in the next round, and the share that is done."""

    def start() -> float:
        if math.isfinite(bound := tree.start()):
            best.raise_bound(math.ceil(bound - _ROUNDING * (1 + abs(bound))))
        return bound

    def run(ceiling: float, work: float) -> Generator[tuple[float, float], None, None]:
        """Past so much work, stop with enough solutions."""
        end = tree.work + work
        while not tree.is_finished and (tree.work < end or best.cutoff == math.inf):
            yield ceiling, done

    done = 0.0
    start()
    yield from run(math.inf, _OPENING_WORK)
    if tree.is_finished:
        return
    bound = start()
    gap = max(0, best.cutoff - bound)
    for share in _GAP_SHARES:
        ceiling = bound + share * gap if share < 1 else math.inf
        yield from run(ceiling, math.inf)
        if best.cutoff <= ceiling:
            return
        best.raise_bound(math.floor(ceiling * (1 - _ROUNDING)))
        done = share
        start()


class _Listing:
    """A plain listing, for as long as it looks likely to finish."""

    def __init__(self, plan: Plan, cost: Ints) -> None:
        self._plan, self._cost = plan, np.append(cost, [0])
        self._searchers: list[Searcher] = []
        self._waiting: list[Subproblem] = [plan.root]
        self._is_hopeful = True

    @property
    def is_finished(self) -> bool:
        is_idle = all(searcher.finished for searcher in self._searchers)
        return self._is_hopeful and is_idle and not self._waiting

    def turns(self, work: int, width: int) -> list[Callable[[Finds], None]]:
        """Give at most `width` turns, which bring it up to about so much work in all."""
        spent = sum(searcher.work for searcher in self._searchers)
        if not self._is_hopeful or spent >= work:
            return []
        busy = [searcher for searcher in self._searchers if not searcher.finished]
        left = sum(map(Searcher.share_left, busy)) + sum(part.share for part in self._waiting)
        if spent >= _LISTING_WORK * max(0, 1 - left) + SLICE_WORK:
            self._is_hopeful, self._searchers = False, []
            return []
        slices = -((spent - work) // SLICE_WORK)
        wanted = min(width, slices, _MOST_LISTERS)
        for searcher in busy:
            if len(busy) + len(self._waiting) < wanted:
                self._waiting += searcher.split(1)
        while self._waiting and len(busy) < wanted:
            if (idle := next((s for s in self._searchers if s.finished), None)) is None:
                self._searchers.append(idle := Searcher(self._plan))
            idle.start(self._waiting.pop())
            busy.append(idle)
        each = SLICE_WORK * min(_MOST_SLICES if spent else 1, -(-slices // len(busy[:wanted])))
        return [partial(self._list, searcher, each) for searcher in busy[:wanted]]

    def _list(self, searcher: Searcher, work: int, finds: Finds) -> None:
        end = searcher.work + work
        while not searcher.finished and searcher.work < end:
            rows = searcher.run(UNLIMITED, min(SLICE_WORK, end - searcher.work)).rows()
            sums = self._cost[rows].sum(axis=1)
            for row in np.argsort(sums, kind="stable"):
                if sums[row] > finds.cutoff * (1 + _ROUNDING):
                    break
                finds.offer(rows[row][rows[row] >= 0])
