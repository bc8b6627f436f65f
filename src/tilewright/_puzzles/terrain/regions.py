"""The plain way to choose patterns: by their weights, with each terrain favored in places."""

import itertools

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.narrowing import Narrowing

_REGION = 9  # cells between the random points of a terrain's preference
_PULL = 11.0  # halvings of the odds, from where a terrain is most wanted to where least


class Regions:
    """Chance alone would scatter the terrains."""

    def __init__(self, narrowing: Narrowing, weights: Ints, chance: SeededRandom) -> None:
        self._patterns, self._squares = narrowing.patterns, narrowing.lattice.squares
        self.weights = weights
        sides = (side // _REGION + 2 for side in narrowing.lattice.extent)
        coarse = (*sides, int(self._patterns.max(initial=0)) + 1)
        self._favor = chance.fractions(int(np.prod(coarse))).reshape(coarse)

    def odds(self, cells: Ints) -> tuple[Ints, Ints]:
        (top, down), (left, right) = (np.divmod(each[cells], _REGION) for each in self._squares)
        down, right, slots = down / _REGION, right / _REGION, self._patterns.shape[1]
        favor = sum(
            self._favor[top + a, left + b]
            * ((down if a else 1 - down) * (right if b else 1 - right))[:, None]
            for a, b in itertools.product((0, 1), repeat=2)
        )
        return np.exp2(_PULL / slots * favor), np.arange(len(cells)).repeat(slots)
