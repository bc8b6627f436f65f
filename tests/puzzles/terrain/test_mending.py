"""Replacing the painted tiles in the way, also in Tiled's own example maps."""

import itertools
import json
import os
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import maps
from support.maps import GRASS, SAND, STONE, WANGIDS, WATER, grid_of, island, layer_xml, tileset_xml

import tilewright as tw
from bench.tiles import broken_seams, laid_wangid
from tilewright._puzzles.terrain.tiled_reader import read_tileset

EXAMPLES = os.environ.get("TILEWRIGHT_TILED_EXAMPLES")


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    maps.write_samples()


def mended(cli, gids, *arguments):
    """Give the cells whose tiles were replaced."""
    maps.write_map(gids)
    status, _, err = cli("fill", "map.tmx", "--mend", "--seed", 1, "-o", "map.tmx", *arguments)
    changed = np.argwhere((grid_of("map.tmx") != gids) & (gids != 0)).tolist()
    unasked = len(changed) - arguments.count("--pin")
    assert (status, broken_seams(grid_of("map.tmx"), WANGIDS)) == (0, 0)
    assert re.findall(r"replaced (\d+) painted", err) == [str(unasked)] * bool(unasked)
    return changed


def test_only_the_stray_tiles_give_way(cli):
    assert mended(cli, grid_of("finished.tmx")) == [[4, 9], [10, 16]]
    assert (grid_of("map.tmx") == island()).all()
    assert mended(cli, island() * (np.arange(20) < 10)) == []
    stuck = island() * (np.arange(20) < 10)
    stuck[7, 11] = WATER
    assert mended(cli, stuck) == [[7, 11]]


def test_any_number_of_conflicts_is_mended_at_once(cli):
    gids = np.zeros((40, 40), int)
    gids[::8, ::8], gids[::8, 2::8] = WATER, STONE
    maps.write_map(gids)
    status, _, err = cli("fill", "map.tmx")
    assert status == 1 and "the first 10 conflicts" in err and "--mend replaces" in err
    assert len(mended(cli, gids)) == 25


@pytest.mark.parametrize("seed", range(4))
def test_a_painting_of_random_tiles(cli, seed):
    rng = np.random.default_rng(seed)
    gids = rng.integers(1, 1 + len(WANGIDS), (12, 14)) * (rng.random((12, 14)) < 0.3 * (1 + seed))
    assert len(mended(cli, gids, "--wrap")) < np.count_nonzero(gids)
    assert broken_seams(np.tile(grid_of("map.tmx"), (2, 2)), WANGIDS) == 0


def test_pins_never_give_way(cli):
    gids = np.full((9, 9), WATER)
    assert len(mended(cli, gids, "--pin", f"4,4={GRASS}")) < 30
    assert grid_of("map.tmx")[4, 4] == GRASS
    maps.write_map(gids)
    for pin in (f"4,5={SAND}", f"4,6={WATER}"):
        status, out, err = cli(
            "fill", "map.tmx", "--mend", "--json", "--pin", pin, "--pin", f"4,4={GRASS}"
        )
        (conflict,) = json.loads(out)["conflicts"]
        assert (status, conflict["painted"]) == (1, [[4, 4], [4, int(pin[2])]])
        assert "--mend" not in err


def test_a_conflict_that_only_a_search_shows():
    """One road enters a yard, and no tile lets a road end."""
    edges = [e for e in itertools.product((1, 2), repeat=4) if e.count(2) % 2 == 0]
    wangids = {tile: [k for color in e for k in (color, 0)] for tile, e in enumerate(edges)}
    Path("coast.tsx").write_text(tileset_xml(wangids, "edge"))
    gids = np.ones((12, 12), int)
    gids[4:8, 4:8], gids[:4, 5] = 0, 1 + edges.index((2, 1, 2, 1))
    maps.write_map(gids)
    assert tw.solve(tw.TileFill(tw.load("map.tmx"))) is None
    puzzle = tw.TileFill(tw.load("map.tmx"), mend=True)
    laid = tw.solve(puzzle, seed=1)
    assert (broken_seams(laid.tiles, wangids), puzzle.notes) == (0, [])
    assert laid == tw.solve(puzzle, seed=1)


def corners(cell, gid, wangids, is_staggered):
    """Give a tile's colors by where they are drawn. Odd rows are the shifted ones."""
    (row, col), slots = cell, laid_wangid(wangids[(gid & 0xFFFFFFF) - 1], gid)[1::2]
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)] if is_staggered else [(0, 1), (1, 1), (1, 0), (0, 0)]
    col = 2 * col + row % 2 if is_staggered else col
    return {((row + a, col + b), color) for (a, b), color in zip(steps, slots, strict=True)}


def disputed(cells, *tileset):
    """Give the corners at which tiles differ."""
    places = Counter(p for p, _ in set().union(*(corners(*each, *tileset) for each in cells)))
    return {place for place, colors in places.items() if colors > 1}


def is_hopeless(gids, *tileset):
    """Tell whether two tiles differ at a corner that they share with just two empty cells."""
    shown, meeting = defaultdict(list), Counter()
    for cell, gid in np.ndenumerate(gids):
        its = dict(corners(cell, gid or 1, *tileset))
        meeting.update(list(its))
        for place in its if gid else ():
            shown[place].append(its)
    return any(
        len(its) == 2 < meeting[place]
        and its[0][place] != its[1][place]
        and len(its[0].keys() & its[1].keys()) == 1
        for place, its in shown.items()
    )


def halves(gids):
    rows, cols = np.indices(gids.shape)
    masks = [
        cols < cols.mean(),
        cols > cols.mean(),
        rows < rows.mean(),
        (rows // 5 + cols // 5) % 2,
    ]
    masks += [np.random.default_rng(seed).random(gids.shape) < 0.5 for seed in range(3)]
    for is_kept in masks:
        is_kept[0, 0] = is_kept[-1, -1] = True  # An infinite map keeps its bounds.
        yield gids * is_kept


@pytest.mark.skipif(not EXAMPLES, reason="TILEWRIGHT_TILED_EXAMPLES is not set")
def test_half_erased_copies_of_tileds_own_maps(cli):
    """Some have bad seams of their own, which stay where they are unless they are mended."""
    shutil.copytree(EXAMPLES, "examples")
    paths = [p for p in Path("examples").glob("*.tmx") if cli("seams", p)[0] != 2]
    assert paths
    out = "examples/out.tmx"
    for path in paths:
        root, terrain = ElementTree.parse(path).getroot(), read_tileset(str(path)).sets[0]
        name = root.find("layer").get("name")
        tileset = terrain.wangids, root.get("orientation") == "staggered"
        for seed, half in enumerate(halves(grid_of(path, name))):
            layer = layer_xml(half, "zlib", name, (0, 0) if root.get("infinite") == "1" else None)
            text = re.sub(r"(?s)<layer.*?</layer>", layer.strip(), path.read_text(), count=1)
            Path("examples/half.xml").write_text(text)
            command = "fill", "examples/half.xml", "--seed", seed, "-o", out
            old = disputed([each for each in np.ndenumerate(half) if each[1]], *tileset)
            status = cli(*command)[0]
            assert status == is_hopeless(half, *tileset)
            if not status:
                assert (grid_of(out, name) == half)[half != 0].all()
                assert disputed(np.ndenumerate(grid_of(out, name)), *tileset) == old

            assert cli(*command, "--mend")[0] == 0
            filled = grid_of(out, name)
            assert not disputed(np.ndenumerate(filled), *tileset)
            for cell in np.argwhere((filled != half) & (half != 0)):
                assert old & dict(corners(cell, half[tuple(cell)], *tileset)).keys()
            after = Path(out).read_text()
            assert after.split("</layer>", 1)[1] == text.split("</layer>", 1)[1]
            assert after.split("<data", 1)[0] == text.split("<data", 1)[0]
            environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
            subprocess.run(["tmxrasterizer", out, "out.png"], env=environment, check=True)
