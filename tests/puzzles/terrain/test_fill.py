"""Maps from Tiled tilesets: every seam, and Tiled's own rendering."""

import itertools
import json
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from bench.tiles import broken_seams

ALL_TURNS = '<transformations rotate="1" hflip="1" vflip="1"/>'
# One of each corner pattern of two terrains, up to rotation, without the checkerboard.
CORNERS = ["1111", "2111", "2211", "2221", "2222"]


def wangid(colors, kind="corner"):
    if kind == "mixed":
        return list(map(int, colors))
    return [slot for c in colors for slot in ((0, int(c)) if kind == "corner" else (int(c), 0))]


def write_tileset(patterns, kind="corner", extra="", name="set.tsx", sea=1):
    """Write a tileset with random pixels, a margin, spacing and a color key."""
    pixels = np.random.default_rng(1).integers(0, 255, (12, 2 + 10 * len(patterns), 3), np.uint8)
    pixels[3, :] = 255, 0, 255
    Image.fromarray(pixels).save("art.png")
    tiles = "".join(
        f'<wangtile tileid="{k}" wangid="{",".join(map(str, wangid(p, kind)))}"/>'
        for k, p in enumerate(patterns)
    )
    text = f"""<tileset firstgid="1" name="a &amp; b" tilewidth="8" tileheight="8" margin="2"
spacing="2"><image source="art.png" trans="ff00ff" width="{pixels.shape[1]}" height="12"/>{extra}
<wangsets><wangset name="Coast" type="{kind}"><wangcolor name="land"/><wangcolor name="sea"
probability="{sea}"/><wangcolor name="ice"/>{tiles}</wangset></wangsets></tileset>"""
    Path(name).write_text(f"<map>{text}</map>" if name.endswith("tmx") else text)
    return {k: wangid(p, kind) for k, p in enumerate(patterns)}


def fill(size, seed=1, **settings):
    laid = tw.solve(tw.TileFill(tw.load("set.tsx"), size, **settings), seed=seed)
    return laid and laid.tiles


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", ["corner", "edge"])
def test_a_map_is_seamless_varied_and_seeded(kind):
    wangids = write_tileset(CORNERS, kind, ALL_TURNS)
    tiles = fill((35, 47))
    assert (len(tiles), len(tiles[0]), broken_seams(tiles, wangids)) == (35, 47, 0)
    uses = Counter(gid & 0xFFFFFFF for row in tiles for gid in row)
    assert len(uses) == 5 and max(uses.values()) < 0.5 * uses.total()
    assert len({gid >> 28 for row in tiles for gid in row}) == 8
    assert fill((35, 47)) == tiles != fill((35, 47), seed=2)


@pytest.mark.parametrize(
    ("attributes", "flips"),
    [
        ("", {0}),
        ('hflip="1"', {0, 8}),
        ('hflip="1" vflip="1"', {0, 8, 4, 12}),
        ('rotate="1"', {0, 10, 12, 6}),
        ('rotate="1" preferuntransformed="1"', {0}),
    ],
)
def test_only_the_allowed_transformations_are_used(attributes, flips):
    write_tileset(["1111"], extra=f"<transformations {attributes}/>")
    assert {gid >> 28 for row in fill((9, 9)) for gid in row} == flips


def test_probabilities():
    write_tileset(
        ["1111"] * 3, extra='<tile id="1" probability="0.25"/><tile id="2" probability="0"/>'
    )
    uses = Counter(itertools.chain(*fill((60, 60), pins={(4, 4): 3})))
    assert (uses[3], uses[2] / uses[1]) == (1, pytest.approx(0.25, abs=0.03))
    seas = []
    for sea in (0, 0.5, 2):
        write_tileset(CORNERS, extra=ALL_TURNS, sea=sea)
        tiles = np.array([fill((40, 40), seed) for seed in range(1, 9)])
        seas.append((tiles & 0xFFFFFFF == 5).sum())
    assert 0 == seas[0] <= seas[1] < seas[2] / 5


def test_far_pins_are_reconciled_or_refuted():
    # Stripes run the whole height of the map, so the last row decides the first.
    wangids = write_tileset(["1111", "2222", "2211", "1122"])
    tiles = fill((45, 12), pins={(44, 3): 2, (30, 9): 1})
    assert (tiles[0][3], tiles[0][9], broken_seams(tiles, wangids)) == (2, 1, 0)
    assert fill((45, 12), pins={(0, 3): 1, (44, 3): 2}) is None


@pytest.mark.parametrize("kind", ["corner", "edge", "mixed"])
def test_existence_agrees_with_brute_force(kind):
    outcomes = set()
    for seed in range(40):
        rng = random.Random(seed)
        length, weights = (8, (6, 1)) if kind == "mixed" else (4, (1, 1))
        wangids = write_tileset(
            ["".join(rng.choices("12", weights, k=length)) for _ in range(3)], kind
        )
        maps = ([gids[:3], gids[3:]] for gids in itertools.product((1, 2, 3), repeat=6))
        exists, tiles = any(not broken_seams(each, wangids) for each in maps), fill((2, 3))
        assert (
            (tiles is not None and not broken_seams(tiles, wangids))
            == exists
            == (tiles is not None)
        )
        outcomes.add(exists)
    assert outcomes == {True, False}


def test_the_missing_pattern_is_named(cli):
    write_tileset([*CORNERS, "3333"], extra=ALL_TURNS)
    status, out, err = cli("fill", "set.tsx", "--size", "1x3", "--pin", "0,0=5", "--pin", "0,2=6")
    assert (status, out) == (1, "")
    assert "cell [0, 1] needs a tile with top-right ice, bottom-right ice, bottom-left sea" in err


def test_json_tilesets_and_output(cli):
    wangids = write_tileset(CORNERS, extra=ALL_TURNS)
    wangtiles = [{"tileid": k, "wangid": slots} for k, slots in wangids.items()]
    wangset = {"name": "Coast", "type": "corner", "colors": [{}] * 3, "wangtiles": wangtiles}
    turns = dict.fromkeys(["rotate", "hflip", "vflip"], True)
    tileset = {"tilewidth": 8, "tileheight": 8, "wangsets": [wangset], "transformations": turns}
    Path("set.tsj").write_text(json.dumps(tileset), encoding="utf-8-sig")
    out = cli("fill", "set.tsj", "--size", "4x5", "--seed", 1, "--wangset", "coast", "--json")[1]
    assert json.loads(out)["tiles"] == list(map(list, fill((4, 5))))


@pytest.mark.parametrize("spell", [float, str])
def test_whole_numbers_as_exporters_write_them(spell):
    wangtiles = [{"tileid": spell(4), "wangid": list(map(spell, wangid("1111")))}]
    wangset = {"type": "corner", "colors": [{}], "wangtiles": wangtiles}
    tileset = {"tilewidth": spell(8), "tileheight": spell(8), "wangsets": [wangset]}
    Path("set.tsx").write_text(json.dumps(tileset))
    assert fill((1, 2)) == ((5, 5),)


def test_a_terrain_set_is_found_however_its_accents_are_stored():
    write_tileset(CORNERS)
    text = Path("set.tsx").read_text().replace("Coast", "Co\u0302te")
    Path("set.tsx").write_text(text, encoding="utf-8")
    assert fill(3, wangset="C\u00f4te") == fill(3) is not None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0,1,0,1,0,1,0,1", "0x10101010", "before 1.5"),
        ("0,1,0,1,0,1,0,1", "0,9,0,1,0,1,0,1", "tile 0 of 'Coast': a wangid is eight colors"),
        ('tilewidth="8"', "", "lacks 'tilewidth'"),
        ("</tileset>", "", "line 4"),
        ("<tileset", "```xml\n<tileset", "XML or JSON, but this one begins with '```xml'"),
        ('probability="1"', 'probability="n/a"', "a probability must be from 0 to 10^9, not 'n/a'"),
        ("<tileset", '<!DOCTYPE t [<!ENTITY e "x">]><tileset', "entities"),
    ],
)
def test_bad_tilesets(cli, old, new, message):
    write_tileset(CORNERS)
    Path("set.tsx").write_text(Path("set.tsx").read_text().replace(old, new))
    status, _, err = cli("fill", "set.tsx", "--size", "2x2")
    assert (status, "set.tsx: " in err, message in err) == (2, True, True)


@pytest.mark.skipif(
    not shutil.which("tmxrasterizer") and not os.environ.get("CI"), reason="Tiled is not installed"
)
@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
@pytest.mark.parametrize("source", ["set.tsx", "embedded.tmx"])
def test_tiled_renders_our_map_to_our_pixels(cli, source, suffix):
    write_tileset(CORNERS, extra=ALL_TURNS, name=source)
    Path("maps").mkdir()
    for output in (f"maps/map.{suffix}", "ours.png"):
        assert cli("fill", source, "--size", "12x15", "--seed", 3, "-o", output)[0] == 0
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    command = ["tmxrasterizer", "--no-smoothing", f"maps/map.{suffix}", "theirs.png"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    with Image.open("ours.png") as ours, Image.open("theirs.png") as theirs:
        assert np.array_equal(np.array(ours), np.array(theirs.convert("RGBA")))


@pytest.mark.parametrize(("distance", "possible"), [(9, True), (7, False)])
def test_pins_reach_across_the_map(tmp_path, distance, possible):
    """Eight terrains border only on the next, so the two ends need seven cells between them."""
    corners = [c for c in itertools.product(range(1, 9), repeat=4) if max(c) - min(c) < 2]
    wangids = {k: [slot for corner in c for slot in (0, corner)] for k, c in enumerate(corners)}
    wangtiles = [{"tileid": k, "wangid": wangid} for k, wangid in wangids.items()]
    wangset = {"name": "ramp", "type": "corner", "colors": [{}] * 8, "wangtiles": wangtiles}
    (tmp_path / "r.tsj").write_text(
        json.dumps({"tilewidth": 8, "tileheight": 8, "wangsets": [wangset]})
    )
    pins = {(20, 20): 1, (20, 20 + distance): len(corners)}
    laid = tw.solve(tw.TileFill(tw.load(tmp_path / "r.tsj"), 40, pins=pins), seed=1)
    assert broken_seams(laid.tiles, wangids) == 0 if possible else laid is None
