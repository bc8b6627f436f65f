"""Filling a map that is partly painted: what is laid, and that all else is kept."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import maps
from support.maps import GRASS, WANGIDS, WATER, cells_of, grid_of, island, layer_xml, map_xml

import tilewright as tw
from bench.tiles import broken_seams
from tilewright._puzzles.terrain.answer import painting_of
from tilewright._puzzles.terrain.painting import painted
from tilewright._puzzles.terrain.tiled_reader import read_tileset, read_tilesets
from tilewright._puzzles.terrain.tiled_writer import filled_text

needs_tiled = pytest.mark.skipif(
    not shutil.which("tmxrasterizer") and not os.environ.get("CI"), reason="Tiled is not installed"
)

INFINITE = 'orientation="orthogonal" infinite="1"'
PROPS = """<tileset firstgid="1" name="props" tilewidth="16" tileheight="16">
  <image source="coast.png" width="64" height="16"/></tileset>"""
TWO_TILESETS = PROPS + '<tileset firstgid="101" source="coast.tsx"/>'
EXTRAS = """ <!-- <data encoding="csv">1,2</data> & more -->
 <properties><property name='song' type='file' value='a &amp; b.ogg'/>
  <property name="poem"><![CDATA[<chunk>été</chunk>]]></property></properties>
 <objectgroup name="things"><object id="1" name="a > b" x="1.50" y="2"><point/></object>
 </objectgroup>
"""


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    maps.write_coast()


def erased(gids=None, seed=1):
    gids = island() if gids is None else gids
    return np.where(np.random.default_rng(seed).random(gids.shape) < 0.5, 0, gids)


def corners_that_differ(gids, wangids):
    """Go by where they are drawn, on a staggered map whose odd rows are shifted."""
    tips, colors = {1: (0, 1), 3: (1, 0), 5: (0, -1), 7: (-1, 0)}, {}
    for (row, col), gid in np.ndenumerate(gids):
        for slot, (down, right) in tips.items():
            place = row + down, 2 * col + row % 2 + right
            colors.setdefault(place, set()).add(wangids[gid - 1][slot])
    return sum(len(each) > 1 for each in colors.values())


def run_tiled(*command):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": os.getcwd()}
    subprocess.run(command, env=environment, check=True, capture_output=True)


def pixels_of(path):
    if not path.endswith(".png"):
        run_tiled("tmxrasterizer", "--no-smoothing", path, path := "theirs.png")
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def write_rich(suffix, encoding, origin):
    """The layer to fill is in a group, over one of another tileset. A chunk of it is missing."""
    gids = np.pad(island(), ((0, 22), (0, 18)), constant_values=WATER) + 100
    gids[1:-1, 10:-1] = gids[4:-1, 1:-1] = 0
    props = np.zeros_like(gids)
    props[5, 5] = 0x80000002
    if suffix == "tmx":
        layers = [
            layer_xml(props, encoding, "Props", origin),
            layer_xml(gids, encoding, origin=origin),
        ]
        content = f'{EXTRAS}{layers[0]}<group name="World">{layers[1]}</group>'
        fields = INFINITE if origin else 'orientation="orthogonal"'
        text = map_xml(content, gids.shape, fields, TWO_TILESETS)
    else:
        ground = maps.layer_json(gids, encoding, origin=origin)
        group = {
            "type": "group",
            "name": "World",
            "opacity": 1,
            "visible": True,
            "layers": [ground],
        }
        sheet = {"firstgid": 1, "name": "props", "tilewidth": 16, "tileheight": 16}
        document = {"type": "map", "orientation": "orthogonal", "infinite": bool(origin)}
        document |= {"height": len(gids), "width": len(gids[0]), "tilewidth": 16, "tileheight": 16}
        document["tilesets"] = [
            sheet | {"image": "coast.png"},
            {"firstgid": 101, "source": "coast.tsx"},
        ]
        document["properties"] = [{"name": '"data": [é', "type": "float", "value": 1e-7}]
        document["layers"] = [maps.layer_json(props, encoding, "Props", origin), group]
        text = json.dumps(document, indent=1, ensure_ascii=False)
    Path(f"map.{suffix}").write_bytes(text.replace("\n", "\r\n").encode())
    return f"map.{suffix}"


FORMS = [(s, e) for s in ("tmx", "tmj") for e in maps.ENCODINGS if (s, e) != ("tmj", "xml")]


@pytest.mark.parametrize("origin", [None, (-19, -3)])
@pytest.mark.parametrize(("suffix", "encoding"), FORMS)
def test_a_map_is_filled_in_place_and_all_else_is_kept(cli, suffix, encoding, origin):
    path = write_rich(suffix, encoding, origin)
    before, old = Path(path).read_bytes(), cells_of(path)
    status, _, err = cli("fill", path, "--seed", 1, "-o", path)
    assert (status, "using the layer 'World/Ground'" in err) == (0, True)
    after, gids = Path(path).read_bytes(), grid_of(path)
    assert old.items() < cells_of(path).items()
    assert (gids.shape, broken_seams(gids - 100, WANGIDS)) == ((36, 38), 0)

    # Up to the layer's cells, and after them, every byte is the same.
    start = re.search(rb'(?s)"Ground".*?(<data[^>]*>|"data"|"chunks")', before).end()
    end = (
        before.rindex(b"</data>")
        if suffix == "tmx"
        else -len(b"\r\n    }\r\n   ]\r\n  }\r\n ]\r\n}")
    )
    assert after.startswith(before[:start]) and after.endswith(before[end:])
    assert after.count(b"\n") == after.count(b"\r\n")
    assert cli("fill", path, "-o", path)[0] == 0 and Path(path).read_bytes() == after


@needs_tiled
@pytest.mark.parametrize(
    ("suffix", "encoding", "origin"),
    [
        ("tmx", "xml", None),
        ("tmx", "zstd", (-16, 0)),
        ("tmj", "gzip", None),
        ("tmj", "csv", (0, -16)),
    ],
)
def test_tiled_draws_it_in_either_form_and_from_another_folder(cli, suffix, encoding, origin):
    path = write_rich(suffix, encoding, origin)
    Path("out").mkdir()
    for output in ("ours.png", "out/map.tmx", "out/map.tmj"):
        assert cli("fill", path, "--seed", 1, "-o", output)[0] == 0
    ours, read = pixels_of("ours.png"), []
    assert np.array_equal(pixels_of("out/map.tmx")[: len(ours), : ours.shape[1]], ours)
    for output in ("out/map.tmx", "out/map.tmj"):
        run_tiled("tiled", "--export-map", "json", output, "again.tmj")
        read.append(json.loads(Path("again.tmj").read_text("utf-8")))
    assert read[0] == read[1]
    assert suffix == "tmj" or read[0]["properties"][1]["value"] == "a & b.ogg"


@needs_tiled
def test_the_picture_has_the_layers_that_show(cli):
    top = np.eye(14, 20, dtype=int) * maps.STONE
    looks = ['visible="0"', 'offsetx="5" offsety="3"', 'opacity="0.5"']
    layers = [layer_xml(np.roll(top, 3 * k), name=f"L{k}", fields=s) for k, s in enumerate(looks)]
    Path("map.tmx").write_text(map_xml(layer_xml(erased()) + "".join(layers)))
    assert [cli("fill", "map.tmx", "--seed", 1, "-o", to)[0] for to in ("a.png", "a.tmx")] == [0, 0]
    assert abs(pixels_of("a.png") - pixels_of("a.tmx")[:224, :320].astype(int)).max() <= 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_only_the_numbers_of_the_empty_cells_change(cli, encoding):
    layer = '<layer><data encoding="csv"> 3 ,<!-- 0, -->0,\t3,\n  3,3,3</data></layer>'
    text = map_xml(layer, (2, 3)).replace("UTF-8", encoding[:6].strip("-"))
    Path("map.tmx").write_bytes(text.encode(encoding))
    assert cli("fill", "map.tmx", "-o", "map.tmx")[0] == 0
    assert Path("map.tmx").read_bytes() == text.replace("-->0", "-->3").encode(encoding)


def test_flipped_tiles_are_matched_as_they_are_drawn_and_others_fit_anything(cli):
    tile = maps.CORNERS.index((GRASS, maps.SAND, maps.SAND, maps.SAND)) + 101
    gids = np.zeros((4, 34), int)
    gids[1, 1:33:4], gids[3, 0] = [tile | flips << 29 for flips in range(8)], 2
    maps.write_map(gids, tilesets=TWO_TILESETS)
    status, _, err = cli("fill", "map.tmx", "--seed", 1, "-o", "out.tmx")
    assert (status, "kept 1 tile without labels" in err) == (0, True)
    filled = grid_of("out.tmx")
    assert (filled == gids)[gids != 0].all() and broken_seams(filled[:3] - 100, WANGIDS) == 0


def test_a_rectangle_is_rolled_again(cli):
    maps.write_map(island())
    rolls = []
    for seed in (1, 2, 1):
        assert (
            cli("fill", "map.tmx", "--clear", "12,4:2,13", "--seed", seed, "-o", "out.tmx")[0] == 0
        )
        rolls.append(gids := grid_of("out.tmx"))
        changed = np.argwhere(gids != island())
        assert (changed.min(axis=0) >= (2, 4)).all() and (changed.max(axis=0) <= (12, 13)).all()
        assert broken_seams(gids, WANGIDS) == 0
    assert (rolls[0] != rolls[1]).any() and (rolls[0] == rolls[2]).all()


@pytest.mark.parametrize("data", ['<data encoding="csv"/>', "<data>\n</data>"])
def test_an_empty_layer(cli, data):
    layer = f'<layer name="Ground" width="5" height="3">{data}</layer>'
    for fields, more in (('orientation="orthogonal"', []), (INFINITE, ["--clear", "-1,14:1,18"])):
        Path("map.tmx").write_text(map_xml(layer, fields=fields))
        assert cli("fill", "map.tmx", *more, "-o", "out.tmx")[0] == 0
        assert (grid_of("out.tmx").shape, broken_seams(grid_of("out.tmx"), WANGIDS)) == ((3, 5), 0)
    assert min(cells_of("out.tmx")) == (-1, 14)
    assert "nothing is painted; --clear" in cli("fill", "map.tmx")[2]


@pytest.mark.parametrize("axis", "xy")
def test_an_infinite_staggered_map_keeps_its_alternation(cli, axis):
    """The same cells of a finite map are checked, since that starts at row and column 0."""
    fields = f'orientation="staggered" staggeraxis="{axis}" staggerindex="odd"'
    gids = np.zeros((12, 12), int)
    gids[0, 0], gids[-1, -1] = GRASS, WATER
    text = map_xml(layer_xml(gids, origin=(3, 5)), fields=f'{fields} infinite="1"')
    Path("map.tmx").write_text(text)
    assert cli("fill", "map.tmx", "--seed", 1, "--patch", 3, "-o", "map.tmx")[0] == 0
    for pad, status in (((3, 5), 0), ((2, 4), 1)):
        maps.write_map(np.pad(grid_of("map.tmx"), [(n, 0) for n in pad]), "flat.tmx", fields=fields)
        assert cli("seams", "flat.tmx")[0] == status


def test_a_half_erased_staggered_map(cli):
    fields = 'orientation="staggered" staggeraxis="y" staggerindex="odd"'
    maps.write_map(np.zeros((20, 10), int), fields=fields)
    assert cli("fill", "map.tmx", "--patch", 3, "--seed", 1, "-o", "map.tmx")[0] == 0
    maps.write_map(half := erased(grid_of("map.tmx")), fields=fields)
    assert cli("fill", "map.tmx", "--seed", 2, "-o", "map.tmx")[0] == 0
    filled = grid_of("map.tmx")
    assert (filled == half)[half != 0].all() and corners_that_differ(filled, WANGIDS) == 0
    assert corners_that_differ(filled[1:], WANGIDS) > 0


def test_an_infinite_map_without_holes_says_how_to_widen_it(cli):
    Path("map.tmx").write_text(map_xml(layer_xml(island(), origin=(0, 0)), fields=INFINITE))
    assert "a --clear rectangle can widen them" in cli("fill", "map.tmx")[2]


def test_the_layer_and_the_terrain_set_are_chosen(cli):
    other = Path("coast.tsx").read_text().replace("Coast", "Other")
    tilesets = other.replace("<tileset", '<tileset firstgid="1"') + TWO_TILESETS[len(PROPS) :]
    layers = [layer_xml(erased(island() + 100), name="A", fields=f'id="{k}"') for k in (7, 8)]
    content = layer_xml(0 * island(), name="Empty") + "".join(layers)
    Path("map.tmx").write_text(map_xml(content, tilesets=tilesets))
    status, out, err = cli("fill", "map.tmx", "--json")
    assert (status, np.min(json.loads(out)["tiles"]) > 100) == (0, True)
    assert "layer 'A'" in err and "set 'Coast'" in err
    assert cli("fill", "map.tmx", "--layer", "empty", "-o", "out.tmx")[0] == 0
    assert grid_of("out.tmx", "Empty").max() < 100
    assert "choose one of '#7', '#8'" in cli("fill", "map.tmx", "--layer", "A")[2]
    assert cli("fill", "map.tmx", "--layer", "#7", "-o", "out.tmx")[0] == 0
    assert grid_of("out.tmx", "A").shape == (14, 20)


def test_from_python():
    maps.write_map(gids := erased())
    puzzle = tw.TileFill(tw.load("map.tmx"), clear=[((0, 17), (2, 19))], pins={(0, 19): maps.SAND})
    laid = tw.solve(puzzle, seed=1)
    tw.save(laid, "map.tmx")
    assert grid_of("map.tmx").tolist() == list(map(list, laid.tiles))
    assert (laid.tiles[0][19], broken_seams(laid.tiles, WANGIDS), laid.notes) == (maps.SAND, 0, ())
    assert (grid_of("map.tmx") == gids)[3:][gids[3:] != 0].all()
    with pytest.raises(tw.InputError, match="it is an input"):
        tw.save(laid, "coast.png")


def test_documents_in_memory(monkeypatch):
    files = {"coast.tsx": Path("coast.tsx").read_text()}
    files["m.tmx"] = map_xml(layer_xml(0 * island()), tilesets=TWO_TILESETS)
    Path("coast.tsx").unlink()
    assert [each.name for each in read_tilesets("m.tmx", files.__getitem__)] == ["props", "coast"]
    start = painted(read_tileset("m.tmx", given=files.__getitem__))
    laid = tw.solve(tw.TileFill(start.demanding({(2, 2): WATER, (2, 6): maps.STONE})), seed=1)
    Path("out.tmx").write_text(filled_text(painting_of(laid)))
    gids = grid_of("out.tmx") - 100
    assert (gids[2, 2], gids[2, 6], broken_seams(gids, WANGIDS)) == (WATER, maps.STONE, 0)


def test_more_tile_elements_than_the_xml_parser_takes(cli, monkeypatch):
    monkeypatch.setattr("tilewright._files.documents.MAX_XML_NODES", 250)
    Path("map.tmx").write_text(map_xml(layer_xml(erased(), "xml")))
    assert cli("fill", "map.tmx", "-o", "map.tmx")[0] == 0
    assert broken_seams(grid_of("map.tmx"), WANGIDS) == 0


@pytest.mark.parametrize(
    ("encoding", "old", "new", "message"),
    [
        ("csv", "\n3,", "\n", "layer 'Ground': its size is 280 cells, but its data has 279"),
        ("csv", "\n3,", "\nx,", "not 'x'"),
        ("csv", "\n3,", "\n-3,", "not '-3'"),
        ("csv", '"csv"', '"hex"', "the encoding must be csv or base64"),
        ("xml", 'gid="3"', 'gid="x"', 'expected tiles such as <tile gid="1"/>'),
        ("zlib", '"zlib"', '"zstd"', "its data is damaged"),
        ("zstd", '"zstd"', '"lzma"', "the compression must be"),
        ("gzip", 'height="14" >', 'height="2" >', "its data has more"),
        ("base64", "AAAA", "AA!A", "its data is damaged"),
        ("zlib", 'height="14" >', 'height="999999" >', "the limit is 4,194,304"),
        ("csv", "<layer", '<tileset firstgid="9" source="coast.tsx"/><layer', "too few numbers"),
    ],
)
def test_bad_maps(cli, encoding, old, new, message):
    text = map_xml(layer_xml(island(), encoding)).replace(old, new, 1)
    Path("map.tmx").write_text(text)
    status, _, err = cli("fill", "map.tmx", "-o", "map.tmx")
    assert (status, Path("map.tmx").read_text()) == (2, text)
    assert "map.tmx: " in err and message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("coast.tsx", "--size"),
        ("map.tmx --layer Grund", "did you mean 'Ground'"),
        ("map.tmx --size 5 --layer Ground", "a size makes a new map"),
        ("map.tmx --clear 0,0:14,3", "must be from 0 to 13, not 14"),
        ("map.tmx --clear 3x4", "A rectangle is"),
        ("map.tmx -o coast.tsx", "is saved as"),
        ("map.tmx -o coast.png", "it is an input"),
    ],
)
def test_bad_requests(cli, arguments, message):
    maps.write_map(erased())
    status, _, err = cli("fill", *arguments.split())
    assert status == 2 and message in err


def test_writing_through_a_link_changes_no_path(cli):
    maps.write_map(erased())
    Path("deep").mkdir()
    Path("deep/link.tmx").symlink_to("../map.tmx")
    assert cli("fill", "deep/link.tmx", "-o", "deep/link.tmx")[0] == 0
    assert 'source="coast.tsx"' in Path("map.tmx").read_text() and grid_of("map.tmx").all()
