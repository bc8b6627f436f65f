"""Tilings as pictures and as colored text, with neighbors told apart."""

import string
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tilewright._draw.colors import Painter
from tilewright._draw.marks import PALETTE, ink_on, shaded
from tilewright._draw.picture import Picture
from tilewright._grids.grid import Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.pieces import DrawnPiece, Piece, PlacedPiece, style_of

PAINTS = [*PALETTE, *(shaded(c, 1.8) for c in PALETTE), *(shaded(c, 0.75) for c in PALETTE)]
_SHADES = (1, 1.5, 0.8, 2.3, 0.64, 1.22, 0.9, 3.5)
_PALE = 4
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
        taken.update(dict.fromkeys(piece.cells, number))
    return numbers


def paints(pieces: Sequence[PlacedPiece], grid: Grid) -> list[str]:
    """Give each piece its color. Copies differ in shade only where no outline can part them.

    Pieces that no puzzle has styled take their colors in the order of their names.
    """
    ranks = {name: k for k, name in enumerate(dict.fromkeys(piece.name for piece in pieces))}
    copies: dict[str, list[int]] = {name: [] for name in ranks}
    colors = []
    for k, piece in enumerate(pieces):
        style = style_of(piece)
        colors.append(style.paint if style else PAINTS[ranks[piece.name] % len(PAINTS)])
        copies[piece.name].append(k)
    for places in (places for places in copies.values() if places[1:]):
        own = [pieces[k] for k in places]
        is_loose = not _hangs_together(_wholes(own[0])[0], grid)
        if is_loose or grid.dimensions == 3:
            wishes = range(len(own)) if is_loose else [0] * len(own)
            for k, shade in zip(places, _apart(own, grid, wishes, len(_SHADES)), strict=True):
                colors[k] = shaded(colors[k], _SHADES[shade])
    return colors


def _wholes(piece: PlacedPiece) -> tuple[tuple[Cell, ...], ...]:
    return style.wholes if (style := style_of(piece)) and style.wholes else (tuple(piece.cells),)


def tiling_picture(pieces: Sequence[PlacedPiece], empty: Sequence[Cell], grid: Grid) -> Picture:
    """A piece that crosses a joined edge is completed beyond it, in a pale color."""
    picture = Picture(grid.name)
    for piece, paint in zip(pieces, paints(pieces, grid), strict=True):
        own = set(piece.cells)
        for whole in _wholes(piece):
            picture.outline(whole)
            for cell in whole:
                picture.cell(cell, color=paint if cell in own else shaded(paint, _PALE))
    for cell in empty:
        picture.outline([cell])
    return picture


def tiling_text(
    pieces: Sequence[PlacedPiece],
    empty: Iterable[Cell],
    grid: Grid,
    paint: Painter | None = None,
    optional: Iterable[Cell] = (),
) -> str:
    """Write a letter for each cell. Layers stand side by side, the lowest first."""
    names = [piece.name for piece in pieces]
    letters = names
    if len(set(names)) < len(names) or not all(len(n) == 1 and n in _LETTERS for n in names):
        letters = [_LETTERS[k] for k in _apart(pieces, grid, range(len(names)), len(_LETTERS))]
    width = len(grid.glyphs[0])
    texts = [text.ljust(width) for text in (*letters, ".")]
    if paint:
        styles = [f"{ink_on(p)} on {p}" for p in paints(pieces, grid)]
        texts = list(map(paint, texts, [*styles, "dim"]))
    shown: dict[Cell | None, str] = dict.fromkeys(empty, texts[-1])
    shown.update(dict.fromkeys(optional, "?".ljust(width)))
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
    return {near for cell in cells for near in grid.neighbors(cell, grid.hinges)} - {*cells}


@lru_cache(1 << 12)
def _hangs_together(cells: tuple[Cell, ...], grid: Grid) -> bool:
    return is_connected(cells, grid, grid.hinges)
