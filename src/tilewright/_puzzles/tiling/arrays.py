"""NumPy arrays as boards and shapes. An array may be a picture, a list of cells or a size."""

from typing import Any

from tilewright._grids.cell_input import cells_from_array, may_be_rows
from tilewright._grids.grid import SQUARE, Grid
from tilewright._grids.regions import is_connected


def is_array(value: Any) -> bool:
    return hasattr(value, "ndim") and hasattr(value, "tolist")


def is_solid(array: Any) -> bool:
    """Tell whether an array can only be a box, or a list of cells in one."""
    if array.ndim == 2 and array.shape[1] == 3 and array.dtype.kind in "iu":
        return not _is_binary(array)
    return bool(array.ndim == 3 or array.shape == (3,))


def _is_binary(array: Any) -> bool:
    return bool(((array == 0) | (array == 1)).all())


def unpacked(value: Any, grid: Grid) -> Any:
    """Turn an array into a size, cells or a picture, where its reader needs that help."""
    if not is_array(value):
        return value
    if value.ndim == 1:
        return tuple(value.tolist())
    if value.ndim != 2 or not grid.is_rectangular:
        return value
    rows, is_whole = value.tolist(), value.dtype.kind in "iu"
    if is_whole and value.shape[1] in (2, grid.dimensions) and not _is_binary(value):
        return rows
    if is_whole and value.shape[1] == grid.dimensions:
        cells = set(map(tuple, rows))
        hangs_together = len(cells) == len(rows) > 0 and is_connected(cells, grid, grid.sides)
        is_list = len(cells) == len(rows) and not may_be_rows(rows, grid)
        if grid.dimensions == 3 and (hangs_together or is_list):
            return list(map(tuple, rows))
        if grid is SQUARE and not may_be_rows(rows, grid):
            return value
    if not cells_from_array(value, SQUARE):
        return []
    return ["".join("#" if bit else "." for bit in row) for row in rows]
