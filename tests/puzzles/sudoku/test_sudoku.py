"""Sudoku: its answers against a separate checker, and its grids as people write them."""

import io
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest

import tilewright as tw

LINE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
ROWS = re.findall(".{9}", LINE)
CLUES = tuple(tuple(int(mark) for mark in row.replace(".", "0")) for row in ROWS)
CLASHING = "535" + LINE[3:]


def is_solved(rows, height, width):
    size = height * width
    corners = itertools.product(range(0, size, height), range(0, size, width))
    boxes = [[n for row in rows[r : r + height] for n in row[c : c + width]] for r, c in corners]
    units = [*rows, *zip(*rows, strict=True), *boxes]
    return all(sorted(unit) == list(range(1, size + 1)) for unit in units)


def keeps(rows, clues):
    pairs = zip(itertools.chain(*rows), itertools.chain(*clues), strict=True)
    return all(clue in (0, n) for n, clue in pairs)


def pattern(height, width):
    """A solved grid with a third of its cells emptied."""
    size = height * width
    return tuple(
        tuple(
            (r % height * width + r // height + c) % size + 1 if (r * r + c) % 3 else 0
            for c in range(size)
        )
        for r in range(size)
    )


def spelled(rows, symbols, blank=".", between=""):
    return [between.join(symbols[n - 1] if n else blank for n in row) for row in rows]


def ruled(rows, height, width, bar="|", rule="------+-------+------", between=" "):
    lines = []
    for k, row in enumerate(rows):
        lines += [rule] * (k > 0 and k % height == 0)
        groups = [between.join(row[c : c + width]) for c in range(0, len(row), width)]
        lines.append(f"{between}{bar}{between}".join(groups))
    return "\n".join(lines)


def joined(between, blank=".", end="\n"):
    return end.join(spelled(CLUES, "123456789", blank, between))


def test_there_are_288_small_grids():
    grids = {answer.rows for answer in tw.solutions(tw.Sudoku("." * 16))}
    assert len(grids) == 288 and all(is_solved(rows, 2, 2) for rows in grids)
    assert tw.count(tw.Sudoku([[0] * 4] * 4, box=(1, 4))) == 576  # Latin squares


def test_known_puzzles_have_one_solution():
    assert tw.solve(tw.Sudoku(LINE)).rows[0] == (5, 3, 4, 6, 7, 8, 9, 1, 2)
    for puzzle in (tw.Sudoku(LINE), tw.load("sudoku-9x9")):
        (answer,) = tw.solutions(puzzle)
        assert is_solved(answer.rows, 3, 3) and keeps(answer.rows, puzzle.clues)
        assert puzzle.notes == []
    assert isinstance(tw.load("sudoku"), tw.Problem)


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (2, 4), (5, 2), (3, 4), (4, 4), (5, 5)])
def test_every_box_shape(box):
    clues = pattern(*box)
    answer = tw.solve(tw.Sudoku(clues, box=box))
    assert is_solved(answer.rows, *box) and keeps(answer.rows, clues)
    assert tw.Sudoku(clues).box == tuple(sorted(box))
    again = tw.Sudoku(str(answer))
    assert (again.clues, again.box, again.notes) == (answer.rows, box, [])


CELL_RULED = "\n╟───┼───╫───╢\n".join(
    "║" + "║".join("│".join(f" {m} " for m in row[k : k + 3]) for k in (0, 3, 6)) + "║"
    for row in ROWS
).replace(".", " ")
TEXTS = [
    *(LINE.replace(".", blank) for blank in "0_*-x ·"),
    *(joined(between, blank) for between in ("", " ", ", ", "\t") for blank in ".0_-"),
    *(joined(between, "") for between in ",;\t"),
    *(joined(between, " ") for between in ("", " ")),
    *(joined("", ".", end) for end in (" ", "/", "|", ",", "\r\n", "\n\n")),
    joined(",", "0", ","),
    joined(" ", ".", " "),
    joined(",", "0", ",\n") + ",",
    "My puzzle,,,,,,,,\n,,,,,,,,\n" + joined(",", ""),
    "\n".join(re.findall(".{27}", LINE)),
    ruled(ROWS, 3, 3),
    ruled(ROWS, 3, 3).replace(".", " "),
    ruled(ROWS, 3, 3, "│", "──────┼───────┼──────"),
    ruled(ROWS, 3, 3, "!", "---!---!---", ""),
    ruled(ROWS, 3, 3, " ", "", ""),
    "*-----------*\n" + ruled(ROWS, 3, 3, "|", "|---+---+---|", "") + "\n*-----------*",
    CELL_RULED,
    "\ufeff#A An author\r\n#D 1 2 3\r\n" + joined("", ".", "\r\n"),
    f"[Puzzle]\n{joined('')}\n[State]\n{joined('', '1')}\n",
    *(f"{title}\n{joined('')}" for title in ("Grid 01", "SUDOKU", "easy", "数独 3", "Expert")),
    f"{LINE} # hard",
    f"#EASY\n{LINE} #HARD",
    f"Puzzle: {LINE}",
    f'"{LINE}"',
    LINE.replace("...", "…"),
    str(np.array(CLUES)),
    "\n".join(" ".join(f"{n:.18e}" for n in row) for row in CLUES),
    json.dumps(CLUES),
    json.dumps([[n or None for n in row] for row in CLUES]),
]


@pytest.mark.parametrize("text", TEXTS)
def test_texts_as_people_paste_them(text, tmp_path):
    for name in ("p.sdk", "p.txt"):
        (tmp_path / name).write_bytes(text.encode())
    for puzzle in (tw.Sudoku(text), tw.load(tmp_path / "p.sdk"), tw.load(tmp_path / "p.txt")):
        assert (puzzle.clues, puzzle.box, puzzle.notes) == (CLUES, (3, 3), [])


def test_lists_and_arrays():
    array = np.array(CLUES)
    with_none = [[n or None for n in row] for row in CLUES]
    floats = np.where(array, array, np.nan)
    for grid in (array, array.ravel(), floats, with_none, ROWS, list(map(list, ROWS)), list(LINE)):
        assert tw.Sudoku(grid).clues == CLUES


@pytest.mark.parametrize(("between", "blank"), [(",", ""), ("", "-")])
def test_a_row_without_clues_is_no_rule(between, blank):
    clues = ((0,) * 9, *CLUES[1:4], (0,) * 9, *CLUES[5:])
    assert tw.Sudoku("\n".join(spelled(clues, "123456789", blank, between))).clues == clues


@pytest.mark.parametrize(
    ("side", "symbols", "blank", "between"),
    [
        (4, "0123456789ABCDEF", ".", ""),
        (4, "0123456789abcdef", "-", " "),
        (4, "123456789ABCDEFG", "0", ""),
        (4, "ABCDEFGHIJKLMNOP", ".", ""),
        (4, [str(n) for n in range(1, 17)], "0", " "),
        (4, [str(n) for n in range(16)], "", ","),
        (5, "ABCDEFGHIJKLMNOPQRSTUVWXY", ".", ""),
        (5, "abcdefghijklmnopqrstuvwxy", "0", ""),
        (5, [str(n) for n in range(1, 26)], "..", " "),
    ],
)
@pytest.mark.parametrize("one_line", [False, True])
def test_large_grids_keep_their_symbols(side, symbols, blank, between, one_line, tmp_path):
    clues = pattern(side, side)
    text = (between if one_line else "\n").join(spelled(clues, symbols, blank, between))
    (tmp_path / "p").write_text(text)
    puzzle = tw.load(tmp_path / "p")
    assert (puzzle.clues, puzzle.notes) == (clues, [])
    answer = tw.solve(puzzle)
    assert set(re.findall(r"\w+", str(answer))) == set(symbols)
    assert tw.Sudoku(str(answer)).clues == answer.rows
    assert tw.Sudoku("\n".join(spelled(answer.rows, symbols, "", between))).clues == answer.rows


def test_guesses_get_a_note():
    assert "read as 1 to G, but could be 0 to F" in tw.Sudoku("1F" + "." * 254).notes[0]
    top = tw.Sudoku("53..7....6..195...")
    assert top.clues == (*CLUES[:2], *[(0,) * 9] * 7) and "top 2 rows of a 9x9" in top.notes[0]
    drawn = ruled(spelled(pattern(3, 2), "123456"), 3, 2)
    assert tw.Sudoku(drawn).box == (3, 2)
    assert "not as they are drawn" in tw.Sudoku(drawn, box="2x3").notes[0]


@pytest.mark.parametrize(
    ("grid", "box", "message"),
    [
        (LINE[:80], None, "^found 80 cells, but a 9x9 sudoku has 81"),
        (LINE + "1", None, "found 82 cells"),
        ("12..3....4..123...", None, "found 18 cells"),
        (LINE[:36], None, "row 1, column 5: '7' is not among .* 6x6"),
        ("", None, "there is no grid"),
        ("\n".join(ROWS[:8]), None, "line 1: found 8 rows of 9 cells"),
        (joined("").replace("195", "19"), None, "line 2: found 8 cells, but the other rows have 9"),
        (joined("").replace("195", "1O5"), None, "line 2: row 2, column 5: 'O'"),
        *[
            (joined(",", "0").replace("1,9", f"1,{word}"), None, f"row 2, column 5: '{word}'")
            for word in ("inf", "N/A", "#N/A")
        ],
        ("0G" + "." * 254, None, "if 0 is an empty cell"),
        ("aA" + "." * 254, None, "both 'a' and 'A'"),
        (f"{LINE}\n{LINE}", None, "holds 2 puzzles"),
        ("p.sdk", None, "`load` reads a file"),
        (LINE, "2x3", "has 9 cells"),
        (LINE, "big", "the box must be like"),
        ([[0] * 5] * 5, None, "cannot be divided into boxes"),
        ([[0] * 36] * 36, None, "the limit is 25x25"),
        ([[1, 2, 3, 4], [0] * 3, [0] * 4, [0] * 4], None, "row 2: found 3 cells"),
        ([[1.5, 0, 0, 0]] * 4, None, "row 1, column 1: '1.5'"),
        ([[-1, 0, 0, 0]] * 4, None, "row 1, column 1: '-1'"),
        (None, None, "a string or a list of rows"),
    ],
)
def test_bad_grids(grid, box, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Sudoku(grid, box=box)


@pytest.mark.parametrize(
    ("second", "shared"),
    [((0, 8), "row 1"), ((8, 0), "column 1"), ((1, 1), "box 1"), ((0, 1), "row 1 and box 1")],
)
def test_clashing_clues_are_named(second, shared):
    grid = np.zeros((9, 9), int)
    grid[0, 0] = grid[second] = 7
    puzzle, place = tw.Sudoku(grid), f"row {second[0] + 1}, column {second[1] + 1}"
    assert puzzle.notes == [f"two clues clash in {shared}: 7 is at row 1, column 1 and at {place}"]
    assert tw.solve(puzzle) is None


def test_a_cell_without_a_candidate():
    puzzle = tw.Sudoku("12.. ...3 ...4 ....")
    assert "no symbol fits row 1, column 4" in puzzle.notes[0] and tw.solve(puzzle) is None


@pytest.mark.parametrize(
    "text",
    [
        "{a}\n{b}\n",
        "Two puzzles\n\n{a}  ED=1.2/1.2 first\n# a comment\n{b}\t3.4\n",
        "quizzes,solutions\n{a},{full}\n{b},{full}\n",
        "id,puzzle,rating\n1,{a},0.5\n2,{b},2.0\n",
        "Grid 01\n{rows_a}\nGrid 02\n{rows_b}\n",
        "{rows_a}\n\n{rows_b}\n",
        "{rows_a}\n{rows_b}\n",
    ],
)
def test_a_file_of_several(text, tmp_path):
    a, b = LINE.replace(".", "0"), LINE[::-1].replace(".", "0")
    rows_a, rows_b = ("\n".join(re.findall(".{9}", line)) for line in (a, b))
    path = tmp_path / "many.txt"
    path.write_text(text.format(a=a, b=b, rows_a=rows_a, rows_b=rows_b, full="123456789" * 9))
    second = tuple(row[::-1] for row in CLUES[::-1])
    assert [puzzle.clues for puzzle in tw.load(path)] == [CLUES, second]
    assert tw.load(path, problem=2).clues == second


@pytest.mark.parametrize("short", [LINE[:80], LINE[:18], f"{LINE[:80]},{'123456789' * 9}"])
def test_a_short_line_in_a_file(short, tmp_path):
    (tmp_path / "p.txt").write_text(f"{LINE}\n{LINE[::-1]}\n{short}\n")
    with pytest.raises(tw.InputError, match=r"p\.txt, line 3: found (80|18) cells"):
        tw.load(tmp_path / "p.txt")


def test_other_files_keep_their_readings(tmp_path):
    matrix = io.StringIO()
    np.savetxt(matrix, np.eye(9))
    for text, kind in [
        (matrix.getvalue(), tw.Problem),
        (str(np.eye(9)).replace(".", ""), tw.Problem),
        ("1 2 3 4\n1 0 0 1\n0 1 0 0\n0 0 1 0", (tw.Problem, tw.EdgePuzzle)),
        ("1000\n0100\n0010\n0001", tw.Problem),
        ("a b c d\nb a d c\nc d a b\nd c b a", tw.Problem),
        ("0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4", tw.EdgePuzzle),
        ("1 0 0 0\n0 0 2 0\n0 3 0 0\n0 0 0 4", tw.Sudoku),
    ]:
        (tmp_path / "p.txt").write_text(text)
        assert isinstance(tw.load(tmp_path / "p.txt"), kind), text


def test_commands_on_a_file_with_an_impossible_puzzle(cli):
    Path("many.sdm").write_text(f"{LINE}\n{CLASHING}\n{LINE[::-1]}\n")
    status, out, err = cli("solve", "many.sdm", "--json")
    answers = list(map(json.loads, out.splitlines()))
    assert status == 1 and [answer["clues"][0][0] for answer in answers] == [5, 9]
    assert all(is_solved(a["rows"], 3, 3) and keeps(a["rows"], a["clues"]) for a in answers)
    assert "puzzle 2: two clues clash in row 1" in err and "puzzle 2: no solution" in err
    assert cli("count", "many.sdm")[:2] == (0, "1\n0\n1\n")
    assert cli("solve", "many.sdm", "--unique", "--problem", "3")[0] == 0


def test_the_picture_shades_the_clues(tmp_path):
    answer = tw.solve(tw.Sudoku(LINE))
    assert str(answer).splitlines()[:2] == ["+-------" * 3 + "+", "| 5 3 4 | 6 7 8 | 9 1 2 |"]
    tw.save(answer, tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text().count("#cfe0f1") == 81 - LINE.count(".")


def test_a_subclass_adds_a_rule():
    class Diagonal(tw.Sudoku):
        def problem(self):
            options = {}
            for (row, col, n), option in super().problem().options.items():
                lines = ["down"] * (row == col) + ["up"] * (row + col == 3)
                options[row, col, n] = [*option.items, *[(line, n) for line in lines]]
            return tw.Problem.from_options(options)

    def has_diagonals(rows):
        return all(len({each[k][k] for k in range(4)}) == 4 for each in (rows, rows[::-1]))

    plain = [answer.rows for answer in tw.solutions(tw.Sudoku("." * 16))]
    found = [answer.rows for answer in tw.solutions(Diagonal("." * 16))]
    assert found and sorted(found) == sorted(filter(has_diagonals, plain))
    assert tw.solve(Diagonal("12.. ...3 ...4 ....")) is None


@pytest.mark.parametrize("method", ["auto", "search", "memo"])
def test_a_subclass_with_its_own_clues_or_box(method):
    class Cornered(tw.Sudoku):
        @property
        def clues(self):
            return ((3, 0, 0, 0), *super().clues[1:])

    class Latin(tw.Sudoku):
        box = (1, 4)

    assert tw.count(Cornered("." * 16), method=method) == 288 // 4
    assert tw.solve(Cornered("." * 16), method=method).rows[0][0] == 3
    assert tw.count(Latin("." * 16), method=method) == 576
