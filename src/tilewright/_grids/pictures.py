"""Text pictures of cells."""

import re
from collections.abc import Collection

from tilewright._errors import InputError, check_limit, quote
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell

MAX_CELLS = 4_000_000
MAX_PICTURE = 100_000_000  # characters

_FILLED, _EMPTY = "#Xx1*", ".-0"
_SPACED_ROW = re.compile(r"[\s\[(]*+(?:(?:[01]\.0*+|[#Xx1*?.\-0])(?:[\s,;\])]++|$))++")
_NOT_A_MARK = re.compile(r"[\s,;()\[\]]|(?<=[01])\.0*")  # NumPy prints a float as `1.`


def parse_picture(text: str, grid: Grid, optional: set[Cell] | None = None) -> list[Cell]:
    """Find the filled cells. Lines end at line breaks or `/`; a blank line ends a layer.

    Given a set for them, cells marked `?` are filled too, and are added to it.
    """
    if len(text) > MAX_PICTURE:
        raise InputError(f"the picture is longer than the limit of {MAX_PICTURE:,} characters")
    rows = [row.rstrip() for row in re.split(r"\r\n|[\r\n/]", text.lstrip("\ufeff"))]
    if grid.is_rectangular and _is_table(rows):
        rows = [_NOT_A_MARK.sub("", row) for row in rows]
    marks = _FILLED + "?" * (optional is not None)
    filled, strays = re.compile(f"[{marks}]"), re.compile(f"[^{marks}{re.escape(_EMPTY)} ]")
    cells: list[Cell] = []
    layer, line, gap, stagger = 0, 0, 0, 0
    for number, row in enumerate(rows, 1):
        if not row:
            gap = gap or (number if line else 0)
            continue
        if gap and grid.dimensions == 2:
            raise InputError(f"line {gap} is blank: remove it, or write an empty row as `.`")
        if gap:
            layer, line, gap = layer + 1, 0, 0
        if stray := strays.search(row):
            raise InputError(
                f"line {number}, column {stray.start() + 1}: {quote(stray[0])} is neither "
                "filled (# X 1 *) nor empty (. - 0 space)"
            )
        for mark in filled.finditer(row):
            column = mark.start()
            # Where only every other column is a cell, the first mark decides which.
            if not cells and grid.cell_at(layer, line, column) is None:
                stagger = 1
            cell = grid.cell_at(layer, line, column + stagger)
            if cell is None:
                raise InputError(
                    f"line {number}, column {mark.start() + 1} lies between two {grid.name} "
                    "cells: use every other column, and shift each line by one, as in `#.#/.#`"
                )
            cells.append(cell)
            check_size(len(cells))
            if optional is not None and mark[0] == "?":
                optional.add(cell)
        line += 1
    return cells


def _is_table(rows: list[str]) -> bool:
    """Tell whether spaces and commas only separate the marks, as in `1 1 0` or `# . #`.

    A space can be an empty cell too, so without a comma or an empty mark, only a rectangle of 1s
    counts as a table.
    """
    rows = [row for row in rows if row.strip(" \t[](),")]
    if not all(map(_SPACED_ROW.fullmatch, rows)):
        return False
    used = set("".join(map(str.strip, rows)))
    if not used.isdisjoint(",;[(\t"):
        return True
    if " " not in used:
        return False
    if used.isdisjoint(_EMPTY):
        return used == {"1", " "} and len(set(rows)) == 1 and "  " not in rows[0].strip()
    return len({len(row.split()) for row in rows}) == 1 or "0" in used


def check_size(cells: int) -> None:
    check_limit(cells, MAX_CELLS, "cells")


def text_layers(cells: Collection[Cell], grid: Grid) -> list[list[list[Cell | None]]]:
    """Lay cells out by layer, line and column, as tightly as `parse_picture` reads them back."""
    places = {grid.text_position(*cell): cell for cell in cells}
    low = [min(axis) for axis in zip(*places, strict=True)]
    high = [max(axis) for axis in zip(*places, strict=True)]
    if len(grid.origins) > 1:
        # The top left place must hold the same kind of cell as it does in any picture.
        low[2] -= grid.origin_of(grid.cell_at(*low) or ())
    layers, lines, columns = (range(a, b + 1) for a, b in zip(low, high, strict=True))
    if (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1) > MAX_PICTURE:
        raise InputError(f"the picture would pass the limit of {MAX_PICTURE:,} characters")
    return [[[places.get((z, y, x)) for x in columns] for y in lines] for z in layers]


def write_picture(cells: Collection[Cell], grid: Grid) -> str:
    return "\n\n".join(
        "\n".join("".join("#" if cell else "." for cell in line) for line in layer)
        for layer in text_layers(cells, grid)
    )
