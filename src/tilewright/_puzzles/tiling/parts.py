"""The pieces and the tray of a puzzle, as parts to print or to cut."""

import itertools
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tilewright._draw.solids import FLAT_HEIGHT, Part, Workshop
from tilewright._errors import InputError, plural, quote
from tilewright._grids.board import transformed
from tilewright._grids.grid import CUBE, Grid
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.pieces import Piece

MAX_COPIES = 5000
MAX_CELLS = 100_000
_USUAL_CELL, _USUAL_GAP = 15.0, 0.2
_TRAY_COLOR = "#d9d4c7"


def make_parts(
    design: Design, colors: Mapping[str, str], is_cut: bool, cell: Any, gap: Any
) -> tuple[list[Part], list[str]]:
    """Give the parts, laid out, and notes on what a user might not expect of them."""
    grid, notes = design.grid, list[str]()
    cell = _length(_USUAL_CELL if cell is None else cell, "the cell", 1, 1000)
    gap = _length(_USUAL_GAP if gap is None else gap, "the gap", 0, cell / 5)
    shop, parts = Workshop(grid, cell, gap), list[Part]()
    pieces = [(piece, _copies(piece, design)) for piece in design.pieces() if piece.most]
    if sum(copies for _, copies in pieces) > MAX_COPIES:
        raise InputError(f"the limit is {MAX_COPIES:,} pieces to make, copies included")
    if sum(copies * len(piece.cells) for piece, copies in pieces) > MAX_CELLS:
        raise InputError(f"the limit is {MAX_CELLS:,} cells in the pieces to make")
    for piece, copies in pieces:
        _check_whole(piece, grid)
        if copies != piece.least:
            times = plural(copies, "time")
            notes.append(f"{quote(piece.name)} is made {times}, the most that could be needed")
        for name, cells in _hands(piece, grid, notes):
            lying = _lying(cells, is_cut) if grid is CUBE else grid.normalized(cells)
            bodies = shop.outlines(lying) if is_cut else [shop.solid(lying)]
            for copy, (z, body) in itertools.product(range(1, copies + 1), enumerate(bodies)):
                title = name + f", copy {copy}" * (copies > 1) + f", layer {z}" * (len(bodies) > 1)
                parts.append(Part(title, colors[piece.name], body))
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
    is_hinged = is_connected(piece.cells, grid, [*grid.steps][-1])
    joints = "edges or corners" if grid is CUBE else "corners"
    cause = f"hang together only at {joints}" if is_hinged else "do not touch"
    raise InputError(
        f"piece {quote(piece.name)} would fall apart, since some of its cells {cause}; "
        "a bridge between them would be in the way of other pieces"
    )


def _turned(cells: tuple[Cell, ...], kind: str) -> list[tuple[Cell, ...]]:
    images = (transformed(np.array(cells), move).tolist() for move in CUBE.group(kind))
    return [CUBE.normalized(map(tuple, image)) for image in images]


def _hands(piece: Piece, grid: Grid, notes: list[str]) -> Iterator[tuple[str, tuple[Cell, ...]]]:
    """A solid cannot be turned into its mirror image, so that has to be made too."""
    yield piece.name, piece.cells
    if grid is CUBE and piece.flip:
        mirrored = CUBE.normalized(CUBE.mirror(*cell) for cell in piece.cells)
        if mirrored not in _turned(piece.cells, "one-sided"):
            notes.append(f"{quote(piece.name)} may flip, so its mirror image is made too")
            yield f"{piece.name}, mirrored", mirrored


def _lying(cells: tuple[Cell, ...], is_cut: bool) -> tuple[Cell, ...]:
    """Turn a piece to have the fewest layers to cut, or the fewest cells to print in the air."""

    def trouble(image: tuple[Cell, ...]) -> tuple[int, int]:
        filled = set(image)
        in_air = sum(z > 0 and (x, y, z - 1) not in filled for x, y, z in image)
        height = max(z for *_, z in image)
        return (height, in_air) if is_cut else (in_air, height)

    return min(_turned(cells, "one-sided"), key=trouble)


def _tray(design: Design, shop: Workshop, is_cut: bool, notes: list[str]) -> list[Part]:
    floor, layers = set(design.grid.normalized(design.board)), 1
    if design.wrap:
        notes.append("there is no tray, since the board wraps around")
        return []
    if design.grid is CUBE:
        board, floor = floor, {cell[:2] for cell in floor if cell[2] == 0}
        if any(cell[:2] not in floor for cell in board):
            notes.append("there is no tray, since the board is wider above than at its bottom")
            return []
        while all((*cell, layers) in board for cell in floor):
            layers += 1
    if not is_cut:
        depth = layers if design.grid is CUBE else FLAT_HEIGHT
        return [Part("tray", _TRAY_COLOR, shop.tray(floor, depth))]
    base, frame = shop.tray_outlines(floor)
    return [
        Part("tray, base", _TRAY_COLOR, base),
        *[Part("tray, frame", _TRAY_COLOR, frame)] * layers,
    ]
