"""Sprite sheets and tilesets, against a brute force that lays whole tiles around each pixel."""

import itertools
import json
import random
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_opening
from support import ROOT, png
from support.roads import DIRT, GRASS, PALETTE, RUT, road_sheet

import tilewright as tw

STEPS = {"above": (-1, 0), "right": (0, 1), "below": (1, 0), "left": (0, -1)}
STEPS |= {
    f"{a} {b}": (STEPS[a][0], STEPS[b][1]) for a in ("above", "below") for b in ("left", "right")
}
ROADS = "roads.png --tile-size 16 --margin 1 --spacing 1"
DIRT_RULE = "--color c9a063 --tolerance 16"
FAULTS = [(1, 63), (1, 64), (1, 65), (33, 18), (33, 19), (33, 20)]


@pytest.fixture
def edges(cli):
    road_sheet().save("roads.png")
    return lambda line: cli("edges", *line.split())


def records(result):
    assert result[0] == 0, result[2]
    return {each["tile"]: each for each in map(json.loads, result[1].splitlines())}


def lying(array, degrees, mirrored):
    return np.rot90(array[:, ::-1] if mirrored else array, -degrees // 90)


def ways_of(rotate, across, down, shape):
    """Find the ways to lie by trying the moves that are allowed, until none is new."""
    probe = np.arange(shape[0] * shape[1]).reshape(shape)
    moves = [np.rot90] * rotate + [np.fliplr] * across + [np.flipud] * down
    seen = [probe]
    for array in seen:
        seen += [m(array) for m in moves if not any(np.array_equal(m(array), s) for s in seen)]
    every = itertools.product((0, 90, 180, 270), (False, True))
    fitting = [array for array in seen if array.shape == shape]
    return [w for w in every if any(np.array_equal(lying(probe, *w), s) for s in fitting)]


def fit(laid):
    """Tell whether tiles, each a step and its 3x3 terrains, agree wherever they touch."""
    at = {}
    return all(
        at.setdefault((2 * step[0] + r, 2 * step[1] + c), terrain) == terrain
        for step, terrains in laid
        for (r, c), terrain in np.ndenumerate(terrains)
    )


def touches(pixel, step, art):
    cells = np.argwhere(art) + np.multiply(step, art.shape)
    return bool((abs(cells - pixel).max(axis=1, initial=0) <= 1).any())


def brute_force(arts, terrains, ways):
    """Give (tile, pixel, round) triples, and the art as each round found it."""
    history, removed, full = [list(arts)], set(), np.ones_like(arts[0])
    for number in itertools.count(1):
        now = history[-1]
        laid = [
            (lying(a, *w), lying(t, *w)) for a, t in zip(now, terrains, strict=True) for w in ways
        ]
        history.append([art.copy() for art in now])
        for pixel, _ in np.ndenumerate(full):
            near = [step for step in STEPS.values() if touches(pixel, step, full)]
            clear = [
                {t.tobytes(): (step, t) for art, t in laid if not touches(pixel, step, art)}
                for step in near
            ]
            for tile in (k for k, art in enumerate(now) if near and art[pixel]):
                own = (0, 0), terrains[tile]
                beside = [[one for one in some.values() if fit([own, one])] for some in clear]
                if any(map(fit, itertools.product(*beside))):
                    removed.add((tile, pixel, number))
                    history[-1][tile][pixel] = False
        if all(found != number for *_, found in removed):
            return removed, history


def tileset(body, size=(16, 16), more=""):
    return f'<tileset name="t" tilewidth="{size[0]}" tileheight="{size[1]}" {more}>{body}</tileset>'


def wangset(kind, terrains):
    ring = ([0, 0, 1, 2, 2, 2, 1, 0], [1, 2, 2, 2, 1, 0, 0, 0])
    tiles = (
        f'<wangtile tileid="{k}" wangid="{",".join(map(str, each[ring]))}"/>'
        for k, each in enumerate(terrains)
    )
    colors = '<wangcolor name="a"/><wangcolor name="b"/>'
    return (
        f'<wangsets><wangset name="w" type="{kind}">{colors}{"".join(tiles)}</wangset></wangsets>'
    )


@pytest.mark.parametrize("kind", [None, "corner", "edge", "mixed"])
def test_random_tilesets(edges, kind):
    used = {"corner": "101000101", "edge": "010101010", "mixed": "111101111", None: "0" * 9}[kind]
    used, later, spared = np.array(list(used), int).reshape(3, 3), 0, 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        rotate, across, down = (bool(seed >> bit & 1) for bit in range(3))
        height = rng.integers(2, 6)
        shape = (height, height if seed % 3 else rng.integers(2, 6))
        arts = rng.random((rng.integers(1, 5), *shape)) < rng.uniform(0.5, 0.9)
        terrains = (1 + (rng.random((len(arts), 3, 3)) < 0.2)) * used
        Image.fromarray(~np.hstack(arts)).save("art.png")
        allowed = f'<transformations rotate="{rotate:d}" hflip="{across:d}" vflip="{down:d}"/>'
        sets = wangset(kind, terrains) if kind else ""
        Path("t.tsx").write_text(tileset(f'<image source="art.png"/>{allowed}{sets}', shape[::-1]))
        found = records(edges("t.tsx --json -o fixed.png"))

        ways = ways_of(rotate, across, down, shape)
        removed, history = brute_force(arts, terrains, ways)
        reasons = [(tile, reason) for tile, each in found.items() for reason in each["reasons"]]
        assert {(tile, tuple(r["cell"]), r["round"]) for tile, r in reasons} == removed, seed
        with Image.open("fixed.png") as fixed:
            assert np.array_equal(~np.array(fixed), np.hstack(history[-1]))
        for tile, reason in reasons:
            laid = [((0, 0), terrains[tile])]
            for n in reason["neighbors"]:
                way, step = (n["degrees"], n["mirrored"]), STEPS[n["position"]]
                art = lying(history[reason["round"] - 1][n["tile"]], *way)
                assert way in ways and not touches(reason["cell"], step, art)
                laid.append((step, lying(terrains[n["tile"]], *way)))
            assert fit(laid)
        assert found[0]["alone"] == len(brute_force(arts[:1], terrains[:1], ways)[0])
        later += any(number > 1 for *_, number in removed)
        spared += bool(removed) and any(art[0].any() for art in history[-1])
    assert later > 3 and spared > 3


@pytest.mark.parametrize("flip", [False, True])
def test_tiles_that_are_never_turned(flip):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        arts = rng.random((rng.integers(1, 3), *[rng.integers(2, 6)] * 2)) < 0.7
        patterns = [["".join("-X"[int(cell)] for cell in row) for row in art] for art in arts]
        repair = tw.TileMatch(rotate=False, flip=flip).repair(*patterns)
        ways = ways_of(False, flip, flip, arts[0].shape)
        removed, _ = brute_force(arts, np.zeros((len(arts), 3, 3)), ways)
        assert {(r.tile, r.cell, r.round) for r in repair.removals} == removed


def test_no_smaller_repair_exists():
    """Of all the subsets of a small set's cells that strand nothing, the repair is the largest."""
    rng, judge = random.Random(1), tw.TileMatch(rotate=False)
    for _ in range(15):
        cells = rng.choices("X-", (3, 1), k=9)
        subsets = itertools.product(*({cell, "-"} for cell in cells))
        patterns = (["".join(each[k : k + 3]) for k in (0, 3, 6)] for each in subsets)
        most = max("".join(p).count("X") for p in patterns if not judge.uncolor(p))
        whole = ["".join(cells[k : k + 3]) for k in (0, 3, 6)]
        assert judge.uncolor(whole) == cells.count("X") - most


def test_a_stripe_crosses_only_if_it_is_never_turned(edges):
    assert edges("--check -- -----/-----/-----/-----/XXXXX")[0] == 1
    assert edges("--check --no-rotate -- -----/XXXXX/-----/-----/-----")[0] == 0
    assert edges("--check --no-rotate --flip -- -----/XXXXX/-----/-----/-----")[0] == 1


def changed(before, after):
    with Image.open(before) as old, Image.open(after) as new:
        assert (old.mode, old.size, old.getpalette()) == (new.mode, new.size, new.getpalette())
        old, new = np.atleast_3d(old), np.atleast_3d(new)
    return {(r, c): new[r, c].tolist() for r, c in np.argwhere((old != new).any(axis=2)).tolist()}


def test_the_manuals_sheet(edges):
    assert not changed("roads.png", ROOT / "docs/images/roads.png")
    status, out, err = edges(f"{ROADS} {DIRT_RULE} -o fixed.png")
    assert (status, err) == (0, "")
    assert out in (ROOT / "docs/sheets.md").read_text("utf-8")
    assert changed("roads.png", "fixed.png") == {pixel: [GRASS] for pixel in FAULTS}
    assert edges(f"{ROADS} {DIRT_RULE} --check")[:2] == (1, "")
    assert edges(f"{ROADS} {DIRT_RULE} --tiles 0-2,4,6-7 --check")[:2] == (0, "")
    assert edges(f"{ROADS} {DIRT_RULE} -o roads.png")[0] == 0
    assert edges(f"{ROADS} {DIRT_RULE} --check")[:2] == (0, "")


@pytest.mark.parametrize(
    "rule",
    [
        f"--color {PALETTE[DIRT]} --color {PALETTE[RUT].upper()}",
        "--color C9A063,rgb(189,147,88)",
        "--background 5fa851 --tolerance 23",
        "--color 201,160,99 --color 189,147,88",
        "--background 95,168,81 --tolerance 23",
        "--color tan --tolerance 52 --background 5fa851",
    ],
)
def test_ways_to_state_the_pattern(edges, rule):
    assert edges(f"{ROADS} {rule} -o fixed.png")[0] == 0
    assert changed("roads.png", "fixed.png") == {pixel: [GRASS] for pixel in FAULTS}


def levels(*values):
    return b"tRNS", struct.pack(f">{len(values)}H", *values)


COLORS = b"PLTE", bytes([250, 240, 200, 9, 9, 90, 250, 240, 200, 0, 0, 0])
# A color type and depth; the pattern's pixel, the background's, and a rarer background pixel.
FORMATS = [
    (0, 1, (0,), (1,), (1,), []),
    (0, 2, (1,), (2,), (3,), []),
    (0, 4, (15,), (5,), (5,), [levels(5)]),
    (0, 8, (20,), (200,), (255,), []),
    (0, 8, (255,), (7,), (7,), [levels(7)]),
    (0, 16, (20_001,), (50_003,), (50_004,), []),
    (0, 16, (1001,), (1000,), (1000,), [levels(1000)]),
    (2, 8, (9, 9, 90), (250, 240, 200), (255, 255, 255), [(b"gAMA", b"\0\0\xb1\x8f")]),
    (2, 8, (255, 255, 0), (255, 0, 255), (255, 0, 255), [levels(255, 0, 255)]),
    (2, 16, (1, 258, 9001), (60_001, 50_002, 40_003), (60_002, 50_002, 40_003), []),
    (2, 16, (500, 600, 701), (500, 600, 700), (500, 600, 700), [levels(500, 600, 700)]),
    (3, 2, (1,), (2,), (0,), [COLORS]),
    (3, 4, (0,), (3,), (1,), [COLORS, (b"tRNS", b"\xff\x10\xff\0")]),
    (3, 8, (3,), (2,), (0,), [COLORS]),
    (4, 8, (255, 200), (33, 0), (34, 90), []),
    (4, 16, (65_000, 40_001), (12_345, 3), (12_346, 3), []),
    (6, 8, (9, 9, 90, 255), (250, 240, 200, 255), (255, 255, 255, 200), []),
    (6, 8, (255, 255, 255, 255), (1, 2, 3, 0), (0, 0, 0, 0), []),
    (6, 16, (60_001, 2, 3, 65_534), (4, 5, 6, 7), (4, 5, 6, 8), []),
]


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("case", FORMATS, ids=lambda case: f"type{case[0]}-{case[1]}")
def test_only_the_stranded_pixels_of_any_png_change(edges, case, interlaced):
    color_type, depth, ink, ground, rare, chunks = case
    before = ["--X----X--", "--X--o-X--", "XXXXXXXXXX", "-oX----X--", "X-X----X--"]
    after = [*before[:4], "--X----X--"]
    before, after = (
        [[{"X": ink, "-": ground, "o": rare}[mark] for mark in row] for row in rows]
        for rows in (before, after)
    )
    for line, cols in (("--tile-size 5", 10), ("", 5)):
        data = png.encode([row[:cols] for row in before], color_type, depth, chunks, interlaced)
        Path("s.png").write_bytes(data)
        assert edges(f"s.png {line} -o s.png")[0] == 0
        pixels, kept = png.decode(Path("s.png").read_bytes())
        assert pixels == [row[:cols] for row in after]
        assert kept == [(b"IHDR", data[16:29]), *chunks, (b"tEXt", b"Author\0me"), (b"IEND", b"")]


@pytest.mark.parametrize("suffix", ["bmp", "gif", "tga", "tiff"])
def test_other_formats_are_repaired_as_png(edges, suffix):
    road_sheet().save(f"roads.{suffix}")
    assert edges(f"{ROADS.replace('png', suffix)} {DIRT_RULE} -o fixed.png")[0] == 0
    assert list(changed(f"roads.{suffix}", "fixed.png")) == FAULTS


def test_each_tile_is_repaired_with_its_own_background(edges):
    art = np.zeros((4, 12, 3), np.uint8)
    art[1:, :4], art[1:, 4:8] = (0, 200, 0), (0, 0, 200)
    art[3, 7] = (0, 200, 0)
    Image.fromarray(art).save("s.png")
    assert edges("s.png --tile-size 4 --color black -o fixed.png")[0] == 0
    paint = changed("s.png", "fixed.png")
    assert (paint[0, 1], paint[0, 5], paint[0, 9]) == ([0, 200, 0], [0, 0, 200], [0, 200, 0])
    assert edges("s.png --tile-size 4 --color black --background gold -o fixed.png")[0] == 0
    assert {tuple(each) for each in changed("s.png", "fixed.png").values()} == {(255, 215, 0)}


def test_empty_places_and_plain_tiles(edges):
    art = np.zeros((3, 12, 4), np.uint8)
    art[:, :6], art[:, 9:] = (0, 0, 0, 255), (255, 255, 255, 255)
    Image.fromarray(art).save("s.png")
    _, out, err = edges("s.png --tile-size 3")
    assert "wholly transparent: tile 2" in err and "if it is dark" in err
    assert "16 pixels to repaint, in tiles 0-1" in out and "the border of tile 3" in out
    assert edges("s.png --tile-size 3 --alone --check")[0] == 0
    assert list(found := records(edges("s.png --tile-size 3 --tiles 1,3 --json"))) == [1, 3]
    assert (found[1]["x"], found[1]["reasons"][0]["neighbors"][0]["tile"]) == (3, 3)
    assert "2 pixels at the right" in edges("s.png --tile-size 5x3")[2]


def test_a_tileset_with_a_transparent_color(edges):
    image = f'<image source="art/roads.png" trans="{PALETTE[GRASS][1:]}"/>'
    Path("art").mkdir()
    art = np.array(road_sheet().convert("RGB"))
    art[(art == (0x4C, 0x91, 0x45)).all(axis=2)] = grass = [0x5F, 0xA8, 0x51]
    Image.fromarray(art).save("art/roads.png")
    shutil.copy("art/roads.png", "before.png")
    own = tileset(image, more='margin="1" spacing="1" firstgid="1"')
    Path("t.tsx").write_text(own)
    Path("m.tmx").write_text("<map>" + own + own.replace('"t"', '"u"') + "</map>")
    fields = {"tilewidth": 16, "tileheight": 16, "margin": 1, "spacing": 1}
    fields |= {"image": "art/roads.png", "transparentcolor": PALETTE[GRASS]}
    Path("t.json").write_text(json.dumps(fields))
    assert "never turned" in edges("t.tsx")[1] and "--tileset" in edges("m.tmx")[2]
    for source in ("t.tsx", "t.json", "m.tmx --tileset U"):
        assert records(edges(f"{source} --rotate --json"))[0]["total"] == len(FAULTS)
    assert "it is an input" in edges("t.tsx -o art/roads.png --show floor")[2]
    assert edges("t.tsx --rotate -o art/roads.png")[0] == 0
    assert changed("before.png", "art/roads.png") == dict.fromkeys(FAULTS, grass)


def test_a_collection_of_images(edges):
    sheet, cut = road_sheet(), '<tile id="9" x="18" y="18" width="16" height="16">'
    sheet.crop((52, 1, 68, 17)).convert("RGBA").save("flared.png")
    Image.new("RGB", (16, 16), PALETTE[DIRT]).save("square.png")
    tiles = f'{cut}<image source="roads.png"/></tile>'
    for number, name in enumerate(["flared", "square"], 2):
        tiles += f'<tile id="{number}"><image source="{name}.png"/></tile>'
    Path("t.tsx").write_text(tileset(tiles))
    assert "must be a folder" in edges(f"t.tsx {DIRT_RULE} -o fixed.png")[2]
    Path("out").mkdir()
    found = records(edges(f"t.tsx {DIRT_RULE} --rotate --json -o out"))
    assert {tile: each["uncolor"] for tile, each in found.items()} == {2: 3, 3: 36, 9: 3}
    assert list(changed("roads.png", "out/roads.png")) == FAULTS[3:]
    assert changed("flared.png", "out/flared.png")[0, 12] == [0x5F, 0xA8, 0x51, 255]
    assert changed("square.png", "out/square.png")[0, 0] == [0x5F, 0xA8, 0x51]

    Path("t.tsx").write_text(tileset(tiles + '<tile id="4"><image source="roads.png"/></tile>'))
    assert "tile 4 is 69x35, but tile 2 is 16x16" in edges("t.tsx")[2]
    assert edges("t.tsx --tiles 2-3,9")[0] == 0


def test_the_pictures_show_the_art_and_its_faults(edges):
    def count(color):
        """Count the art's pixels, each 12 wide here, and not the thin strokes of captions."""
        with Image.open("p.png") as image:
            same = (np.array(image)[..., :3] == list(bytes.fromhex(color[1:]))).all(axis=2)
        return round(binary_opening(same, np.ones((6, 6))).sum() / 12**2)

    assert edges(f"{ROADS} {DIRT_RULE} --show marks -o p.png")[0] == 0
    assert count("#e0382e") == len(FAULTS)
    assert count(PALETTE[DIRT]) > 0 == count(PALETTE[GRASS])
    assert edges(f"{ROADS} {DIRT_RULE} --tiles 5 --show floor -o p.png")[0] == 0
    assert count("#e0382e") == 16 * 3 and count(PALETTE[GRASS])
    for name in ("a.svg", "b.svg", "a.pdf"):
        assert edges(f"{ROADS} {DIRT_RULE} --seed 3 -o {name}")[0] == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roads.png", "69x35, but a tile must be square; for a sheet"),
        ("roads.png --margin 1", "--margin is for a sheet"),
        ("XX/X- --color red", "--color is for an image"),
        ("XX/X- --show marks -o p.png", "--show marks is for a sheet"),
        ("roads.png --tile-size big", "must be like 16 or 16x24"),
        ("roads.png --tile-size 0", "at least 2x2"),
        ("roads.png --tile-size 40", "no tile of 40x40 fits in 69x35"),
        ("none.png --tile-size 4", "none.png: cannot read the image"),
        ("short.png --tile-size 4", "short.png: cannot read the image"),
        ("t.tsx --tile-size 4", "a tileset has its own"),
        ("t.tsx --wangset Coast", "it has no terrain set"),
        ("t.tsx --alone --mixed", "--alone cannot be used with --mixed"),
        ("t.tsx roads.png", "only one file"),
        ("iso.tsx", "its tiles are isometric"),
        (f"{ROADS} --tiles 3-8", "no tile 8, only tiles 0-7"),
        (f"{ROADS} --tiles 3-1", "must be like 0-5,8"),
        (f"{ROADS} --color c9a060", "the nearest is #c9a063, at --tolerance 3"),
        (f"{ROADS} --background white", "no pixel of the tiles is #ffffff"),
        (f"{ROADS} --background transparent", "no pixel of the tiles is transparent"),
        (f"{ROADS} --color 300,0,0", "is not a color"),
        (f"{ROADS} --color ffc9a063", "without its alpha"),
        (f"{ROADS} --color gren", "did you mean 'green'"),
        (f"{ROADS} --tolerance 9", "--tolerance needs"),
        (f"{ROADS} {DIRT_RULE} --background bd9358", "is within the pattern"),
        (f"{ROADS} {DIRT_RULE} --background red -o p.png", "no place for the color #ff0000"),
        (f"{ROADS} --show floor -o roads.png", "it is an input"),
        (f"{ROADS} -o out", "out: there is no such folder"),
        (f"{ROADS} -o p.bmp", "a sheet is saved as .png"),
    ],
)
def test_bad_input(edges, line, message):
    Path("short.png").write_bytes(Path("roads.png").read_bytes()[:-60])
    Path("t.tsx").write_text(tileset('<image source="roads.png"/>'))
    Path("iso.tsx").write_text(
        tileset('<image source="roads.png"/><grid orientation="isometric"/>')
    )
    status, out, err = edges(line)
    assert (status, out) == (2, "") and message in err
    assert not Path("p.png").exists()
