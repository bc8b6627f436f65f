"""Shares, patch sizes and wrapping."""

import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
from support import maps
from support.maps import GRASS, TERRAINS, WANGIDS, WATER, grid_of, tileset_xml

import tilewright as tw
from bench.tiles import broken_seams
from tilewright._puzzles.terrain.laying import Laying

NAMES = {f"t{k}": "#000000" for k in range(1, 7)}


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    maps.write_coast()


def write_set(kind, colors, is_kept):
    slots = {"corner": range(1, 8, 2), "edge": range(0, 8, 2), "mixed": range(8)}[kind]
    patterns = filter(is_kept, itertools.product(range(1, colors + 1), repeat=len(slots)))
    placed = (dict(zip(slots, pattern, strict=True)) for pattern in patterns)
    wangids = {tile: [its.get(k, 0) for k in range(8)] for tile, its in enumerate(placed)}
    Path("coast.tsx").write_text(tileset_xml(wangids, kind, NAMES))
    return wangids


def labels_of(tiles, wangids=WANGIDS):
    return np.array(list(wangids.values()))[np.array(tiles) - 1]


def share_of(color, tiles, wangids=WANGIDS):
    labels = labels_of(tiles, wangids)
    return (labels[labels > 0] == color).mean()


def lay(size, seed=1, **settings):
    return tw.solve(tw.TileFill(tw.load("coast.tsx"), size, **settings), seed=seed)


SETS = {
    "hub": ("corner", 4, lambda c: len(set(c) - {1}) < 2 and (c[:2] != c[2:] or c[0] == c[1])),
    "ramp": ("corner", 5, lambda c: max(c) - min(c) < 2),
    "pairs": ("corner", 4, lambda c: len(set(c)) < 3 and (c[:2] != c[2:] or c[0] == c[1])),
    "ring": ("corner", 5, lambda c: len(set(c)) < 3 and max(c) - min(c) in (0, 1, 4)),
    "rectangles": ("corner", 2, lambda c: c.count(2) != 3 and (c[:2] != c[2:] or c[0] == c[1])),
    "roads": ("edge", 2, lambda e: e.count(2) in (0, 2)),
    "blob": (
        "mixed",
        2,
        lambda w: all(w[k] == 1 or w[k - 1] == w[k - 7] == 2 for k in (1, 3, 5, 7)),
    ),
}


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("hub", {2: 0.4}),
        ("hub", {2: 0.9, 3: 0}),
        ("hub", {1: 0.12}),
        ("ramp", {1: 0.35, 5: 0.35}),
        ("pairs", {1: 0.45, 2: 0.45}),
        ("pairs", {1: 0, 4: 0.1}),
        ("ring", {2: 0, 1: 0.3, 3: 0.3}),
        ("rectangles", {2: 0.7}),
        ("roads", {2: 0.2}),
        ("blob", {2: 0.3}),
    ],
)
def test_shares_are_met(name, shares):
    wangids = write_set(*SETS[name])
    laid = lay(100, shares={f"T{color}": share for color, share in shares.items()})
    assert (broken_seams(laid.tiles, wangids), laid.notes) == (0, ())
    for color, share in shares.items():
        assert share_of(color, laid.tiles, wangids) == pytest.approx(share, abs=0.03 * (share > 0))


@pytest.mark.parametrize("name", ["pairs", "ring"])
def test_borders_that_cannot_meet_in_a_tile_make_no_stripes(name):
    wangids = write_set(*SETS[name])
    colors = labels_of(lay(200, patch=12).tiles, wangids)[..., 1]
    falling = (colors[1:, 1:] != colors[:-1, :-1]).mean()
    rising = (colors[1:, :-1] != colors[:-1, 1:]).mean()
    assert falling == pytest.approx(rising, rel=0.1)
    assert len(np.unique(colors)) == SETS[name][1]


@pytest.mark.parametrize("begun", [[(1, 1, 3, 3)], list(itertools.permutations((1, 1, 1, 3)))])
def test_a_border_with_few_tiles_does_not_displace_a_whole_one(begun):
    wangids = write_set("corner", 3, lambda c: max(c) - min(c) < 2 or c in begun)
    tiles = lay(50, patch=10).tiles
    assert min(share_of(color, tiles, wangids) for color in (1, 2, 3)) > 0.2


def test_shares_that_need_all_the_borders_get_them():
    wangids = write_set("corner", 3, lambda c: len(set(c)) < 3)
    tiles = lay(50, patch=3, shares={"t1": 0.33, "t2": 0.33, "t3": 0.33}).tiles
    for color in (1, 2, 3):
        assert share_of(color, tiles, wangids) == pytest.approx(0.33, abs=0.04)


def test_terrains_all_meet_where_a_tile_has_them_together():
    """The fourth has tiles with each of the others, but with no two of them."""
    wangids = write_set("corner", 4, lambda c: 4 not in c or len(set(c)) < 3)
    shown = {
        frozenset(its) - {0} for its in labels_of(lay(100, patch=8).tiles, wangids).reshape(-1, 8)
    }
    assert shown >= set(map(frozenset, [(1, 2), (1, 3), (2, 3), (1, 2, 3)]))
    assert sum(4 in its and len(its) > 1 for its in shown) == 1


def test_painted_cells_count_and_a_share_out_of_reach_gets_a_note(cli):
    gids = np.zeros((40, 40), int)
    gids[:, :20] = WATER
    maps.write_map(gids)
    for share, got, has_note in (("70%", 0.7, False), ("0,2", 0.51, True)):
        status, _, err = cli("fill", "map.tmx", "--share", f"Water={share}", "-o", "out.tmx")
        assert (status, "the share of 'Water' is 0.51" in err) == (0, has_note)
        assert share_of(WATER, grid_of("out.tmx")) == pytest.approx(got, abs=0.02)


@pytest.mark.parametrize("patch", [4, 16])
def test_the_size_of_patches(patch):
    wangids = write_set("corner", 2, any)
    corners = labels_of(lay(100, patch=patch).tiles, wangids)[..., 1]
    for axis in (0, 1):
        assert 1 / (np.diff(corners, axis=axis) != 0).mean() == pytest.approx(patch, rel=0.25)


@pytest.mark.parametrize("patch", [None, 6])
@pytest.mark.parametrize(
    ("wrap", "copies"), [(True, (2, 2)), ("horizontal", (1, 2)), ("vertical", (2, 1))]
)
def test_a_wrapped_map_tiles_seamlessly(wrap, copies, patch):
    for size in ((2, 3), (31, 44)):
        tiles = lay(size, wrap=wrap, patch=patch, pins={(0, 0): WATER}).tiles
        assert broken_seams(np.tile(tiles, copies), WANGIDS) == 0
    assert (broken_seams(np.tile(tiles, (2, 2)), WANGIDS) == 0) == (wrap is True)


@pytest.mark.parametrize("axis", "xy")
def test_a_staggered_map_wraps(cli, axis):
    fields = f'orientation="staggered" staggeraxis="{axis}" staggerindex="even"'
    maps.write_map(np.zeros((22, 14), int), fields=fields)
    assert cli("fill", "map.tmx", "--wrap", "--patch", 4, "--seed", 1, "-o", "out.tmx")[0] == 0
    maps.write_map(np.tile(grid_of("out.tmx"), (2, 2)), "four.tmx", fields=fields)
    assert cli("seams", "four.tmx")[0] == 0
    assert "an even number" in cli("fill", "map.tmx", "--size", 7, "--wrap")[2]


def test_whether_a_map_can_wrap_is_proved():
    """These two tiles alternate like the squares of a chessboard."""
    write_set("corner", 2, lambda c: c[:2] == c[2:] and c[0] != c[1])
    sizes = [(24, 26), (24, 25), (3, 4)]
    assert [lay(size, wrap=True) is not None for size in sizes] == [True, False, False]
    assert lay((3, 4), wrap="horizontal") is not None


def test_a_set_with_half_of_its_tiles_missing():
    """A draft goes astray here."""
    rng = random.Random(0)
    wangids = write_set("corner", 3, lambda c: len(set(c)) == 1 or rng.random() < 0.5)
    assert broken_seams(lay(25).tiles, wangids) == 0


def test_the_share_of_a_terrain_with_no_plain_tile():
    """Tiles that merely come close to a patch of it give it almost nothing."""
    rng = random.Random(9)
    wangids = write_set(
        "corner", 3, lambda c: c[0] != 2 if len(set(c)) == 1 else rng.random() < 0.4
    )
    tiles = lay(60, shares={"t2": 0.4}).tiles
    assert broken_seams(tiles, wangids) == 0
    assert share_of(2, tiles, wangids) == pytest.approx(0.4, abs=0.05)


def test_terrains_with_no_plain_tile_fill_in_without_the_one_that_has_a_share():
    kept = """1112 1122 1211 1212 1223 1233 1313 1321 1332 2111 2112 2122 2123 2131 2133 2211 2223
    2233 3122 3123 3133 3312 3313 3332"""
    wangids = write_set("edge", 3, lambda edges: "".join(map(str, edges)) in kept)
    for seed in range(3):
        tiles = lay(100, seed, shares={"t1": 0.1}).tiles
        assert share_of(1, tiles, wangids) == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("maps_laid", [0, 1])
@pytest.mark.parametrize(
    "start", [("coast.tsx", "--size", 30), ("finished.tmx", "--mend", "--clear", "0,0:13,9")]
)
def test_a_stop_keeps_the_best_map_so_far(cli, monkeypatch, maps_laid, start):
    maps.write_samples()
    lay_map, laid = Laying.lay, []

    def lay_until_the_limit(*arguments):
        if len(laid) == maps_laid:
            raise tw.Stopped("stopped at the time limit")
        laid.append(lay_map(*arguments))
        return laid[-1]

    monkeypatch.setattr(Laying, "lay", lay_until_the_limit)
    shares = "--share", "Water=0.5", "--share", "Stone=0.5"
    status, _, err = cli("fill", *start, *shares, "-o", "out.tmx")
    assert (status, Path("out.tmx").exists()) == (3, bool(maps_laid))
    if maps_laid:
        share = share_of(WATER, tiles := grid_of("out.tmx"))
        assert f"is {share:.2f}, the nearest to 0.5 that was found before the search stopped" in err
        assert broken_seams(tiles, WANGIDS) == 0
        assert ("replaced 1 painted tile" in err) == ("--mend" in start)


def test_wrap_may_come_before_the_file(cli):
    maps.write_map(np.zeros((8, 8), int), "blank")
    for name in ("blank", "./blank"):
        assert cli("fill", "--wrap", name, "--patch", 3, "-o", "out.tmx")[0] == 0
        assert broken_seams(np.tile(grid_of("out.tmx"), (2, 2)), WANGIDS) == 0
    maps.write_map(maps.island()[:, :10])
    flags = [], ["--wrap"], ["--wrap", "Vertical"], ["--wrap=horizontal"]
    assert [cli("seams", *each, "map.tmx")[0] for each in flags] == [0, 1, 0, 1]
    assert "'across' is not one of" in cli("seams", "--wrap", "across", "map.tmx")[2]
    assert "lost.tmx: " in cli("seams", "--wrap", "lost.tmx")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--share Watr=0.4", "did you mean 'Water'"),
        ("--share Lava=0.4", ", ".join(map(repr, TERRAINS))),
        ("--share Water=40", "Did you mean 'Water=40%'"),
        ("--share Water=140%", "must be from 0 to 1"),
        ("--share Water", "A share is NAME=PART"),
        ("--share Water=.7 --share Sand=.5", "add up to 1.2"),
        ("--share Water=.1 --share water=.2", "given twice"),
        ("--patch 0", "the patch size must be from 1"),
    ],
)
def test_bad_wishes(cli, arguments, message):
    status, _, err = cli("fill", "coast.tsx", "--size", 5, *arguments.split())
    assert status == 2 and message in err


def test_one_terrain_everywhere(cli):
    out = cli("fill", "coast.tsx", "--size", 1000, "--share", "Grass=1", "--seed", 1, "--json")[1]
    assert np.unique(json.loads(out)["tiles"]).tolist() == [GRASS]
