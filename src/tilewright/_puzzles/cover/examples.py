"""The built-in problems, as the text of their files."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from tilewright._files.source import Example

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


def queens(size: int, per_line: int = 1) -> Iterator[str]:
    yield "| r: a row, c: a column, a and b: the diagonals. An option is a queen."
    lines = [f"{kind}{k}" for k in range(size) for kind in "rc"]
    diagonals = [f"{kind}{k}" for kind in "ab" for k in range(2 * size - 1)]
    if per_line == 1:
        yield " ".join([*lines, "|", *diagonals])
    else:
        exactly = [f"{per_line}|{line}" for line in lines]
        yield " ".join(exactly + [f"0:{per_line}|{line}" for line in diagonals])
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


def latin_squares(order: int) -> Iterator[str]:
    yield "| pRC: row R, column C is filled. rRS, cCS: a row or column has symbol S."
    span = range(1, order + 1)
    yield " ".join(f"{kind}{a}{b}" for kind in "prc" for a in span for b in span)
    for row, col, symbol in itertools.product(span, repeat=3):
        yield f"p{row}{col} r{row}{symbol} c{col}{symbol}"


def triple_systems(points: str) -> Iterator[str]:
    yield "| An item is a pair of points. An option is a triple, which holds three pairs."
    yield " ".join(map("".join, itertools.combinations(points, 2)))
    for triple in itertools.combinations(points, 3):
        yield " ".join(map("".join, itertools.combinations(triple, 2)))


def round_robins(teams: str) -> Iterator[str]:
    yield "| AB: teams A and B meet. A1: team A plays in round 1. An option is a game in a round."
    games, rounds = list(itertools.combinations(teams, 2)), range(1, len(teams))
    yield " ".join([a + b for a, b in games] + [f"{team}{k}" for team in teams for k in rounds])
    for (a, b), k in itertools.product(games, rounds):
        yield f"{a}{b} {a}{k} {b}{k}"


def _map_coloring() -> Iterator[str]:
    yield "| A border is a primary item, a state a secondary one. An option colors both sides."
    borders = ["WA-NT", "WA-SA", "NT-SA", "NT-Q", "SA-Q", "SA-NSW", "SA-V", "Q-NSW", "NSW-V"]
    yield " ".join([*borders, "|", "WA NT SA Q NSW V"])
    for border in borders:
        first, second = border.split("-")
        for one, other in itertools.permutations("RGB", 2):
            yield f"{border} {first}:{one} {second}:{other}"


def _example(summary: str, body: Callable[[], Iterator[str]]) -> Example:
    return Example(summary, body, ".dlx", "|")


EXAMPLES = {
    "queens": _example("Eight queens, none attacking another", lambda: queens(8)),
    "sudoku": _example("A sudoku with 30 clues", lambda: sudoku(_SUDOKU)),
    "langford": _example("Langford's pairs, for the numbers 1 to 8", lambda: langford(8)),
    "latin-squares": _example("Latin squares of order 6", lambda: latin_squares(6)),
    "triple-systems": _example(
        "Triples of 13 points that hold each pair once", lambda: triple_systems("ABCDEFGHIJKLM")
    ),
    "round-robins": _example(
        "Eight teams that all meet in seven rounds", lambda: round_robins("ABCDEFGH")
    ),
    "map-coloring": _example("Mainland Australia in three colors (uses colors)", _map_coloring),
    "number-words": _example(
        "The words ONE to TWELVE in a 6x6 grid (uses colors)",
        lambda: word_placements(NUMBER_WORDS, 6, 6),
    ),
    "two-per-line": _example(
        "Twelve queens on 6x6, at most two to a line (uses multiplicities)", lambda: queens(6, 2)
    ),
}
