"""The sphere and prism grids, against distances in space and counts of BurrTools 0.7.1."""

import gzip
import itertools
import math
import random

import numpy as np
import pytest
import trimesh
from pypdf import PdfReader
from support.documents import xml

import tilewright as tw
from tilewright._grids.grid import GRIDS


def middle(cell):
    """Where a ball of width 1 lies, or a prism of side and height 1."""
    if len(cell) == 3:
        row, col, layer = cell
        return row + layer / 2, col + layer / 2, layer / math.sqrt(2)
    q, r, layer, h = cell
    return (r + (1 + h) / 3) * math.sqrt(3) / 2, q + r / 2 + (1 + h) / 2, layer


def is_turned_copy(one, other):
    """Some pairing of the cells keeps all distances, and the hand."""
    a = np.array([*map(middle, one)])
    for order in itertools.permutations(other):
        b = np.array([*map(middle, order)])
        u, v = a[1:] - a[0], b[1:] - b[0]
        if np.allclose(u @ u.T, v @ v.T) and np.isclose(np.linalg.det(u), np.linalg.det(v)):
            return True
    return False


def grown(grid, size, rng):
    cells = {GRIDS[grid].origins[0]}
    while len(cells) < size:
        cells.add(rng.choice(GRIDS[grid].neighbors(rng.choice(sorted(cells)), GRIDS[grid].sides)))
    return sorted(cells)


@pytest.mark.parametrize(("grid", "order", "near"), [("sphere", 48, 12), ("prism", 24, 5)])
def test_symmetries_are_rigid_and_know_their_hand(grid, order, near):
    cells = grown(grid, 12, random.Random(1))
    points = np.array([*map(middle, cells)])
    assert len(set(GRIDS[grid].symmetries)) == order
    assert len(GRIDS[grid].neighbors(cells[0], GRIDS[grid].sides)) == near
    for symmetry in GRIDS[grid].symmetries:
        moved = np.array([middle(symmetry(cell)) for cell in cells])
        matrix = np.linalg.lstsq(points - points[0], moved - moved[0])[0]
        assert np.allclose((points - points[0]) @ matrix, moved - moved[0])
        assert np.allclose(matrix @ matrix.T, np.eye(3))
        assert (np.linalg.det(matrix) < 0) == symmetry.mirror


def test_a_piece_of_balls_lies_wherever_a_real_one_could():
    rng, board = random.Random(2), tw.Shape("pyramid 3", "sphere").cells
    hook = [(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 0, 1)]  # flat, and no mirror keeps it in its plane
    for piece in [hook, *(grown("sphere", 4, rng) for _ in range(5))]:
        lengths = sorted(math.dist(*map(middle, p)) for p in itertools.combinations(piece, 2))
        spots = {
            cells
            for cells in itertools.combinations(board, 4)
            if sorted(math.dist(*map(middle, p)) for p in itertools.combinations(cells, 2))
            == pytest.approx(lengths)
            and is_turned_copy(piece, cells)
        }
        puzzle = tw.TilingPuzzle("pyramid 3", [tw.Shape(piece, "sphere")], gaps=10)
        assert {tiling.pieces[0].cells for tiling in tw.solutions(puzzle)} == spots


@pytest.mark.parametrize(
    ("grid", "kind", "counts"),
    [
        ("sphere", "fixed", [1, 6, 50, 475]),
        ("sphere", "free", [1, 1, 4, 20]),
        ("sphere", "one-sided", [1, 1, 4, 25]),
    ],
)
def test_labels_count_the_known_shapes(grid, kind, counts):
    shapes, found = {tw.Shape("#", grid)}, [1]
    for _ in counts[1:]:
        shapes = {
            tw.Shape([*shape.cells, near], grid)
            for shape in shapes
            for cell in shape.cells
            for near in GRIDS[grid].neighbors(cell, GRIDS[grid].sides)
            if near not in shape.cells
        }
        found.append(len({shape.label(kind) for shape in shapes}))
    assert found == counts


@pytest.mark.parametrize("grid", ["sphere", "prism"])
def test_labels_and_pictures_read_back(grid):
    rng = random.Random(3)
    for size in range(1, 15):
        shape = tw.Shape(grown(grid, size, rng), grid)
        assert tw.Shape.from_label(shape.label("fixed")) == shape == tw.Shape(str(shape), grid)
        assert {image.label() for image in shape.orientations()} == {shape.label()}
    assert tw.Shape("pyramid 2", "sphere").label("fixed") == "b2x2x2-f8"
    assert tw.Shape("###//.#", "prism").label("fixed") == "p2x1x2-e4"


def test_the_pyramid_of_twelve_pieces():
    assert tw.count(tw.load("pyramid")) == 2448
    assert tw.count(tw.load("pyramid"), up_to="symmetry") == 306


@pytest.mark.parametrize("side", [1, 2, 5])
def test_a_tetrahedron_is_regular(side):
    shape = tw.Shape(f" Tetrahedron  {side}", "sphere")
    assert len(shape) == math.comb(side + 2, 3)
    assert len(shape.symmetries) == (24 if side > 1 else 48)


# The board, the grid, pieces of which any number may be used, and the assemblies of BurrTools.
PUZZLES = {
    "pyramid": ("pyramid 3", None, ["L3", "domino"], 51),
    "tetrahedron": ("tetrahedron 4", None, "tetrahexes", 249),
    "prisms": ("2x2x2", "prism", [{"shape": "##//#"}, {"shape": "#//#"}], 16),
    "hex": ("3x4", None, "tetrahexes", 17),
    "triangle": ("2x3", None, "tetriamonds", 4),
}


def example(name):
    board, grid, pieces, _ = PUZZLES[name]
    return tw.TilingPuzzle(board, pieces, grid=grid, count="any")


@pytest.mark.parametrize("suffix", ["toml", "xmpuzzle"])
@pytest.mark.parametrize("name", PUZZLES)
def test_saved_puzzles_read_back_with_the_count_of_burrtools(tmp_path, name, suffix):
    tw.save(puzzle := example(name), path := tmp_path / f"p.{suffix}")
    assert tw.count(tw.load(path)) == tw.count(puzzle)
    assert tw.count(tw.load(path), up_to="symmetry") == PUZZLES[name][-1]


@pytest.mark.parametrize(("kind", "voxels"), [(1, "#_##____#___"), (2, "#_#_#____#__")])
def test_burrtools_shapes_keep_their_hand(tmp_path, kind, voxels):
    box = f'<voxel x="3" y="2" z="2" type="0">{voxels}</voxel>'
    problem = '<problem><shapes><shape id="0"/></shapes><result id="0"/></problem>'
    parts = f'<gridType type="{kind}"/><shapes>{box}</shapes><problems>{problem}</problems>'
    (tmp_path / "p.xmpuzzle").write_text(f"<puzzle>{parts}</puzzle>")
    filled = [(k % 3, k // 3 % 2, k // 6) for k, mark in enumerate(voxels) if mark == "#"]
    if kind == 1:
        points = [(x / 2, (y + (1 + (x + y) % 2) / 3) * math.sqrt(3) / 2, z) for x, y, z in filled]
    else:
        points = np.array(filled) / math.sqrt(2)
    cells = tw.solve(tw.load(tmp_path / "p.xmpuzzle")).pieces[0].cells
    u = np.array(points[1:]) - points[0]
    hands = {
        np.linalg.det(u) * np.linalg.det(v) > 0.01
        for order in itertools.permutations(map(middle, cells))
        if np.allclose((v := np.array(order[1:]) - order[0]) @ v.T, u @ u.T)
    }
    assert hands == {True}


@pytest.mark.parametrize("name", ["pyramid", "prisms"])
def test_pictures_cards_and_parts(tmp_path, cli, name):
    tw.save(example(name), path := tmp_path / "p.toml")
    for command in (["solve"], ["export"], ["challenges", "--copies", 1]):
        cli(*command, path, "-o", tmp_path / "p.pdf")
        text = PdfReader(tmp_path / "p.pdf").pages[0].extract_text()
        assert "layer 0" in text and "layer 1" in text
        (tmp_path / "p.pdf").unlink()
    tw.save(tw.load(path), tmp_path / "p.stl")
    assert trimesh.load_mesh(tmp_path / "p.stl").is_watertight


def test_printed_balls_are_one_body_of_the_right_size(tmp_path):
    piece = {"shape": "tetrahedron 2"}
    tw.save(tw.TilingPuzzle("tetrahedron 2", [piece]), tmp_path / "p.stl", cell=10, gap=0.4)
    mesh = trimesh.load_mesh(tmp_path / "p.stl")
    assert mesh.body_count == 1
    assert sorted(mesh.extents) == pytest.approx([9.6 + 10 / math.sqrt(2), 19.6, 19.6], abs=0.01)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda _: tw.TilingPuzzle("pyramid", "dominoes"), 'as in "pyramid 5"'),
        (lambda _: tw.TilingPuzzle("pyramid 0", "dominoes"), "no cells"),
        (lambda _: tw.TilingPuzzle("pyramid 999999", "dominoes"), "limit is 100,000"),
        (lambda _: tw.TilingPuzzle("pyramid 3", "dominoes", grid="cube"), "of the sphere grid"),
        (lambda _: tw.TilingPuzzle("pyramid 3", "soma"), "it is of the cube grid"),
        (lambda _: tw.TilingPuzzle("pyramid 3", "dominoes", wrap=True), "only a flat board"),
        (lambda _: tw.load("pyramid").apart(), "not sphere"),
        (lambda folder: tw.save(tw.load("pyramid"), folder / "p.dxf"), "cannot be cut"),
        (lambda folder: tw.load(folder / "between.xmpuzzle"), "between the spheres"),
    ],
)
def test_refusals(tmp_path, make, message):
    text = xml(["##", "##"], '<shape id="0"/>', head='<gridType type="2"/>')
    (tmp_path / "between.xmpuzzle").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(tw.InputError, match=message):
        make(tmp_path)


def test_a_card_on_a_pyramid():
    (tiling,) = tw.solutions(tw.TilingPuzzle("pyramid 2", "AA/BB/B.", card="A./..//A"))
    assert str(tiling).split() == ["A", "B", "|", "A", "B", "B", "|"]
