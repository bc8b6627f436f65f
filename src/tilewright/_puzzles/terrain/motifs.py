"""Small repeating pieces of map with much of one terrain, for those that have no plain tile."""

import itertools
from dataclasses import replace

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.laying import Check, search_briefly

_PERIODS = range(2, 5)
_TRIES = 12


def find_motif(
    lattice: Lattice, patterns: Ints, color: int, chance: SeededRandom, check: Check
) -> Ints:
    """Give colors by row, column and slot. They are all `color` if no patterns were found."""
    amounts, most = (patterns == color).mean(axis=1), 0.0
    best = np.full((1, 1, patterns.shape[1]), color)
    if amounts.max() == 1:
        return best
    square = replace(lattice.layout, orientation="orthogonal")
    for rows, cols in itertools.product(_PERIODS, repeat=2):
        points = Lattice(square, (rows, cols), lattice.slots, (True, True)).points
        cell, pattern = np.indices((rows * cols, len(patterns))).reshape(2, -1)
        for _ in range(_TRIES):
            prices = chance.fractions(len(cell)) / 2 - amounts[pattern]
            found = search_briefly(points, cell, patterns[pattern], prices, chance, check).options
            if found is None:
                break
            if (amount := amounts[pattern[found]].sum() / len(found)) > most:
                best, most = patterns[pattern[found]].reshape(rows, cols, -1), amount
    return best
