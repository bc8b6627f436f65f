"""The three steps of laying a map: narrowing, the draft, and the blocks in which that left gaps."""

import itertools
import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.maps import tileset_xml

import tilewright as tw
from bench.tiles import broken_seams, corner_set
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.terrain.state import TRAIL, UNLAID
from tilewright._puzzles.terrain.drafting import Drafting
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.laying import Laying
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.regions import Regions
from tilewright._puzzles.terrain.tileset import tiles_of

CORNERS, NONE = range(1, 8, 2), np.zeros(0, int)


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def windows(monkeypatch):
    """The cells of each window that clause learning is given, and how often it has grown."""
    seen, solve = [], Laying._solve

    def noting(laying, cells, attempt, check):
        seen.append((cells, attempt))
        return solve(laying, cells, attempt, check)

    monkeypatch.setattr(Laying, "_solve", noting)
    return seen


def some_patterns(colors, share, seed):
    rng, every = random.Random(seed), itertools.product(range(1, colors + 1), repeat=4)
    return [each for each in every if len(set(each)) == 1 or rng.random() < share]


def corner_tileset(patterns):
    wangids = {tile: [s for c in its for s in (0, c)] for tile, its in enumerate(patterns)}
    names = {f"t{k}": "#000000" for k in range(max(map(max, patterns)))}
    Path("set.tsx").write_text(tileset_xml(wangids, terrains=names))
    return tw.load("set.tsx"), wangids


def square_lattice(side):
    layout = MapLayout("orthogonal", (8, 8), "right-down", "y", "odd", 0)
    return Lattice(layout, (side, side), CORNERS, False)


def narrowed_by_sets(patterns, painted, side):
    """Give the patterns that are left for each empty cell, or None if one has none."""
    empty = [cell for cell in np.ndindex(side, side) if cell not in painted]
    left = {cell: {its} for cell, its in painted.items()} | {cell: set(patterns) for cell in empty}
    corners = {(y, x): [(y, x + 1), (y + 1, x + 1), (y + 1, x), (y, x)] for y, x in left}
    while all(left.values()):
        colors, before = {}, dict(left)
        for cell, slot in itertools.product(left, range(4)):
            shown = {its[slot] for its in left[cell]}
            colors[corners[cell][slot]] = colors.get(corners[cell][slot], shown) & shown
        for cell in empty:
            allowed = [colors[point] for point in corners[cell]]
            left[cell] = {its for its in left[cell] if all(map(set.__contains__, allowed, its))}
        if left == before:
            return [left[cell] for cell in empty]
    return None


@pytest.mark.parametrize(("colors", "share"), [(3, 0.15), (11, 0.03)])
def test_narrowing_agrees_with_plain_sets(colors, share):
    """The larger sets take two bytes for a point's colors, and more words for a cell's patterns."""
    lattice, outcomes = square_lattice(5), set()
    for seed in range(30):
        patterns, rng = some_patterns(colors, share, seed), random.Random(seed)
        cells = rng.sample([(0, 0), (1, 3), (3, 1), (4, 4)], 1 + seed % 3)
        painted = {cell: rng.choice(patterns) for cell in cells}
        labels, is_painted = np.zeros((5, 5, 4), int), np.zeros((5, 5), bool)
        for cell, pattern in painted.items():
            labels[cell], is_painted[cell] = pattern, True
        narrowing = Narrowing(lattice, np.array(patterns), labels.reshape(25, 4), (NONE, NONE))
        empty = np.flatnonzero(~is_painted)
        dead = narrowing.narrow(empty, np.flatnonzero(is_painted), int)
        left = [set(itertools.compress(patterns, row)) for row in narrowing.fits(empty)]
        assert (None if len(dead) else left) == narrowed_by_sets(patterns, painted, 5)
        outcomes.add(len(dead) > 0)
    assert outcomes == {True, False}


def test_a_pattern_is_drawn_by_its_weight_and_the_odds_of_its_colors():
    lattice, patterns = square_lattice(200), np.array([[1, 1, 1, 1], [1, 1, 2, 2], [2, 2, 2, 9]])
    is_empty = (np.indices((200, 200)) % 2 == 0).all(axis=0).ravel()  # No two of them touch.
    narrowing = Narrowing(lattice, patterns, 0 * lattice.points, (NONE, NONE))
    narrowing.narrow(np.flatnonzero(is_empty), NONE, int)
    factors = np.array([[0, 1, 2, 0, 0, 0, 0, 0, 0, 0.25]])
    wish = SimpleNamespace(
        weights=np.array([1, 0.5, 2.5]), odds=lambda cells: (factors, np.zeros((len(cells), 4)))
    )
    laid = Drafting(narrowing, is_empty, wish, SeededRandom(1, "test")).draft(int)
    assert set(laid[~is_empty]) == {UNLAID}
    assert np.bincount(laid[is_empty]) / 10_000 == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.015)


@pytest.mark.parametrize("wrap", [False, True])
def test_rectangles_around_scattered_pins_need_no_search(tmp_path, windows, wrap):
    """A rectangle ends in one row, so a tile may rule out a pin that is far to its right."""
    tileset = tw.load(corner_set(tmp_path, "nested"))
    wangids = tiles_of(tileset).sets[0].wangids
    inmost = 1 + next(tile for tile, labels in wangids.items() if set(labels) == {0, 4})
    for seed in range(4):
        cells = np.argwhere(np.random.default_rng(seed).random((60, 60)) < 0.025).tolist()
        pins = dict.fromkeys(map(tuple, cells), inmost)
        tiles = tw.solve(tw.TileFill(tileset, 60, pins=pins, patch=12, wrap=wrap), seed=seed).tiles
        assert {tiles[row][col] for row, col in pins} == {inmost}
        assert broken_seams(np.tile(tiles, (1 + wrap, 1 + wrap)).tolist(), wangids) == 0
    assert windows == []


@pytest.mark.parametrize("wrap", [False, True])
def test_gaps_anywhere_are_closed(monkeypatch, windows, wrap):
    """The last blocks of these maps are cut short, and reach into the first where they wrap."""
    tileset, wangids = corner_tileset(some_patterns(3, 0.7, 1))
    draft = Drafting.draft
    for gap in range(0, 44 * 44, 129):

        def with_gap(drafting, check, gap=gap):
            (laid := draft(drafting, check))[gap] = UNLAID
            return laid

        monkeypatch.setattr(Drafting, "draft", with_gap)
        windows.clear()
        tiles = tw.solve(tw.TileFill(tileset, 44, wrap=wrap), seed=gap).tiles
        assert broken_seams(np.tile(tiles, (1 + wrap, 1 + wrap)).tolist(), wangids) == 0
        assert 0 < sum(not attempt for _, attempt in windows) <= 6  # of 25 blocks


def test_what_was_a_map_of_an_incomplete_set_is_completed(windows):
    for seed in range(12):
        tileset, wangids = corner_tileset(some_patterns(3, 0.4, seed))
        whole = np.array(tw.solve(tw.TileFill(tileset, 30), seed=1).tiles)
        kept = np.argwhere(np.random.default_rng(seed).random(whole.shape) < 0.06).tolist()
        pins = {(row, col): int(whole[row, col]) for row, col in kept}
        tiles = tw.solve(tw.TileFill(tileset, 30, pins=pins), seed=2).tiles
        assert broken_seams(whole.tolist(), wangids) == broken_seams(tiles, wangids) == 0
        assert {(row, col): tiles[row][col] for row, col in pins} == pins
    assert windows


def test_a_block_grows_only_towards_the_tiles_in_the_way(monkeypatch, windows):
    """Stripes run the whole height of the map. This draft changes them halfway down."""
    tileset, wangids = corner_tileset([(1, 1, 1, 1), (2, 2, 2, 2), (2, 2, 1, 1), (1, 1, 2, 2)])
    drafted = np.zeros((60, 60), np.int32)
    drafted[35:, 34:36], drafted[35, 34] = (2, 3), UNLAID
    monkeypatch.setattr(Drafting, "draft", lambda *_: drafted.ravel())
    assert broken_seams(tw.solve(tw.TileFill(tileset, 60), seed=1).tiles, wangids) == 0
    heights, widths = zip(
        *([*map(len, map(set, np.divmod(c, 60)))] for c, _ in windows), strict=True
    )
    assert max(heights) > 30 and set(widths) == {13}


def test_one_tile_may_decide_more_points_than_can_be_taken_back(windows):
    tileset, _ = corner_tileset([(1, 2, 1, 2), (2, 1, 2, 1)])
    side = int(TRAIL**0.5) + 20
    tiles = np.array(tw.solve(tw.TileFill(tileset, side), seed=1).tiles)
    assert np.diff(tiles, axis=0).all() and np.diff(tiles, axis=1).all() and not windows


def test_a_draft_that_fails_everywhere_works_in_step_with_the_area():
    """These tiles alternate, so every choice is refuted only all the way around an odd side."""
    layout = square_lattice(1).layout
    lattice, every = Lattice(layout, (60, 61), CORNERS, True), np.arange(60 * 61)
    patterns = np.array([[1, 2, 1, 2], [2, 1, 2, 1]])
    narrowing, chance = (
        Narrowing(lattice, patterns, 0 * lattice.points, (NONE, NONE)),
        SeededRandom(1, "test"),
    )
    narrowing.narrow(every, NONE, int)
    laid = Drafting(narrowing, every >= 0, Regions(narrowing, np.ones(2), chance), chance).draft(
        int
    )
    assert UNLAID in laid and narrowing.work < 20_000 * len(every)


def test_no_direction_is_favored(tmp_path):
    tileset = tw.load(corner_set(tmp_path, "rectangles"))
    wangids = np.array(list(tiles_of(tileset).sets[0].wangids.values()))
    colors = wangids[np.array(tw.solve(tw.TileFill(tileset, 200), seed=1).tiles) - 1, 1]
    down, across = ((np.diff(colors, axis=axis) != 0).mean() for axis in (0, 1))
    assert down == pytest.approx(across, rel=0.06)
