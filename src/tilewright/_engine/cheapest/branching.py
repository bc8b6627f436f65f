"""The cheapest solutions, by branch and bound."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from tilewright._engine.cheapest.best import BestSolutions
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import (
    SLICE_WORK,
    WORK_PER_SECOND,
    Searcher,
    give_clues,
)
from tilewright._engine.search.stream import UNLIMITED
from tilewright._kernels import compiled
from tilewright._kernels.search import state
from tilewright._model.tables import Tables

_SAVED_PRICES = 1 << 22
_ROOT_STEPS, _ROOT_WORK = 400, 1 << 29
_ROUNDING = 1e-9
_LISTING_WORK = 100 * WORK_PER_SECOND  # A listing that looks longer than this is given up.
_OPENING_WORK = 4 * SLICE_WORK
# The search is quickest with a cutoff close to the bound, so the cutoff rises by shares of the gap.
_GAP_SHARES = (1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


def branch_and_bound(tables: Tables, best: BestSolutions) -> Iterator[tuple[int, float]]:
    """Bound, and list too. Where solutions are few, looking at all of them is the quicker way.

    Between slices, yield the work since the first dive, and the share that is done.
    """
    plan = Plan(tables, True, None)
    pricing, searcher = _pricing(tables, best.costs), Searcher(plan)
    searcher.start(plan.root)
    cost, is_hopeful = np.append(pricing.cost, 0), True
    for work, done in _bounding(plan, pricing, best):
        yield work, done
        while is_hopeful and searcher.work < work:
            rows = searcher.run(UNLIMITED).rows()
            sums = cost[rows].sum(axis=1)
            for row in np.argsort(sums, kind="stable"):
                if sums[row] > best.cutoff * (1 + _ROUNDING):
                    break
                best.offer(rows[row][rows[row] >= 0])
            if searcher.finished:
                return
            is_hopeful = searcher.work < _LISTING_WORK * (1 - searcher.share_left()) + SLICE_WORK


def _bounding(
    plan: Plan, pricing: state.Pricing, best: BestSolutions
) -> Iterator[tuple[int, float]]:
    """Yield the work so far and the share that is done, between slices."""
    probe, root_prices = plan.allocate_probe(), pricing.price.copy()
    status, done = probe.status[0], 0.0
    steps = max(2, min(_ROOT_STEPS, _ROOT_WORK // (1 + 8 * len(plan.tables.entry_item))))

    def start() -> float:
        pricing.price[:] = root_prices
        give_clues(probe, plan.root)
        bound = compiled.bound_root(probe, pricing, float(best.cutoff), steps)
        root_prices[:] = pricing.price
        if math.isfinite(bound):
            best.raise_bound(math.ceil(bound - _ROUNDING * (1 + abs(bound))))
        return bound

    def run(ceiling: float, work: float) -> Generator[tuple[int, float], None, bool]:
        """Return whether all was searched. Past so much work, stop with enough solutions."""
        end, outcome = status["work"] + work, state.RUNNING
        while outcome != state.EXHAUSTED and (status["work"] < end or best.cutoff == math.inf):
            outcome = compiled.bound_slice(
                probe, pricing, float(min(ceiling, best.cutoff)), SLICE_WORK
            )
            if outcome == state.FOUND:
                best.offer(probe.chosen[: status["taken"]])
            yield int(status["work"]) - _OPENING_WORK, done
        return outcome == state.EXHAUSTED

    start()
    if (yield from run(math.inf, _OPENING_WORK)):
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
