"""Many small problems, each built and solved through a package's own interface."""

import itertools
import random
from collections.abc import Callable, Iterable
from functools import partial

import tilewright as tw
from bench import solvers, table
from bench.solvers import Timing, timed

_PUZZLES = 10_000
_ORIGINALS = 50
_PEER_STEP = 20  # The peer gets one puzzle in so many.
_SPAN = range(9)
_ITEMS = [f"{kind}{a}{b}" for kind in "prcb" for a in _SPAN for b in _SPAN]
_OPTIONS = [
    [f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3 * 3 + c // 3}{d}"]
    for r, c, d in itertools.product(_SPAN, repeat=3)
]

Grid = list[int]  # -1 for an empty cell


def _allowed(grid: Grid) -> list[int]:
    return [9 * cell + d for cell, clue in enumerate(grid) for d in (_SPAN if clue < 0 else [clue])]


def _problem(options: list[list[str]]) -> tw.Problem:
    problem = tw.Problem(_ITEMS)
    for option in options:
        problem.add(option)
    return problem


def _puzzles() -> list[tuple[Grid, Grid]]:
    """Thin out random grids until every clue is needed, then shuffle their lines and digits."""
    rng, originals, made = random.Random(1), [], dict[tuple[int, ...], Grid]()
    for seed in range(_ORIGINALS):
        full = [k % 9 for k in _tilewright(_OPTIONS, seed)]
        clues = full.copy()
        for cell in rng.sample(range(81), 81):
            clues[cell] = -1
            if not tw.is_unique(_problem([_OPTIONS[k] for k in _allowed(clues)])):
                clues[cell] = full[cell]
        originals.append((clues, full))
    while len(made) < _PUZZLES:
        rows, cols = (
            [3 * band + k for band in rng.sample(range(3), 3) for k in rng.sample(range(3), 3)]
            for _ in range(2)
        )
        digits = [*rng.sample(_SPAN, 9), -1]
        clues, full = (
            [digits[g[9 * r + c]] for r in rows for c in cols] for g in rng.choice(originals)
        )
        made[tuple(clues)] = full
    return [(list(clues), full) for clues, full in made.items()]


def _tilewright(options: list[list[str]], seed: int | None = None) -> Iterable[int]:
    found = tw.solve(_problem(options), seed=seed)
    return found.options if found else ()


def _miniexact(options: list[list[str]]) -> Iterable[int]:
    import miniexact

    solver = miniexact.miniexacts_x()
    for item in _ITEMS:
        solver.primary(item)
    for option in options:
        for item in option:
            solver.add(item)
        solver.add(0)
    solver.solve()
    return [number - 1 for number in solver.selected_options()]


def _xcover(options: list[list[str]]) -> Iterable[int]:
    import xcover

    return list(next(xcover.covers(options, _ITEMS)))


def _pyxcc(options: list[list[str]]) -> Iterable[int]:
    import pyxcc

    theirs = [pyxcc.Option(str(k), option, []) for k, option in enumerate(options)]
    return [int(name) for name in pyxcc.solve(pyxcc.Problem(_ITEMS, [], theirs), False).first()]


def _time(
    solve: Callable[[list[list[str]]], Iterable[int]], puzzles: list[tuple[Grid, Grid]]
) -> Timing:
    solve([_OPTIONS[k] for k in _allowed(puzzles[0][0])])
    allowed = [_allowed(clues) for clues, _ in puzzles]
    given, found = [[_OPTIONS[k] for k in own] for own in allowed], list[Iterable[int]]()
    timing = timed(lambda: len([found.append(solve(options)) for options in given]))  # type: ignore[func-returns-value]
    pairs = zip(allowed, found, puzzles, strict=True)
    right = sum([own[k] % 9 for k in sorted(chosen)] == full for own, chosen, (_, full) in pairs)
    return Timing(right, timing.seconds)


def _with_clues(puzzles: list[tuple[Grid, Grid]], clues: int) -> list[Grid]:
    """Give each puzzle more of its solution, up to so many clues."""
    rng, grids = random.Random(2), []
    for given, full in puzzles:
        empty = [cell for cell, clue in enumerate(given) if clue < 0]
        added = set(rng.sample(empty, max(0, len(empty) - 81 + clues)))
        grids.append([full[cell] if cell in added else clue for cell, clue in enumerate(given)])
    return grids


def _ours_unique(grids: list[Grid]) -> Timing:
    lines = ["".join(".123456789"[clue + 1] for clue in grid) for grid in grids]
    tw.is_unique(tw.Sudoku(lines[0]))
    return timed(lambda: sum(tw.is_unique(tw.Sudoku(line)) for line in lines))


def _miniexact_unique(grids: list[Grid]) -> Timing:
    import miniexact

    def is_unique(grid: Grid) -> bool:
        solver, found = miniexact.miniexacts_x(), 10  # Its status code for one more solution.
        numbers = {item: solver.primary(item) for item in _ITEMS}
        for option in _allowed(grid):
            solver.add([numbers[item] for item in _OPTIONS[option]])
        return bool(solver.solve() == found and solver.solve() != found)

    return timed(lambda: sum(map(is_unique, grids)))


def _uniqueness(puzzles: list[tuple[Grid, Grid]]) -> None:
    title = f"`tw.is_unique(tw.Sudoku(line))` on {_PUZZLES:,} puzzles"
    table.heading(title, ["clues", "unique", "µs each", "times miniexact's speed"])
    for name, grids in ("36", _with_clues(puzzles, 36)), ("all needed", _with_clues(puzzles, 0)):
        ours, some = _ours_unique(grids), grids[::_PEER_STEP]
        peer = solvers.in_child(partial(_miniexact_unique, some), 300)
        if isinstance(peer, Timing):
            table.checked("miniexact", [peer.count, len(some)])
            peer = f"{_PEER_STEP * peer.seconds / ours.seconds:.0f}x"
        unique = table.checked(name, [ours.count, _PUZZLES])
        table.row(name, unique, f"{1e6 * ours.seconds / _PUZZLES:.0f}", peer)


def run() -> None:
    puzzles = _puzzles()
    _uniqueness(puzzles)
    table.heading(f"{_PUZZLES:,} sudokus, each built and solved", ["package", "right", "seconds"])
    for solve in (_tilewright, _miniexact, _xcover, _pyxcc):
        outcome, name = solvers.in_child(partial(_time, solve, puzzles), 300), solve.__name__[1:]
        if isinstance(outcome, str):
            table.row(name, "", outcome)
        else:
            table.row(
                name, table.checked(name, [outcome.count, _PUZZLES]), f"{outcome.seconds:.2f}"
            )
