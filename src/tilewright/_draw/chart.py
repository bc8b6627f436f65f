"""Captioned figures of unlike sizes, laid out in rows at one scale."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import Mark, Page, Text
from tilewright._draw.papers import PAPERS
from tilewright._draw.pieces import View
from tilewright._draw.shelves import shelves

_CELL = 24.0
_MARGIN = 30.0
_SPACE = 24.0  # between figures
_BETWEEN = 0.7  # the views of one figure, in cells
_TEXT_SIZE = 9.0
_CAPTION_HEIGHT = 16.0


class Figure(NamedTuple):
    """Views of one thing, which stay side by side. Each has `looks` for all its cells."""

    views: Sequence[View]
    caption: str


def chart_pages(
    sections: Sequence[Sequence[Figure]], paper: str | None, font: str | None
) -> list[Page]:
    """Begin a row with each section. Without `paper`, make one page that fits them all."""
    figures = [figure for section in sections for figure in section]
    face = Typeface((figure.caption for figure in figures), font)
    room, tallest = (side - 2 * _MARGIN for side in PAPERS[paper or "a4"])
    scale = min(
        _CELL,
        *(room / _span(figure) for figure in figures),
        *((tallest - _CAPTION_HEIGHT) / _height(figure) for figure in figures),
    )

    def width(figure: Figure) -> float:
        return max(scale * _span(figure), _TEXT_SIZE * face.width(figure.caption))

    if paper is None:
        area = sum((width(f) + _SPACE) * (scale * _height(f) + 2 * _SPACE) for f in figures)
        room = max(room, math.sqrt(area), *map(width, figures))
    pages, top, right = [list[Mark]()], _MARGIN, 0.0
    for section in sections:
        for row in shelves(map(width, section), room, _SPACE):
            height = scale * max(_height(section[number]) for number, _ in row)
            if paper and pages[-1] and top + height + _CAPTION_HEIGHT > _MARGIN + tallest:
                pages.append([])
                top = _MARGIN
            ground = top + height
            for number, left in row:
                figure = section[number]
                middle = _MARGIN + left + width(figure) / 2
                pages[-1] += _marks(figure, middle, ground, scale)
                fonts = face.families(figure.caption)
                pages[-1].append(Text(middle, ground + 13, figure.caption, _TEXT_SIZE, fonts=fonts))
                right = max(right, _MARGIN + left + width(figure))
            top = ground + _CAPTION_HEIGHT + _SPACE
    size = PAPERS[paper] if paper else (right + _MARGIN, top - _SPACE + _MARGIN)
    return [Page(*size, marks) for marks in pages]


def _span(figure: Figure) -> float:
    return sum(view.width + _BETWEEN for view in figure.views) - _BETWEEN


def _height(figure: Figure) -> float:
    return float(max(view.height for view in figure.views))


def _marks(figure: Figure, middle: float, ground: float, scale: float) -> list[Mark]:
    marks, left = list[Mark](), middle - scale * _span(figure) / 2
    for view in figure.views:
        marks += view.marks([], left, ground - scale * view.height, scale)
        left += scale * (view.width + _BETWEEN)
    return marks
