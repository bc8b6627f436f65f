"""The pieces and the tray of a puzzle, as parts to print or to cut."""

import itertools
import numbers
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from tilewright._draw.solids import FLAT_HEIGHT, Part, Workshop
from tilewright._errors import InputError, check_limit, plural, quote
from tilewright._grids.grid import Grid, in_layer
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.pieces import Piece

MAX_COPIES = 5000
MAX_CELLS, MAX_BALLS = 100_000, 2000
_USUAL_CELL, _USUAL_GAP = 15.0, 0.2
_TRAY_COLOR = "#d9d4c7"


def make_parts(
    design: Design, colors: Mapping[str, str], is_cut: bool, cell: Any, gap: Any
) -> tuple[list[Part], list[str]]:
    """Give the parts, laid out, and notes on what a user might not expect of them."""
    grid, notes = design.grid, list[str]()
    if is_cut and grid.is_round:
        raise InputError("balls cannot be cut from a sheet; save them as .stl or .3mf, to print")
    cell = _length(_USUAL_CELL if cell is None else cell, "the cell", 1, 1000)
    gap = _length(_USUAL_GAP if gap is None else gap, "the gap", 0, cell / 5)
    shop, parts = Workshop(grid, cell, gap), list[Part]()
    pieces = [(piece, _copies(piece, design)) for piece in design.pieces() if piece.most]
    check_limit(sum(copies for _, copies in pieces), MAX_COPIES, "pieces to make, copies included")
    most = MAX_BALLS if grid.is_round else MAX_CELLS
    if sum(copies * len(piece.cells) for piece, copies in pieces) > most:
        raise InputError(f"the limit is {most:,} cells in the pieces to make")
    ranged = [(quote(piece.name), copies) for piece, copies in pieces if copies != piece.least]
    for copies in sorted({copies for _, copies in ranged}):
        names = [name for name, its in ranged if its == copies]
        which = "each of " * (len(names) > 1) + ", ".join(names)
        notes.append(f"{which} is made {plural(copies, 'time')}, the most that could be needed")
    for piece, copies in pieces:
        _check_whole(piece, grid)
        for hand in _hands(piece, grid, notes):
            lying = _lying(hand, grid, is_cut) if grid.flat else grid.normalized(hand.cells)
            bodies = shop.outlines(lying) if is_cut else [shop.solid(lying)]
            for copy, (z, body) in itertools.product(range(1, copies + 1), enumerate(bodies)):
                which = f", copy {copy}" * (copies > 1) + f", layer {z}" * (len(bodies) > 1)
                parts.append(Part(hand.name + which, colors[piece.name], body))
    if design.fits is not None and any(design.colors.values()):
        notes.append("the parts do not show the colors that say where a piece may lie")
    parts += _tray(design, shop, is_cut, notes)
    if not parts:
        raise InputError("there is nothing to make: every piece has the count 0")
    return shop.laid_out(parts), notes


def _length(value: Any, what: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputError(f"{what} must be a number of millimeters, not {quote(value)}")
    if not least <= value <= most:  # type: ignore[operator]
        raise InputError(f"{what} must be from {least:g} to {most:g} mm, not {quote(value)}")
    return float(value)


def _copies(piece: Piece, design: Design) -> int:
    return max(1, piece.least, min(piece.most, len(design.board) // len(piece.cells)))


def _check_whole(piece: Piece, grid: Grid) -> None:
    if is_connected(piece.cells, grid, grid.sides):
        return
    is_hinged = is_connected(piece.cells, grid, grid.hinges)
    joints = "edges or corners" if grid.flat else "corners"
    cause = f"hang together only at {joints}" if is_hinged else "do not touch"
    raise InputError(
        f"piece {quote(piece.name)} would fall apart, since some of its cells {cause}; "
        "a bridge between them would be in the way of other pieces"
    )


def _hands(piece: Piece, grid: Grid, notes: list[str]) -> Iterator[Piece]:
    """A solid cannot be turned into its mirror image, so that has to be made too."""
    yield (solid := replace(piece, rotate=True, flip=False))
    if grid.flat and piece.flip:
        mirrored = grid.normalized(grid.mirror(*cell) for cell in piece.cells)
        if mirrored not in solid.images(grid):
            notes.append(f"{quote(piece.name)} may flip, so its mirror image is made too")
            yield replace(solid, name=f"{piece.name}, mirrored", cells=mirrored)


def _in_air(cells: Collection[Cell], grid: Grid) -> int:
    """Count the cells above the lowest layer that lack any of the cells that would bear them."""
    filled, down = set(cells), [[s for s in steps if s[2] < 0] for steps in grid.steps[grid.sides]]
    return sum(
        any(tuple(map(int.__add__, cell, s)) not in filled for s in down[grid.origin_of(cell)])
        for cell in cells
        if cell[2] > 0
    )


def _lying(piece: Piece, grid: Grid, is_cut: bool) -> tuple[Cell, ...]:
    """Turn a piece to have the fewest layers to cut, or the fewest cells to print in the air."""

    def trouble(image: tuple[Cell, ...]) -> tuple[int, int]:
        in_air, height = _in_air(image, grid), max(cell[2] for cell in image)
        return (height, in_air) if is_cut else (in_air, height)

    return min(piece.images(grid), key=trouble)


def _tray(design: Design, shop: Workshop, is_cut: bool, notes: list[str]) -> list[Part]:
    grid, layers = design.grid, 1
    board = floor = set(grid.normalized(design.board))
    if design.wrap:
        notes.append("there is no tray, since the board wraps around")
        return []
    if grid.flat:
        heights = Counter(cell[2] for cell in board)
        floor = {in_layer(cell) for cell in board if cell[2] == 0}
        if _in_air(board, grid) if grid.is_round else not floor.issuperset(map(in_layer, board)):
            notes.append("there is no tray, since the board is wider above than at its bottom")
            return []
        while heights[layers] == len(floor):
            layers += 1
    if not is_cut:
        depth = layers if grid.flat and not grid.is_round else FLAT_HEIGHT
        return [Part("tray", _TRAY_COLOR, shop.tray(floor, depth))]
    base, frame = shop.tray_outlines(floor)
    frames = [Part("tray, frame", _TRAY_COLOR, frame)] * layers
    return [Part("tray, base", _TRAY_COLOR, base), *frames]
