"""Pictures in which each letter is a piece: the pieces themselves, or a card."""

import re
import textwrap
from collections import defaultdict

from tilewright._errors import InputError, quote
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.design import MAX_CELLS

Place = tuple[int, int, int]  # a layer, a line and a column

_OPEN = " .-0#?"
_LONGEST = 20 * MAX_CELLS  # characters


def rows_of(text: str) -> list[str]:
    """Split a picture into lines, without the indentation that they share."""
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    text = textwrap.dedent(text) if "\n" in text else text
    return [row.rstrip() for row in re.split("[\n/]", text.strip("\n"))]


def lettered(text: str, grid: Grid, corner: Place = (0, 0, 0)) -> dict[str, list[Cell]]:
    """Find each letter's cells, with the picture's top left at `corner`."""
    if len(text) > _LONGEST:
        raise InputError(f"the picture is longer than the limit of {_LONGEST:,} characters")
    rows = rows_of(text)
    if grid.dimensions == 3:
        rows = _one_above_another(rows)
    is_numbered = grid.is_rectangular and _has_long_numbers(rows)
    # A tiling is printed with a space after each letter, and people copy that.
    is_spaced = not any(row[1::2].strip() for row in rows)
    step = 2 if grid.is_rectangular and is_spaced else 1
    cells: defaultdict[str, list[Cell]] = defaultdict(list)
    layer, line, stagger = corner[0], corner[1], 0
    for number, row in enumerate(rows, 1):
        if not row and grid.dimensions == 3:
            layer, line = layer + (line > corner[1]), corner[1]
            continue
        for place, letter in enumerate(row.split() if is_numbered else row[::step]):
            if letter in _OPEN:
                continue
            where, column = f"line {number}, column {step * place + 1}", corner[2] + place
            if not letter.isalnum():
                raise InputError(f"{where}: {quote(letter)} is neither a letter nor `.`")
            if not cells and grid.cell_at(layer, line, column) is None:
                stagger = 1
            if (cell := grid.cell_at(layer, line, column + stagger)) is None:
                raise InputError(
                    f"{where} lies between two {grid.name} cells: use every other column, "
                    "and shift each line by one, as in `A.A/.A`"
                )
            cells[letter].append(cell)
        line += 1
    return dict(cells)


def _one_above_another(rows: list[str]) -> list[str]:
    """A solid is printed with its layers side by side, and people copy that too."""
    parts = [re.split(r"\| ?", row) for row in rows]
    if len(set(map(len, parts))) > 1 or not parts[0][1:]:
        return rows
    if parts[0][2:]:  # The first layer's own margin was taken for indentation.
        parts = [[first.rjust(len(second)), second, *rest] for first, second, *rest in parts]
    layers = zip(*parts, strict=True)
    return [row for layer in layers for row in (*(part.rstrip() or "." for part in layer), "")]


def _has_long_numbers(rows: list[str]) -> bool:
    """Tell whether pieces are numbered past 9, with spaces between the cells."""
    marks = set(" ".join(rows).split())
    return {"9", "10"} <= marks and all(re.fullmatch("[0-9]+|[-.]", mark) for mark in marks)
