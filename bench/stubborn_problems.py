"""Small problems on which a plain search stalls, made anew from a seed."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

import tilewright as tw
from bench.hard import latin_completion

_L, _T = "###/#..", "###/.#."
_PENTOMINOES = {"T": "###/.#./.#.", "W": "#../##./.##", "Z": "##./.#./.##"}


def _placements(shape: str, rows: int, cols: int) -> list[list[tuple[int, int]]]:
    cells = [
        (r, c) for r, row in enumerate(shape.split("/")) for c, x in enumerate(row) if x == "#"
    ]
    turned = set()
    for turn in range(8):
        cells = [(c, r) if turn == 4 else (c, -r) for r, c in cells]
        top, left = map(min, zip(*cells, strict=True))
        turned.add(tuple(sorted((r - top, c - left) for r, c in cells)))
    return [
        [(r + down, c + across) for r, c in lying]
        for lying in sorted(turned)
        for down in range(rows - max(r for r, _ in lying))
        for across in range(cols - max(c for _, c in lying))
    ]


def _mutilated(rng: random.Random) -> tw.Problem:
    side = 2 * rng.randint(13, 17)
    dark = [cell for cell in itertools.product(range(side), repeat=2) if sum(cell) % 2]
    gone = set(rng.sample(dark, 2))
    return tw.Problem.from_options(p for p in _placements("##", side, side) if not gone & set(p))


def _pigeons(rng: random.Random) -> tw.Problem:
    holes = rng.randint(35, 50)
    pairs = itertools.product(range(holes + 1), range(holes))
    options = [[f"p{p}", f"h{h}"] for p, h in pairs if rng.random() < 0.5]
    return tw.Problem.from_options(options, secondary=[f"h{h}" for h in range(holes)])


def _roster(rng: random.Random) -> tw.Problem:
    """Three shifts a day need two nurses each, and the nurses may work a little too few."""
    days, nurses = rng.randint(14, 20), rng.randint(10, 12)
    shifts = list(itertools.product(range(days), range(3)))
    bounds: dict[Any, Any] = dict.fromkeys(shifts, 2)
    bounds |= dict.fromkeys(range(nurses), (0, (6 * days - 1) // nurses))
    problem = tw.Problem(bounds, [f"{n} on {day}" for n in range(nurses) for day in range(days)])
    for shift, nurse in itertools.product(shifts, range(nurses)):
        if rng.random() < 0.8:
            problem.add([shift, nurse, f"{nurse} on {shift[0]}"])
    return problem


def _groups(rng: random.Random) -> tw.Problem:
    size = rng.choice([2, 3])
    people = size * rng.randint(60, 70) // size**2 * size + 1
    groups = list(itertools.combinations(range(people), size))
    return tw.Problem.from_options(rng.sample(groups, min(len(groups), 3000)))


def _langford(rng: random.Random) -> tw.Problem:
    n = rng.choice([17, 18, 21, 22])
    return tw.Problem.from_options(
        [f"d{d}", first, first + d + 1] for d in range(1, n + 1) for first in range(2 * n - d - 1)
    )


def _tetrominoes(shape: str) -> Callable[[random.Random], tw.Problem]:
    """Both sides are twice an odd number, which neither the L nor the T can tile."""
    return lambda rng: tw.Problem.from_options(
        _placements(shape, rng.choice([22, 26, 30]), rng.choice([26, 30, 34]))
    )


def _coloring(rng: random.Random) -> tw.Problem:
    """Three colors, for a graph near the density at which that stops being possible."""
    nodes = 400
    edges = rng.sample(list(itertools.combinations(range(nodes), 2)), int(2.4 * nodes))
    options = [
        [node, *((edge, color) for edge in edges if node in edge)]
        for node, color in itertools.product(range(nodes), range(3))
    ]
    return tw.Problem.from_options(options, secondary=list(itertools.product(edges, range(3))))


def _clauses(rng: random.Random) -> tw.Problem:
    """An option makes one literal of a clause the first that is true."""
    variables = [f"x{k}" for k in range(220)]
    problem = tw.Problem(range(int(4.4 * len(variables))), variables)
    for clause in problem.primary:
        literals = [(variable, rng.random() < 0.5) for variable in rng.sample(variables, 3)]
        for place, (variable, value) in enumerate(literals):
            problem.add([clause], {v: not x for v, x in literals[:place]} | {variable: value})
    return problem


def _killer(rng: random.Random) -> tw.Problem:
    """A cage takes a set of digits by an option that holds the digits outside the set."""
    grid = tw.solve(tw.Sudoku("." * 81), seed=rng.randrange(10**9))
    assert grid is not None
    left, digits = set(itertools.product(range(9), repeat=2)), range(1, 10)
    options: list[list[Any]] = []
    while left:
        left.remove((cage := [min(left)])[0])
        for _ in range(rng.randint(2, 4)):
            near = {(r + a, c + b) for r, c in cage for a, b in ((0, 1), (1, 0), (0, -1))} & left
            used = {grid.rows[r][c] for r, c in cage}
            if fresh := sorted((r, c) for r, c in near if grid.rows[r][c] not in used):
                cage.append(rng.choice(fresh))
                left.remove(cage[-1])
        name, total = f"cage {cage[0]}", sum(grid.rows[r][c] for r, c in cage)
        for (r, c), d in itertools.product(cage, digits):
            box = r // 3 * 3 + c // 3
            options.append([(r, c), ("r", r, d), ("c", c, d), ("b", box, d), (name, d)])
        sets = (s for s in itertools.combinations(digits, len(cage)) if sum(s) == total)
        options += [[name, *((name, d) for d in digits if d not in s)] for s in sets]
    return tw.Problem.from_options(options)


def _fewest_gaps(rng: random.Random) -> tw.Problem:
    rows, cols = rng.randint(9, 11), rng.randint(10, 11)
    problem = tw.Problem(list(itertools.product(range(rows), range(cols))))
    for cells in _placements(rng.choice(list(_PENTOMINOES.values())), rows, cols):
        problem.add(cells)
    for cell in problem.primary:
        problem.add([cell], cost=1)
    return problem


_KINDS: dict[str, Callable[[random.Random], tw.Problem]] = {
    "mutilated board": _mutilated,
    "pigeons": _pigeons,
    "short roster": _roster,
    "equal groups": _groups,
    "Langford": _langford,
    "L-tetrominoes": _tetrominoes(_L),
    "T-tetrominoes": _tetrominoes(_T),
    "graph coloring": _coloring,
    "clauses": _clauses,
    "Latin square with holes": lambda rng: latin_completion(rng, 30, 11),
    "killer sudoku": _killer,
    "fewest gaps": _fewest_gaps,
}


def generate(each: int) -> Iterator[tuple[str, tw.Problem]]:
    for (name, make), seed in itertools.product(_KINDS.items(), range(1, each + 1)):
        yield f"{name} {seed}", make(random.Random(f"{name} {seed}"))
