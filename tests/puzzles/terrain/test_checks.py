"""Conflicts, bad seams and missing tiles."""

import itertools
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import maps
from support.maps import GRASS, SAND, STONE, WANGIDS, WATER, grid_of, island, tileset_xml

import tilewright as tw
from bench.tiles import broken_seams, laid_wangid
from tilewright._puzzles.terrain.conflicts import CoreFinder

RED = (0xE0, 0, 0x2A)
STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    maps.write_samples()


def has_red(path):
    with Image.open(path) as image:
        return (np.array(image.convert("RGB")) == RED).all(axis=-1).any()


def can_fill(wangids, slots, painted, empty):
    """By plain backtracking. Painted cells need not fit one another."""

    def labels(cell, gid):
        places = ((2 * cell[0] + STEPS[k][0], 2 * cell[1] + STEPS[k][1]) for k in slots)
        return list(zip(places, (wangids[gid - 1][k] for k in slots), strict=True))

    def go(known, cells):
        return not cells or any(
            go(known + its, cells[1:])
            for its in (labels(cells[0], tile + 1) for tile in wangids)
            if not any(p == q and a != b for p, a in its for q, b in known)
        )

    return go([label for cell, gid in painted.items() for label in labels(cell, gid)], empty)


def has_bad_seam(gids, wangids):
    pairs = [gids[r : r + 1 + d, c : c + 2 - d] for r, c in np.ndindex(gids.shape) for d in (0, 1)]
    return any(pair.all() and broken_seams(pair, wangids) for pair in pairs)


@pytest.mark.parametrize(("kind", "slots"), [("corner", range(1, 8, 2)), ("edge", range(0, 8, 2))])
def test_conflicts_are_real_and_minimal(cli, kind, slots):
    outcomes, tiles = [], 9 if kind == "corner" else 6
    for seed in range(60):
        rng = random.Random(seed)
        wangids = {t: [rng.choice((1, 2)) * (k in slots) for k in range(8)] for t in range(tiles)}
        Path("coast.tsx").write_text(tileset_xml(wangids, kind))
        gids = np.array([rng.randint(1, tiles) * (rng.random() < 0.2) for _ in range(12)]).reshape(
            3, 4
        )
        maps.write_map(gids)
        painted = {cell: gid for cell, gid in np.ndenumerate(gids) if gid}
        empty = [cell for cell, gid in np.ndenumerate(gids) if not gid]
        status, out, _ = cli("fill", "map.tmx", "--json", "--seed", seed)
        if kind == "corner" and has_bad_seam(gids, wangids):
            continue  # New tiles need not fit both sides of it.
        outcomes.append(status)
        assert status == 1 - can_fill(wangids, slots, painted, empty)
        assert status == 0 or json.loads(out)["conflicts"]
        for conflict in json.loads(out).get("conflicts", []):
            cells = [tuple(cell) for cell in conflict["painted"] + conflict["empty"]]
            for spared in (None, *cells):
                some = {c: painted[c] for c in cells if c in painted and c != spared}
                holes = [c for c in cells if c in empty and c != spared]
                assert can_fill(wangids, slots, some, holes) == (spared is not None)
    assert min(map(outcomes.count, (0, 1))) >= 8


def write_roads(is_kept):
    edges = [e for e in itertools.product((1, 2), repeat=4) if is_kept(e)]
    wangids = {tile: [k for color in e for k in (color, 0)] for tile, e in enumerate(edges)}
    Path("coast.tsx").write_text(tileset_xml(wangids, "edge"))
    return edges, wangids


@pytest.mark.parametrize("side", [2, 12])
def test_a_yard_that_one_road_enters(cli, side):
    """Every tile has an even number of road ends. No cell alone shows the conflict."""
    edges, wangids = write_roads(lambda e: e.count(2) % 2 == 0)
    gids, end = np.ones((60, 60), int), 40 + side
    gids[:20] = gids[40:end, 40:end] = 0
    gids[20:40, 40] = 1 + edges.index((2, 1, 2, 1))
    maps.write_map(gids)
    status, out, _ = cli("fill", "map.tmx", "--json")
    (conflict,) = json.loads(out)["conflicts"]
    assert (status, len(conflict["painted"]), len(conflict["empty"])) == (1, 4 * side, side**2)
    gids[end:, 41] = gids[20, 40]
    maps.write_map(gids)
    assert broken_seams(json.loads(cli("fill", "map.tmx", "--json")[1])["tiles"], wangids) == 0


def test_a_limit_that_falls_while_a_conflict_shrinks_leaves_it_larger(monkeypatch):
    edges, _ = write_roads(lambda e: e.count(2) % 2 == 0)
    gids = np.ones((12, 12), int)
    gids[4:6, 4:6], gids[:4, 5], gids[9, 9] = 0, 1 + edges.index((2, 1, 2, 1)), 0
    maps.write_map(gids)
    fails, calls = CoreFinder._fails, itertools.count()

    def limited(*given):
        if next(calls) > 2:
            raise tw.Stopped("stopped at the time limit")
        return fails(*given)

    monkeypatch.setattr(CoreFinder, "_fails", limited)
    puzzle = tw.TileFill(tw.load("map.tmx"))
    assert tw.solve(puzzle) is None
    (note,) = puzzle.notes
    assert "no tiles fit [4, 4], [4, 5], [5, 4], [5, 5] and [9, 9] together" in note


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_ends_a_hard_search():
    """Roads that come in from the top or the left go out at the bottom or the right. Here two more
    come in than go out, which neither parity nor a search shows."""
    edges, _ = write_roads(lambda e: e[0] + e[3] == e[1] + e[2])
    gids = np.ones((40, 40), int)
    gids[1:-1, 1:-1] = 0
    gids[0, 2:22] = gids[-1, 20:38] = 1 + edges.index((2, 1, 2, 1))
    maps.write_map(gids)
    script = """import os, signal, tilewright as tw
from pysat.solvers import Cadical195
solve = Cadical195.solve_limited
def interrupted(*arguments):
    os.kill(os.getpid(), signal.SIGINT)
    return solve(*arguments)
Cadical195.solve_limited = interrupted
tw.solve(tw.TileFill(tw.load("map.tmx")))"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert ended.stderr.endswith(b"KeyboardInterrupt\n")


def test_each_conflict_is_named_and_drawn(cli):
    gids = np.zeros((90, 90), int)
    gids[[5, 5, 70, 72, 40], [5, 7, 60, 60, 40]] = WATER, GRASS, STONE, WATER, GRASS
    maps.write_map(gids)
    before = Path("map.tmx").read_bytes()
    status, out, err = cli("fill", "map.tmx", "-o", "map.tmx")
    assert (status, out, Path("map.tmx").read_bytes()) == (1, "", before)
    assert "[5, 5] and [5, 7]" in err and "[70, 60] and [72, 60]" in err and "[40, 40]" not in err
    assert err.count(" X") == 2 * 3
    assert cli("fill", "map.tmx", "-o", "why.png")[0] == 1 and has_red("why.png")
    Path("coast.png").unlink()
    assert cli("fill", "map.tmx", "-o", "no-art.png")[0] == 1 and has_red("no-art.png")
    assert "[5, 5] and [5, 7]" in tw.TileFill(tw.load("map.tmx")).notes[0]


def test_conflicts_in_one_empty_cell_are_named_first(cli):
    gids = np.zeros((40, 40), int)
    gids[[2, 2, 30, 30], [2, 5, 30, 32]] = STONE, WATER, WATER, GRASS
    maps.write_map(gids)
    conflicts = json.loads(cli("fill", "map.tmx", "--json")[1])["conflicts"]
    assert [each["painted"] for each in conflicts] == [[[30, 30], [30, 32]], [[2, 2], [2, 5]]]


def test_a_bad_seam_of_the_painting_is_kept_with_a_note(cli):
    gids = grid_of("finished.tmx")
    gids[:, :6] = 0
    maps.write_map(gids)
    status, _, err = cli("fill", "map.tmx", "-o", "map.tmx")
    assert (status, "kept 8 bad seams" in err) == (0, True)
    assert broken_seams(grid_of("map.tmx"), WANGIDS) == 8


def test_a_bad_seam_beside_an_empty_cell_is_named_as_such_with_a_way_out(cli):
    maps.write_map(np.array([[GRASS, 0, 0], [0, SAND, 0]]))
    status, _, err = cli("fill", "map.tmx")
    assert status == 1 and "two painted tiles do not fit each other, so no tile at [" in err
    assert "[0, 0] has Grass at its bottom-right, but [1, 1] has Sand at its top-left" in err
    (hint,) = re.findall("add (--clear .*)", err)
    assert cli("fill", "map.tmx", *hint.split(), "-o", "map.tmx")[0] == 0
    assert broken_seams(grid_of("map.tmx"), WANGIDS) == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_bad_seam_that_ends_at_an_empty_cell_does_not_stop_the_rest(cli, seed):
    gids = np.zeros((6, 8), int)
    gids[:3, :3], gids[3:, :3] = GRASS, SAND
    maps.write_map(gids)
    status, _, err = cli("fill", "map.tmx", "--seed", seed, "-o", "out.tmx")
    filled = grid_of("out.tmx")
    assert (status, "kept 3 bad seams" in err) == (0, True) and filled.all()
    assert (filled == gids)[:, :3].all() and broken_seams(filled[:, 3:], WANGIDS) == 0
    (row,) = (row for row in range(6) if broken_seams(filled[row : row + 1], WANGIDS))
    assert row in (2, 3) and f"so it goes on at [{row}, 3]; `tilewright fill --mend`" in err
    assert cli("fill", "map.tmx", "--pin", f"2,3={GRASS}")[0] == 1


def test_a_bad_seam_goes_on_only_where_it_must(cli):
    maps.write_map(np.array([[SAND, GRASS], [GRASS, 0]]))
    for seed in range(6):
        status, _, err = cli("fill", "map.tmx", "--seed", seed, "-o", "out.tmx")
        assert (status, broken_seams(grid_of("out.tmx"), WANGIDS)) == (0, 2)
        assert "kept 2 bad seams" in err and "goes on" not in err


def test_a_bad_seam_that_no_empty_cell_touches_is_not_blamed(cli):
    """The painted tiles agree on the corner that they share with the empty cells."""
    corners = [(1, 2, 3, 1), (1, 4, 2, 2), (2, 1, 1, 3), (4, 3, 3, 2), (2, 3, 3, 1), (1, 1, 1, 2)]
    wangids = {t: [0, a, 0, b, 0, c, 0, d] for t, (a, b, c, d) in enumerate(corners)}
    Path("coast.tsx").write_text(tileset_xml(wangids))
    maps.write_map(np.array([[1, 2], [0, 0]]))
    (conflict,) = json.loads(cli("fill", "map.tmx", "--json")[1])["conflicts"]
    assert conflict["painted"] == [[0, 0], [0, 1]] and "each other" not in conflict["text"]


def test_a_pin_may_not_make_a_bad_seam(cli):
    status, _, err = cli("fill", "island.tmx", "--pin", f"0,0={GRASS}", "-o", "why.png")
    assert status == 1 and "[0, 0] has Grass" in err and has_red("why.png")
    (hint,) = re.findall("add (--clear .*)", err)
    assert hint == "--clear 0,1 --clear 1,0"
    assert cli("fill", "island.tmx", "--pin", f"0,0={WATER}")[0] == 0


def test_a_painting_whose_edges_do_not_fit_cannot_wrap(cli):
    gids = island()[:, :10]
    gids[:, 4] = 0
    maps.write_map(gids)
    status, _, err = cli("fill", "map.tmx", "--wrap", "-o", "why.png")
    assert status == 1 and "do not fit each other where the map wraps" in err and has_red("why.png")
    assert cli("fill", "map.tmx", "--wrap", "vertical")[0] == 0
    assert cli("fill", "map.tmx", "--wrap", "--clear", "0,5:13,9", "-o", "map.tmx")[0] == 0
    assert broken_seams(np.tile(grid_of("map.tmx"), (2, 2)), WANGIDS) == 0


def test_bad_seams_are_listed_and_drawn(cli):
    rng = np.random.default_rng(1)
    gids = np.where(rng.random((14, 20)) < 0.1, rng.integers(1, 40, (14, 20)), island())
    gids |= (rng.integers(0, 8, gids.shape) * (rng.random(gids.shape) < 0.1)) << 29
    maps.write_map(gids)
    status, out, _ = cli("seams", "map.tmx", "--json", "-o", "bad.png")
    found = [seam["cells"] for seam in json.loads(out)["seams"]]
    assert (status, len(found), has_red("bad.png")) == (1, broken_seams(gids, WANGIDS), True)
    assert all(broken_seams(gids[a : c + 1, b : d + 1], WANGIDS) for (a, b), (c, d) in found)
    maps.write_map(island())
    assert cli("seams", "map.tmx", "-o", "good.png")[:2] == (0, "no bad seam among 280 tiles\n")
    assert not has_red("good.png")


def test_seams_at_a_corner_and_where_a_map_wraps(cli):
    maps.write_map(np.array([[GRASS, 0], [0, WATER]]))
    said = "[0, 0] has Grass at its bottom-right, but [1, 1] has Water at its top-left"
    assert cli("seams", "map.tmx")[1].splitlines()[1:] == [said]
    maps.write_map(half := island()[:, :10])
    assert [cli("seams", "map.tmx", *f)[0] for f in ([], ["--wrap", "vertical"])] == [0, 0]
    out = cli("seams", "map.tmx", "--wrap", "horizontal", "-o", "bad.png")[1]
    assert int(out.split()[0]) == broken_seams(np.tile(half, 2), WANGIDS) > 0


@pytest.mark.parametrize("turns", ["", '<transformations rotate="1"/>'])
@pytest.mark.parametrize(("flags", "patterns"), [([], 4 + 3 * 14), (["--all"], 4**4)])
def test_the_missing_tiles_complete_the_set(cli, turns, flags, patterns):
    Path("coast.tsx").write_text(tileset_xml(WANGIDS, extra=turns))
    status, out, _ = cli("missing", "coast.tsx", "--json", "-o", "todo.png", *flags)
    result, flips = json.loads(out), [0, 10, 12, 6] if turns else [0]
    classes = [{tuple(laid_wangid(w, f << 28)) for f in flips} for w in result["missing"]]
    every = set(map(tuple, WANGIDS.values())).union(*classes)
    assert (status, len(every), result["unlisted"]) == (1, patterns, 256 - patterns)
    assert len(every) == len(WANGIDS) + sum(map(len, classes))
    whole = dict(enumerate([*WANGIDS.values(), *result["missing"]]))
    Path("coast.tsx").write_text(tileset_xml(whole, extra=turns))
    assert cli("missing", "coast.tsx", "-o", "todo.png", *flags)[0] == 0


def test_a_blob_set_is_complete_with_47_tiles(cli):
    blob = [
        list(w)
        for w in itertools.product((1, 2), repeat=8)
        if all(w[k] == 1 or w[k - 1] == w[(k + 1) % 8] == 2 for k in (1, 3, 5, 7))
    ]
    assert len(blob) == 47
    wangids = dict(enumerate(blob[:20] + blob[22:]))
    Path("coast.tsx").write_text(tileset_xml(wangids, "mixed", {"a": "red", "b": "#zz"}))
    out = cli("missing", "coast.tsx", "--json", "-o", "todo.png")[1]
    assert json.loads(out)["missing"] == blob[20:22]


def test_the_picture_shows_each_missing_tile_in_the_real_art(cli):
    kept = {tile: w for tile, w in WANGIDS.items() if STONE not in w or tile == STONE - 1}
    del kept[maps.CORNERS.index((WATER, WATER, WATER, maps.SAND))]
    Image.fromarray(np.repeat(np.uint8([[10, 20, 30, 40]] * 16), 16, axis=1)).save("coast.png")
    Path("coast.tsx").write_text(tileset_xml(kept, extra='<image source="coast.png"/>'))
    assert cli("missing", "coast.tsx", "-o", "todo.png")[0] == 1
    with Image.open("todo.png") as image:
        tile = np.array(image.convert("L"))[-76:-12, 12:76]
    assert tile[16::32, 16::32].tolist() == [[20, 30], [30, 30]]


def test_a_tile_that_is_never_laid_is_named_as_the_cause(cli):
    Path("coast.tsx").write_text(tileset_xml(WANGIDS, extra='<tile id="2" probability="0"/>'))
    maps.write_map(np.array([[WATER, 0, WATER]]))
    assert "there is none with a probability above 0" in cli("fill", "map.tmx")[2]
    assert "for a probability of 0: 1 pattern" in cli("missing", "coast.tsx")[2]
