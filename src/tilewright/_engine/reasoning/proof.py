"""Counting proofs: weights on the items that show that there is no solution."""

from typing import NamedTuple

import numpy as np

from tilewright._engine.technique import Finding, Settles, Technique
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

MOST_WEIGHT = 1 << 30  # So no option's sum overflows.


class Proof(NamedTuple):
    weights: Ints  # by item
    modulus: int  # or 0

    def holds(self, tables: Tables, once: bool) -> bool:
        """Check it in integers. Clues play no part.

        With `once`, it may use that an option is taken only once, so that its sum may be positive.
        """
        weights, (lower, upper) = self.weights.astype(np.int64), tables.bounds()
        if weights[tables.entry_item[tables.entry_color > 0]].any():
            return False
        sums = np.diff(np.append([0], np.cumsum(weights[tables.entry_item]))[tables.option_start])
        least = sum((weights * np.where(weights > 0, lower, upper)).tolist())
        if self.modulus:
            is_fair = not weights[~tables.is_exact].any() and not (sums % self.modulus).any()
            return is_fair and least % self.modulus != 0
        most = sum(sums[sums > 0].tolist())
        is_bounded = not (weights[upper > tables.options] < 0).any()
        return is_bounded and (once or not most) and least > most


class Weights(Technique):
    """A technique that looks for a proof."""

    settles = Settles.NONE
    proof: Proof | None = None

    def __init__(self, tables: Tables, once: bool) -> None:
        self.tables, self._once = tables, once

    def believe(self, proof: Proof) -> bool:
        if proof.holds(self.tables, self._once):
            self.proof = proof
        return self.proof is not None

    def finding(self) -> Finding:
        return Finding((), self.proof is not None)
