"""A sudoku's clues and the shape of its boxes, from text or from lists."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any, NamedTuple

from tilewright._errors import InputError, plural, quote
from tilewright._files.reading import split_lines
from tilewright._grids.sizes import sides_of
from tilewright._puzzles.sudoku.lines import read_lines
from tilewright._puzzles.sudoku.symbols import MAX_SIZE, SIZE_OF, Symbols, read_symbols
from tilewright._puzzles.sudoku.text import Written, grids_in, wrong_length

Rows = tuple[tuple[int, ...], ...]

# Collections have millions of these. A few zeros, or some beside dots, may call for a note.
_USUAL_LINE = re.compile(r"(?:[1-9.]{81}|(?=(?:[1-9]*+0){10})[0-9]{81})\r?\n?")
_NUMBERS, _DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)])), tuple("123456789")


class Clues(NamedTuple):
    numbers: bytes  # of the cells in reading order, or 0
    box: tuple[int, int]
    symbols: Symbols
    notes: list[str]


def rows_of(numbers: bytes) -> Rows:
    return tuple(zip(*[iter(numbers)] * math.isqrt(len(numbers)), strict=True))


def read_clues(grid: Any, box: Any) -> Clues:
    if box is None and grid.__class__ is str and _USUAL_LINE.fullmatch(grid):
        return Clues(grid.encode()[:81].translate(_NUMBERS), (3, 3), _DIGITS, [])
    if isinstance(grid, Written):
        written = grid
    else:
        written = _from_text(grid) if isinstance(grid, str) else _from_lists(grid)
    size = math.isqrt(len(written.cells))
    start = f"line {written.lines[0]}: " if written.lines else ""
    if size > MAX_SIZE:
        raise InputError(f"{start}the limit is {MAX_SIZE}x{MAX_SIZE}, not {size}x{size}")

    def place(index: int) -> str:
        row, col = divmod(index, size)
        line = f"line {written.lines[row]}: " if written.lines else ""
        return line + cell_name((row, col))

    shape = _usual_box(size, written.drawn, start) if box is None else _given_box(size, box)
    numbers, symbols, notes = read_symbols(written.cells, size, place)
    if any(drawn not in (None, side) for drawn, side in zip(written.drawn, shape, strict=True)):
        notes.append(f"the boxes are {shape[0]}x{shape[1]} as asked, not as they are drawn")
    return Clues(bytes(numbers), shape, symbols, [*written.notes, *notes])


def cell_name(cell: tuple[int, int]) -> str:
    """Count from 1, as the players of sudoku do."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def _from_text(text: str) -> Written:
    lines = split_lines(text)
    if re.fullmatch(r"(?i).*\.(sdk|sdm|ss|txt|csv)", text):
        raise InputError(f"{quote(text)} is not a grid; `load` reads a file")
    rows = [line for line in read_lines(lines) if line.role == "cells"]
    if len(rows) == 1 and _is_top_of_grid(cells := rows[0].cells) and "  " not in text.strip():
        top = plural(len(cells) // 9, "row")
        note = f"the {len(cells)} cells are read as the top {top} of a 9x9, with the rest empty"
        return Written(cells + [""] * (81 - len(cells)), notes=(note,))
    try:
        grids = list(grids_in(lines))
    except InputError as error:
        raise InputError(str(error).removeprefix("" if lines[1:] else "line 1: ")) from None
    if not grids:
        raise InputError(f"there is no grid in {quote(text)}: {wrong_length(0)}")
    if grids[1:]:
        raise InputError(f"the text holds {len(grids):,} puzzles; `load` reads a file of several")
    return grids[0] if lines[1:] else grids[0]._replace(lines=())


def _is_top_of_grid(cells: list[str]) -> bool:
    is_short = len(cells) < 81 and len(cells) % 9 == 0 and len(cells) not in SIZE_OF
    return is_short and not set("56789").isdisjoint(cells)


def _from_lists(grid: Any) -> Written:
    if not _is_list(grid := _unwrapped(grid)):
        hint = "; `load` reads a file" * isinstance(grid, os.PathLike)
        raise InputError(f"a sudoku is a string or a list of rows, not {quote(grid)}{hint}")
    rows = list(map(_unwrapped, grid))
    if not any(map(_is_list, rows)):
        if any(isinstance(row, str) and len(row.strip()) > 2 for row in rows):
            return _from_text("\n".join(map(str, rows)))
        if len(rows) not in SIZE_OF:
            raise InputError(wrong_length(len(rows)))
        return Written(list(map(_cell_text, rows)))
    cells: list[str] = []
    for number, row in enumerate(rows, 1):
        if not _is_list(row):
            raise InputError(f"row {number} must be a list of cells, not {quote(row)}")
        if len(own := list(map(_cell_text, row))) != len(rows):
            has = plural(len(own), "cell")
            raise InputError(
                f"row {number}: found {has}, but the grid has {plural(len(rows), 'row')}"
            )
        cells += own
    return Written(cells)


def _unwrapped(value: Any) -> Any:
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, Set))


def _cell_text(value: Any) -> str:
    value = _unwrapped(value)
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Real) and not isinstance(value, bool):
        if value == 0 or value != value:  # NaN is the empty cell of a table of floats.
            return ""
        return quote(value).removesuffix(".0")
    return "" if value is None else quote(value)


def _given_box(size: int, box: Any) -> tuple[int, int]:
    sides = sides_of(box) or sides_of((box, box))
    if not sides or len(sides) != 2:
        raise InputError(f'the box must be like "2x3" or (2, 3), not {quote(box)}')
    if min(sides) < 1 or sides[0] * sides[1] != size:
        raise InputError(f"a box of a {size}x{size} sudoku has {size} cells, so not {quote(box)}")
    return sides[0], sides[1]


def _usual_box(size: int, drawn: tuple[int | None, int | None], start: str) -> tuple[int, int]:
    """Go by the rules that are drawn, or else take the squarest box that is no taller than wide."""
    height, width = drawn
    if height and width and height * width != size:
        raise InputError(
            f"{start}the boxes are drawn {height}x{width}, "
            f"but a box of a {size}x{size} sudoku has {size} cells"
        )
    if size * size not in SIZE_OF:
        raise InputError(
            f"{start}a {size}x{size} grid cannot be divided into boxes; "
            f"for a Latin square, give box=(1, {size})"
        )
    usual = max(k for k in range(1, math.isqrt(size) + 1) if size % k == 0)
    height = height or (size // width if width else usual)
    return height, size // height
