"""The tree of branch and bound, in subtrees that can be searched side by side."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from tilewright._engine.cheapest.best import BestSolutions, Finds
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, give_clues
from tilewright._kernels import compiled
from tilewright._kernels.search import state
from tilewright._model.tables import Tables

_SAVED_PRICES = 1 << 22
_ROOT_STEPS, _ROOT_WORK = 400, 1 << 29
_MOST_SUBTREES = 256
_ENTRY_BYTES, _OPTION_BYTES, _LEVEL_BYTES = 12, 40, 8 * 100  # the last for each item


class _Subtree:
    """A node, and the second branches of the levels above it."""

    def __init__(self, plan: Plan, pricing: state.Pricing) -> None:
        self.probe, self.status = (probe := plan.allocate_probe()), probe.status[0]
        own = ("reduced", "live", "price", "best", "direction", "covers")
        arrays = {name: np.zeros_like(getattr(pricing, name)) for name in own}
        self.pricing = pricing._replace(**arrays, saved=np.empty_like(pricing.saved))
        self._items = plan.tables.items
        self.is_finished, self.turn_work = False, 0

    @property
    def depth(self) -> int:
        return int(self.status["depth"])

    def search(self, ceiling: float, finds: Finds) -> None:
        status, start = self.status, int(self.status["work"])
        self.turn_work = 0
        while not self.is_finished and self.turn_work < SLICE_WORK:
            cutoff, work = float(min(ceiling, finds.cutoff)), SLICE_WORK - self.turn_work
            outcome = compiled.bound_slice(self.probe, self.pricing, cutoff, work)
            if outcome == state.FOUND:
                finds.offer(self.probe.chosen[: status["taken"]])
            self.is_finished = outcome == state.EXHAUSTED
            self.turn_work = int(status["work"]) - start

    def copy(self, other: "_Subtree") -> None:
        """Become the second branch of another's top level."""
        ours, theirs = self.probe, other.probe
        for target, source in zip(ours.sparse, theirs.sparse, strict=True):
            # The stack of forced items has room for every entry, but holds only a few.
            size = other.status["forced"] if source is theirs.sparse.forced else len(source)
            target[:size] = source[:size]
        ours.chosen[: other.status["taken"]] = theirs.chosen[: other.status["taken"]]
        ours.status[:], ours.levels[0] = theirs.status, theirs.levels[0]
        self.pricing.price[:] = other.pricing.price
        self.pricing.saved[: self._items] = other.pricing.saved[: self._items]
        # A kernel backs up from a node that it has already reported.
        self.status["depth"], self.status["found"], self.is_finished = 0, True, False

    def drop_top_level(self) -> None:
        depth, levels, saved, items = self.depth, self.probe.levels, self.pricing.saved, self._items
        lower = saved[items : (depth + 1) * items]
        levels[:depth], saved[: len(lower)] = levels[1 : depth + 1], lower
        self.status["depth"] = depth - 1


class Subtrees:
    """They advance in rounds. How they are split depends on counted work alone, never on threads.

    Some work is wasted on branches that a cheaper solution would have cut off. So there is only
    one at first, and their number grows with the root of the work that was not spent diving.
    """

    def __init__(self, plan: Plan, best: BestSolutions, memory: int) -> None:
        tables = plan.tables
        self._plan, self._best, self._pricing = plan, best, _pricing(tables, best.costs)
        self._open: list[_Subtree] = []
        self._idle: list[_Subtree] = []
        size = _ENTRY_BYTES * len(tables.entry_item) + _OPTION_BYTES * tables.options
        self._most = max(1, min(_MOST_SUBTREES, memory // (size + _LEVEL_BYTES * tables.items)))
        self.work = self._deepest = self._level_work = 0
        self.cost = self._pricing.cost

    @property
    def is_finished(self) -> bool:
        return not self._open

    @property
    def width(self) -> int:
        """How many there may be now."""
        return min(self._most, max(1, math.isqrt(self._level_work // SLICE_WORK)))

    def start(self) -> float:
        """Go back to the root, and improve its prices. Return its bound."""
        self._idle += self._open
        root, prices = self._spare(), self._pricing.price
        self._open, self._deepest = [root], 0
        root.pricing.price[:], root.is_finished, before = prices, False, int(root.status["work"])
        give_clues(root.probe, self._plan.root)
        steps = min(_ROOT_STEPS, _ROOT_WORK // (1 + 8 * len(self._plan.tables.entry_item)))
        cutoff = float(self._best.cutoff)
        bound = compiled.bound_root(root.probe, root.pricing, cutoff, max(2, steps))
        prices[:] = root.pricing.price
        self.work += int(root.status["work"]) - before
        return float(bound)

    def turns(self, ceiling: float) -> list[Callable[[Finds], None]]:
        """Split the largest, and give the turns of the next round."""
        deep = [subtree for subtree in self._open if subtree.depth >= 0]
        deep.sort(key=lambda subtree: int(subtree.probe.levels[0]["removed"]))
        for subtree in deep[: max(0, self.width - len(self._open))]:
            (other := self._spare()).copy(subtree)
            subtree.drop_top_level()
            self._open.append(other)
        return [partial(subtree.search, ceiling) for subtree in self._open]

    def end_round(self) -> None:
        work = sum(subtree.turn_work for subtree in self._open)
        depth = max(int(subtree.status["taken"]) for subtree in self._open)
        self.work += work
        self._level_work += work * (depth <= self._deepest)
        self._deepest = max(self._deepest, depth)
        self._idle += [subtree for subtree in self._open if subtree.is_finished]
        self._open = [subtree for subtree in self._open if not subtree.is_finished]

    def _spare(self) -> _Subtree:
        return self._idle.pop() if self._idle else _Subtree(self._plan, self._pricing)


def _pricing(tables: Tables, costs: list[int]) -> state.Pricing:
    """Start each needy item at the least share of an option's cost that it could bear."""
    cost, items = np.array(costs, np.float64), tables.items
    is_needy = (tables.bounds()[0] > 0)[tables.entry_item]
    owner, item = tables.owners()[is_needy], tables.entry_item[is_needy]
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
