"""Cells from the forms in which users hold them: lists, arrays and bit masks."""

import operator
import re
from collections.abc import Iterable
from typing import Any

from tilewright._errors import InputError, quote, whole_number
from tilewright._grids.grid import Grid
from tilewright._grids.pictures import check_size
from tilewright._grids.symmetry import Cell

MAX_COORDINATE = 10**18


def cells_from_list(values: Any, grid: Grid) -> set[Cell]:
    if not isinstance(values, Iterable):
        raise InputError(f"a shape takes a list of cells, not {quote(values)}")
    cells, could_be_rows = set[Cell](), True
    form = f"[{', '.join(grid.coordinates)}]"
    for number, value in enumerate(values):
        try:
            cell = tuple([int(operator.index(coordinate)) for coordinate in value])
        except TypeError:
            cell = ()
        if len(cell) != len(grid.coordinates):
            cause = f"a cell of the {grid.name} grid is {form}, in whole numbers"
        elif grid.origin_of(cell) not in range(len(grid.origins)):
            cause = f"its {grid.coordinates[-1]} must be 0 or 1"
        elif max(map(abs, cell)) > MAX_COORDINATE:
            cause = f"the limit for a coordinate is {MAX_COORDINATE:,}"
        else:
            cells.add(cell)
            check_size(number + 1)
            could_be_rows = could_be_rows and isinstance(value, list) and {*cell} <= {0, 1}
            continue
        raise InputError(f"cell {number} is {quote(value)}, but {cause}")
    if cells and could_be_rows and len(cells) <= number:
        raise InputError("cells repeat; for rows of 0s and 1s, use Shape.from_array")
    return cells


def cells_from_array(values: Any, grid: Grid) -> set[Cell]:
    """Find the true elements of an array that is indexed by the grid's coordinates."""
    import numpy as np

    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("the rows of the array differ in length") from None
    if array.ndim != len(grid.coordinates):
        raise InputError(
            f"an array for the {grid.name} grid is indexed by [{', '.join(grid.coordinates)}], "
            f"but this one has the shape {array.shape}"
        )
    if (wrong := (array != 0) & (array != 1)).any():
        place = np.argwhere(wrong)[0].tolist()
        raise InputError(f"the array holds {quote(array.item(*place))} at {place}, not 0 or 1")
    check_size(int(np.count_nonzero(array)))
    return cells_from_list(np.argwhere(array).tolist(), grid)


def cells_from_any_array(array: Any, grid: Grid) -> set[Cell]:
    """Read a NumPy array as a picture or as rows of coordinates, if only one makes sense."""
    size = len(grid.coordinates)
    if array.ndim != 2 or array.shape[1] != size or array.dtype == bool:
        return cells_from_array(array, grid)
    if size != 2 or not ((array == 0) | (array == 1)).all():
        return cells_from_list(array.tolist(), grid)
    as_picture = cells_from_array(array, grid)
    as_rows = {tuple(row) for row in array.tolist()}
    if len(as_rows) < len(array) or array.dtype.kind == "f":
        return as_picture
    if not as_picture or grid.normalized(as_picture) == grid.normalized(as_rows):
        return as_rows
    raise InputError(
        "this array could be a picture or a list of cells: "
        "use Shape.from_array(array) or Shape(array.tolist())"
    )


def cells_from_mask(bits: Any, width: Any) -> list[Cell]:
    width = whole_number(width, "the width", 1, MAX_COORDINATE)
    try:
        mask = operator.index(bits)
    except TypeError:
        mask = -1
    if mask < 0:
        raise InputError(f"a mask must be a whole number above 0, not {quote(bits)}")
    check_size(mask.bit_count())
    return [divmod(one.start(), width) for one in re.finditer("1", f"{mask:b}"[::-1])]
