"""Small repeating pieces of map with much of one terrain, for those that have no plain tile."""

import itertools
from dataclasses import replace

import numpy as np

from tilewright._engine.model import Check
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.drafting import Drafting, Everywhere
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.narrowing import Narrowing

_PERIODS = range(2, 5)
_TRIES = 12
_FAVOR = 8.0  # the factor in a pattern's odds, for each slot that has the terrain


def find_motifs(
    lattice: Lattice, patterns: Ints, named: Ints, chance: SeededRandom, check: Check
) -> dict[int, Ints]:
    """Give colors by row, column and slot, for each such terrain for which some were found.

    The terrains that are not `named` by a share fill in, so theirs have little of those that are.
    """
    plain = patterns[(patterns == patterns[:, :1]).all(axis=1), 0]
    most, best = dict.fromkeys(np.setdiff1d(patterns, plain).tolist(), -np.inf), {}
    square, slots = replace(lattice.layout, orientation="orthogonal"), patterns.shape[1]
    colors = np.arange(patterns.max() + 1)
    is_named = np.isin(colors, named)
    worths = {its: 1.0 * (colors == its) - 2 * is_named * (not is_named[its]) for its in most}
    for size in itertools.product(_PERIODS, repeat=2) if most else ():
        torus = Lattice(square, (size[0], size[1]), lattice.slots, True)
        cells = np.arange(torus.cells, dtype=np.int32)
        narrowing = Narrowing(torus, patterns, np.zeros_like(torus.points), (cells[:0], cells[:0]))
        if len(narrowing.narrow(cells, cells[:0], check)):
            continue
        for color, worth in worths.items():
            wish = Everywhere(np.ones(len(patterns)), _FAVOR**worth, slots)
            for _ in range(_TRIES):
                draft = Drafting(narrowing, cells >= 0, chance)
                if len(draft.lay(cells, wish, check)):
                    continue
                shown = patterns[draft.laid[:-1]]
                if (amount := worth[shown].mean()) > most[color]:
                    best[color], most[color] = shown.reshape(*size, slots), amount
    return best
