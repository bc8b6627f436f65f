"""Writing a puzzle as an .xmpuzzle file of BurrTools, if that can say all of it."""

import gzip
import itertools
import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from tilewright._draw.marks import PALETTE
from tilewright._errors import InputError, quote
from tilewright._grids.grid import Grid, on_grid
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.burr_grids import BURR_GRIDS, BurrGrid
from tilewright._puzzles.tiling.design import MAX_CELLS, Design
from tilewright._puzzles.tiling.pieces import Piece

_MOST_COPIES = 65_535
_MOST_PADDING = 64  # empty cells before a shape, which keep its coordinates as they are


def xmpuzzle(design: Design) -> bytes:
    """A flat puzzle becomes one layer of cubes, prisms or spheres."""
    _check(design)
    # BurrTools would use a piece of count 0 once, so it is a shape that the problem leaves out.
    every = [_bounded(piece, design) for piece in design.pieces()]
    used = {number: piece for number, piece in enumerate(every) if piece.most}
    if not used:
        raise InputError("BurrTools needs a piece whose count is above 0")
    optional, most_holes = _variable_cells(design, used.values())
    root = Element("puzzle", version="2")
    on = next(on for on in BURR_GRIDS if on_grid((), design.grid, on.grid) is not None)
    _add(root, "gridType", type=BURR_GRIDS.index(on))
    colors, shapes = SubElement(root, "colors"), SubElement(root, "shapes")
    for piece in every:
        _add_shape(shapes, piece.name, _marks(piece.cells, (), piece.colors), design.grid, on)
    _add_shape(shapes, "Board", _marks(design.board, optional, design.colors), design.grid, on)

    problem = SubElement(SubElement(root, "problems"), "problem", state="0")
    if most_holes is not None:
        problem.set("maxHoles", str(most_holes))
    parts = SubElement(problem, "shapes")
    for number, piece in used.items():
        is_range = piece.least < piece.most
        count = {"min": piece.least, "max": piece.most} if is_range else {"count": piece.most}
        part = _add(parts, "shape", id=number, **count)
        for group, copies in piece.groups.items():
            _add(part, "group", group=group, count=min(copies, piece.most))
    _add(problem, "result", id=len(every))
    bitmap = SubElement(problem, "bitmap")
    if design.fits is not None:
        pairs = np.argwhere(design.fits[1:, 1:])
        for of_piece, of_result in pairs.tolist():
            _add(bitmap, "pair", piece=of_piece, result=of_result)
        shown = (color for owner in (design, *every) for color in owner.colors.values())  # type: ignore[attr-defined]
        for number in range(max(1, *shown, int(pairs.max(initial=0)) + 1)):
            red, green, blue = bytes.fromhex(PALETTE[number % len(PALETTE)][1:])
            _add(colors, "color", red=red, green=green, blue=blue)
    SubElement(root, "comment")
    indent(root)
    return gzip.compress(f'<?xml version="1.0"?>\n{tostring(root, "unicode")}\n'.encode(), mtime=0)


def _check(design: Design) -> None:
    grid = design.grid
    if design.wrap:
        raise InputError("BurrTools has no board that wraps")
    if design.placed:
        raise InputError("BurrTools has no pieces placed in advance")
    for piece in design.pieces():
        name, usual = quote(piece.name), replace(piece, rotate=True, flip=grid.dimensions == 2)
        for key, value in (("cost", piece.cost), ("color", piece.paint)):
            if value is not None:
                raise InputError(f"BurrTools has no place for the `{key}` of piece {name}")
        if piece.least > _MOST_COPIES:
            raise InputError(f"piece {name} passes the limit of {_MOST_COPIES:,} copies")
        if piece != usual and {*piece.images(grid)} != {*usual.images(grid)}:
            if not piece.rotate:
                raise InputError(f"BurrTools turns every piece, and piece {name} may not turn")
            if piece.flip:
                raise InputError(f"BurrTools mirrors no piece, and piece {name} may flip")
            raise InputError(f"BurrTools turns flat pieces over, and piece {name} may not flip")


def _bounded(piece: Piece, design: Design) -> Piece:
    """BurrTools has no "any", but the board's area is a bound that changes nothing."""
    if piece.most <= _MOST_COPIES:
        return piece
    return replace(piece, most=max(piece.least + 1, len(design.board) // len(piece.cells)))


def _variable_cells(design: Design, pieces: Collection[Piece]) -> tuple[set[Cell], int | None]:
    """Give the cells that may stay empty, and how many of them may, if that needs saying."""
    if design.gaps is None:
        return design.optional, design.most_holes
    if design.gaps == "fewest":
        raise InputError('BurrTools has no gaps = "fewest"; give their number')
    least, most = design.gaps
    fewest_left = len(design.board) - sum(p.most * len(p.cells) for p in pieces)
    most_left = len(design.board) - sum(p.least * len(p.cells) for p in pieces)
    if not most:
        return set(), None
    # It has no least number of holes, and heeds the most only where the pieces' volume can vary.
    if least > max(0, fewest_left) or fewest_left == most_left > most:
        raise InputError("BurrTools has no such `gaps`: it can only cap a number that varies")
    return design.board, most if most < most_left else None


def _add(parent: Element, tag: str, **numbers: int) -> Element:
    return SubElement(parent, tag, {key: str(number) for key, number in numbers.items()})


def _marks(
    cells: Collection[Cell], variable: Collection[Cell], colors: Mapping[Cell, int]
) -> dict[Cell, str]:
    return {cell: "#+"[cell in variable] + f"{colors.get(cell) or ''}" for cell in cells}


def _add_shape(shapes: Element, name: str, own: dict[Cell, str], grid: Grid, on: BurrGrid) -> None:
    voxels = [on.voxel(*cell) for cell in on_grid(own, grid, on.grid) or ()]
    marks, axes = dict(zip(voxels, own.values(), strict=True)), [*zip(*voxels, strict=True)]
    low = [0 if 0 <= min(axis) <= _MOST_PADDING else min(axis) for axis in axes]
    low[0] -= sum(low[k] for k in on.even_axes) % 2
    x, y, z = box = [range(start, max(axis) + 1) for start, axis in zip(low, axes, strict=True)]
    if math.prod(side.stop - side.start for side in box) > 10 * MAX_CELLS:
        raise InputError(
            f"the box around {quote(name)} passes the limit of {10 * MAX_CELLS:,} cells"
        )
    shape = _add(shapes, "voxel", x=len(x), y=len(y), z=len(z), type=0)
    shape.set("name", name)
    shape.text = "".join(marks.get(cell[::-1], "_") for cell in itertools.product(z, y, x))
