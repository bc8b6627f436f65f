"""The plain way to choose patterns: by their weights, with each terrain favored in places."""

import itertools

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.laying import halvings
from tilewright._puzzles.terrain.narrowing import Narrowing

_REGION = 9  # cells between the random points of a terrain's preference
_PULL = 11.0  # halvings of the odds, from where a terrain is most wanted to where least


class Regions:
    """Chance alone would scatter the terrains."""

    def __init__(self, narrowing: Narrowing, weights: Ints, chance: SeededRandom) -> None:
        self._patterns, self._squares = narrowing.patterns, narrowing.lattice.squares
        self._price = -halvings(weights)
        sides = (side // _REGION + 2 for side in narrowing.lattice.extent)
        coarse = (int(self._patterns.max(initial=0)) + 1, *sides)
        self._favor = chance.fractions(int(np.prod(coarse))).reshape(coarse)

    def prices(self, cells: Ints, cell: Ints, pattern: Ints) -> Ints:
        (top, down), (left, right) = (np.divmod(each[cells], _REGION) for each in self._squares)
        down, right = down / _REGION, right / _REGION
        favor = sum(
            self._favor[:, top + a, left + b]
            * (down if a else 1 - down)
            * (right if b else 1 - right)
            for a, b in itertools.product((0, 1), repeat=2)
        )
        pull = np.asarray(favor)[self._patterns[pattern], cell[:, None]].mean(axis=1)
        return np.asarray(self._price[pattern] - _PULL * pull)
