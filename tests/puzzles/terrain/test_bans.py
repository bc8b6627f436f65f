"""The clauses that stand for a terrain set."""

import itertools

import numpy as np
import pytest

from tilewright._puzzles.terrain.bans import find_bans


@pytest.mark.parametrize(("slots", "colors"), [(4, 1), (4, 2), (4, 3), (4, 6), (8, 2), (8, 3)])
@pytest.mark.parametrize("density", [0.02, 0.5, 0.95, 1])
def test_exactly_what_is_not_a_pattern_is_banned(slots, colors, density):
    every = np.array(list(itertools.product(range(colors), repeat=slots)))
    is_pattern = np.random.default_rng(1).random(len(every)) < density
    is_pattern[-1] = True
    bans = find_bans(every[is_pattern], colors, int)
    assert (bans[:, np.arange(slots), every].all(axis=2).any(axis=0) != is_pattern).all()
