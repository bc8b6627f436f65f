"""Cells from the forms in which users hold them: sizes, pictures, lists, arrays and masks."""

import itertools
import math
import operator
import re
from collections.abc import Collection, Iterable
from typing import Any

from tilewright._errors import InputError, quote, whole_number
from tilewright._grids.grid import SPHERE, Grid
from tilewright._grids.pictures import check_size, parse_picture
from tilewright._grids.piles import read_pile
from tilewright._grids.sizes import sides_of
from tilewright._grids.symmetry import Cell

MAX_COORDINATE = 10**18


def read_cells(value: Any, grid: Grid, optional: set[Cell] | None = None) -> Collection[Cell]:
    """Read a size, a pile's name, a picture, an array, rows of 0s and 1s, or a list of cells."""
    if (sides := sides_of(value)) is not None:
        return box_cells(sides, grid)
    if pile := read_pile(value):
        if grid is not SPHERE:
            raise InputError(f"a {pile.kind} is of the sphere grid, not of the {grid.name} grid")
        return pile.cells()
    if isinstance(value, (list, tuple)) and value and all(isinstance(v, str) for v in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return parse_picture(value, grid, optional)
    if hasattr(value, "ndim"):
        return cells_from_any_array(value, grid)
    if must_be_rows(value, grid):
        return cells_of_rows(value, grid)
    return cells_from_list(value, grid)


def box_cells(sides: list[int], grid: Grid) -> list[Cell]:
    if len(sides) != grid.dimensions:
        raise InputError(f"a size on the {grid.name} grid has {grid.dimensions} sides")
    sides = sides + [len(grid.origins)] * (len(grid.coordinates) - len(sides))
    if min(sides) < 1:
        return []
    check_size(math.prod(sides))
    return list(itertools.product(*map(range, sides)))


def binary_depth(value: Any) -> int:
    """Give 2 for rows of 0s and 1s, 3 for lists of such rows, and 0 for anything else."""

    def holds_bits(part: Any, depth: int) -> bool:
        if not depth:
            return isinstance(part, int) and part in (0, 1)
        is_list = isinstance(part, (list, tuple)) and len(part) > 0
        return is_list and all(holds_bits(member, depth - 1) for member in part)

    return next((depth for depth in (2, 3) if holds_bits(value, depth)), 0)


def must_be_rows(value: Any, grid: Grid) -> bool:
    """Tell whether a value is rows of 0s and 1s that make no sense as a list of cells."""
    depth = binary_depth(value) * grid.is_rectangular
    if depth != 2:
        return depth == grid.dimensions
    repeats = isinstance(value[0], list) and len(set(map(tuple, value))) < len(value)
    return repeats or any(len(row) != grid.dimensions for row in value)


def may_be_rows(value: Any, grid: Grid) -> bool:
    """Tell whether a list of cells could be meant as rows, which nobody pads with 0s."""
    if not grid.is_rectangular or binary_depth(value) != 2:
        return False
    return all(map(any, value)) and all(map(any, itertools.zip_longest(*value)))


def cells_of_rows(rows: Any, grid: Grid) -> list[Cell]:
    """Rows may differ in length. Plain rows of a solid are its lowest layer."""
    is_solid, layer = binary_depth(rows) == 3, (0,) * (grid.dimensions - 2)
    places = ((y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row))
    if is_solid:
        return [(y, x, z) for y, x, pile in places for z, bit in enumerate(pile) if bit]
    return [(y, x, *layer) for y, x, bit in places if bit]


def cells_from_list(values: Any, grid: Grid) -> set[Cell]:
    if not isinstance(values, Iterable):
        raise InputError(f"a shape takes a list of cells, not {quote(values)}")
    cells = set[Cell]()
    for number, value in enumerate(values):
        cells.add(read_cell(value, grid, f"cell {number}"))
        check_size(number + 1)
    return cells


def read_cell(value: Any, grid: Grid, what: str = "the cell") -> Cell:
    try:
        cell = tuple([int(operator.index(coordinate)) for coordinate in value])
    except TypeError:
        cell = ()
    if len(cell) != len(grid.coordinates):
        form = f"[{', '.join(grid.coordinates)}]"
        cause = f"a cell of the {grid.name} grid is {form}, in whole numbers"
    elif grid.origin_of(cell) not in range(len(grid.origins)):
        cause = f"its {grid.coordinates[-1]} must be 0 or 1"
    elif max(map(abs, cell)) > MAX_COORDINATE:
        cause = f"the limit for a coordinate is {MAX_COORDINATE:,}"
    else:
        return cell
    raise InputError(f"{what} is {quote(value)}, but {cause}")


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
