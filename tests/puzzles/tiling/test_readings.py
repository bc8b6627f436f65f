"""Boards and pieces as people write them give the answer that they meant."""

from pathlib import Path

import numpy as np
import pytest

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
