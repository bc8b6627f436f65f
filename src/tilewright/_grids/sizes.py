"""Reading the size of a rectangle or a box, and a cell in it."""

import operator
import re
import unicodedata
from typing import Any

from tilewright._errors import InputError, choice, quote, whole_number

_SIZE = re.compile(r"\s*[0-9]{1,30}(\s*([x×✕✖⨯х*]|by)\s*[0-9]{1,30}){1,2}\s*", re.IGNORECASE)
_LONGEST = 200  # characters


def sides_of(value: Any) -> list[int] | None:
    """Read "6x10", "3 * 4 * 5" or `(6, 10)`. Return None for anything that is not a size."""
    if isinstance(value, str) and len(value) < _LONGEST:
        text = unicodedata.normalize("NFKC", value)
        return list(map(int, re.findall("[0-9]+", text))) if _SIZE.fullmatch(text) else None
    if isinstance(value, (tuple, list)) and 2 <= len(value) <= 3:
        return list(map(operator.index, value)) if all(map(_is_whole, value)) else None
    return None


def _is_whole(value: Any) -> bool:
    return hasattr(value, "__index__") and not hasattr(value, "__len__")


def read_size(size: Any, most: int) -> tuple[int, int]:
    """Read the size of a rectangle, or the side of a square."""
    if isinstance(size, str):
        sides = sides_of(size) or sides_of(f"{size}x{size}")
        if not sides or len(sides) != 2:
            raise InputError(f"the size must be like 15 or 12x20, not {quote(size)}")
        size = sides
    rows, cols = size if isinstance(size, (tuple, list)) and len(size) == 2 else (size, size)
    return whole_number(rows, "the rows", 1, most), whole_number(cols, "the columns", 1, most)


def read_position(cell: Any, rows: int, cols: int, top: int = 0, left: int = 0) -> tuple[int, int]:
    """Check that a cell lies in a rectangle, and count it from the top left of that."""
    if not isinstance(cell, (tuple, list)) or len(cell) != 2:
        raise InputError(f"a cell is [row, col], not {quote(cell)}")
    name = f"cell {quote(list(cell))}"
    row = whole_number(cell[0], f"the row of {name}", top, top + rows - 1)
    return row - top, whole_number(cell[1], f"the column of {name}", left, left + cols - 1) - left


def read_wrap(wrap: object) -> Any:
    """Give True, False, "horizontal" or "vertical"."""
    what = "wrap, unless it is true or false,"
    return wrap if isinstance(wrap, bool) else choice(wrap, what, ("horizontal", "vertical"))


def wrapped_axes(wrap: object) -> tuple[bool, bool]:
    """Tell whether the last row meets the first, and the last column the first."""
    return (axis := read_wrap(wrap)) in (True, "vertical"), axis in (True, "horizontal")
