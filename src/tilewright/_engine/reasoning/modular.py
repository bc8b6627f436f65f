"""Counting proofs modulo a small number: parity, and most coloring arguments."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright._engine.reasoning.proof import Proof, Weights
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, WORK_PER_SECOND
from tilewright._engine.technique import Finding
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.reasoning import state
from tilewright._model.tables import Tables

# Whatever a power of a prime proves, a higher one does too. So each prime is tried at its highest.
_POWERS = {2: 16, 3: 9, 5: 5, 7: 7}
_MOST_BYTES = 1 << 26
_MOST_COMPARED = 50
_HEAD_START = WORK_PER_SECOND / 2


class ModularWeights(Weights):
    """With `plainest`, it goes on to find the least modulus, and few weights."""

    name = "weights modulo small numbers"
    share = 16

    def __init__(self, tables: Tables, run: Run, plainest: bool = False) -> None:
        super().__init__(tables, False)
        self._plainest, self._steps = plainest, self._search()

    def turn(self, work: float, task: Task) -> Finding:
        end = self.spent + work
        for step in self._steps:
            task.check()
            self.spent += step
            if self.spent > end:
                self.share = self.share if self.spent < _HEAD_START else 1
                return Finding()
        self.gave_up = "" if self.proof else "there are none that prove anything"
        return self.finding()

    def _search(self) -> Iterator[int]:
        tables = self.tables
        plan, powers = Plan(tables, False, None), dict(_POWERS)
        # A larger prime matters mostly where it divides the size of options.
        for size in np.unique(np.bincount(tables.owners(), tables.is_exact[tables.entry_item])):
            if 7 < size <= state.MOST_MODULUS and math.gcd(int(size), 2 * 3 * 5 * 7) == 1:
                powers[11 if size == 121 else int(size)] = int(size)
        for prime, power in powers.items():
            yield from self._eliminate(plan, power)
            if self.proof:
                lower = prime
                while self._plainest and lower < self.proof.modulus:
                    yield from self._eliminate(plan, lower)
                    lower *= prime
                return

    def _eliminate(self, plan: Plan, modulus: int) -> Iterator[int]:
        """Yield the work of each slice."""
        tables, rows = self.tables, int(self.tables.is_exact.sum())
        stride = min(rows, _MOST_BYTES // max(1, rows))
        statuses = np.zeros(1, state.STATUS)
        status = statuses[0]
        status["modulus"], status["stride"] = modulus, stride
        arrays = state.Elimination(
            matrix=plan.matrix,
            is_exact=tables.is_exact,
            row_of=np.full(tables.items, -1, np.int32),
            item_of=np.empty(rows, np.int32),
            is_dealt=np.zeros(tables.options, bool),
            weights=np.zeros(rows * stride, np.uint8),
            sums=np.empty(stride, np.uint8),
            multiples=np.zeros(modulus * stride, np.uint8),
            quotient=np.zeros(modulus, np.uint8),
            status=statuses,
        )
        outcome = state.RUNNING
        while outcome == state.RUNNING:
            outcome, status["work"] = compiled.eliminate_slice(arrays, tables.items, SLICE_WORK), 0
            yield SLICE_WORK
        if outcome == state.DONE:
            columns = arrays.weights.reshape(rows, stride)[:, : status["width"]]
            self._choose(columns, arrays.item_of, modulus)

    def _choose(self, columns: Ints, item_of: Ints, modulus: int) -> None:
        needs = (self.tables.lower[item_of] % modulus).astype(np.int64)
        totals = np.einsum("i,ij->j", needs, columns) % modulus
        proofs = []
        for column in np.flatnonzero(totals)[: _MOST_COMPARED if self._plainest else 1]:
            weights = np.zeros(self.tables.items, np.int64)
            weights[item_of] = columns[:, column]
            proofs.append(Proof(weights, modulus))
        if proofs:
            self.believe(min(proofs, key=lambda proof: int(np.count_nonzero(proof.weights))))
