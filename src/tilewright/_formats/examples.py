"""The built-in examples, as the text of their files."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

NUMBER_WORDS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE".split()  # noqa: SIM905

_SUDOKU = (
    "53..7....",
    "6..195...",
    ".98....6.",
    "8...6...3",
    "4..8.3..1",
    "7...2...6",
    ".6....28.",
    "...419..5",
    "....8..79",
)


@dataclass(frozen=True)
class Example:
    summary: str
    body: Callable[[], Iterator[str]]
    comment: str = "|"

    def lines(self) -> Iterator[str]:
        yield f"{self.comment} {self.summary}"
        yield from self.body()


def queens(size: int, per_line: int = 1) -> Iterator[str]:
    yield "| r: a row, c: a column, a and b: the diagonals. An option is a queen."
    lines = [f"{kind}{k}" for k in range(size) for kind in "rc"]
    diagonals = [f"{kind}{k}" for kind in "ab" for k in range(2 * size - 1)]
    if per_line == 1:
        yield " ".join([*lines, "|", *diagonals])
    else:
        yield " ".join(
            [f"{per_line}|{n}" for n in lines] + [f"0:{per_line}|{n}" for n in diagonals]
        )
    for row, col in itertools.product(range(size), repeat=2):
        yield f"r{row} c{col} a{row + col} b{size - 1 - row + col}"


def sudoku(rows: Sequence[str], digits: str = "123456789") -> Iterator[str]:
    yield from (f"|   {' '.join(row)}" for row in rows)
    yield "| pRC: row R, column C is filled. rRD, cCD, bBD: a row, column or box has digit D."
    box = round(len(digits) ** 0.5)
    yield " ".join(f"{kind}{a}{b}" for kind in "prcb" for a in digits for b in digits)
    for (y, row), (x, col) in itertools.product(enumerate(digits), repeat=2):
        block = digits[y // box * box + x // box]
        for digit in rows[y][x].strip(".") or digits:
            yield f"p{row}{col} r{row}{digit} c{col}{digit} b{block}{digit}"


def word_placements(words: Sequence[str], rows: int, cols: int) -> Iterator[str]:
    yield "| A word is a primary item, a cell (row.column) a secondary one, a letter its color."
    cells = list(itertools.product(range(rows), range(cols)))
    yield " ".join([*words, "|", *(f"{row}.{col}" for row, col in cells)])
    steps = [step for step in itertools.product((0, 1, -1), repeat=2) if step != (0, 0)]
    for word, (row, col), (down, right) in itertools.product(words, cells, steps):
        path = [(row + k * down, col + k * right) for k in range(len(word))]
        if path[-1] in cells:
            letters = (f"{y}.{x}:{letter}" for (y, x), letter in zip(path, word, strict=True))
            yield " ".join([word, *letters])


def langford(pairs: int) -> Iterator[str]:
    yield "| dK: the two copies of K are placed, with K slots between them. sN: slot N is filled."
    yield " ".join([f"d{k + 1}" for k in range(pairs)] + [f"s{n}" for n in range(2 * pairs)])
    for number in range(1, pairs + 1):
        for slot in range(2 * pairs - number - 1):
            yield f"d{number} s{slot} s{slot + number + 1}"


def _map_coloring() -> Iterator[str]:
    yield "| A border is a primary item, a state a secondary one. An option colors both sides."
    borders = ["WA-NT", "WA-SA", "NT-SA", "NT-Q", "SA-Q", "SA-NSW", "SA-V", "Q-NSW", "NSW-V"]
    yield " ".join([*borders, "|", "WA NT SA Q NSW V"])
    for border in borders:
        first, second = border.split("-")
        for one, other in itertools.permutations("RGB", 2):
            yield f"{border} {first}:{one} {second}:{other}"


def _macmahon() -> Iterator[str]:
    yield from ('board = "4x6"', 'border = "a"', "# Top, right, bottom and left.", "tiles = [")
    colorings = map("".join, itertools.product("abc", repeat=4))
    tiles = sorted({min(edges[k:] + edges[:k] for k in range(4)) for edges in colorings})
    for start in range(0, len(tiles), 8):
        yield "    " + " ".join(f'"{tile}",' for tile in tiles[start : start + 8])
    yield "]"


def _calendar() -> Iterator[str]:
    yield "# Two rows of months, then the days from 1 to 31. A dot leaves a date open: 21 May."
    yield from (
        'board = """',
        "####.#",
        "######",
        *["#######"] * 2,
        "######.",
        "#######",
        "###",
        '"""',
    )
    pictures = {"L": "####/#", "N": "###/..##", "P": "###/##", "U": "###/#.#", "V": "###/#/#"}
    for name, picture in (pictures | {"Y": "####/.#", "Z": "##/.#/.##", "O": "###/###"}).items():
        yield from ("", "[[piece]]", f'name = "{name}"', f'shape = "{picture}"')


def _bedlam() -> Iterator[str]:
    yield 'board = "4x4x4"'
    for name, piece in zip("ABCDEFGHIJKLM", _BEDLAM.split(), strict=True):
        cells = [list(map(int, cell)) for cell in piece.split("-")]
        yield from ("", "[[piece]]", f'name = "{name}"', f"shape = {cells}")


_BEDLAM = """
010-110-210-100-220 010-110-210-100-120 000-100-110-210-220 000-100-110-210-211 010-110-210-100-111
110-210-000-100-101 000-100-200-110-111 010-110-210-000-011 010-110-210-000-211 010-110-210-200-201
000-100-110-111-211 010-110-210-000-111 010-110-000-001
"""


def _named_set(summary: str, board: str, pieces: str, grid: str) -> Example:
    lines = [f'grid = "{grid}"', f'board = "{board}"', f'pieces = "{pieces}"']
    return Example(summary, lambda: iter(lines), "#")


EXAMPLES = {
    "pentominoes-6x10": _named_set(
        "The 12 pentominoes in a rectangle", "6x10", "pentominoes", "square"
    ),
    "soma": _named_set("The Soma cube", "3x3x3", "soma", "cube"),
    "calendar": Example("A calendar puzzle, a different one each day", _calendar, "#"),
    "hexiamonds": _named_set("The 12 hexiamonds in a rhombus", "6x6", "hexiamonds", "triangle"),
    "tetrahexes": _named_set("The 7 tetrahexes in a parallelogram", "7x4", "tetrahexes", "hex"),
    "bedlam": Example("The Bedlam cube", _bedlam, "#"),
    "hinged": _named_set(
        "The 22 hinged tetrominoes in a rectangle", "8x11", "hinged tetrominoes", "square"
    ),
    "queens": Example("Eight queens, none attacking another", lambda: queens(8)),
    "sudoku": Example("A sudoku with 30 clues", lambda: sudoku(_SUDOKU)),
    "langford": Example("Langford's pairs, for the numbers 1 to 8", lambda: langford(8)),
    "map-coloring": Example("Mainland Australia in three colors (uses colors)", _map_coloring),
    "number-words": Example(
        "The words ONE to TWELVE in a 6x6 grid (uses colors)",
        lambda: word_placements(NUMBER_WORDS, 6, 6),
    ),
    "two-per-line": Example(
        "Twelve queens on 6x6, at most two to a line (uses multiplicities)", lambda: queens(6, 2)
    ),
    "macmahon": Example("MacMahon's 24 three-color squares (edge matching)", _macmahon, "#"),
}
