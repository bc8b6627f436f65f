"""A small case of every kind of puzzle, with answers that are known without the solver."""

import atexit
import functools
import itertools
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

import tilewright as tw
from support.documents import TSX
from support.oracle import all_pairs, endless

PICTURES = ".svg .png .pdf"


@dataclass(frozen=True)
class Case:
    make: Callable  # the puzzle; or for a kind that no verb takes, its answer
    formats: str  # in which an answer is saved
    command: str = ""  # that uses this kind alone; FILE stands for its file
    file: tuple[str, str] | None = None  # the name and the text of the same puzzle
    key: Callable | None = None  # answer -> a member of `truth`
    truth: frozenset = frozenset()
    impossible: Callable | None = None
    unique: Callable | None = None
    vast: Callable | None = None  # with far too many answers to list
    hard: Callable | None = None  # to solve, if a vast one is not
    classes: tuple = (None, None)  # up to rotation, and up to symmetry; None if it is refused
    lacks: str = ""  # the verbs, methods and other things that it refuses
    from_file: Callable = lambda loaded: loaded

    def has(self, *features):
        return bool(self.truth) and set(self.lacks.split()).isdisjoint(features)


class Rooks:
    def __init__(self, cells):
        self.cells = cells

    def picture(self):
        picture = tw.Picture()
        for cell in self.cells:
            picture.cell(cell, text="R", color="gold")
        return picture


class Derangements(tw.Puzzle):
    def __init__(self, size=4):
        self.size = size

    def problem(self):
        lines = [(side, k) for side in ("row", "col") for k in range(self.size)]
        problem = tw.Problem(lines)
        for row, col in itertools.permutations(range(self.size), 2):
            problem.add([("row", row), ("col", col)], name=(row, col))
        return problem

    def answer(self, solution):
        return Rooks(solution.options)


class OneColumnTooMany(Derangements):
    def problem(self):
        size = range(self.size)
        pairs = itertools.product(size, [*size, "extra"])
        return tw.Problem.from_options([[("row", row), ("col", col)] for row, col in pairs])


def crowded_sudoku():
    """Three boxes keep 11 digits out of the top row, which has only 10 other cells for them."""
    rows = [["."] * 25 for _ in range(25)]
    for box, k in itertools.product(range(3), range(11)):
        rows[1 + (k // 5 + box) % 4][5 * box + k % 5] = str(k + 1)
    return tw.Sudoku("\n".join(map(" ".join, rows)))


def dominoes(board, count="any"):
    return tw.TilingPuzzle(board, "dominoes", count=count)


def strip_tilings(length, start=0):
    """The tilings of two rows by dominoes."""
    if start == length:
        yield frozenset()
    for width in (1, 2)[: length - start]:
        rows = [frozenset((row, start + k) for k in range(width)) for row in (0, 1)]
        first = rows if width == 2 else [rows[0] | rows[1]]
        yield from (rest.union(first) for rest in strip_tilings(length, start + width))


TURNS = ["abaa", "aaba", "aaab", "baaa"]

SOLVED = (
    "534678912 672195348 198342567 859761423 426853791 713924856 961537284 287419635 345286179"
).replace(" ", "")
# Four cells that hold 1 3 over 3 1, in two boxes: they may be swapped, and nothing else may.
OPEN = {3 * 9 + 5: "3", 3 * 9 + 8: "1", 4 * 9 + 5: "1", 4 * 9 + 8: "3"}
SWAPPED = "".join(OPEN.get(k, digit) for k, digit in enumerate(SOLVED))
CLUES = "".join("." if k in OPEN else digit for k, digit in enumerate(SOLVED))


@functools.cache
def tileset():
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp())
    Image.new("RGB", (16, 8), "gold").save(Path(folder, "art.png"))
    art = '<image source="art.png" width="16" height="8"/><transformations'
    Path(folder, "t.tsx").write_text(TSX.replace("<transformations", art))
    return tw.load(Path(folder, "t.tsx"))


def words(size, entries=("cat",)):
    return tw.WordSearch(entries, size, alphabet="x")


CASES = {
    "own": Case(
        Derangements,
        f"{PICTURES} .txt .json",
        key=lambda rooks: tuple(col for _, col in sorted(rooks.cells)),
        truth=frozenset(
            p for p in itertools.permutations(range(4)) if all(k != p[k] for k in range(4))
        ),
        impossible=lambda: Derangements(1),
        unique=lambda: Derangements(2),
        vast=lambda: Derangements(60),
        hard=lambda: OneColumnTooMany(60),
        classes=(None, 2),  # One cycle of four, or two swaps.
    ),
    "cover": Case(
        lambda: tw.Problem.from_options([["a"], ["b"], ["a", "b"], ["c"], ["b", "c"]]),
        ".txt .json",
        "solve FILE",
        ("p.dlx", "a b c\na\nb\na b\nc\nb c\n"),
        lambda solution: solution.options,
        frozenset([(0, 1, 3), (2, 3), (0, 4)]),
        impossible=lambda: all_pairs(3),
        unique=lambda: all_pairs(2),
        vast=lambda: all_pairs(60),
        hard=endless,
        classes=(None, 2),  # a and c can change places.
    ),
    "tiling": Case(
        lambda: dominoes("2x4"),
        f"{PICTURES} .txt .json",
        "solve FILE",
        ("p.toml", 'board = "2x4"\npieces = "dominoes"\ncount = "any"'),
        lambda tiling: frozenset(frozenset(piece.cells) for piece in tiling.pieces),
        frozenset(strip_tilings(4)),
        impossible=lambda: dominoes("3x3"),
        unique=lambda: dominoes("1x4"),
        vast=lambda: dominoes("60x60"),
        hard=lambda: tw.TilingPuzzle("30x30", [{"shape": "####", "count": "any"}]),
        classes=(4, 4),
    ),
    "edge_matching": Case(
        lambda: tw.EdgePuzzle({"abaa": "any"}, "1x2"),
        f"{PICTURES} .txt .json",
        "solve FILE",
        ("p.toml", 'board = "1x2"\n[[tile]]\nedges = "abaa"\ncount = "any"'),
        lambda tiling: tuple(map("".join, tiling.edges[0])),
        frozenset((a, b) for a in TURNS for b in TURNS if a[1] == b[3]),
        impossible=lambda: tw.EdgePuzzle({"abaa": "any"}, "1x2", rotate=False),
        unique=lambda: tw.EdgePuzzle({"aaaa": "any"}, "1x2"),
        vast=lambda: tw.EdgePuzzle(dict.fromkeys(["aaab", "aabb", "abbb"], "any"), "40x40"),
        hard=lambda: tw.EdgePuzzle({"aaab": "any"}, "15x15", wrap=True),
        classes=(7, 5),  # A half turn keeps 4 of the 10, and the two mirrors 2 and 4.
    ),
    "sudoku": Case(
        lambda: tw.Sudoku(CLUES),
        f"{PICTURES} .txt .json",
        "solve FILE",
        ("p.sdk", "\n".join(CLUES[k : k + 9] for k in range(0, 81, 9))),
        lambda grid: "".join(str(digit) for row in grid.rows for digit in row),
        frozenset([SOLVED, SWAPPED]),
        impossible=lambda: tw.Sudoku("12345678." + "........9" + "." * 63),
        unique=lambda: tw.Sudoku("." + SOLVED[1:]),
        vast=lambda: tw.Sudoku("." * 81),
        hard=crowded_sudoku,
        classes=(None, 1),  # Its four open cells are all that its problem leaves to choose.
    ),
    "wordsearch": Case(
        lambda: words("2x3"),
        f"{PICTURES} .txt .json .csv",
        "wordsearch --words cat,dog --seed 1",
        key=lambda grid: grid.words[0].cells,
        truth=frozenset(
            tuple((row, col) for col in cols) for row in (0, 1) for cols in ((0, 1, 2), (2, 1, 0))
        ),
        impossible=lambda: words("2x2"),
        unique=lambda: tw.WordSearch(["cat"], "1x3", directions=["right"]),
        vast=lambda: words("8x8", ["cat", "dog", "hen", "pig", "owl", "emu", "yak"]),
        lacks="estimate checkpoint cluster problem",
    ),
    "terrain": Case(
        lambda: tw.TileFill(tileset(), "1x2"),
        ".tmx .tmj .png",
        "fill FILE --size 2x2",
        ("t.tsx", TSX),
        lambda laid: tuple(tuple(gid & 0xFFFFFFF for gid in row) for row in laid.tiles),
        frozenset([((1, 1),)]),
        vast=lambda: tw.TileFill(tileset(), "300x300"),
        lacks="solutions count sample cheapest estimate is_unique cpsat checkpoint cluster problem",
        from_file=lambda loaded: tw.TileFill(loaded, "1x2"),
    ),
    "tile_match": Case(
        lambda: tw.TileMatch().repair("XXX/XXX/---"), f"{PICTURES} .txt .json", "edges XX/X-"
    ),
    "shapes": Case(lambda: tw.Shape("##/#."), f"{PICTURES} .txt .json", "label ##/#."),
}
