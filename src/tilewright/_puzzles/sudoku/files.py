"""Files of one sudoku or many, and how to tell them from other files."""

import re

from tilewright._errors import InputError
from tilewright._files.source import Source
from tilewright._puzzles.sudoku.lines import Line, read_lines
from tilewright._puzzles.sudoku.puzzle import Sudoku
from tilewright._puzzles.sudoku.symbols import BLANKS, MAX_SIZE, SIZE_OF
from tilewright._puzzles.sudoku.text import grids_in, usual_width

_SAMPLE_LINES = 200
_LONGEST_LINE = 10_000
_CELL = re.compile(r"[0-9]{0,2}|[A-Za-z._*?-]")


def recognizes(source: Source) -> bool:
    """Go by the look of it, so that a sudoku with a mistake still gets a sudoku's message."""
    sample = source.start[:_SAMPLE_LINES]
    if any(len(line) > _LONGEST_LINE for line in sample):
        return False
    rows = [line for line in read_lines(sample) if line.role == "cells"]
    cells = [cell for row in rows for cell in row.cells]
    if not rows or _may_be_matrix(rows) or _may_be_tiles(rows):
        return False
    width = usual_width(rows)
    is_shaped = width > MAX_SIZE or width == 16 or (width**2 in SIZE_OF and 2 * len(rows) > width)
    blanks = sum(not cell.strip(BLANKS + "0xX") for cell in cells)
    odd = sum(not _CELL.fullmatch(cell) for cell in cells)
    if is_shaped and 5 * blanks > len(cells) > 20 * odd:
        return True
    try:
        return bool([Sudoku(grid) for grid in grids_in(sample)])
    except InputError:
        return False


def _may_be_matrix(rows: list[Line]) -> bool:
    """It has names or numbers in its first row and column, and perhaps a mistake."""
    inner = [cell for row in rows[len(rows) > 1 :] for cell in row.cells[1:]]
    others = [cell for cell in inner if cell.strip(BLANKS + "01xX")]
    is_dotted = 2 * sum(cell in (".", "_") for cell in inner) > len(inner)
    is_sparse_grid = is_dotted and "x" not in "".join(inner).lower()
    return not is_sparse_grid and (len(set(others)) < 2 or 2 * len(others) < inner.count("1"))


def _may_be_tiles(rows: list[Line]) -> bool:
    """Four numbers a line are tiles, unless they make a 4x4 sudoku and no 2x2 board."""
    tiles = [re.findall("[0-9]+", row.text) for row in rows if not re.search("[._*|]", row.text)]
    tiles = [tile for tile in tiles if len(tile) == 4]
    if len(tiles) < 0.7 * len(rows):
        return False
    colors = [color for tile in tiles for color in tile]
    return len(rows) != 4 or colors.count("0") in (0, 8) or not set(colors) <= set("01234")


def read(source: Source) -> Sudoku | list[Sudoku]:
    # Old programs write their comments in other encodings. In a cell such a byte is refused.
    lines = source.raw_lines
    try:
        grids = list(grids_in(lines))
        chosen = source.choose(len(grids)) if grids else None
        puzzles = list(map(Sudoku, grids if chosen is None else [grids[chosen]]))
    except InputError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        raise InputError(f"{source.name}{joint}{error}") from None
    if not puzzles:
        raise InputError(f"{source.name}: there is no sudoku in it")
    return puzzles if puzzles[1:] else puzzles[0]
