"""The usual names of well-known shapes, and the numbers of the hinged tetrominoes."""

from collections.abc import Sequence
from functools import cache

from tilewright._grids.grid import CUBE, SQUARE, TRIANGLE, Grid
from tilewright._grids.pictures import parse_picture
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.shapes.label_format import encode, least_placing

TROMINOES = {"I": "###", "L": "##/#."}
TETROMINOES = {"I": "####", "O": "##/##", "T": "###/.#.", "L": "###/#..", "S": ".##/##."}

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

HEXIAMONDS = {
    "bar": "######",
    "butterfly": "...#/.####/..#",
    "chevron": "####/...##",
    "crook": ".#/.#####",
    "crown": "...#/.#####",
    "hexagon": ".###/.###",
    "hook": "####/..##",
    "lobster": "####/.##",
    "signpost": "...##/.####",
    "snake": ".#/.####/....#",
    "sphinx": "#####/...#",
    "yacht": "####/.#.#",
}

# A is the left-handed screw and B the right-handed one.
SOMA = {
    "V": "##/#.",
    "L": "###/#..",
    "T": "###/.#.",
    "Z": "##./.##",
    "A": "##/#.//.#/..",
    "B": "##/#.//../#.",
    "P": "##/#.//#./..",
}

_NAMED = {
    SQUARE: [
        ("{}", {"monomino": "#", "domino": "##"}),
        ("{} tromino", TROMINOES),
        ("{} tetromino", TETROMINOES),
        ("{} pentomino", PENTOMINOES),
    ],
    TRIANGLE: [("{} hexiamond", HEXIAMONDS)],
    CUBE: [("Soma {}", SOMA)],
}
_LARGEST_NAMED = 6


def _key(cells: Sequence[Cell], grid: Grid) -> str:
    # A flat piece can be turned over, but a solid one cannot become its mirror image.
    group = grid.group("free" if grid.dimensions == 2 else "one-sided")
    return encode(least_placing(cells, grid, group), grid)


@cache
def _names(grid: Grid) -> dict[str, str]:
    return {
        _key(parse_picture(picture, grid), grid): pattern.format(name)
        for pattern, pictures in _NAMED.get(grid, [])
        for name, picture in pictures.items()
    }


def usual_name(cells: Sequence[Cell], grid: Grid) -> str | None:
    return _names(grid).get(_key(cells, grid)) if len(cells) <= _LARGEST_NAMED else None


@cache
def _hinged_numbers() -> dict[str, int]:
    """The five ordinary tetrominoes come first; within both groups, the order is the label's."""
    grown: set[tuple[Cell, ...]] = {SQUARE.origins}
    for _ in range(3):
        grown = {
            SQUARE.normalized([*cells, near])
            for cells in grown
            for cell in cells
            for near in SQUARE.neighbors(cell, "corners")
            if near not in cells
        }
    ranked = sorted(
        (not is_connected(cells, SQUARE, "edges"), least_placing(cells, SQUARE, SQUARE.symmetries))
        for cells in grown
    )
    labels = dict.fromkeys(encode(placing, SQUARE) for _, placing in ranked)
    return {label: number for number, label in enumerate(labels, 1)}


def hinged_number(cells: Sequence[Cell], grid: Grid) -> int | None:
    return _hinged_numbers().get(_key(cells, grid)) if grid is SQUARE and len(cells) == 4 else None
