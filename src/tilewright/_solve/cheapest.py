"""The cheapest solutions, by branch and bound."""

import bisect
import math
from collections.abc import Generator, Iterator

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._kernels.layout import Ints
from tilewright._kernels.search import state
from tilewright._solve.plan import Plan
from tilewright._solve.search import UNLIMITED
from tilewright._solve.searcher import SLICE_WORK, WORK_PER_SECOND, Batch, Searcher, give_clues

_SAVED_PRICES = 1 << 22
_ROOT_STEPS, _ROOT_WORK = 400, 1 << 29
_LARGE_COST = 10**6
_ROUNDING = 1e-9
_LISTING_WORK = 100 * WORK_PER_SECOND  # A listing that looks longer than this is given up.
_OPENING_WORK = 4 * SLICE_WORK
# The search is quickest with a cutoff close to the bound, so the cutoff rises by shares of the gap.
_GAP_SHARES = (1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


class Podium:
    """The cheapest solutions so far. Costs are exact here, whatever the search rounds."""

    def __init__(self, costs: list[int], size: int) -> None:
        self._unit = math.gcd(*costs) or 1
        self.costs, self.size = [cost // self._unit for cost in costs], size
        self._best: list[tuple[int, list[int]]] = []

    def __len__(self) -> int:
        return len(self._best)

    def offer(self, options: Ints) -> None:
        chosen = sorted(options.tolist())
        entry = sum(self.costs[option] for option in chosen), chosen
        place = bisect.bisect_left(self._best, entry)
        if self._best[place : place + 1] != [entry]:
            self._best.insert(place, entry)
            del self._best[self.size :]

    @property
    def cutoff(self) -> float:
        """The most that a solution may cost and still be an improvement."""
        return self._best[-1][0] - 1 if len(self._best) == self.size else math.inf

    def ranked(self) -> list[tuple[int, Ints]]:
        best = self._best[: self.size]
        return [(cost * self._unit, np.array(options, np.int32)) for cost, options in best]

    def solutions(self) -> Batch:
        return Batch.of([options for _, options in self.ranked()])


def without_common_cost(tables: Tables, costs: list[int]) -> list[int]:
    """Take off what every solution pays alike, which would drown the differences in rounding."""
    if max(costs) < _LARGE_COST:
        return costs
    is_exact = set(np.flatnonzero(tables.lower == tables.upper).tolist())
    rows = np.split(tables.entry_item, tables.option_start[1:-1])
    held = [is_exact.intersection(row.tolist()) for row in rows]
    tax: dict[int, int] = {}
    for cost, items in zip(costs, held, strict=True):
        tax.update((item, min(tax.get(item, cost), cost // len(items))) for item in items)
    return [
        cost - sum(map(tax.__getitem__, items)) for cost, items in zip(costs, held, strict=True)
    ]


def branch_and_bound(tables: Tables, podium: Podium) -> Iterator[tuple[bool, float]]:
    """Bound, and list too. Where solutions are few, looking at all of them is the quicker way.

    Between slices, yield whether the first dive is over, and the share that is done.
    """
    plan = Plan(tables, True, None)
    pricing, searcher = _pricing(tables, podium.costs), Searcher(plan)
    searcher.start(plan.root)
    cost, is_hopeful = np.append(pricing.cost, 0), True
    for work, done in _bounding(plan, pricing, podium):
        yield work > 0, done
        while is_hopeful and searcher.work < work:
            rows = searcher.run(UNLIMITED).rows()
            sums = cost[rows].sum(axis=1)
            for row in np.argsort(sums, kind="stable"):
                if sums[row] > podium.cutoff * (1 + _ROUNDING):
                    break
                podium.offer(rows[row][rows[row] >= 0])
            if searcher.finished:
                return
            is_hopeful = searcher.work < _LISTING_WORK * (1 - searcher.share_left()) + SLICE_WORK


def _bounding(plan: Plan, pricing: state.Pricing, podium: Podium) -> Iterator[tuple[int, float]]:
    """Yield the work so far and the share that is done, between slices."""
    from tilewright._kernels.search.bounding import bound_root, bound_slice

    probe, root_prices = plan.allocate_probe(), pricing.price.copy()
    status, done = probe.status[0], 0.0
    steps = max(2, min(_ROOT_STEPS, _ROOT_WORK // (1 + 8 * len(plan.tables.entry_item))))

    def start() -> float:
        pricing.price[:] = root_prices
        give_clues(probe, plan.root)
        bound = bound_root(probe, pricing, float(podium.cutoff), steps)
        root_prices[:] = pricing.price
        return bound

    def run(ceiling: float, work: float) -> Generator[tuple[int, float], None, bool]:
        """Return whether all was searched. Past so much work, stop once the podium is full."""
        end, outcome = status["work"] + work, state.RUNNING
        while outcome != state.EXHAUSTED and (status["work"] < end or podium.cutoff == math.inf):
            outcome = bound_slice(probe, pricing, float(min(ceiling, podium.cutoff)), SLICE_WORK)
            if outcome == state.FOUND:
                podium.offer(probe.chosen[: status["taken"]])
            yield int(status["work"]) - _OPENING_WORK, done
        return outcome == state.EXHAUSTED

    start()
    if (yield from run(math.inf, _OPENING_WORK)):
        return
    bound = start()
    gap = max(0, podium.cutoff - bound)
    for share in _GAP_SHARES:
        ceiling = bound + share * gap if share < 1 else math.inf
        yield from run(ceiling, math.inf)
        if podium.cutoff <= ceiling:
            return
        done = share
        start()


def _pricing(tables: Tables, costs: list[int]) -> state.Pricing:
    """Start each needy item at the least share of an option's cost that it could bear."""
    cost, items = np.array(costs, np.float64), tables.items
    owner = np.repeat(np.arange(tables.options), np.diff(tables.option_start))
    is_needy = np.append(tables.lower > 0, np.zeros(items - tables.primaries, bool))
    owner, item = owner[is_needy[tables.entry_item]], tables.entry_item[is_needy[tables.entry_item]]
    price = np.full(items + 1, np.inf)
    np.minimum.at(price, item, cost[owner] / np.bincount(owner, minlength=len(cost))[owner])
    levels = min(tables.options, _SAVED_PRICES // max(1, items))
    return state.Pricing(
        entry_item=np.where(tables.entry_color, items, tables.entry_item).astype(np.uint32),
        cost=cost,
        reduced=np.zeros(tables.options),
        live=np.empty(tables.options, np.int32),
        price=np.where(price < np.inf, price, 0),
        best=np.zeros(items),
        direction=np.zeros(items),
        covers=np.zeros(items + 1, np.int32),
        saved=np.empty(levels * items),
        saved_levels=np.array([levels]),
    )
