"""A page as a figure of Matplotlib, with many marks to an artist."""

import io
import itertools
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import RendererPdf
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text as Label

from tilewright._draw.fonts import font_properties, text_width
from tilewright._draw.marks import MONOSPACE, Line, Page, Polygon, Text

POINTS_PER_INCH = 72
_LEFT_SHARE = {"left": 0.0, "center": 0.5, "right": 1.0}

_recorded: WeakKeyDictionary[Any, dict[object, bytes]] = WeakKeyDictionary()  # by PDF file


def figure_of(page: Page) -> Figure:
    figure = Figure((page.width / POINTS_PER_INCH, page.height / POINTS_PER_INCH))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, page.width), ylim=(page.height, 0))
    axes.set_axis_off()
    for bitmap in page.bitmaps:
        height, width = (bitmap.scale * side for side in bitmap.pixels.shape[:2])
        box = bitmap.x, bitmap.x + width, bitmap.y + height, bitmap.y
        axes.imshow(bitmap.pixels, extent=box, aspect="auto", interpolation="none", zorder=-1)
    # One artist for a run of like marks is many times faster than one each.
    for layer, (kind, run) in enumerate(itertools.groupby(page.marks, type)):
        marks: list[Any] = list(run)
        if kind is Text:
            axes.add_artist(_Lettering(marks, axes, zorder=layer))
            continue
        outlines = [mark.points for mark in marks]
        style: dict[str, Any] = {
            "linewidths": [mark.width for mark in marks],
            "joinstyle": "round",
            "capstyle": "round",
            "zorder": layer,
            "snap": False,
        }
        if kind is Polygon:
            style["facecolors"] = [m.fill for m in marks]
            style["edgecolors"] = [m.outline for m in marks]
            axes.add_collection(PolyCollection(outlines, **style), autolim=False)
        elif kind is Line:
            style["colors"] = [mark.color for mark in marks]
            axes.add_collection(LineCollection(outlines, **style), autolim=False)
    return figure


class _Lettering(Artist):
    """Goes straight to the renderer: an artist for each letter makes a book take minutes."""

    def __init__(self, marks: Sequence[Text], axes: Any, zorder: int) -> None:
        super().__init__()
        self._marks = [mark for mark in marks if mark.text]
        self.set(transform=axes.transData, zorder=zorder)

    def draw(self, renderer: Any) -> None:
        actual: Any = getattr(renderer, "_renderer", renderer)
        if isinstance(actual, RendererSVG):
            self._draw_anchored(renderer)
            return
        starts = self.get_transform().transform([_start(mark) for mark in self._marks] or [(0, 0)])
        pen, color, is_pdf = renderer.new_gc(), "", isinstance(actual, RendererPdf)
        for mark, (x, y) in zip(self._marks, starts.tolist(), strict=False):
            if mark.color != color:
                pen.set_foreground(color := mark.color)
                if is_pdf:
                    actual.check_gc(pen, pen.get_rgb())
            if is_pdf:
                operators = _pdf_operators(actual, pen, mark)
                actual.file.write(b"q 1 0 0 1 %.3f %.3f cm\n%bQ\n" % (x, y, operators))
            else:
                top = renderer.get_canvas_width_height()[1]
                renderer.draw_text(pen, x, top - y, mark.text, _font(mark), 0)
        pen.restore()

    def _draw_anchored(self, renderer: Any) -> None:
        """A viewer of SVG may lack the font, so it must do the aligning itself."""
        for mark in self._marks:
            font = _font(mark).copy()
            font.set_family([*mark.fonts, "monospace" if mark.fonts == MONOSPACE else "sans-serif"])
            label = Label(
                mark.x,
                mark.y,
                mark.text,
                color=mark.color,
                fontproperties=font,
                horizontalalignment=mark.align,
                parse_math=False,
                transform=self.get_transform(),
                figure=self.figure,
            )
            label.draw(renderer)


def _font(mark: Text) -> Any:
    return font_properties(mark.fonts, mark.size, mark.bold)


def _start(mark: Text) -> tuple[float, float]:
    width = mark.size * text_width(mark.text, mark.fonts, mark.bold)
    return mark.x - _LEFT_SHARE[mark.align] * width, mark.y


def _pdf_operators(renderer: Any, pen: Any, mark: Text) -> bytes:
    """Record what Matplotlib writes for a text at the origin, so that it is shaped only once."""
    file, key = renderer.file, (mark.text, mark.fonts, mark.size, mark.bold)
    known = _recorded.setdefault(file, {})
    if key not in known:
        page, file.currentstream = file.currentstream, io.BytesIO()
        try:
            renderer.draw_text(pen, 0, 0, mark.text, _font(mark), 0)
            known[key] = file.currentstream.getvalue()
        finally:
            file.currentstream = page
    return known[key]
