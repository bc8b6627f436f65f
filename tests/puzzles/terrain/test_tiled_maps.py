"""What a written map keeps of its source, with Tiled itself as the judge."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tilewright._puzzles.terrain.tiled_reader import is_tiled, read_tileset

needs_tiled = pytest.mark.skipif(
    not shutil.which("tmxrasterizer") and not os.environ.get("CI"), reason="Tiled is not installed"
)

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
LAYOUTS = [
    'orientation="isometric"',
    *(
        f'orientation="{kind}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="12"'
        for kind in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    ),
]
GRASS = """<wangsets><wangset name="ground" type="corner" tile="-1">
<wangcolor name="grass" color="#00ff00" tile="-1" probability="1"/>
<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/><wangtile tileid="1" wangid="0,1,0,1,0,1,0,1"/>
</wangset></wangsets>"""
SHEET = '<image source="art.png" width="32" height="24"/>'


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    pixels = np.random.default_rng(1).integers(0, 255, (24, 32, 4), np.uint8)
    pixels[..., 3] = 255 * (pixels[..., 3] > 60)
    Image.fromarray(pixels).save("art.png")


def lawn(extra="", attributes="", image=SHEET):
    sizes = 'tilewidth="16" tileheight="24" tilecount="2" columns="2"'
    return f'<tileset firstgid="1" name="lawn" {sizes} {attributes}>{image}{extra}{GRASS}</tileset>'


def write_map(tilesets, layout='orientation="orthogonal"', cell=(16, 16), name="in.tmx"):
    sizes = f'width="1" height="1" tilewidth="{cell[0]}" tileheight="{cell[1]}"'
    text = f'<map version="1.8" {layout} {sizes}>{tilesets}</map>'
    Path(name).write_text(text, encoding="utf-8")


def fill(source, *outputs, size=(7, 6), **settings):
    laid = tw.solve(tw.TileFill(tw.load(source), size, **settings), seed=1)
    for output in outputs:
        tw.save(laid, output)
    return laid


def run_tiled(*command):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": os.getcwd()}
    subprocess.run(command, env=environment, check=True, capture_output=True)


def pixels_of(path):
    if not path.endswith(".png"):
        run_tiled("tmxrasterizer", "--no-smoothing", os.path.abspath(path), "theirs.png")
        path = "theirs.png"
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def marked_tileset(layout, kind, patterns, extra="", size=(48, 32)):
    """Draw each tile as four marks, red or blue, on the corners or edges that they label."""
    (w, h), side = size, 6 * ("hexagonal" in layout)
    flat_x, flat_y = (side, 0) if 'axis="x"' in layout else (0, side)
    y, x = np.indices((h, w)) + 0.5 - np.array([h / 2, w / 2])[:, None, None]
    u = np.sign(x) * np.maximum(abs(x) - flat_x, 0) / (w / 2 - flat_x)
    v = np.sign(y) * np.maximum(abs(y) - flat_y, 0) / (h / 2 - flat_y)
    # Tiled's top edge is the upper right one, and its top-right corner is on the right.
    spots = {"corner": [(1, 0), (0, 1), (-1, 0), (0, -1)]}
    spots["edge"] = [(0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)]
    art, tiles = np.zeros((len(patterns), h, w, 4), np.uint8), ""
    for tile, colors in enumerate(patterns):
        for (a, b), color in zip(spots[kind], colors, strict=True):
            mark = (np.hypot(u - a, v - b) < 0.3) & (abs(u) + abs(v) <= 1)
            art[tile, mark] = (RED, BLUE)[color - 1]
        wangid = ",".join(f"0,{c}" if kind == "corner" else f"{c},0" for c in colors)
        tiles += f'<wangtile tileid="{tile}" wangid="{wangid}"/>'
    Image.fromarray(np.hstack(list(art))).save("marks.png")
    return f"""<tileset firstgid="1" name="marks" tilewidth="{w}" tileheight="{h}">{extra}
<image source="marks.png"/><wangsets><wangset name="marks" type="{kind}"><wangcolor name="red"/>
<wangcolor name="blue"/>{tiles}</wangset></wangsets></tileset>"""


def clashes(pixels):
    """Count the red pixels that have a blue one within two."""
    red, blue = ((pixels == color).all(axis=-1) for color in (RED, BLUE))
    assert red.any() and blue.any()
    near = np.lib.stride_tricks.sliding_window_view(np.pad(blue, 2), (5, 5)).any(axis=(2, 3))
    return int((red & near).sum())


@needs_tiled
@pytest.mark.parametrize("kind", ["corner", "edge"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_tiled_draws_no_seam_in_any_orientation(layout, kind):
    patterns = [p for p in itertools.product((1, 2), repeat=4) if p[:2] != p[2:] or p[0] == p[1]]
    write_map(marked_tileset(layout, kind, patterns), layout, (48, 32))
    laid = fill("in.tmx", "out.tmx", "ours.png", size=(23, 14), pins={(5, 4): 1, (20, 13): 14})
    theirs = pixels_of("out.tmx")
    assert (clashes(theirs), laid.tiles[5][4], laid.tiles[20][13]) == (0, 1, 14)
    assert np.array_equal(pixels_of("ours.png"), theirs)
    tw.save(tw.TileMap(laid.tiles[1::2] + laid.tiles[::2], 1, laid.tileset), "shuffled.png")
    assert clashes(pixels_of("shuffled.png")) > 0


@needs_tiled
@pytest.mark.parametrize(
    ("layout", "size", "ways"),
    [
        (LAYOUTS[0], (48, 32), 4),
        (LAYOUTS[0], (32, 32), 8),
        (LAYOUTS[3], (32, 32), 8),
        (LAYOUTS[7], (32, 32), 4),
    ],
)
@pytest.mark.parametrize("kind", ["corner", "edge"])
def test_flipped_diamonds_and_hexagons_still_meet(layout, size, ways, kind):
    turns = '<transformations hflip="1" vflip="1" rotate="1"/>'
    patterns = list(itertools.product((1, 2), repeat=4))
    write_map(marked_tileset(layout, kind, patterns, turns, size), layout, size)
    laid = fill("in.tmx", "out.tmj", "ours.png", size=15)
    assert len({gid >> 28 for row in laid.tiles for gid in row}) == ways
    assert clashes(theirs := pixels_of("out.tmj")) == 0
    assert np.array_equal(pixels_of("ours.png"), theirs)


def test_staggered_cells_meet_across_two_rows():
    layout = 'orientation="staggered" staggeraxis="y" staggerindex="odd"'
    write_map(marked_tileset(layout, "corner", [(1,) * 4, (2,) * 4]), layout, (48, 32))
    puzzle = tw.TileFill(tw.load("in.tmx"), (3, 1), pins={(0, 0): 1, (2, 0): 2})
    assert tw.solve(puzzle) is None
    assert "red at its bottom-right, but [2, 0] has blue at its top-left" in puzzle.notes[0]


def test_a_turned_hexagon_is_not_pinned():
    write_map(lawn(), 'orientation="hexagonal" hexsidelength="8"')
    with pytest.raises(tw.InputError, match="turned hexagon"):
        fill("in.tmx", pins={(0, 0): 0x10000001})


@needs_tiled
@pytest.mark.parametrize(
    "layout",
    [f'orientation="orthogonal" renderorder="{order}"' for order in ("right-down", "left-up")]
    + [LAYOUTS[0], LAYOUTS[2], LAYOUTS[8]],
)
def test_overlapping_offset_and_animated_tiles_are_drawn_as_tiled_does(layout):
    frames = '<frame tileid="1" duration="9"/><frame tileid="0" duration="9"/>'
    extra = f'<tileoffset x="-3" y="5"/><tile id="0"><animation>{frames}</animation></tile>'
    write_map(lawn(extra), layout, (14, 16))
    fill("in.tmx", "out.tmx", "out.tmj", "ours.png")
    assert np.array_equal(pixels_of("ours.png"), pixels_of("out.tmx"))
    assert np.array_equal(pixels_of("ours.png"), pixels_of("out.tmj"))


@pytest.mark.parametrize(
    ("mode", "box"), [("stretch", (64, 48)), ("preserve-aspect-fit", (32, 48))]
)
def test_tiles_are_scaled_to_the_grid(mode, box):
    write_map(lawn(attributes=f'tilerendersize="grid" fillmode="{mode}"'), cell=(64, 48))
    fill("in.tmx", "out.tmx", "ours.png", size=1, pins={(0, 0): 1})
    tile = pixels_of("art.png")[:, :16].repeat(2, axis=0).repeat(box[0] // 16, axis=1)
    tile[tile[..., 3] == 0] = 0
    assert np.array_equal(pixels_of("ours.png")[:, 32 - box[0] // 2 : 32 + box[0] // 2], tile)
    assert f'tilerendersize="grid" fillmode="{mode}"' in Path("out.tmx").read_text()


@pytest.mark.parametrize(
    ("grid", "expected"),
    [("isometric", ("isometric", "16", "8")), ("orthogonal", ("orthogonal", "16", "24"))],
)
def test_a_tileset_on_its_own_is_laid_on_its_grid(grid, expected):
    Path("set.tsx").write_text(lawn(f'<grid orientation="{grid}" width="16" height="8"/>'))
    fill("set.tsx", "out.tmx")
    root = ElementTree.parse("out.tmx").getroot()
    assert tuple(map(root.get, ("orientation", "tilewidth", "tileheight"))) == expected


RICH = """<tileoffset x="1" y="-2"/><grid orientation="isometric" width="16" height="8"/>
<transformations hflip="1" vflip="0" rotate="0" preferuntransformed="1"/>
<properties><property name="count" type="int" value="-3"/><property name="007" value="007"/>
<property name="wet" type="bool" value="false"/><property name="f" type="float" value="0.5"/>
<property name="sound" type="file" value="sounds/step.ogg"/><property name="poem">a
b</property><property name="kit" type="class" propertytype="Kit"><properties>
<property name="image" value="no path"/><property name="on" type="bool" value="true"/></properties>
</property></properties>
<tile id="1" type="12" probability="0.25"><objectgroup draworder="index">
<object id="1" x="1.5" y="2" width="3" height="4"><ellipse/></object>
<object id="2" name="rim" x="0" y="0" visible="0"><polygon points="0,0 4,-1.5 2,3"/></object>
<object id="3" x="0" y="0" width="9" height="9"><text wrap="1">42</text></object></objectgroup>
<animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation></tile>"""


@needs_tiled
@pytest.mark.parametrize("source", ["in.tmx", "in.tmj"])
@pytest.mark.parametrize("output", ["maps/out.tmx", "maps/out.tmj"])
def test_tiled_finds_everything_again_in_either_form(source, output):
    def as_tiled_reads(path, copy):
        run_tiled("tiled", "--export-map", "json", path, copy)
        return json.loads(Path(copy).read_text())

    music = '<properties><property name="music" type="file" value="a.ogg"/></properties>'
    layout = f'{LAYOUTS[6]} renderorder="left-up" backgroundcolor="#102030"'
    write_map(music + lawn(RICH, 'objectalignment="top"'), layout)
    Path("maps").mkdir()
    before = as_tiled_reads("in.tmx", "in.tmj")
    fill(source, output, size=1)
    after = as_tiled_reads(output, "again.tmj")
    assert before["tilesets"][0]["tiles"][0]["animation"] and before["properties"]
    ours = {"layers": 0, "nextlayerid": 0}
    assert after | ours == before | ours


def test_an_embedded_image(cli):
    data = base64.b64encode(Path("art.png").read_bytes()).decode()
    write_map(lawn())
    fill("in.tmx", "expected.png")
    write_map(lawn(image=f'<image format="png"><data encoding="base64">\n{data}\n</data></image>'))
    fill("in.tmx", "out.tmx", "ours.png")
    assert ElementTree.parse("out.tmx").findtext("tileset/image/data").strip() == data
    assert np.array_equal(pixels_of("ours.png"), pixels_of("expected.png"))
    status, _, err = cli("fill", "in.tmx", "--size", 2, "-o", "out.tmj")
    assert (status, "embedded image" in err, Path("out.tmj").exists()) == (2, True, False)


@needs_tiled
@pytest.mark.parametrize("source", ["link/set.tsx", "link/in.tmx", "deep/real/set.tsx", "one.tsx"])
@pytest.mark.parametrize("art", ["art.png", "deep/art.png"])
def test_images_are_found_through_symbolic_links(source, art):
    """`link/../art.png` is one file to Tiled and another to the system."""
    Path("deep/real").mkdir(parents=True)
    Path("link").symlink_to("deep/real")
    Path("one.tsx").symlink_to("deep/real/set.tsx")
    if art == "art.png" and not source.startswith("link"):
        art = "deep/art.png"
    Path("art.png").rename(art)
    Path("link/set.tsx").write_text(text := lawn().replace("art.png", "../art.png"))
    write_map(text, name="link/in.tmx")
    fill(source, "ours.png", "out.tmx", "link/out.tmx")
    for path in ("out.tmx", "link/out.tmx", "deep/real/out.tmx"):
        assert np.array_equal(pixels_of("ours.png"), pixels_of(path))


def test_any_tileset_of_a_map_can_be_chosen():
    Path("set.tsx").write_text(lawn().replace("ground", "road"))
    bare = '<tileset firstgid="1" name="things" tilewidth="8" tileheight="8"/>'
    others = '<tileset firstgid="7" source="set.tsx"/><tileset firstgid="9" source="gone.tsx"/>'
    write_map(bare + lawn().replace('firstgid="1"', 'firstgid="5"') + others, LAYOUTS[0])
    assert tw.load("in.tmx").wangsets == ("ground", "road")
    for name, expected in (("ground", {"name": "lawn"}), ("road", {"source": "set.tsx"})):
        fill("in.tmx", "out.tmj", wangset=name)
        written = json.loads(Path("out.tmj").read_text())
        assert written["tilesets"][0].items() >= (expected | {"firstgid": 1}).items()
        assert (written["orientation"], written["tileheight"]) == ("isometric", 16)
    with pytest.raises(tw.InputError, match=r"no terrain set 'sea'.*gone\.tsx"):
        fill("in.tmx", wangset="sea")


def test_an_unknown_orientation_is_refused():
    write_map(lawn(), 'orientation="spherical"')
    with pytest.raises(tw.InputError, match=r"in\.tmx: .*orientation must be .*'spherical'"):
        tw.load("in.tmx")


def test_a_file_is_known_by_its_content():
    write_map(lawn())
    fill("in.tmx", "out.tmj")
    prologue = '<?xml version="1.0"?>\n<!-- a > b -->\n<!DOCTYPE map SYSTEM "map.dtd">\n'
    for text in (Path("out.tmj").read_text(), prologue + Path("in.tmx").read_text(), lawn()):
        Path("file").write_text(text)
        assert is_tiled(text.split("\n")) and read_tileset("file").wangsets == ("ground",)
    assert not any(is_tiled([text]) for text in ("", "<puzzle/>", '{"tiles": []}', "map tileset"))


@pytest.mark.skipif(os.name != "posix", reason="only there does the locale decode arguments")
def test_arguments_and_file_names_in_an_ascii_locale():
    def run(*arguments):
        ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        command = [sys.executable, "-m", "tilewright", *arguments, "--seed", "1", "--json"]
        done = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, check=True)
        return json.loads(done.stdout)

    Path("art.png").rename("été.png")
    write_map(lawn().replace("ground", "Côte").replace("art", "été"), name="île.tmx")
    run("fill", "île.tmx", "--size", "2", "--wangset", "Côte", "-o", "forêt.png")
    assert Path("forêt.png").exists()
    assert "Γ" in "".join(map("".join, run("wordsearch", "--words", "γάτα", "--size", "4")["grid"]))
