"""Reading the size of a rectangle, and a cell in it."""

import re
from typing import Any

from tilewright._errors import InputError, quote, whole_number

_SIZE = re.compile(r"\s*([0-9]{1,30})\s*(?:[x×*]\s*([0-9]{1,30})\s*)?", re.IGNORECASE)


def read_size(size: Any, most: int) -> tuple[int, int]:
    """Read a side, `(rows, cols)` or "12x20"."""
    if isinstance(size, str):
        if not (match := _SIZE.fullmatch(size)):
            raise InputError(f"the size must be like 15 or 12x20, not {quote(size)}")
        size = int(match[1]), int(match[2] or match[1])
    rows, cols = size if isinstance(size, (tuple, list)) and len(size) == 2 else (size, size)
    return whole_number(rows, "the rows", 1, most), whole_number(cols, "the columns", 1, most)


def read_position(cell: Any, rows: int, cols: int) -> tuple[int, int]:
    if not isinstance(cell, (tuple, list)) or len(cell) != 2:
        raise InputError(f"a cell is [row, col], not {quote(cell)}")
    row = whole_number(cell[0], f"the row of cell {quote(list(cell))}", 0, rows - 1)
    return row, whole_number(cell[1], f"the column of cell {quote(list(cell))}", 0, cols - 1)
