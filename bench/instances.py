"""Generated instances, each with a count that is published or follows from a formula."""

import itertools
import math
import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import tilewright as tw
from tilewright._puzzles.cover import examples
from tilewright._puzzles.cover.dlx_writer import dlx_lines

Cell = tuple[int, ...]

TETROMINOES = {"L": "###/#..", "T": "###/.#.", "S": "##./.##"}
ALL_TETROMINOES = {"i": "####", "o": "##/##", "t": "###/.#.", "s": ".##/##.", "l": "###/#.."}
PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "###/#.#",
    "V": "###/#../#..",
    "W": "##./.##/..#",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


@dataclass(frozen=True)
class Instance:
    path: Path
    count: int | None = None  # None if only the solvers' agreement can check it.


def packing(box: Cell, pieces: dict[str, str], each_once: bool = True) -> Iterator[str]:
    def name(cell: Iterable[int]) -> str:
        return ".".join(map(str, cell))

    cells = list(itertools.product(*map(range, box)))
    yield " ".join([*map(name, cells), *(pieces if each_once else ())])
    for piece, picture in pieces.items():
        rows = picture.split("/")
        flat = [(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
        placements = set()
        for (down, right), origin, signs in itertools.product(
            itertools.permutations(range(len(box)), 2), cells, itertools.product((1, -1), repeat=2)
        ):
            moved = [list(origin) for _ in flat]
            for cell, (y, x) in zip(moved, flat, strict=True):
                cell[down] += signs[0] * y
                cell[right] += signs[1] * x
            if all(0 <= a < side for cell in moved for a, side in zip(cell, box, strict=True)):
                placements.add(tuple(sorted(map(tuple, moved))))
        for placement in sorted(placements):
            yield " ".join([piece] * each_once + [name(cell) for cell in placement])


def partitions(size: int) -> Iterator[str]:
    yield " ".join(f"e{k}" for k in range(size))
    for subset in range(1, 1 << size):
        yield " ".join(f"e{k}" for k in range(size) if subset >> k & 1)


def transversals(size: int) -> Iterator[str]:
    yield " ".join(f"{kind}{k}" for kind in "rcs" for k in range(size))
    for row, col in itertools.product(range(size), repeat=2):
        yield f"r{row} c{col} s{(row + col) % size}"


def latin_squares(size: int) -> Iterator[str]:
    """With the first row and the top cell of the rest of the first column fixed."""
    span = range(size)
    yield " ".join(f"{kind}{a}{b}" for kind in "prc" for a in span for b in span)
    for row, col, digit in itertools.product(span, repeat=3):
        if (row > 0 or digit == col) and ((row, col) != (1, 0) or digit == 1):
            yield f"p{row}{col} r{row}{digit} c{col}{digit}"


def costas(size: int) -> Iterator[str]:
    pairs = list(itertools.combinations(range(size), 2))
    marks = [f"{kind}{k}" for kind in "xy" for k in range(size)]
    vectors = [f"v{dx}.{dy}" for dx in range(1, size) for dy in range(1 - size, size) if dy]
    yield " ".join([*(f"p{i}.{j}" for i, j in pairs), "|", *marks, *vectors])
    for (i, j), (a, b) in itertools.product(pairs, itertools.permutations(range(size), 2)):
        yield f"p{i}.{j} x{i}:{a} x{j}:{b} y{a}:{i} y{b}:{j} v{j - i}.{b - a}"


def regular_graphs(vertices: int, degree: int) -> Iterator[str]:
    yield " ".join(f"{degree}|v{k}" for k in range(vertices))
    for a, b in itertools.combinations(range(vertices), 2):
        yield f"v{a} v{b}"


def dominating_queens(size: int, queens: int) -> Iterator[str]:
    cells = list(itertools.product(range(size), repeat=2))
    yield " ".join([*(f"1:{queens}|{y}.{x}" for y, x in cells), f"{queens}|q"])
    for row, col in cells:
        seen = [(y, x) for y, x in cells if y == row or x == col or abs(y - row) == abs(x - col)]
        yield " ".join(["q", *(f"{y}.{x}" for y, x in seen)])


def skolem(pairs: int) -> Iterator[str]:
    yield " ".join([f"d{k + 1}" for k in range(pairs)] + [f"s{n}" for n in range(2 * pairs)])
    for gap in range(1, pairs + 1):
        yield from (f"d{gap} s{slot} s{slot + gap}" for slot in range(2 * pairs - gap))


def triple_systems(points: int) -> Iterator[str]:
    """With the triples through the first point fixed."""
    yield " ".join(f"{a}.{b}" for a, b in itertools.combinations(range(points), 2))
    for a, b, c in itertools.combinations(range(points), 3):
        if a or (b % 2 and c == b + 1):
            yield f"{a}.{b} {a}.{c} {b}.{c}"


def grid_colorings(side: int, colors: int) -> Iterator[str]:
    """A vertex in a color uses up that color on each of its edges."""
    cells = list(itertools.product(range(side), repeat=2))
    edges = [pair for pair in itertools.combinations(cells, 2) if math.dist(*pair) == 1]
    uses = [f"e{k}.{color}" for k in range(len(edges)) for color in range(colors)]
    yield " ".join([*(f"v{y}.{x}" for y, x in cells), "|", *uses])
    for (y, x), color in itertools.product(cells, range(colors)):
        near = (f"e{k}.{color}" for k, edge in enumerate(edges) if (y, x) in edge)
        yield " ".join([f"v{y}.{x}", *near])


def word_squares(side: int, words: int) -> Iterator[str]:
    """Rows and columns from a list of made-up words."""
    rng, span = random.Random(1), range(side)
    listed = sorted({"".join(rng.choices("eeettaaoinshr", k=side)) for _ in range(words)})
    yield " ".join(
        [*(f"{k}{n}" for k in "rc" for n in span), "|", *(f"{y}{x}" for y in span for x in span)]
    )
    for line, word in itertools.product(span, listed):
        yield " ".join([f"r{line}", *(f"{line}{k}:{c}" for k, c in enumerate(word))])
        yield " ".join([f"c{line}", *(f"{k}{line}:{c}" for k, c in enumerate(word))])


def some_triples(points: int, share: float) -> Iterator[str]:
    rng = random.Random(1)
    yield " ".join(f"p{k}" for k in range(points))
    for triple in itertools.combinations(range(points), 3):
        if rng.random() < share:
            yield " ".join(f"p{k}" for k in triple)


def open_sudoku(clues: int) -> Iterator[str]:
    full = [1 + (3 * (r % 3) + r // 3 + c) % 9 for r in range(9) for c in range(9)]
    kept = set(random.Random(1).sample(range(81), clues))
    line = "".join(str(n) if k in kept else "." for k, n in enumerate(full))
    yield from dlx_lines(tw.Sudoku(line).problem(), True)


def generate(folder: Path, long: bool = False) -> list[Instance]:
    """Write the instances. The long ones run for seconds, for measuring threads."""
    tetracubes = tw.TilingPuzzle("2x4x4", "tetracubes").problem()
    catalog: dict[str, tuple[Iterator[str], int | None]] = {
        "word-squares-4": (word_squares(4, 250), None),
        "grid-colorings-4": (grid_colorings(4, 4), 6000732),
        "skolem-12": (skolem(12), 455936),
        "triple-systems-13": (triple_systems(13), 1197504000 // 10395),
        "tetracubes-2x4x4": (dlx_lines(tetracubes, True), 11120),
        "pentominoes-5x12": (packing((12, 5), PENTOMINOES), 4 * 1010),
        "queens-15": (examples.queens(15), 2279184),
        "partitions-13": (partitions(13), 27644437),
        "latin-squares-6": (latin_squares(6), 9408 * math.factorial(4)),
        "dominoes-8x8": (packing((8, 8), {"d": "##"}, each_once=False), 12988816),
        "langford-12": (examples.langford(12), 2 * 108144),
        "transversals-13": (transversals(13), 1030367),
        "costas-10": (costas(10), 2160),
        "number-words": (examples.word_placements(examples.NUMBER_WORDS, 6, 6), 352),
        "sudoku-9x9": (open_sudoku(21), None),
        "some-triples-24": (some_triples(24, 0.15), None),
        "three-tetrominoes-6x8": (packing((8, 6), TETROMINOES, each_once=False), None),
        "cubic-graphs-10": (regular_graphs(10, 3), 11180820),
        "dominating-queens-8": (dominating_queens(8, 5), 4860),
    }
    if long:
        catalog = {
            "pentominoes-2x5x6": (packing((6, 5, 2), PENTOMINOES), 8 * 264),
            "queens-16": (examples.queens(16), 14772512),
            "transversals-15": (transversals(15), 36362925),
            "partitions-14": (partitions(14), 190899322),
            "quartic-graphs-10": (regular_graphs(10, 4), 66462606),
        }
    return _written(folder, catalog)


def small(folder: Path) -> list[Instance]:
    """Write the instances on which starting the program is much of the work."""
    catalog = {
        "queens-8": (examples.queens(8), 92),
        "queens-12": (examples.queens(12), 14200),
        "queens-13": (examples.queens(13), 73712),
        "pentominoes-3x20": (packing((20, 3), PENTOMINOES), 4 * 2),
    }
    return _written(folder, catalog)


def large(folder: Path) -> list[Instance]:
    """Write the instances that are beyond a search."""
    catalog = {
        "dominoes-16x16": (packing((16, 16), {"d": "##"}, False), 2444888770250892795802079170816),
        "any-tetrominoes-8x8": (packing((8, 8), ALL_TETROMINOES, False), 19077209438),
        "y-pentominoes-15x15": (packing((15, 15), {"Y": PENTOMINOES["Y"]}, False), 1696),
        "pentominoes-tetrominoes-5x16": (
            packing((16, 5), PENTOMINOES | ALL_TETROMINOES),
            2095598836,
        ),
    }
    return _written(folder, catalog)


def largest(folder: Path) -> list[Instance]:
    """Write the instance that takes a sweep gigabytes."""
    lines = packing((10, 8), PENTOMINOES | ALL_TETROMINOES)
    return _written(folder, {"pentominoes-tetrominoes-8x10": (lines, 13544006752)})


def _written(
    folder: Path, catalog: Mapping[str, tuple[Iterator[str], int | None]]
) -> list[Instance]:
    instances = []
    for name, (lines, count) in catalog.items():
        path = folder / f"{name}.dlx"
        path.write_text("".join(f"{line}\n" for line in lines))
        instances.append(Instance(path, count))
    return instances
