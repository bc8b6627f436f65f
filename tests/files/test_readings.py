"""Files as people write them give the answer that they meant."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from support.documents import TSJ, TSX

import tilewright as tw

L_TETROMINO = tw.Shape.parse("###/#..")


@pytest.mark.parametrize(
    "written",
    [
        [[1, 1, 1], [1, 0, 0]],
        ((True, True, True), (True, False, False)),
        [[1, 1, 1], [1]],
        ["111", "100"],
        "1 1 1\n1 0 0",
        "  1 1 1\r\n  1 0 0\r\n",
        "1,1,1/1,0,0",
        "1, 1, 1,\n1, 0, 0,",
        "1;1;1\n1;0;0",
        "1\t1\t1\n1\t0\t0",
        "# # #\n# . .",
        "X X X\nX - -",
        str(np.array([[1, 1, 1], [1, 0, 0]])),
        str(np.array([[1.0, 1, 1], [1, 0, 0]])),
    ],
)
def test_rows_of_ones_and_zeros(written):
    assert tw.Shape(written) == L_TETROMINO
    puzzle = tw.TilingPuzzle("4x4", [{"shape": written, "count": 4}])
    assert (tw.count(puzzle), puzzle.notes) == (10, [])


@pytest.mark.parametrize(
    ("written", "picture"),
    [
        ("1 1\n1 1", "##/##"),
        ([[1, 1], [1, 1]], "##/##"),
        ("2x3", "###/###"),
        ("1x1", "#"),
        ("1 1\n111", "#.#/###"),
        (" 1\n1 1\n 1", ".#./#.#/.#."),
        ("# #", "#.#"),
        ([[0, 0], [0, 1]], "##"),
    ],
)
def test_spaces_and_digits_keep_their_other_meanings(written, picture):
    assert str(tw.Shape(written)) == picture.replace("/", "\n")


def test_a_doubtful_shape_keeps_its_reading_and_gets_a_note():
    puzzle = tw.TilingPuzzle("4x6", [{"shape": [[1, 0], [1, 1]], "count": "any"}])
    assert tw.count(puzzle) == 281  # dominoes
    assert "list of cells, which makes '##'" in puzzle.notes[0] and "'#./##'" in puzzle.notes[0]
    assert "each space is an empty cell" in tw.TilingPuzzle("# # #", "monominoes").notes[0]


def test_one_plain_matrix_settles_the_doubtful_ones():
    tromino = [{"shape": [[1, 0], [1, 1]], "count": "any"}]
    assert tw.count(tw.TilingPuzzle([[1] * 6] * 4, tromino)) == 18
    tiling = tw.solve(tw.TilingPuzzle([[1, 1, 1], [1, 1, 1]], tromino))
    assert (tiling.grid, len(tiling.pieces)) == ("square", 2)


def test_optional_cells_in_a_spaced_board():
    assert tw.solve(tw.TilingPuzzle("1 1 ?\n0 0 0", "dominoes")).empty == ((0, 2),)


@pytest.mark.parametrize(
    "size", ["4*4", "4 × 4", "4 X 4", "4 by 4", "４ｘ４", "4\xa0x\xa04", (4, 4)]
)
def test_every_size_has_one_grammar(size):
    assert tw.count(tw.TilingPuzzle(size, "dominoes", count="any")) == 36
    assert len(tw.solve(tw.EdgePuzzle({"aaaa": "any"}, size)).edges) == 4
    assert len(tw.solve(tw.WordSearch(["cat"], size), seed=0).grid) == 4


def test_pieces_as_sizes():
    """Slothouber and Graatsma's cube has one solution, in 8 orientations."""
    pieces = [{"shape": "2x2", "count": 6}, {"shape": "1x1x1", "count": 3}]
    assert tw.count(tw.TilingPuzzle("3x3x3", pieces)) == 8
    assert tw.count(tw.TilingPuzzle("2x2x2", "1x1x2", count=4)) == 9


def test_a_note_shows_what_was_read(cli):
    Path("p.toml").write_text('board = "##./###"\n[[piece]]\nname = "T"\nshape = "###/.#."')
    status, out, err = cli("count", "p.toml")
    assert (status, out) == (0, "0\n")
    assert err.splitlines()[1:] == [
        "the board was read as 5 square cells:",
        *("  ##.", "  ###"),
        "the pieces were read as:",
        *("  T (4 cells)", "  ###", "  .#."),
    ]
    stranded = tw.TilingPuzzle("###.#", "dominoes", count=2).notes[0]
    assert "no piece can cover cell [0, 4]" in stranded and "\n  ###.#\n" in stranded


NINE = ["AbDC", "ABdc", "adcb", "ABDc", "CDba", "AcdB", "DdCB", "AacD", "ABcb"]


@pytest.mark.parametrize(
    ("upper", "lower"),
    [("{}-head", "{}-tail"), ("{}_top", "{}_bottom"), ("Head{}", "Tail{}"), ("{}+", "{}-")],
)
def test_named_halves_meet(upper, lower):
    animals = dict(zip("abcd", ["owl", "fox", "bee", "eel"], strict=True))
    tiles = [
        [(upper if c.isupper() else lower).format(animals[c.lower()]) for c in t] for t in NINE
    ]
    puzzle = tw.EdgePuzzle(tiles, "3x3", match="complement")
    assert (tw.count(puzzle), puzzle.notes) == (4, [])
    assert 'set match = "complement"' in tw.EdgePuzzle(tiles, "3x3").notes[0]


def test_colors_without_complements_get_a_note():
    puzzle = tw.EdgePuzzle(["red blue red red"] * 2, "1x2", match="complement")
    assert "no color has a complement" in puzzle.notes[0]


# Knuth's example: its one solution is rows 0, 3 and 4.
MATRIX = ["0010110", "1001001", "0110010", "1001000", "0100001", "0001101"]


def table(separator, header=(), names=False, cell=str):
    rows = [[f"r{k}"] * names + [cell(int(bit)) for bit in row] for k, row in enumerate(MATRIX)]
    return "\n".join(separator.join(row) for row in [*filter(None, [header]), *rows]) + "\n"


MATRICES = {
    "commas": table(","),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "spaces": table(" "),
    "digits": table(""),
    "header": table(",", "ABCDEFG"),
    "spaced header": table(" ", "ABCDEFG"),
    "numbered header": table(" ", "0123456"),
    "title": "My matrix;;;;;;\n;;;;;;\n" + table(";", "ABCDEFG"),
    "columns first": "7\n" + table(" "),
    "size first": "6 7\n" + table(" "),
    "floats": table(" ", cell="{:.18e}".format),
    "words": table(",", cell=lambda bit: str(bool(bit)).upper()),
    "blanks": table(",", "ABCDEFG", cell=lambda bit: "x" * bit),
    "trailing": table(",").replace("\n", ",\n"),
    "windows": "\ufeffsep=;\r\n" + table(";", "ABCDEFG").replace("\n", "\r\n"),
    "json": json.dumps([list(map(int, row)) for row in MATRIX]),
    "named": table(",", ["", *"ABCDEFG"], names=True),
    "named column": table(",", ["name", *"ABCDEFG"], names=True),
}


@pytest.mark.parametrize(("form", "name"), list(itertools.product(MATRICES, ["m.csv", "m"])))
def test_a_matrix_in_a_file(form, name, tmp_path):
    (tmp_path / name).write_bytes(MATRICES[form].encode())
    problem = tw.load(tmp_path / name)
    expected = ("r0", "r3", "r4") if "named" in form else (0, 3, 4)
    assert [solution.options for solution in tw.solutions(problem)] == [expected]
    assert len(problem.primary) == 7


def test_clues_go_by_position_among_named_rows(cli):
    Path("m.csv").write_text(MATRICES["named"])
    assert cli("count", "m.csv", "--forbid", 3)[1] == "0\n"
    assert cli("count", "m.csv", "--force", 3)[1] == "1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("8\n" + table(" "), "line 1: it gives 8, but 6 rows of 7 columns follow"),
        (table(",") + "1,0\n", "line 7: it has 2 values, but line 1 has 7"),
        (table(",") + "1,0,2,0,0,0,0\n", "line 7: '2' in a matrix is neither 0 nor 1"),
        ("1,0,2,0,0,0,0\n" + table(","), "line 1"),
        ("name,A,B\nr,NaN,1\ns,1,0\nt,0,1\n", "line 2: 'NaN' in a matrix"),
        ("#N/A,0,0,0,0,0,1\n" + table(","), "line 1: '#N/A' in a matrix"),
        (table(",", "ABCDEFA"), "line 1: item 'A' is declared twice"),
        ('{"board": "4x4"}', "this is JSON"),
    ],
)
def test_a_doubtful_file_is_refused(text, message, tmp_path):
    (tmp_path / "m.txt").write_text(text)
    with pytest.raises(tw.InputError, match=message):
        tw.load(tmp_path / "m.txt")


@pytest.mark.parametrize("form", ["csr_array", "csc_matrix", "coo_array", "lil_matrix"])
def test_a_sparse_matrix(form):
    dense = np.array([list(map(int, row)) for row in MATRIX])
    assert tw.solve(tw.Problem.from_matrix(getattr(scipy.sparse, form)(dense))).options == (0, 3, 4)
    dense[4, 2] = 2
    with pytest.raises(tw.InputError, match="row 4, column 2 of the matrix is 2"):
        tw.Problem.from_matrix(getattr(scipy.sparse, form)(dense))


FRAMED = "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n"
STRIP = "| bars\n" + " ".join(map(str, range(10, 22))) + "\n"
STRIP += "".join(f"{k} {k + 1} {k + 2} {k + 3}\n" for k in range(10, 19)) * 3


@pytest.mark.parametrize(
    ("text", "kind", "count"),
    [
        ('piece = [{shape = "##", count = "any"}]\nboard = "4x4"', tw.TilingPuzzle, 36),
        ('"board" = "4x4"\npieces = "dominoes"\ncount = 8', tw.TilingPuzzle, 36),
        ('tile = [{edges = "aaaa"}]\nboard = "1x1"', tw.EdgePuzzle, 1),
        ("x=1 x=2\nx=1\nx=2", tw.Problem, 1),
        ("0 1\n0\n1\n0 1", tw.Problem, 2),
        (STRIP, tw.Problem, 27),
        ("1 1 0 0\n0 0 1 1\n1 0 0 1\n0 1 1 0", tw.Problem, 2),
        (FRAMED, tw.EdgePuzzle, 4),
        ("Tiles\ntop;right;bottom;left\n" + FRAMED.replace(" ", ";"), tw.EdgePuzzle, 4),
        ("top bottom left right\n0 2 0 1\n0 3 1 0\n2 0 0 4\n3 0 4 0\n", tw.EdgePuzzle, 4),
    ],
)
def test_the_kind_shows_in_the_text(text, kind, count, tmp_path):
    (tmp_path / "file").write_text(text)
    puzzle = tw.load(tmp_path / "file")
    assert (type(puzzle), tw.count(puzzle)) == (kind, count)


def test_a_tileset_shows_in_the_text(tmp_path):
    for name, text in (("t.json", TSJ), ("t.xml", TSX)):
        (tmp_path / name).write_text(text)
        assert tw.load(tmp_path / name).wangsets == ("s",)
