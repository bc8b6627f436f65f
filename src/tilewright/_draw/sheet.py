"""Captioned pictures, laid out in rows at one scale."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import FAINT_INK, MONOSPACE, PALETTE, Page, Text
from tilewright._draw.papers import PAPERS
from tilewright._draw.pieces import Look, Pieces, View
from tilewright._errors import InputError, check_limit
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell

MAX_PANELS = 5000
MAX_DRAWN_CELLS = 100_000

_CELL_SIZES = ((1, 36.0), (40, 18.0), (MAX_PANELS, 10.0))  # for up to so many panels
_LARGEST_PICTURE = 480.0
_GAP = 16.0
_MARGIN = 30.0
_TITLE_SIZE, _HEADING_SIZE, _CAPTION_SIZE = 16.0, 8.5, 8.0
_LETTER_WIDTH = 0.64  # of a font's size, generously
_LONGEST_CAPTION = 60


class Panel(NamedTuple):
    """Without `looks` for its cells, each of its pieces gets the next color of the palette."""

    grid: Grid
    pieces: Pieces
    heading: str
    caption: str
    looks: Mapping[Cell, Look] = MappingProxyType({})
    frame: tuple[Cell, ...] = ()  # cells that take room, but are not drawn

    def view(self) -> View:
        return View(self.grid, self.pieces, self.looks, self.frame)

    @property
    def short_caption(self) -> str:
        too_long = len(self.caption) > _LONGEST_CAPTION
        return self.caption[: _LONGEST_CAPTION - 1] + "…" if too_long else self.caption


def check_sheet(panels: int, cells: int) -> None:
    check_limit(panels, MAX_PANELS, "pictures", "a sheet")
    check_limit(cells, MAX_DRAWN_CELLS, "cells", "a sheet")


def sheet_pages(
    panels: Sequence[Panel], title: str, paper: str | None, together: int | None = None
) -> list[Page]:
    """Lay panels out on pages of `paper`, or on one page that fits them.

    With `together`, that many panels in a row belong to one another, and are not parted.
    """
    if not panels:
        raise InputError("there is nothing to draw")
    check_sheet(len(panels), sum(len(p.looks) or sum(map(len, p.pieces)) for p in panels))
    views = [panel.view() for panel in panels]
    widest, tallest = max(view.width for view in views), max(view.height for view in views)
    cell = next(size for most, size in _CELL_SIZES if len(panels) <= most)
    room = PAPERS[paper][0] - 2 * _MARGIN - _GAP if paper else math.inf
    scale = min(cell, min(room, _LARGEST_PICTURE) / max(widest, tallest))
    heading_height = 12.0 if any(panel.heading for panel in panels) else 0.0
    letters = max(max(len(panel.heading), len(panel.short_caption)) for panel in panels)
    tile_width = max(scale * widest, letters * _LETTER_WIDTH * _HEADING_SIZE) + _GAP
    tile_height = scale * tallest + heading_height + 16 * any(p.caption for p in panels) + _GAP
    margin = _MARGIN if title or paper else 0.0
    top = margin + (2.2 * _TITLE_SIZE if title else 0)

    if paper:
        width, height = PAPERS[paper]
        columns = min(len(panels), max(1, int((width - 2 * margin) / tile_width)))
        columns -= columns % together if together and columns > together else 0
        per_page = columns * max(1, int((height - top - margin) / tile_height))
    else:
        rows = max(1, round(math.sqrt(len(panels) * tile_width / tile_height / 1.5)))
        columns, per_page = math.ceil(len(panels) / rows), len(panels)
        columns = together * max(1, round(columns / together)) if together else columns
        width = max(columns * tile_width, len(title) * _LETTER_WIDTH * _TITLE_SIZE) + 2 * margin
        height = top + math.ceil(len(panels) / columns) * tile_height + margin

    face = Typeface([title, *(panel.caption for panel in panels)])
    title_size = min(_TITLE_SIZE, (width - 2 * margin) / (face.width(title, bold=True) or 0.1))
    pages: list[Page] = []
    for number, (panel, view) in enumerate(zip(panels, views, strict=True)):
        if number % per_page == 0:
            heading = Text(width / 2, margin + _TITLE_SIZE, title, title_size, bold=True)
            pages.append(Page(width, height, [heading]))
        row, column = divmod(number % per_page, columns)
        middle = width / 2 + (column - (columns - 1) / 2) * tile_width
        ground = top + row * tile_height + _GAP / 2 + scale * tallest
        colors = [PALETTE[(number + k) % len(PALETTE)] for k in range(len(panel.pieces))]
        corner = middle - scale * view.width / 2, ground - scale * view.height
        caption_line = ground + 13 + heading_height
        fonts = MONOSPACE if panel.caption.isascii() else face.families(panel.caption)
        pages[-1].marks += [
            *view.marks(colors, *corner, scale),
            Text(middle, ground + 14, panel.heading, _HEADING_SIZE, bold=True),
            Text(middle, caption_line, panel.short_caption, _CAPTION_SIZE, FAINT_INK, fonts=fonts),
        ]
    return pages
