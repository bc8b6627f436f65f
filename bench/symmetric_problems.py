"""Problems with many symmetries, and their published counts."""

from collections.abc import Callable
from itertools import combinations, permutations, product
from math import factorial

import tilewright as tw


def latin(rows: int, n: int) -> tw.Problem:
    """Latin rectangles. With fewer rows than columns, a column need not have every symbol."""
    columns = [("column", c, s) for c, s in product(range(n), repeat=2)]
    return tw.Problem.from_options(
        (
            [("cell", r, c), ("row", r, s), ("column", c, s)]
            for r, c, s in product(range(rows), range(n), range(n))
        ),
        secondary=columns * (rows < n),
    )


def latin_by_colors(n: int) -> tw.Problem:
    """A row and a column each choose a cell for each symbol, and must agree on it."""
    pairs = list(product(range(n), repeat=2))
    problem = tw.Problem([(line, *pair) for line in "rc" for pair in pairs], pairs)
    for (a, b), symbol in product(pairs, range(n)):
        problem.add([("r", a, symbol)], {(a, b): symbol})
        problem.add([("c", b, symbol)], {(a, b): symbol})
    return problem


def design(points: int, size: int, strength: int = 2, times: int = 1) -> tw.Problem:
    """Different blocks of a size that hold each set of `strength` points so many times."""
    problem = tw.Problem(dict.fromkeys(combinations(range(points), strength), times))
    for block in combinations(range(points), size):
        problem.add(combinations(block, strength))
    return problem


def round_robin(teams: int) -> tw.Problem:
    games = product(combinations(range(teams), 2), range(teams - 1))
    return tw.Problem.from_options([(a, b), (a, "in", k), (b, "in", k)] for (a, b), k in games)


def sudoku(height: int, width: int) -> tw.Problem:
    return tw.Problem.from_options(
        [("cell", r, c), ("row", r, s), ("column", c, s), ("box", r // height, c // width, s)]
        for r, c, s in product(range(height * width), repeat=3)
    )


def matrices(n: int, ones: int) -> tw.Problem:
    problem = tw.Problem({(line, k): ones for line in "rc" for k in range(n)})
    for r, c in product(range(n), repeat=2):
        problem.add([("r", r), ("c", c)])
    return problem


def regular_graphs(n: int, degree: int) -> tw.Problem:
    return design(n, 2, 1, degree)


def equal_groups(people: int, size: int) -> tw.Problem:
    return design(people, size, 1)


def queens(n: int) -> tw.Problem:
    return tw.Problem.from_options(
        (
            [("r", r), ("c", c), ("up", r + c), ("down", r - c)]
            for r, c in product(range(n), repeat=2)
        ),
        secondary=list(product(["up", "down"], range(-n, 2 * n))),
    )


def graeco_latin(n: int) -> tw.Problem:
    """Pairs of orthogonal Latin squares."""
    return tw.Problem.from_options(
        [(a, cell[a], b, cell[b]) for a, b in permutations(range(4), 2) if a < b]
        for cell in product(range(n), repeat=4)
    )


# A name -> how to make it, its solutions, and their classes if those are to be counted.
KNOWN: dict[str, tuple[Callable[[], tw.Problem], int, int | None]] = {
    "Latin squares of order 6": (lambda: latin(6, 6), 812851200, 12),
    "Latin squares of order 7": (lambda: latin(7, 7), 61479419904000, None),
    "Latin squares of order 7, by colors": (lambda: latin_by_colors(7), 61479419904000, None),
    "Latin squares of order 8": (lambda: latin(8, 8), 108776032459082956800, None),
    "Latin rectangles of 4x9": (
        lambda: latin(4, 9),
        207624560256 * factorial(9) * factorial(8) // factorial(5),
        None,
    ),
    "Triple systems on 13 points": (lambda: design(13, 3), 1197504000, 2),
    "Triple systems on 15 points": (lambda: design(15, 3), 60281712691200, 80),
    "Quadruple systems on 10 points": (lambda: design(10, 4, 3), 2520, 1),
    "Round robins of 8": (lambda: round_robin(8), 31449600, 6),
    "Round robins of 10": (lambda: round_robin(10), 444733651353600, None),
    "Sudoku grids of 6x6": (lambda: sudoku(2, 3), 28200960, 49),
    "Matrices of 10x10 with 5 ones a line": (lambda: matrices(10, 5), 6736218287430460752, None),
    "Cubic graphs on 14 vertices": (lambda: regular_graphs(14, 3), 19506631814670, 540),
    "30 people in groups of 3": (
        lambda: equal_groups(30, 3),
        factorial(30) // 6**10 // factorial(10),
        None,
    ),
    "10 queens": (lambda: queens(10), 724, 92),
    "Sudoku grids of 9x9": (lambda: sudoku(3, 3), 6670903752021072936960, None),
}
