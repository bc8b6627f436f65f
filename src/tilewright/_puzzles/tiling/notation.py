"""Reading a design from the forms in which people write boards and pieces."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from tilewright._errors import InputError, blaming, check_keys, quote, whole_number
from tilewright._grids import cell_input
from tilewright._grids.grid import CUBE, PRISM, SPHERE, SQUARE, TRIANGLE, Grid, grid_named
from tilewright._grids.pictures import parse_picture, write_picture
from tilewright._grids.piles import read_pile
from tilewright._grids.regions import is_connected
from tilewright._grids.sizes import read_wrap, sides_of
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.shapes.shape import Shape
from tilewright._puzzles.tiling import arrays
from tilewright._puzzles.tiling.design import MAX_CELLS, Design
from tilewright._puzzles.tiling.piece_names import picture_in, pieces_of_picture, with_named_shapes
from tilewright._puzzles.tiling.pieces import (
    ANY_NUMBER,
    MAX_PIECES,
    PlacedPiece,
    grid_of_shape,
    read_piece,
    read_rules,
    set_grid,
)


def read_design(board: Any, pieces: Any, settings: Mapping[str, Any]) -> Design:
    """`settings` has those keywords of `TilingPuzzle` that were given."""
    is_one = isinstance(pieces, (str, Mapping, Shape)) or getattr(pieces, "ndim", 0) == 2
    pieces = [pieces] if is_one else pieces
    if not isinstance(pieces, Iterable):
        raise InputError(f"the pieces must be a set's name or a list, not {quote(pieces)}")
    if len(pieces := list(itertools.islice(pieces, MAX_PIECES + 1))) > MAX_PIECES:
        raise InputError(f"the limit is {MAX_PIECES:,} pieces")
    rules, grid_name = read_rules(settings), settings.get("grid")
    if isinstance(board, Shape):
        board, grid_name = set(board.cells), grid_name or board.grid
    picture, pieces = picture_in(with_named_shapes(pieces, rules))
    board, pieces, grid = _in_one_notation(board, pieces, grid_name)
    with blaming("the board"):
        cells, optional = read_board(board, settings.get("optional", ()), grid)
    sets = [entry for entry in pieces if isinstance(entry, str)]
    others = (entry for entry in pieces if not isinstance(entry, str))
    letters, notes = pieces_of_picture(picture, grid)
    drawn = [read_piece(entry, number, grid) for number, entry in enumerate(others, 1)]
    drawn += [read_piece(entry, 0, grid) for entry in letters]
    placed = list(_read_placed(settings.get("placed", ()), grid))
    doubts = [_doubt("the board", board, grid)]
    doubts += [_doubt(what, shape, grid_of_shape(shape, grid)) for what, shape in _shapes(pieces)]
    gaps = read_gaps(settings.get("gaps"), len(cells))
    if gaps is not None and optional:
        notes.append("with gaps any cell may stay empty, so the optional cells are like the others")
    remarks = tuple(filter(None, [*doubts, *notes]))
    wrap = read_wrap(settings.get("wrap", False))
    design = Design(
        grid, cells, optional, sets, drawn, rules, placed, remarks, gaps=gaps, wrap=wrap
    )
    if settings.get("card") is None:
        return design
    from tilewright._puzzles.tiling.card import with_card

    design.pieces()  # Their faults are not the card's.
    with blaming("the card"):
        return with_card(design, settings["card"], board)


def read_gaps(gaps: Any, cells: int) -> tuple[int, int] | Literal["fewest"] | None:
    if gaps is None:
        return None
    if isinstance(gaps, str) and gaps.strip().lower() == "fewest":
        return "fewest"
    pair = gaps if isinstance(gaps, (list, tuple)) and len(gaps) == 2 else (gaps, gaps)
    if any(isinstance(end, bool) or not hasattr(end, "__index__") for end in pair):
        raise InputError(f'gaps must be a number, [least, most] or "fewest", not {quote(gaps)}')
    least = whole_number(pair[0], "the number of gaps", 0, cells)
    return least, whole_number(pair[1], "the most gaps", least, ANY_NUMBER)


def read_board(board: Any, optional: Any, grid: Grid) -> tuple[set[Cell], set[Cell]]:
    """Return all the cells, and those that may stay empty."""
    if arrays.is_array(optional) and optional.dtype == bool:
        optional = cell_input.cells_from_array(optional, grid)
    may_be_empty = cell_input.cells_from_list(optional, grid)
    _check_size(pile.volume if (pile := read_pile(board)) else math.prod(sides_of(board) or ()))
    cells = set(cell_input.read_cells(board, grid, may_be_empty))
    _check_size(len(cells := cells | may_be_empty))
    if not cells:
        raise InputError("it has no cells")
    return cells, may_be_empty


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"the limit is {MAX_CELLS:,} cells, not {quote(cells)}")


def _read_placed(placed: Any, grid: Grid) -> Iterator[PlacedPiece]:
    if not isinstance(placed, Iterable) or isinstance(placed, (str, Mapping)):
        raise InputError(f"the placed pieces must be a list of tables, not {quote(placed)}")
    for number, entry in enumerate(placed, 1):
        entry = vars(entry) if isinstance(entry, PlacedPiece) else entry
        check_keys(entry, f"placed piece {number}", ["name", "cells"], [])
        with blaming(f"placed piece {number}"):
            cells = cell_input.cells_from_list(entry["cells"], grid)
            yield PlacedPiece(entry["name"], tuple(sorted(cells)))


def _in_one_notation(
    board: Any, pieces: list[Any], name: str | None
) -> tuple[Any, list[Any], Grid]:
    """Choose the grid. If one shape can only be rows of 0s and 1s, read the doubtful ones so."""
    grid = _likely_grid(board, pieces) if name is None else grid_named(name)
    with blaming("the board"):
        board = arrays.unpacked(board, grid)
    with blaming("a piece"):
        pieces = _with_shapes(pieces, lambda shape: arrays.unpacked(shape, grid))
    shapes = [(shape, grid_of_shape(shape, grid)) for _, shape in _shapes(pieces)]
    if not any(cell_input.must_be_rows(shape, on) for shape, on in [(board, grid), *shapes]):
        return board, pieces, grid

    def drawn(shape: Any) -> Any:
        is_rows = cell_input.may_be_rows(shape, grid) or cell_input.must_be_rows(shape, SQUARE)
        return ["".join(".#"[bit] for bit in row) for row in shape] if is_rows else shape

    board = drawn(board)
    pieces = _with_shapes(pieces, drawn)
    return board, pieces, _likely_grid(board, pieces) if name is None else grid


def _with_shapes(pieces: list[Any], change: Callable[[Any], Any]) -> list[Any]:
    return [{**p, "shape": change(p["shape"])} if _is_table(p) else change(p) for p in pieces]


def _is_table(piece: Any) -> bool:
    return isinstance(piece, Mapping) and "shape" in piece


def _shapes(pieces: list[Any]) -> Iterator[tuple[str, Any]]:
    for number, piece in enumerate((p for p in pieces if not isinstance(p, str)), 1):
        table = piece if _is_table(piece) else {"shape": piece}
        yield f"piece {quote(table.get('name', str(number)))}", table["shape"]


def _likely_grid(board: Any, pieces: list[Any]) -> Grid:
    with blaming("the board"):
        if read_pile(board):
            return SPHERE
    first = next(iter(board), ()) if isinstance(board, (list, tuple)) else ()
    axes = len(sides_of(board) or (first if isinstance(first, (list, tuple)) else ()))
    is_solid = cell_input.binary_depth(board) == 3 or axes == 3
    is_solid = is_solid or (arrays.is_array(board) and arrays.is_solid(board))
    shapes = (p["shape"] if _is_table(p) and isinstance(p["shape"], Shape) else p for p in pieces)
    named = (p for p in shapes if isinstance(p, (str, Shape)))
    grids = (set_grid(p) if isinstance(p, str) else grid_named(p.grid) for p in named)
    grid = next((grid for grid in grids if grid is not SQUARE), CUBE if is_solid else SQUARE)
    return PRISM if grid is TRIANGLE and axes == (3 if sides_of(board) else 4) else grid


def _doubt(what: str, value: Any, grid: Grid) -> str | None:
    """Say how a board or a shape was read, and how to write what else it may have meant."""
    if cell_input.may_be_rows(value, grid) and not cell_input.must_be_rows(value, grid):
        cells = grid.normalized(set(map(tuple, value)))
        if (other := grid.normalized(cell_input.cells_of_rows(value, grid))) != cells:
            return (
                f"{what} is read as a list of cells, which makes {_inline(cells, grid)}; "
                f"if it is rows of 0s and 1s, write {_inline(other, grid)}"
            )
    if isinstance(value, str) and grid.is_rectangular and not re.search(r"[^\s/]{2}", value):
        if sides_of(value):
            return None
        spaced = parse_picture(value, grid, set()) if re.search(r"\S \S", value) else []
        if spaced and not is_connected(spaced, grid, grid.hinges):
            return (
                f"in {what} each space is an empty cell, which makes {_inline(spaced, grid)}; "
                "if the spaces only separate the cells, leave them out"
            )
    return None


def _inline(cells: Any, grid: Grid) -> str:
    return quote(write_picture(cells, grid).replace("\n", "/"))
