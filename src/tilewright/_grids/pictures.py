"""Text pictures of cells."""

import re
from collections.abc import Collection

from tilewright._errors import InputError, quote
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell

MAX_CELLS = 4_000_000
MAX_PICTURE = 100_000_000  # characters

_FILLED = re.compile(r"[#Xx1*]")
_STRAY = re.compile(r"[^#Xx1*.\-0 ]")


def parse_picture(text: str, grid: Grid) -> list[Cell]:
    """Find the filled cells. Lines end at line breaks or `/`; a blank line ends a layer."""
    if len(text) > MAX_PICTURE:
        raise InputError(f"the picture is longer than the limit of {MAX_PICTURE:,} characters")
    rows = [row.rstrip() for row in re.split(r"\r\n|[\r\n/]", text.lstrip("\ufeff"))]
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
        if stray := _STRAY.search(row):
            raise InputError(
                f"line {number}, column {stray.start() + 1}: {quote(stray[0])} is neither "
                "filled (# X 1 *) nor empty (. - 0 space)"
            )
        for mark in _FILLED.finditer(row):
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
        line += 1
    return cells


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"the limit is {MAX_CELLS:,} cells")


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
