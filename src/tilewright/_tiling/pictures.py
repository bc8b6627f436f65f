"""Tilings as pages and as colored text, with neighbors told apart."""

import string
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tilewright._draw.colors import Painter
from tilewright._draw.marks import INK, PALETTE, Page, shaded
from tilewright._draw.sheet import Panel, check_sheet, sheet_pages
from tilewright._grids.grid import GRIDS, SQUARE, Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell

if TYPE_CHECKING:
    from tilewright._tiling.answer import Tiling

_EMPTY = "#ffffff"
_PAINTS = [*PALETTE, *(shaded(c, 1.8) for c in PALETTE), *(shaded(c, 0.75) for c in PALETTE)]
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits


def _apart(tiling: "Tiling", wishes: list[int], choices: int) -> list[int]:
    """Give each piece the number that it wishes for, or the next that no neighbor has."""
    grid = GRIDS[tiling.grid]
    taken: dict[tuple[int, ...], int] = {}
    numbers = []
    for piece, wish in zip(tiling.pieces, wishes, strict=True):
        around, number = set(map(taken.get, _around(tuple(piece.cells), grid))), wish % choices
        if number in around:
            tries = ((wish + step) % choices for step in range(choices))
            number = next((other for other in tries if other not in around), number)
        numbers.append(number)
        taken.update(dict.fromkeys(piece.cells, numbers[-1]))
    return numbers


def _paints(tiling: "Tiling") -> list[str]:
    """Pieces keep their paint from one tiling to the next, unless two copies touch.

    Only its paint holds a disconnected piece together, so its copies each get their own.
    """
    grid = GRIDS[tiling.grid]
    kinds = [
        piece.name if _hangs_together(tuple(piece.cells), grid) else piece
        for piece in tiling.pieces
    ]
    ranks = {kind: k for k, kind in enumerate(dict.fromkeys(kinds))}
    return [_PAINTS[k] for k in _apart(tiling, [ranks[kind] for kind in kinds], len(_PAINTS))]


def that_fit(tilings: Iterable["Tiling"]) -> list["Tiling"]:
    """List tilings for a sheet, and refuse as soon as they are too many."""
    drawn, panels, cells = [], 0, 0
    for tiling in tilings:
        filled = [cell for piece in tiling.pieces for cell in piece.cells]
        layers = len({cell[2:] for cell in (*filled, *tiling.empty)})
        is_solid = GRIDS[tiling.grid].dimensions == 3
        panels += layers + bool(filled) if is_solid else 1
        cells += len(filled) * (1 + is_solid) + len(tiling.empty)
        check_sheet(panels, cells)
        drawn.append(tiling)
    return drawn


def tiling_pages(tilings: Sequence["Tiling"], paged: bool) -> list[Page]:
    """Draw each tiling. A solid one is shown in perspective, and then layer by layer."""
    panels = []
    for number, tiling in enumerate(tilings, 1):
        grid, heading = GRIDS[tiling.grid], str(number) * (len(tilings) > 1)
        pieces = [piece.cells for piece in tiling.pieces]
        empty: list[tuple[tuple[int, ...], ...]] = [(cell,) for cell in tiling.empty]
        paints = _paints(tiling) + [_EMPTY] * len(empty)
        if grid.dimensions == 2:
            panels.append(Panel(grid, [*pieces, *empty], heading, "", paints))
            continue
        if pieces:
            panels.append(Panel(grid, pieces, heading, "", paints[: len(pieces)]))
        for layer in sorted({cell[2] for piece in pieces + empty for cell in piece}):
            flat = [[c[:2] for c in piece if c[2] == layer] for piece in pieces + empty]
            panels.append(Panel(SQUARE, flat, "", f"layer {layer}", paints))
    per_tiling = len(panels) // len(tilings)
    return sheet_pages(panels, "", paged, per_tiling if 1 < per_tiling <= 8 else None)


def tiling_text(tiling: "Tiling", paint: Painter | None = None) -> str:
    """Write a letter for each cell. Layers stand side by side, the lowest first."""
    grid, names = GRIDS[tiling.grid], [piece.name for piece in tiling.pieces]
    letters = names
    if len(set(names)) < len(names) or not all(len(n) == 1 and n in _LETTERS for n in names):
        letters = [_LETTERS[k] for k in _apart(tiling, list(range(len(names))), len(_LETTERS))]
    width = len(grid.glyphs[0])
    texts = [text.ljust(width) for text in (*letters, ".")]
    if paint:
        texts = list(map(paint, texts, [*(f"{INK} on {p}" for p in _paints(tiling)), "dim"]))
    shown: dict[Cell | None, str] = dict.fromkeys(tiling.empty, texts[-1])
    for piece, text in zip(tiling.pieces, texts, strict=False):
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
