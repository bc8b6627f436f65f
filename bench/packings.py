"""First solutions of packings of large or repeated pieces."""

import itertools
import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tilewright as tw
from bench import solvers, table
from bench.methods import shuffled
from bench.solvers import Outcome, Timing, cpu_timed

Sides = tuple[int, ...]
Bricks = tuple[Sides, Counter[Sides]]  # the box, and how many there are of each

_SEEDS = (None, 1, 2, 3, 4)


def _cells(sides: Sides) -> list[Sides]:
    return list(itertools.product(*map(range, sides)))


def partridge(order: int, width: int = 1) -> Bricks:
    side = order * (order + 1) // 2
    return (side, width * side), Counter({(k, width * k): k for k in range(1, order + 1)})


def _cut_up(box: Sides, pieces: int, least: int) -> Bricks:
    """Cut a box again and again, mostly across the long sides of its large parts."""
    rng, parts = random.Random(pieces), [list(box)]
    while len(parts) < pieces:
        (part,) = rng.choices(parts, [math.prod(part) ** 2 for part in parts])
        (axis,) = rng.choices(range(len(box)), [side**2 for side in part])
        if part[axis] >= 2 * least:
            parts.append(other := part.copy())
            other[axis] = rng.randint(least, part[axis] - least)
            part[axis] -= other[axis]
    return box, Counter(tuple(sorted(part)) for part in parts)


_PACKINGS: dict[str, Bricks] = {
    "partridge 8": partridge(8),
    "partridge 9": partridge(9),
    "partridge 7 of 1x2 rectangles": partridge(7, 2),
    "partridge 6 of 1x3 rectangles": partridge(6, 3),
    "30x40 in 24 rectangles": _cut_up((30, 40), 24, 3),
    "9x10x11 in 24 bricks": _cut_up((9, 10, 11), 24, 2),
}


def puzzle(box: Sides, counts: Counter[Sides]) -> tw.TilingPuzzle:
    grid = "square" if len(box) == 2 else "cube"
    pieces = [
        {"name": f"p{k}", "shape": tw.Shape(_cells(sides), grid), "count": count}
        for k, (sides, count) in enumerate(counts.items())
    ]
    return tw.TilingPuzzle("x".join(map(str, box)), pieces)


def _fills(tiling: tw.Tiling, box: Sides, counts: Counter[Sides]) -> bool:
    """As the pieces' volumes add up to the box's, each must be all of its bounding box."""

    def sides(cells: list[Sides]) -> Sides:
        return tuple(sorted(max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)))

    cells = [cell for piece in tiling.pieces for cell in piece.cells]
    is_whole = sides(cells) == box and len(set(cells)) == len(cells) == math.prod(box)
    return is_whole and Counter(sides(list(piece.cells)) for piece in tiling.pieces) == counts


def _solve(name: str, path: Path | None, method: str, limit: float, seed: int | None) -> Outcome:
    """Making the puzzle's placements is timed, and reading a file is not."""
    problem, found = path and tw.load(path), list[Any]()
    tw.solve(tw.Problem(), method="search")
    end = time.process_time() + limit

    def keep_to_limit(_: object) -> None:
        if time.process_time() > end:
            raise TimeoutError

    def solve() -> int:
        given = problem or puzzle(*_PACKINGS[name])
        found.append(tw.solve(given, method=method, threads=1, seed=seed, progress=keep_to_limit))
        return 1

    try:
        timing = cpu_timed(solve)
    except TimeoutError:
        return "too slow"
    (answer,) = found
    is_right = answer is not None and (
        not tw.violations(problem, answer) if problem else _fills(answer, *_PACKINGS[name])
    )
    return timing if is_right else "wrong"


def _seconds(name: str, runs: Sequence[Callable[[], Outcome]], limit: float) -> str:
    outcomes = [solvers.in_child(run, 10 * limit + 60) for run in runs]
    if faults := {"wrong", "failed"}.intersection(outcomes):
        raise SystemExit(f"{name}: {faults.pop()}")
    times = [each.seconds if isinstance(each, Timing) else math.inf for each in outcomes]
    shown = [statistics.median(times), max(times)][: len(times)]
    return ", ".join(f"{each:.2f}" if each < math.inf else f"over {limit:g}" for each in shown)


def run(folder: Path, limit: float) -> None:
    """Each run has a new process, and another seed or another order of the file."""
    title = f"Packings, on one thread: CPU seconds to a first solution; of {len(_SEEDS)} runs"
    columns = ["packing", "as a tiling", "as shuffled DLX", "the search alone"]
    table.heading(f"{title}, the median and the most", columns)
    paths = [folder / f"packing-{number}.dlx" for number in range(len(_SEEDS))]
    for name, bricks in _PACKINGS.items():
        problem = puzzle(*bricks).problem()
        for number, path in enumerate(paths):
            tw.save(shuffled(problem, number), path)
        ways = (
            [partial(_solve, name, None, "auto", limit, seed) for seed in _SEEDS],
            [partial(_solve, name, path, "auto", limit, None) for path in paths],
            [partial(_solve, name, None, "search", limit, None)],
        )
        table.row(name, *(_seconds(name, runs, limit) for runs in ways))
