"""The cheapest solutions that a search has met."""

import bisect
import heapq
import math

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_LARGE_COST = 10**6

Entry = tuple[int, list[int]]  # a cost, and options in order


class BestSolutions:
    """The cheapest solutions so far. Costs are exact here, whatever the search rounds.

    `costs`, `cutoff` and `bound` leave out what all solutions pay alike, and any common factor.
    """

    def __init__(self, tables: Tables, costs: list[int], size: int) -> None:
        self._common, costs = _without_common_cost(tables, costs)
        self._unit = math.gcd(*costs) or 1
        self.costs, self.size = [cost // self._unit for cost in costs], size
        self.bound = 0  # No solution costs less.
        self._best: list[Entry] = []

    def __len__(self) -> int:
        return len(self._best)

    def offer(self, options: Ints) -> None:
        self.add(self.entry(options))

    def entry(self, options: Ints) -> Entry:
        chosen = sorted(options.tolist())
        return sum(self.costs[option] for option in chosen), chosen

    def __contains__(self, entry: Entry) -> bool:
        place = bisect.bisect_left(self._best, entry)
        return self._best[place : place + 1] == [entry]

    def add(self, entry: Entry) -> None:
        if entry not in self:
            bisect.insort(self._best, entry)
            del self._best[self.size :]

    def cost_at(self, rank: int) -> int:
        return self._best[rank][0]

    def raise_bound(self, bound: int) -> None:
        """Note that no solution costs less, unless it has been offered."""
        self.bound = max(self.bound, min([bound, *(cost for cost, _ in self._best[:1])]))

    @property
    def least_cost(self) -> int:
        """The bound, in the costs that were given."""
        return self._common + self._unit * self.bound

    @property
    def cutoff(self) -> float:
        """The most that a solution may cost and still be an improvement."""
        return self._best[-1][0] - 1 if len(self._best) == self.size else math.inf

    def ranked(self) -> list[tuple[int, Ints]]:
        best = self._best[: self.size]
        return [(cost * self._unit, np.array(options, np.int32)) for cost, options in best]


class Finds:
    """What one turn adds to the best solutions, which must not change until it is handed in.

    No solution may be offered twice.
    """

    def __init__(self, best: BestSolutions) -> None:
        self._best, self.cutoff = best, best.cutoff
        self._entries: list[Entry] = []
        # The cheapest are now so many of the best, and a heap of its own costs, negated.
        self._kept, self._costs = len(best), list[int]()

    def offer(self, options: Ints) -> None:
        best, costs = self._best, self._costs
        if (entry := best.entry(options))[0] > self.cutoff or entry in best:
            return
        self._entries.append(entry)
        heapq.heappush(costs, -entry[0])
        if self._kept + len(costs) > best.size:
            if self._dearest() == -costs[0]:
                heapq.heappop(costs)
            else:
                self._kept -= 1
        if self._kept + len(costs) == best.size:
            self.cutoff = self._dearest() - 1

    def _dearest(self) -> int:
        return max(-self._costs[0], self._best.cost_at(self._kept - 1) if self._kept else 0)

    def hand_in(self) -> None:
        for entry in self._entries:
            self._best.add(entry)


def _without_common_cost(tables: Tables, costs: list[int]) -> tuple[int, list[int]]:
    """Take off what every solution pays alike, which would drown the differences in rounding."""
    if max(costs) < _LARGE_COST:
        return 0, costs
    is_exact = set(np.flatnonzero(tables.lower == tables.upper).tolist())
    rows = np.split(tables.entry_item, tables.option_start[1:-1])
    held = [is_exact.intersection(row.tolist()) for row in rows]
    tax: dict[int, int] = {}
    for cost, items in zip(costs, held, strict=True):
        tax.update((item, min(tax.get(item, cost), cost // len(items))) for item in items)
    return sum(amount * int(tables.lower[item]) for item, amount in tax.items()), [
        cost - sum(map(tax.__getitem__, items)) for cost, items in zip(costs, held, strict=True)
    ]
