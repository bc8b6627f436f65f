"""Tilings as pictures and as colored text, with neighbors told apart."""

import string
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tilewright._draw.colors import Painter
from tilewright._draw.marks import INK, PALETTE, shaded
from tilewright._draw.picture import Picture
from tilewright._grids.grid import Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.pieces import DrawnPiece, Piece, PlacedPiece

PAINTS = [*PALETTE, *(shaded(c, 1.8) for c in PALETTE), *(shaded(c, 0.75) for c in PALETTE)]
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits


def piece_paints(pieces: Sequence[Piece | DrawnPiece]) -> dict[str, str]:
    """Give each of `design.pieces()` its color, by name: its own, or else one by its place."""
    own = {piece.paint for piece in pieces}
    free = [paint for paint in PAINTS if paint not in own] or PAINTS
    return {piece.name: piece.paint or free[k % len(free)] for k, piece in enumerate(pieces)}


def _apart(
    pieces: Sequence[PlacedPiece], grid: Grid, wishes: Iterable[int], most: int
) -> list[int]:
    """Give each piece the number that it wishes for, or the next that no neighbor has."""
    taken: dict[tuple[int, ...], int] = {}
    numbers = []
    for piece, wish in zip(pieces, wishes, strict=True):
        around, number = set(map(taken.get, _around(tuple(piece.cells), grid))), wish % most
        if number in around:
            tries = ((wish + step) % most for step in range(most))
            number = next((other for other in tries if other not in around), number)
        numbers.append(number)
        taken.update(dict.fromkeys(piece.cells, numbers[-1]))
    return numbers


def paints(pieces: Sequence[PlacedPiece], grid: Grid) -> list[str]:
    """Pieces keep their paint from one tiling to the next, unless two copies touch.

    Only its paint holds a disconnected piece together, so its copies each get their own.
    """
    kinds = [piece.name if _hangs_together(tuple(piece.cells), grid) else piece for piece in pieces]
    ranks = {kind: k for k, kind in enumerate(dict.fromkeys(kinds))}
    return [PAINTS[k] for k in _apart(pieces, grid, [ranks[kind] for kind in kinds], len(PAINTS))]


def tiling_picture(pieces: Sequence[PlacedPiece], empty: Sequence[Cell], grid: Grid) -> Picture:
    picture = Picture(grid.name)
    for piece, paint in zip(pieces, paints(pieces, grid), strict=True):
        picture.outline(piece.cells)
        for cell in piece.cells:
            picture.cell(cell, color=paint)
    for cell in empty:
        picture.outline([cell])
    return picture


def tiling_text(
    pieces: Sequence[PlacedPiece], empty: Sequence[Cell], grid: Grid, paint: Painter | None = None
) -> str:
    """Write a letter for each cell. Layers stand side by side, the lowest first."""
    names = [piece.name for piece in pieces]
    letters = names
    if len(set(names)) < len(names) or not all(len(n) == 1 and n in _LETTERS for n in names):
        letters = [_LETTERS[k] for k in _apart(pieces, grid, range(len(names)), len(_LETTERS))]
    width = len(grid.glyphs[0])
    texts = [text.ljust(width) for text in (*letters, ".")]
    if paint:
        texts = list(map(paint, texts, [*(f"{INK} on {p}" for p in paints(pieces, grid)), "dim"]))
    shown: dict[Cell | None, str] = dict.fromkeys(empty, texts[-1])
    for piece, text in zip(pieces, texts, strict=False):
        shown.update(dict.fromkeys(piece.cells, text))
    layout = _layout(frozenset(shown), grid)
    shown[None] = " " * width
    lines = ["| ".join(["".join(map(shown.__getitem__, p)) for p in line]) for line in layout]
    if letters is not names:
        legend = (f"{letter}={name}" for letter, name in zip(letters, names, strict=True))
        lines.append("  ".join(dict.fromkeys(legend)))
    return "\n".join(map(str.rstrip, lines))


@lru_cache(1)
def _layout(cells: frozenset[Cell], grid: Grid) -> list[tuple[list[Cell | None], ...]]:
    return list(zip(*text_layers(cells, grid), strict=True))


@lru_cache(1 << 12)
def _around(cells: tuple[Cell, ...], grid: Grid) -> set[Cell]:
    return {near for cell in cells for near in grid.neighbors(cell, [*grid.steps][-1])} - {*cells}


@lru_cache(1 << 12)
def _hangs_together(cells: tuple[Cell, ...], grid: Grid) -> bool:
    return is_connected(cells, grid, [*grid.steps][-1])
