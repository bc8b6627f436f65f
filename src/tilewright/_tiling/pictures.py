"""Tilings as pages and as colored text, with neighbors told apart."""

import string
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from tilewright._draw.marks import INK, PALETTE, Page, shaded
from tilewright._draw.sheet import Panel, sheet_pages
from tilewright._grids.grid import GRIDS, SQUARE
from tilewright._grids.pictures import text_layers
from tilewright._grids.regions import is_connected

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
        around = {
            taken.get(n) for cell in piece.cells for n in grid.neighbors(cell, [*grid.steps][-1])
        }
        tries = ((wish + step) % choices for step in range(choices))
        numbers.append(next((number for number in tries if number not in around), wish % choices))
        taken.update(dict.fromkeys(piece.cells, numbers[-1]))
    return numbers


def _paints(tiling: "Tiling") -> list[str]:
    """Pieces keep their paint from one tiling to the next, unless two copies touch.

    Only its paint holds a disconnected piece together, so its copies each get their own.
    """
    grid = GRIDS[tiling.grid]
    kinds = [
        piece.name if is_connected(piece.cells, grid, [*grid.steps][-1]) else piece
        for piece in tiling.pieces
    ]
    ranks = {kind: k for k, kind in enumerate(dict.fromkeys(kinds))}
    return [_PAINTS[k] for k in _apart(tiling, [ranks[kind] for kind in kinds], len(_PAINTS))]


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


def tiling_text(tiling: "Tiling") -> Text:
    """Write a letter for each cell. Layers stand side by side, the lowest first."""
    grid, names = GRIDS[tiling.grid], [piece.name for piece in tiling.pieces]
    letters = names
    if len(set(names)) < len(names) or not all(len(n) == 1 and n in _LETTERS for n in names):
        letters = [_LETTERS[k] for k in _apart(tiling, list(range(len(names))), len(_LETTERS))]
    width = len(grid.glyphs[0])
    shown = {cell: Text(".".ljust(width), "dim") for cell in tiling.empty}
    for piece, letter, paint in zip(tiling.pieces, letters, _paints(tiling), strict=True):
        shown.update(dict.fromkeys(piece.cells, Text(letter.ljust(width), f"{INK} on {paint}")))
    blank = Text(" " * width)
    lines = [
        Text("| ").join(
            Text().join(shown[cell] if cell else blank for cell in part) for part in line
        )
        for line in zip(*text_layers(shown, grid), strict=True)
    ]
    if letters is not names:
        legend = dict.fromkeys(
            f"{letter}={name}" for letter, name in zip(letters, names, strict=True)
        )
        lines.append(Text("  ".join(legend)))
    return Text("\n").join(lines)
