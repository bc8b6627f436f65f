"""The cheapest solutions that a search has met."""

import bisect
import math

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._kernels.layout import Ints


class BestSolutions:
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
