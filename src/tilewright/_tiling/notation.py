"""Telling how a puzzle's board and pieces are written, where there is more than one reading."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tilewright._errors import quote
from tilewright._grids.grid import CUBE, SQUARE, Grid, grid_named
from tilewright._grids.pictures import parse_picture, write_picture
from tilewright._grids.regions import is_connected
from tilewright._grids.sizes import sides_of
from tilewright._polyforms.cell_input import binary_depth, cells_of_rows, may_be_rows, must_be_rows
from tilewright._polyforms.shape import Shape
from tilewright._tiling.pieces import grid_of_shape, set_grid


def in_one_notation(board: Any, pieces: list[Any], name: str | None) -> tuple[Any, list[Any], Grid]:
    """Choose the grid. If one shape can only be rows of 0s and 1s, read the doubtful ones so."""
    grid = _likely_grid(board, pieces) if name is None else grid_named(name)
    shapes = [(shape, grid_of_shape(shape, grid)) for _, shape in _shapes(pieces)]
    if not any(must_be_rows(shape, on) for shape, on in [(board, grid), *shapes]):
        return board, pieces, grid

    def drawn(shape: Any) -> Any:
        is_rows = may_be_rows(shape, grid) or must_be_rows(shape, SQUARE)
        return ["".join(".#"[bit] for bit in row) for row in shape] if is_rows else shape

    board = drawn(board)
    pieces = [{**p, "shape": drawn(p["shape"])} if _is_table(p) else drawn(p) for p in pieces]
    return board, pieces, _likely_grid(board, pieces) if name is None else grid


def doubts(board: Any, pieces: list[Any], grid: Grid) -> list[str]:
    found = [_doubt("the board", board, grid)]
    found += [_doubt(what, shape, grid_of_shape(shape, grid)) for what, shape in _shapes(pieces)]
    return list(filter(None, found))


def _is_table(piece: Any) -> bool:
    return isinstance(piece, Mapping) and "shape" in piece


def _shapes(pieces: list[Any]) -> Iterator[tuple[str, Any]]:
    for number, piece in enumerate((p for p in pieces if not isinstance(p, str)), 1):
        table = piece if _is_table(piece) else {"shape": piece}
        yield f"piece {quote(table.get('name', str(number)))}", table["shape"]


def _likely_grid(board: Any, pieces: list[Any]) -> Grid:
    first = next(iter(board), ()) if isinstance(board, (list, tuple)) else ()
    axes = len(sides_of(board) or (first if isinstance(first, (list, tuple)) else ()))
    is_solid = binary_depth(board) == 3 or axes == 3 or getattr(board, "ndim", 0) == 3
    named = (p for p in pieces if isinstance(p, (str, Shape)))
    grids = (set_grid(p) if isinstance(p, str) else grid_named(p.grid) for p in named)
    return next((grid for grid in grids if grid is not SQUARE), CUBE if is_solid else SQUARE)


def _doubt(what: str, value: Any, grid: Grid) -> str | None:
    """Say how a board or a shape was read, and how to write what else it may have meant."""
    if may_be_rows(value, grid) and not must_be_rows(value, grid):
        cells = grid.normalized(set(map(tuple, value)))
        if (other := grid.normalized(cells_of_rows(value, grid))) != cells:
            return (
                f"{what} is read as a list of cells, which makes {_inline(cells, grid)}; "
                f"if it is rows of 0s and 1s, write {_inline(other, grid)}"
            )
    if isinstance(value, str) and grid.is_rectangular and not re.search(r"[^\s/]{2}", value):
        if sides_of(value):
            return None
        spaced = parse_picture(value, grid, set()) if re.search(r"\S \S", value) else []
        if spaced and not is_connected(spaced, grid, "corners"):
            return (
                f"in {what} each space is an empty cell, which makes {_inline(spaced, grid)}; "
                "if the spaces only separate the cells, leave them out"
            )
    return None


def _inline(cells: Any, grid: Grid) -> str:
    return quote(write_picture(cells, grid).replace("\n", "/"))
