"""Parts to print and to cut, read back by other libraries and measured."""

import itertools
import math
import random
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import trimesh

import tilewright as tw
from tilewright._draw.solids import Workshop
from tilewright._grids.grid import GRIDS

CUBE = list(itertools.product(range(3), repeat=3))
# Its ends meet along an edge; it has two dents that meet at a corner; it is hollow.
HOOK = [(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1), (1, 1, 0)]
DENTED = [c for c in itertools.product(range(2), repeat=3) if c not in [(0, 0, 0), (1, 1, 1)]]
HOLLOW = [cell for cell in CUBE if cell != (1, 1, 1)]


def bodies(path):
    """An STL file has only loose triangles, so this also shows that no two surfaces touch."""
    mesh = trimesh.load_mesh(path)
    assert mesh.is_watertight and mesh.is_winding_consistent and mesh.area_faces.min() > 0
    split = mesh.split(only_watertight=False, repair=False, engine="scipy")
    # The fans of two surfaces that met at a corner would make this odd.
    assert all(body.euler_number % 2 == 0 for body in split)
    assert sum(len(body.vertices) for body in split) == len(mesh.vertices)
    return split


def are_apart(boxes):
    pairs = itertools.combinations(boxes, 2)
    return all((a[1][:2] < b[0][:2]).any() or (b[1][:2] < a[0][:2]).any() for a, b in pairs)


def shrunk_volume(cells, cell, gap):
    """Each cell keeps its core, and each face, edge or corner its slab if it is wholly inside."""
    cells, size = set(cells), len(cells[0])
    volume = 0
    for start, reach in itertools.product(cells, itertools.product((1, 2), repeat=size)):
        steps = itertools.product(*map(range, reach))
        if all(tuple(np.add(start, step)) in cells for step in steps):
            volume += math.prod(gap if side == 2 else cell - gap for side in reach)
    return volume


def grown(grid, size, seed):
    chance, cells = random.Random(seed), [grid.origins[0]]
    while len(cells) < size:
        near = chance.choice(grid.neighbors(chance.choice(cells), grid.sides))
        cells += [near] * (near not in cells)
    return cells


def rings_of(path):
    if path.suffix == ".dxf":
        drawing = ezdxf.readfile(path)
        assert drawing.units == ezdxf.units.MM and not drawing.audit().has_errors
        assert all(line.closed for line in drawing.modelspace())
        return [np.array(line.get_points("xy")) for line in drawing.modelspace()]
    root = ElementTree.parse(path).getroot()
    width, height = root.get("viewBox").split()[2:]
    assert (root.get("width"), root.get("height")) == (f"{width}mm", f"{height}mm")
    texts = [text for shape in root for text in re.findall("M ([^Z]*) Z", shape.get("d"))]
    rings = [np.array([p.split(",") for p in text.split(" L ")], float) for text in texts]
    assert all(((ring > 0) & (ring < (float(width), float(height)))).all() for ring in rings)
    return [ring * (1, -1) for ring in rings]


def area(ring):
    (x, y), (after_x, after_y) = ring.T, np.roll(ring, -1, axis=0).T
    return (x @ after_y - y @ after_x) / 2


@pytest.mark.parametrize(
    ("name", "pieces"),
    [("pentominoes-6x10", 12), ("soma", 7), ("hexiamonds", 12), ("tetrahexes", 7)],
)
def test_examples_are_watertight_and_lie_apart_on_the_bed(cli, name, pieces):
    assert cli("export", name, "-o", "p.stl") == (0, "", "")
    found = bodies("p.stl")
    assert len(found) == pieces + 1 and are_apart([body.bounds for body in found])
    assert all(body.volume > 0 and abs(body.bounds[0, 2]) < 1e-5 for body in found)
    assert Path("p.stl").stat().st_size == 84 + 50 * sum(len(body.faces) for body in found)


@pytest.mark.parametrize("gap", [0, 0.3, 2])
@pytest.mark.parametrize(
    "cells", [HOOK, DENTED, HOLLOW, *(grown(GRIDS["cube"], 40, seed) for seed in range(6))]
)
def test_a_solid_loses_half_the_gap_on_every_side(tmp_path, cells, gap):
    tw.save(tw.TilingPuzzle("1x1x1", [cells]), tmp_path / "p.stl", cell=10, gap=gap)
    tray = (18 + gap) ** 2 * 12 - (10 + gap) ** 2 * 10
    volume = sum(body.volume for body in bodies(tmp_path / "p.stl")) - tray
    assert volume == pytest.approx(shrunk_volume(cells, 10, gap), rel=1e-5 if gap else 2e-3)


@pytest.mark.parametrize("gap", [0, 0.3, 2])
@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
def test_ragged_flat_pieces_and_trays_are_watertight(tmp_path, grid, gap):
    shapes = [grown(GRIDS[grid], 60, seed) for seed in range(8)]
    board = [cell for cell in shapes[0] if sum(cell) % 3]  # with holes, islands and hinges
    tw.save(tw.TilingPuzzle(board, shapes, grid=grid), tmp_path / "p.stl", cell=10, gap=gap)
    found = bodies(tmp_path / "p.stl")
    assert len(found) == 9 and are_apart([body.bounds for body in found])
    if not gap:
        one = 100 * {"square": 1, "hex": 3**0.5 / 2, "triangle": 3**0.5 / 4}[grid]
        assert sum(body.volume == pytest.approx(60 * one * 5, rel=2e-3) for body in found) == 8


@pytest.mark.parametrize("name", ["calendar", "soma", "hexiamonds", "tetrahexes"])
def test_in_a_solution_all_parts_are_the_gap_apart(name):
    tiling = tw.solve(tw.load(name))
    shop, solids = Workshop(GRIDS[tiling.grid], 10, 0.5), []
    for piece in tiling.pieces:
        lift = 10 * min(z for *_, z in piece.cells) if name == "soma" else 0
        solids.append(shop.solid(piece.cells).translate((0, 0, lift)))
    floor = {cell[:2] if name == "soma" else cell for p in tiling.pieces for cell in p.cells}
    solids.append(shop.tray(floor, 3).translate((0, 0, -3)))
    for solid in solids:
        nearest = min(solid.min_gap(other, 1) for other in solids if other is not solid)
        assert nearest == pytest.approx(0.5, abs=1e-5)


def test_a_screw_keeps_its_hand(tmp_path):
    def hands(flip):
        screw = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]  # along x, y, z: a right hand
        puzzle = tw.TilingPuzzle("2x2x2", [screw], flip=flip)
        tw.save(puzzle, tmp_path / "p.stl", cell=10, gap=0)
        for body in (body for body in bodies(tmp_path / "p.stl") if body.volume < 4001):
            # A cell is filled if a face on its boundary looks away from it.
            inside = body.triangles_center - body.face_normals - body.bounds[0]
            cells = np.unique(inside // 10, axis=0)
            paths = (np.diff(path, axis=0) for path in itertools.permutations(cells))
            yield round(np.linalg.det(next(p for p in paths if abs(p).sum() == 3)))

    assert list(hands(False)) == [1] and sorted(hands(True)) == [-1, 1]


def test_3mf_has_a_named_and_colored_solid_for_each_part(tmp_path):
    pieces = [{"name": '<a & "b">', "shape": HOOK, "count": 2}, {"name": "é", "shape": DENTED}]
    tw.save(tw.TilingPuzzle("2x2x4", pieces), tmp_path / "p.3mf", cell=10, gap=1)
    with zipfile.ZipFile(tmp_path / "p.3mf") as archive:
        ElementTree.fromstring(archive.read("[Content_Types].xml"))
        (link,) = ElementTree.fromstring(archive.read("_rels/.rels"))
        model = ElementTree.fromstring(archive.read(link.get("Target")[1:]))
    objects, meshes = model.findall(".//{*}object"), []
    for each in objects:
        points = [[float(v.get(k)) for k in "xyz"] for v in each.iterfind(".//{*}vertex")]
        faces = [[int(t.get(f"v{k}")) for k in "123"] for t in each.iterfind(".//{*}triangle")]
        meshes.append(trimesh.Trimesh(points, faces))
    assert model.get("unit") == "millimeter"
    assert [o.get("name") for o in objects] == [
        *(f'<a & "b">, copy {k}' for k in "12"),
        "é",
        "tray",
    ]
    assert [o.get("pindex") for o in objects] == list("0012")
    assert [i.get("objectid") for i in model.iterfind(".//{*}item")] == [
        o.get("id") for o in objects
    ]
    assert all(mesh.is_volume for mesh in meshes) and are_apart([mesh.bounds for mesh in meshes])
    volumes = [shrunk_volume(cells, 10, 1) for cells in (HOOK, HOOK, DENTED)]
    assert [mesh.volume for mesh in meshes] == pytest.approx([*volumes, 29**2 * 42 - 21**2 * 40])


@pytest.mark.parametrize("suffix", [".svg", ".dxf"])
def test_outlines_have_their_true_size(tmp_path, suffix):
    path, shapes = tmp_path / f"p{suffix}", [s.cells for s in tw.shapes("polyominoes", 5)]
    tw.save(tw.TilingPuzzle("6x10", [list(cells) for cells in shapes]), path, cell=20, gap=1)
    rings = rings_of(path)
    expected = [*(shrunk_volume(cells, 20, 1) for cells in shapes), *[137 * 217] * 2, -121 * 201]
    assert sorted(map(area, rings)) == pytest.approx(sorted(expected))
    assert are_apart([(ring.min(axis=0), ring.max(axis=0)) for ring in rings if area(ring) > 0])


@pytest.mark.parametrize("suffix", [".svg", ".dxf"])
def test_outlines_are_not_mirrored(tmp_path, suffix):
    path = tmp_path / f"p{suffix}"
    tw.save(tw.TilingPuzzle("3x3", [{"shape": "#./#./##"}], flip=False), path, cell=10, gap=0)
    ring = rings_of(path)[0]
    corners = {*map(tuple, (ring - ring.min(axis=0)).round(4).tolist())}
    assert corners == {(0, 0), (20, 0), (20, 10), (10, 10), (10, 30), (0, 30)}


def test_solids_are_cut_in_layers(cli):
    assert cli("export", "soma", "-o", "p.svg", "--gap", 0, "--cell", 10)[0] == 0
    areas = sorted(map(area, rings_of(Path("p.svg"))))
    assert areas == pytest.approx([-900] * 3 + [100] * 3 + [300] * 4 + [400] * 3 + [38**2] * 4)


def test_an_svg_is_a_drawing_unless_a_size_is_given(cli):
    for flags in ([], ["--cell", 15], ["--gap", 0.2]):
        assert cli("export", "calendar", "-o", "p.svg", *flags)[0] == 0
        assert ("<text" in Path("p.svg").read_text()) == (not flags)


@pytest.mark.parametrize(
    ("text", "parts", "note"),
    [
        ('board = "2x4"\npieces = "dominoes"\ncount = "any"', 5, "is made 4 times"),
        ('board = "2x3"\npieces = "trominoes"\ncount = "any"', 5, "', 's2x2-e' is made 2 times"),
        ('board = "1x2"\npieces = "dominoes"\nwrap = "horizontal"', 1, "the board wraps"),
        ('board = "1x1x2"\n[[piece]]\nshape = "#"\ncount = 2', 3, ""),
        ('grid = "cube"\nboard = "#.//##"\n[[piece]]\nshape = "##/#."', 1, "there is no tray"),
    ],
)
def test_notes_tell_what_was_made(cli, text, parts, note):
    Path("p.toml").write_text(text)
    status, _, err = cli("export", "p.toml", "-o", "p.stl")
    assert (status, len(bodies("p.stl"))) == (0, parts) and note in err and bool(err) == bool(note)


@pytest.mark.parametrize(
    ("piece", "sizes", "message"),
    [
        ({"shape": "#./.#"}, {}, "piece '1' would fall apart.*only at corners"),
        ({"shape": "#.#"}, {}, "do not touch"),
        ({"shape": "#", "count": 10**9}, {}, "limit is 5,000 pieces"),
        ({"shape": "#"}, {"cell": 0}, "cell must be from 1 to 1000 mm"),
        ({"shape": "#"}, {"cell": math.nan}, "cell must be from"),
        ({"shape": "#"}, {"cell": "10"}, "number of millimeters"),
        ({"shape": "#"}, {"gap": -1}, "gap must be from 0 to 3 mm"),
        ({"shape": "#"}, {"cell": 5, "gap": 2}, "gap must be from 0 to 1 mm"),
    ],
)
def test_what_cannot_be_made_is_refused(tmp_path, piece, sizes, message):
    for name in ("p.stl", "p.dxf"):
        with pytest.raises(tw.InputError, match=message):
            tw.save(tw.TilingPuzzle("3x3", [piece]), tmp_path / name, **sizes)
    assert not list(tmp_path.iterdir())


def test_the_same_puzzle_gives_the_same_bytes(python, tmp_path):
    script = f"""if True:
        import hashlib, pathlib, tilewright as tw
        for suffix in "stl 3mf dxf svg".split():
            tw.save(tw.load("soma"), path := pathlib.Path({str(tmp_path)!r}, "p." + suffix), gap=1)
            print(hashlib.sha256(path.read_bytes()).hexdigest())"""
    paths = {"PYTHONPATH": str(Path(sys.modules["tilewright"].__file__).parents[1])}
    assert len({python(script, PYTHONHASHSEED=seed, **paths) for seed in "12"}) == 1
