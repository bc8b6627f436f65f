"""Pictures as colored text."""

import itertools
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from tilewright._draw.marks import PALETTE
from tilewright._draw.sheet import Panel
from tilewright._grids.pictures import text_layers
from tilewright._grids.symmetry import Cell

_GAP = 3
_LARGEST_SIDE = 200


def picture_lines(panel: Panel, first_color: int) -> list[Text]:
    """Draw a panel's pieces. The layers of a solid stand side by side, the lowest first."""
    grid = panel.grid
    colors = {
        cell: PALETTE[(first_color + number) % len(PALETTE)]
        for number, piece in enumerate(panel.pieces)
        for cell in piece
    }
    if any(max(axis) - min(axis) > _LARGEST_SIDE for axis in zip(*colors, strict=True)):
        return [Text("(too large to show)")]
    layers = text_layers(colors, grid)
    empty = " " * len(grid.glyphs[0])

    def painted(part: Sequence[Cell | None]) -> Text:
        glyphs = [(grid.glyphs[grid.origin_of(c)], colors[c]) if c else empty for c in part]
        return Text.assemble(*glyphs)

    return [Text(" │ ").join(map(painted, line)) for line in zip(*layers, strict=True)]


def show_gallery(panels: Iterable[Panel], console: Console) -> None:
    """Print panels side by side, a row as soon as it is full."""
    row: list[list[Text]] = []
    width = 0
    for number, panel in enumerate(panels):
        captions = [Text(panel.short_caption, "dim"), Text(panel.heading, "bold")]
        block = [*picture_lines(panel, number), *captions]
        its_width = max(line.cell_len for line in block) + _GAP
        if row and (len(row) + 1) * max(width, its_width) > console.width:
            _print_row(row, width, console)
            row, width = [], 0
        row.append(block)
        width = max(width, its_width)
    _print_row(row, width, console)


def _print_row(blocks: list[list[Text]], width: int, console: Console) -> None:
    upward = itertools.zip_longest(*map(reversed, blocks), fillvalue=Text())
    for parts in reversed(list(upward)):
        line = Text().join(part + " " * (width - part.cell_len) for part in parts)
        line.rstrip()
        if line:
            console.print(line, no_wrap=True, overflow="ellipsis")
    if blocks:
        console.print()
