"""Closing gaps by moving them."""

import itertools
import random

import numpy as np
import pytest

from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.terrain.state import UNLAID
from tilewright._puzzles.terrain import walking
from tilewright._puzzles.terrain.drafting import Drafting
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.walking import Manner

EDGES, CORNERS, MIXED = range(0, 8, 2), range(1, 8, 2), range(8)
NONE = np.zeros(0, int)


def scrambled(patterns, slots, size, orientation="orthogonal", wrap=False):
    """Give every point a random color. The cells that then show no pattern are the gaps."""
    lattice = Lattice(
        MapLayout(orientation, (8, 8), "right-down", "y", "odd", 0), size, slots, wrap
    )
    narrowing = Narrowing(lattice, np.array(patterns), 0 * lattice.points, (NONE, NONE))
    every, chance = np.arange(lattice.cells), SeededRandom(1, "test")
    narrowing.narrow(every, NONE, int)
    draft = Drafting(narrowing, every >= 0, chance)
    draft.color[:] = np.random.default_rng(1).choice(np.unique(patterns), len(draft.color))
    numbers = {its: k for k, its in enumerate(patterns)}
    found = np.array([numbers.get(tuple(its), UNLAID) for its in draft.color[lattice.points]])
    draft.put(every[found != UNLAID], found[found != UNLAID])
    walker = walking.Walker(narrowing, draft, every >= 0, chance)
    return walker, draft.laid[:-1], lattice


def clashes(laid, lattice, patterns):
    cells = np.flatnonzero(laid != UNLAID)
    shown = set(zip(lattice.points[cells].flat, np.array(patterns)[laid[cells]].flat, strict=True))
    return len(shown) - len({point for point, _ in shown})


def some_patterns(colors, slots, share):
    rng = random.Random(1)
    return [its for its in itertools.product(colors, repeat=len(slots)) if rng.random() < share]


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("orientation", ["orthogonal", "staggered"])
@pytest.mark.parametrize(
    ("slots", "colors", "share"),
    [
        (EDGES, (1, 2, 3), 0.3),
        (CORNERS, (1, 2, 3), 0.7),
        (CORNERS, (0, 9, 130, 254), 0.6),
        (MIXED, (1, 200), 0.4),
    ],
)
def test_walks_alone_make_a_map_of_random_colors(slots, colors, share, orientation, wrap):
    patterns = some_patterns(colors, slots, share)
    walker, laid, lattice = scrambled(patterns, slots, (12, 14), orientation, wrap)
    gaps = np.flatnonzero(laid == UNLAID)
    assert len(gaps) > 30
    for patience in (1, 4, 20_000):
        before, gaps = len(gaps), walker.walk(gaps, len(gaps), patience, Manner(pull=5), int)
        assert len(gaps) <= before and clashes(laid, lattice, patterns) == 0
        assert sorted(gaps) == np.flatnonzero(laid == UNLAID).tolist()
        if not len(gaps):
            break
    assert not len(gaps)


DOMINOES = [its for its in itertools.product((1, 2), repeat=4) if its.count(2) == 1]


def test_a_walk_that_closes_nothing_is_taken_back():
    """Dominoes leave one of an odd number of cells."""
    walker, laid, lattice = scrambled(DOMINOES, EDGES, (9, 9), wrap=True)
    gaps = np.flatnonzero(laid == UNLAID)
    gaps = walker.walk(gaps, len(gaps), 5000, Manner(), int)
    before = laid.copy()
    assert len(gaps) == 1 and clashes(laid, lattice, DOMINOES) == 0
    assert walker.walk(gaps, 1, 100_000, Manner(), int).tolist() == gaps.tolist()
    assert laid.tolist() == before.tolist()


def test_the_length_of_a_slice_changes_nothing(monkeypatch):
    results = []
    for work in (1, 10**9):
        monkeypatch.setattr(walking, "SLICE_WORK", work)
        walker, laid, _ = scrambled(DOMINOES, EDGES, (10, 10))
        gaps = np.flatnonzero(laid == UNLAID)
        assert len(walker.walk(gaps, len(gaps), 30, Manner(), int)) < len(gaps)
        results.append(laid.tolist())
    assert results[0] == results[1]
