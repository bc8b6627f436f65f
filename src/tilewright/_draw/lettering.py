"""Text for Matplotlib, many marks to an artist."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.text import Text as Label

from tilewright._draw.fonts import font_properties, text_width
from tilewright._draw.marks import MONOSPACE, Text

_LEFT_SHARE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Lettering(Artist):
    """Goes straight to the renderer: an artist for each letter makes a book take minutes."""

    def __init__(self, marks: Sequence[Text], axes: Any, zorder: int) -> None:
        super().__init__()
        self._marks = [mark for mark in marks if mark.text]
        self.set(transform=axes.transData, zorder=zorder)

    def draw(self, renderer: Any) -> None:
        if isinstance(getattr(renderer, "_renderer", renderer), RendererSVG):
            self._draw_anchored(renderer)
            return
        pen, transform = renderer.new_gc(), self.get_transform()
        for mark in self._marks:
            width = mark.size * text_width(mark.text, mark.fonts, mark.bold)
            x, y = transform.transform((mark.x - _LEFT_SHARE[mark.align] * width, mark.y))
            if renderer.flipy():
                y = renderer.get_canvas_width_height()[1] - y
            pen.set_foreground(mark.color)
            renderer.draw_text(
                pen, x, y, mark.text, font_properties(mark.fonts, mark.size, mark.bold), 0
            )
        pen.restore()

    def _draw_anchored(self, renderer: Any) -> None:
        """A viewer of SVG may lack the font, so it must do the aligning itself."""
        for mark in self._marks:
            font = font_properties(mark.fonts, mark.size, mark.bold).copy()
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
