"""Counting proofs by a linear program: more is needed than the options can give."""

from collections.abc import Iterator

import numpy as np

from tilewright._engine.reasoning.proof import MOST_WEIGHT, Proof, Weights
from tilewright._engine.reasoning.solvers import Outside
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.technique import Finding
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_STEP_WORK, _STEP_WORK_PER_ENTRY = 20_000, 8
_HEAD_START = WORK_PER_SECOND / 2
_MOST_DENOMINATOR = 200


class LinearWeights(Weights):
    name = "weights from a linear program"
    share, claim = 24, 0.6  # Its first turn mostly settles whether it can help.

    def __init__(self, tables: Tables, run: Run, once: bool = True) -> None:
        super().__init__(tables, once)
        self._solver = Outside("glop", tables, run, once)
        self.least = self._solver.setup_work
        if self.least > _HEAD_START:
            self.share, self.claim = 1, 0

    def turn(self, work: float, task: Task) -> Finding:
        tables = self.tables
        step_work = _STEP_WORK + _STEP_WORK_PER_ENTRY * len(tables.entry_item)
        steps = int(min(2 * tables.items + work / step_work, 2**31 - 1))
        self.spent += self._solver.start()
        ((is_over, prices, taken),) = self._solver.process.ask("weigh", steps)
        self.spent += taken * step_work
        self.least = self.spent / 4
        if self.spent > _HEAD_START:
            self.share, self.claim = 1, 0
        if prices:
            any(self.believe(Proof(weights, 0)) for weights in self._rounded(np.array(prices)))
        self.gave_up = "there are none that prove anything" if is_over and not self.proof else ""
        return self.finding()

    def _rounded(self, prices: Ints) -> Iterator[Ints]:
        """Yield whole weights in the same proportions, the smallest first."""
        prices = prices / np.abs(prices).max()
        values = np.unique(prices.round(9))
        for scale in range(1, _MOST_DENOMINATOR):
            if np.abs(values * scale - (values * scale).round()).max() < 1e-6:
                yield (prices * scale).round().astype(np.int64)
                break
        # Lower weights leave no option's sum positive, and cost the total little.
        for scale in (100, 10_000, 1_000_000, MOST_WEIGHT):
            weights = np.floor(prices * scale - 1e-3).astype(np.int64)
            yield np.where(prices >= 0, np.maximum(weights, 0), weights)

    def close(self) -> None:
        self._solver.process.close()
