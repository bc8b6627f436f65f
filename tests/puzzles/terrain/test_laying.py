"""The steps of laying a map: narrowing, the draft, and closing the gaps that it left."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from support.maps import tileset_xml

import tilewright as tw
from bench.tiles import broken_seams, corner_set
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels.terrain.state import LIVE, TRAIL, UNLAID
from tilewright._puzzles.terrain.drafting import Drafting, Everywhere
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.laying import Laying
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.narrowing import Narrowing, settle
from tilewright._puzzles.terrain.tileset import tiles_of
from tilewright._puzzles.terrain.walking import Walker
from tilewright._puzzles.terrain.windows import Windows

CORNERS, NONE = range(1, 8, 2), np.zeros(0, int)


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def windows(monkeypatch):
    """The cells of each window that clause learning is given, and how often it has grown."""
    seen, solve = [], Windows._solve

    def noting(search, cells, attempt, check):
        seen.append((cells, attempt))
        return solve(search, cells, attempt, check)

    monkeypatch.setattr(Windows, "_solve", noting)
    return seen


@pytest.fixture
def learning_alone(monkeypatch):
    def no_walk(walker, gaps, *_):
        walker._narrowing.work += 10**7
        return gaps

    monkeypatch.setattr(Walker, "walk", no_walk)
    monkeypatch.setattr(Laying, "_redraft", lambda *_: None)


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
    factors = np.array([0, 1, 2, 0, 0, 0, 0, 0, 0, 0.25])
    wish = Everywhere(np.array([1, 0.5, 2.5]), factors, 4)
    laid = (draft := Drafting(narrowing, is_empty, SeededRandom(1, "test"))).laid[:-1]
    assert not len(draft.lay(np.flatnonzero(is_empty).astype(np.int32), wish, int))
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
def test_clause_learning_alone_closes_gaps_anywhere(monkeypatch, windows, learning_alone, wrap):
    tileset, wangids = corner_tileset(some_patterns(3, 0.7, 1))
    lay = Drafting.lay
    for gap in range(0, 44 * 44, 129):

        def with_gap(draft, cells, preference, check, gap=gap):
            gaps = lay(draft, cells[cells != gap], preference, check)
            return np.append(gaps, cells[cells == gap])

        monkeypatch.setattr(Drafting, "lay", with_gap)
        windows.clear()
        tiles = tw.solve(tw.TileFill(tileset, 44, wrap=wrap), seed=gap).tiles
        assert broken_seams(np.tile(tiles, (1 + wrap, 1 + wrap)).tolist(), wangids) == 0
        assert any(gap in cells for cells, _ in windows)


def completed(tileset, wangids, side, is_kept, **settings):
    """Lay a map, and fill it again around some of its cells."""
    whole = np.array(tw.solve(tw.TileFill(tileset, side), seed=1).tiles)
    pins = {(row, col): int(whole[row, col]) for row, col in np.argwhere(is_kept).tolist()}
    tiles = tw.solve(tw.TileFill(tileset, side, pins=pins, **settings), seed=2).tiles
    assert broken_seams(whole.tolist(), wangids) == broken_seams(tiles, wangids) == 0
    assert (np.array(tiles) == whole)[is_kept].all()


@pytest.mark.parametrize("method", ["walks", "drafts", "clause learning"])
def test_what_was_a_map_of_an_incomplete_set_is_completed(request, monkeypatch, windows, method):
    redrafts, redraft = [], Laying._redraft
    if method != "walks":
        request.getfixturevalue("learning_alone")
    if method == "drafts":
        monkeypatch.setattr(Laying, "_redraft", lambda *given: redrafts.append(redraft(*given)))
    for seed in range(12):
        tileset, wangids = corner_tileset(some_patterns(3, 0.4, seed))
        completed(tileset, wangids, 30, np.random.default_rng(seed).random((30, 30)) < 0.06)
    assert {"walks": not windows, "drafts": redrafts, "clause learning": windows}[method]


DOWN, ACROSS = np.indices((160, 160))


@pytest.mark.parametrize(
    "is_kept",
    [ACROSS >= 80, DOWN >= 80, DOWN + ACROSS > 160, np.hypot(DOWN - 80, ACROSS - 80) < 50],
    ids=["right", "bottom", "corner", "island"],
)
def test_borders_that_cannot_end_are_led_from_the_painting_off_the_map(windows, is_kept):
    """Any two of four terrains have tiles, but no three."""
    every = itertools.product(range(1, 5), repeat=4)
    pairs = [c for c in every if len(set(c)) < 3 and (c[:2] != c[2:] or c[0] == c[1])]
    completed(*corner_tileset(pairs), 160, is_kept, patch=12)
    assert windows == []


def road_tileset(ends):
    roads = [e for e in itertools.product((1, 2), repeat=4) if e.count(2) in ends]
    wangids = {tile: [s for c in its for s in (c, 0)] for tile, its in enumerate(roads)}
    Path("set.tsx").write_text(tileset_xml(wangids, "edge"))
    return tw.load("set.tsx"), wangids, roads


@pytest.mark.parametrize(
    ("ends", "is_kept"),
    [
        ({0, 2}, (np.indices((200, 200)) // 20).sum(axis=0) % 2 > 0),
        ({2}, np.random.default_rng(1).random(DOWN.shape) < 0.25),
        ({1}, np.random.default_rng(1).random(DOWN.shape) < 0.25),
    ],
    ids=["roads", "pipes", "dominoes"],
)
def test_holes_among_roads_that_cannot_end_need_no_search(windows, ends, is_kept):
    tileset, wangids, _ = road_tileset(ends)
    completed(tileset, wangids, len(is_kept), is_kept)
    assert windows == []


def test_a_loose_end_in_a_closed_frame_is_refuted_by_counting_alone(windows):
    tileset, _, roads = road_tileset({0, 2})
    pins = {cell: 1 for cell in np.ndindex(40, 40) if {0, 39} & set(cell)}
    pins[0, 20] = 1 + roads.index((2, 1, 2, 1))
    assert tw.solve(tw.TileFill(tileset, 40, pins=pins), seed=1) is None
    assert windows == []


def test_a_window_grows_only_towards_the_tiles_in_the_way(windows, learning_alone):
    for seed, painted in itertools.product(range(12), (0.06, 0.1, 0.15)):
        tileset, wangids = corner_tileset(some_patterns(3, 0.45, seed))
        completed(tileset, wangids, 50, np.random.default_rng(seed).random((50, 50)) < painted)
    boxes = [
        (np.min(places := np.divmod(cells, 50), axis=1), np.max(places, axis=1), attempt)
        for cells, attempt in windows
    ]
    growths = [
        sorted([*(low - new_low), *(new_high - high)])
        for (low, high, _), (new_low, new_high, attempt) in itertools.pairwise(boxes)
        if attempt == 1 and low.min() >= 6 and high.max() < 44
    ]
    assert [0, 0, 0, 6] in growths  # At one end alone.


def test_a_change_may_leave_far_more_cells_without_a_tile_than_it_touches():
    """No tile joins these two terrains, which spread from two corners until they meet."""
    lattice, patterns = square_lattice(40), np.array([[1, 1, 1, 1], [2, 2, 2, 2]])
    narrowing, every = (
        Narrowing(lattice, patterns, 0 * lattice.points, (NONE, NONE)),
        np.arange(1600),
    )
    narrowing.narrow(every, NONE, int)
    narrowing.remaining.activity[:] = LIVE
    narrowing.allowed[lattice.points[[0, 39]]] = narrowing.bit_of[patterns]
    dead = settle(narrowing.remaining, np.array([1, 38]), int)
    assert len(set(dead.tolist())) == len(dead) >= 20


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
    narrowing = Narrowing(lattice, patterns, 0 * lattice.points, (NONE, NONE))
    narrowing.narrow(every, NONE, int)
    draft = Drafting(narrowing, every >= 0, SeededRandom(1, "test"))
    gaps = draft.lay(
        np.concatenate(lattice.bands(every < 0)), Everywhere(np.ones(2), np.ones(3), 4), int
    )
    assert len(gaps) and narrowing.work < 20_000 * len(every)


def test_no_direction_is_favored(tmp_path):
    tileset = tw.load(corner_set(tmp_path, "rectangles"))
    wangids = np.array(list(tiles_of(tileset).sets[0].wangids.values()))
    colors = wangids[np.array(tw.solve(tw.TileFill(tileset, 200), seed=1).tiles) - 1, 1]
    down, across = ((np.diff(colors, axis=axis) != 0).mean() for axis in (0, 1))
    assert down == pytest.approx(across, rel=0.06)
