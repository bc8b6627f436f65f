"""The library's marks as JSON, from which the page builds SVG. Text is never sent as markup."""

import itertools
from collections.abc import Collection, Sequence

from tilewright._draw.layers import layer_panels, shape_view
from tilewright._draw.marks import Line, Mark, Page, Polygon, Text
from tilewright._draw.pieces import Look, Pieces, View
from tilewright._front.fields import Json
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell

_CELL, _SMALL_CELL = 36.0, 16.0
_MARGIN = 2.0  # room for the outlines
_SMALLEST_BOX = 3.0  # in cells, so that a monomino is not drawn huge


def page_drawing(page: Page, overlapping: bool = False) -> Json:
    """Join each run of like marks into one path, unless they may hide each other's outlines."""
    marks: list[Json] = []
    for style, run in itertools.groupby(page.marks, _style):
        like = list(run)
        outlines = [_outline(mark) for mark in like if not isinstance(mark, Text)]
        paths = outlines if overlapping else ["".join(outlines)] * bool(outlines)
        marks += [style | {"d": path} for path in paths]
        marks += [vars(mark) for mark in like if isinstance(mark, Text)]
    return {"width": page.width, "height": page.height, "marks": marks}


def pieces_drawing(grid: Grid, pieces: Pieces, colors: Sequence[str]) -> Json:
    view = View(grid, pieces)
    return _centered(view, colors, view.width, view.height, _CELL)


def layer_drawings(grid: Grid, pieces: Pieces, colors: Sequence[str]) -> list[Json]:
    """Draw a solid's layers from the bottom, each where it lies within the whole."""
    looks = {c: Look(color, "") for piece, color in zip(pieces, colors, strict=True) for c in piece}
    views = ((z, panel.view()) for z, panel in layer_panels(grid, pieces, looks))
    return [_centered(v, [], v.width, v.height, _CELL) | {"layer": z} for z, v in views]


def thumbnails(grid: Grid, shapes: Sequence[Collection[Cell]], colors: Sequence[str]) -> list[Json]:
    """Draw shapes in squares of one size, so that they show at one scale."""
    views = [shape_view(grid, cells) for cells in shapes]
    side = max([_SMALLEST_BOX, *(max(view.width, view.height) for view in views)])
    return [
        _centered(view, [color], side, side, _SMALL_CELL)
        for view, color in zip(views, itertools.cycle(colors))
    ]


def _centered(view: View, colors: Sequence[str], width: float, height: float, scale: float) -> Json:
    page = Page(scale * width + 2 * _MARGIN, scale * height + 2 * _MARGIN)
    left, top = (page.width - scale * view.width) / 2, (page.height - scale * view.height) / 2
    page.marks = view.marks(colors, left, top, scale)
    return page_drawing(page, overlapping=view.overlaps)


def _style(mark: Mark) -> Json:
    if isinstance(mark, Polygon):
        return {"fill": mark.fill, "stroke": mark.outline, "stroke-width": mark.width}
    if isinstance(mark, Line):
        return {"fill": "none", "stroke": mark.color, "stroke-width": mark.width}
    return {}


def _outline(mark: Polygon | Line) -> str:
    points = " ".join(f"{round(x, 2):g},{round(y, 2):g}" for x, y in mark.points)
    return f"M{points}" + "Z" * isinstance(mark, Polygon)
