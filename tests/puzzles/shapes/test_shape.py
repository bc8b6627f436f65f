"""One shape at a time: its labels, its inputs and its properties."""

import itertools
import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES

import tilewright as tw

# Turns and a mirror for each grid, written out apart from the library's.
MOVES = {
    "square": ([lambda r, c: (-c, r)], lambda r, c: (c, r)),
    "hex": ([lambda q, r: (-r, q + r)], lambda q, r: (-q, q + r)),
    "triangle": ([lambda q, r, h: (-r - 1, q + r + h, 1 - h)], lambda q, r, h: (-q - r - h, r, h)),
    "cube": ([lambda x, y, z: (x, -z, y), lambda x, y, z: (-y, x, z)], lambda x, y, z: (y, x, z)),
}
KINDS = ["free", "one-sided", "fixed"]


def slid(cells, grid):
    least = [min(axis) for axis in zip(*cells, strict=True)]
    if grid == "triangle":
        least[2] = 0
    return frozenset(tuple(a - b for a, b in zip(cell, least, strict=True)) for cell in cells)


def orbit(cells, grid, kind):
    turns, mirror = MOVES[grid]
    moves = {"free": [*turns, mirror], "one-sided": turns, "fixed": []}[kind]
    found = [slid(cells, grid)]
    for shape in found:
        found += {slid([move(*cell) for cell in shape], grid) for move in moves} - set(found)
    return set(found)


@st.composite
def shapes(draw, reach=(2, 12, 10**17)):
    grid = draw(st.sampled_from(list(MOVES)))
    far = draw(st.sampled_from(reach))
    place = st.integers(-far, far)
    last = {"triangle": [st.integers(0, 1)], "cube": [place]}.get(grid, [])
    return grid, draw(st.lists(st.tuples(place, place, *last), min_size=1, max_size=9))


@given(shapes(), st.sampled_from(KINDS))
def test_labels_are_invariant_and_reversible_and_so_distinct(shape, kind):
    grid, cells = shape
    placements = orbit(cells, grid, kind)
    label = tw.Shape(cells, grid).label(kind)
    assert re.fullmatch("[a-z][a-z0-9_-]+", label)
    assert {tw.Shape(placement, grid).label(kind) for placement in placements} == {label}
    again = tw.Shape.from_label(label)
    assert (again.grid, frozenset(again.cells) in placements) == (grid, True)
    assert {frozenset(s.cells) for s in again.orientations(kind)} == placements


@given(shapes(reach=(2, 6)))
def test_pictures_pickles_and_symmetries(shape):
    grid, cells = shape
    shape = tw.Shape(cells, grid)
    assert tw.Shape.parse(str(shape), grid) == pickle.loads(pickle.dumps(shape)) == shape
    assert all(slid(list(map(g, cells)), grid) == slid(cells, grid) for g in shape.symmetries)
    group = {"square": 8, "hex": 12, "triangle": 12, "cube": 48}[grid]
    assert len(shape.symmetries) * len(orbit(cells, grid, "free")) == group


def test_stored_labels_still_hold():
    for line in (SAMPLES / "v1-labels.tsv").read_text().splitlines():
        grid, kind, picture, label = line.split("\t")
        shape = tw.Shape.parse(picture, grid)
        assert shape.label(kind) == label
        assert tw.Shape.from_label(label) in shape.orientations(kind)


def test_the_419_placements_of_hinged_tetrominoes():
    masks = [sum(1 << k for k in bits) for bits in itertools.combinations(range(16), 4)]
    placed = {mask: shape for mask in masks if (shape := tw.Shape.from_mask(mask)).connected_by}
    assert len(placed) == 419
    assert tw.labels(list(placed)).tolist() == [shape.label() for shape in placed.values()]
    assert len({s.label() for s in placed.values() if s.connected_by == "edges"}) == 5
    numbered = sorted({(shape.number, shape.label()) for shape in placed.values()})
    assert [number for number, _ in numbered] == list(range(1, 23))
    assert " ".join(label[1:] for _, label in numbered) == (
        "1x4-f 2x2-f 2x3-f0 2x3-e8 2x3-cc 2x3-d4 2x4-e1 2x4-d2 2x4-c3 2x4-a5 2x4-96 3x3-c88 "
        "3x3-c50 3x3-c48 3x3-aa0 3x3-a90 3x3-8d0 3x3-550 3x4-c21 3x4-861 3x4-852 4x4-8421"
    )


def test_equal_distances_and_long_bars():
    assert tw.Shape("###/.#./.#.").label() != tw.Shape("###/#.#").label()
    assert tw.Shape([(-k, -7) for k in range(600)]).label() == "s1x600_0_600"


@pytest.mark.parametrize(
    "make",
    [
        lambda: tw.Shape.parse("X1--\r\n00*x  \r\n\r\n"),
        lambda: tw.Shape.parse("\n    ##\n      ##\n"),
        lambda: tw.Shape(np.array([[1, 1, 0, 0], [0, 0, 1, 1]])),
        lambda: tw.Shape(np.array([[3, 3], [3, 4], [4, 5], [4, 6]])),
        lambda: tw.Shape.from_array([[True, True, False, False], [False, False, True, True]]),
        lambda: tw.Shape.from_mask(np.uint16(0b1100_0011)),
        lambda: tw.Shape.from_mask(0b01100_00011 << 100, width=5),
        lambda: tw.Shape.from_label(" S2X4-C3\n"),
    ],
)
def test_every_way_in(make):
    assert make().cells == ((0, 0), (0, 1), (1, 2), (1, 3))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tw.Shape([]), "empty"),
        (lambda: tw.Shape("../.."), "empty"),
        (lambda: tw.Shape.from_mask(0), "empty"),
        (lambda: tw.Shape.from_mask(-1), "above 0"),
        (lambda: tw.Shape("##/#o"), "line 2, column 2: 'o'"),
        (lambda: tw.Shape("#\n\n#"), "line 2 is blank"),
        (lambda: tw.Shape("##", "hex"), "column 2 lies between"),
        (lambda: tw.Shape("#", "hexx"), "did you mean 'hex'"),
        (lambda: tw.Shape("#").label("loose"), "the kind must be"),
        (lambda: tw.Shape([(0, 0), (1, 0.5)]), "cell 1 is"),
        (lambda: tw.Shape([(0, 0, 2)], "triangle"), "h must be 0 or 1"),
        (lambda: tw.Shape(np.array([[1, 1], [1, 0]])), "picture or a list of cells"),
        (lambda: tw.Shape([[1, 1, 0], [1, 2, 0]]), r"is \[row, col\]"),
        (lambda: tw.Shape("#").symmetries[1]((1, 2, 3)), "2 coordinates"),
        (lambda: tw.Shape.from_array([[0, 2, 1]]), r"2 at \[0, 1\]"),
        (lambda: tw.Shape.from_label("s2x3-eg"), "'g' at character 7"),
        (lambda: tw.Shape.from_label("s2x3-e"), "takes 2 hex digits"),
        (lambda: tw.Shape.from_label("s2x3-e9"), "outside its box"),
        (lambda: tw.Shape.from_label("s2x3-e0"), "label of those cells is 's1x3-e'"),
        (lambda: tw.Shape.from_label("z1x1-8"), "names the grid"),
        (lambda: tw.Shape.from_label(f"s1x{10**15}_0_{10**15}"), "the limit is"),
        (lambda: tw.labels([[3, 1], [0, 2]]), r"mask \[1, 0\] is 0"),
        (lambda: tw.labels([1.5]), "whole number"),
        (lambda: tw.shapes("polyomino", 4), "did you mean 'polyominoes'"),
        (lambda: tw.count_shapes("hinged", 41), "from 1 to 40"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(tw.InputError, match=message):
        make()


@given(st.from_regex(r"[shtc][0-3](x[0-3]){0,3}(-[0-9a-f]{0,3}|(_[0-3]){0,4})", fullmatch=True))
def test_any_text_is_its_own_label_or_an_input_error(text):
    try:
        assert tw.Shape.from_label(text).label("fixed") == text
    except tw.InputError as error:
        assert "is not a label" in str(error)


@pytest.mark.parametrize(
    ("picture", "grid", "connected_by", "holes"),
    [
        (".#./#.#/.#.", "square", "corners", [1]),
        ("######/#..#.#/######", "square", "edges", [2, 1]),
        ("####/#..#/##.#", "square", "edges", []),
        ("#.#", "square", None, []),
        ("#/#", "triangle", "corners", []),
        (".#/.#", "triangle", "edges", []),
        ("./.#.#/..#", "triangle", "corners", [1]),
        ("./.#//.#/#.#/.#//./.#", "cube", "edges", [1]),
        ("###/#.#/###", "cube", "faces", []),
        ("#//./.#", "cube", "corners", []),
    ],
)
def test_connection_and_holes(picture, grid, connected_by, holes):
    shape = tw.Shape(picture, grid)
    assert (shape.connected_by, [len(hole) for hole in shape.holes]) == (connected_by, holes)


def test_a_leading_space_is_an_empty_triangle():
    assert tw.Shape(" ###/ ###", "triangle") == tw.Shape(".###/.###", "triangle")


def test_a_symmetry_shows_its_map():
    turn = tw.Shape("#").symmetries[1]
    assert (repr(turn), turn(np.array([1, 2]))) == ("<Symmetry (a, b) -> (b, -a)>", (2, -1))


def test_a_vast_box_costs_nothing():
    far = 10**18
    shape = tw.Shape([(0, 0), (0, far), (far, 0), (far, far)])
    assert (shape.holes, shape.connected_by, len(shape.symmetries)) == ((), None, 8)


def test_names():
    for family, size, count in [("polyominoes", 5, 12), ("polyiamonds", 6, 12)]:
        assert len({shape.name for shape in tw.shapes(family, size)} - {None}) == count
    assert len({shape.name for shape in tw.shapes("polycubes", 4, "one-sided")} - {None}) == 6
    assert tw.Shape("#./#./##/.#").name == "N pentomino"
    assert tw.Shape([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)], "cube").name == "Soma B"
    assert (tw.Shape("######").name, tw.Shape("#.###").number) == (None, None)


@given(
    st.lists(st.integers(1, 2**64 - 1) | st.integers(1, 2**16), max_size=5),
    st.integers(1, 64),
    st.sampled_from(KINDS),
)
def test_bulk_labels_agree_with_single_ones(masks, width, kind):
    singly = [tw.Shape.from_mask(mask, width).label(kind) for mask in masks]
    assert tw.labels(masks, width, kind).tolist() == singly


def test_bulk_labels_of_a_large_array():
    masks = np.arange(1, 1 << 16, dtype=np.uint16).reshape(255, 257)
    labels = tw.labels(masks)
    assert labels.shape == masks.shape
    assert labels[:, 7].tolist() == [tw.Shape.from_mask(mask).label() for mask in masks[:, 7]]
