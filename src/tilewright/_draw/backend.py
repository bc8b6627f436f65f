"""Pages as SVG, PNG or PDF, through Matplotlib. It is imported late, and pyplot never is."""

import io
import itertools
import math
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from tilewright._draw.marks import Line, Page, Polygon, Text
from tilewright._errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS_PER_INCH = 72
_PNG_DPI = 150
_MOST_PIXELS = 60_000_000

# Text stays text, and the same page gives the same bytes.
_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "tilewright", "pdf.fonttype": 42}
_SETTINGS["image.composite_image"] = False  # Joining bitmaps would resample them.
# Matplotlib's settings are global.
_drawing = threading.Lock()


def write_pages(pages: Sequence[Page], suffix: str, file: BinaryIO) -> None:
    """Write pages in the format of a suffix. Only a PDF can have more than one."""
    import matplotlib.style

    with _drawing, matplotlib.style.context(["default", _SETTINGS]):
        if suffix == ".pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(file, metadata={"Creator": "tilewright", "CreationDate": None}) as pdf:
                for page in pages:
                    pdf.savefig(_figure(page))
            return
        (page,) = pages
        if suffix == ".svg":
            _figure(page).savefig(file, format="svg", metadata={"Creator": None, "Date": None})
        else:
            finest = _POINTS_PER_INCH * math.sqrt(_MOST_PIXELS / (page.width * page.height))
            _figure(page).savefig(file, format="png", dpi=min(_PNG_DPI, finest))


def inline_svg(page: Page) -> str:
    file = io.BytesIO()
    write_pages([page], ".svg", file)
    return file.getvalue().decode()


def svg_or_none(make: Callable[[], Page]) -> str | None:
    """For a notebook, which falls back to text if a page is too large or lacks a glyph."""
    try:
        return inline_svg(make())
    except InputError:
        return None


def _figure(page: Page) -> "Figure":
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.figure import Figure

    from tilewright._draw.lettering import Lettering

    figure = Figure((page.width / _POINTS_PER_INCH, page.height / _POINTS_PER_INCH))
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
            axes.add_artist(Lettering(marks, axes, zorder=layer))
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
            style |= {
                "facecolors": [m.fill for m in marks],
                "edgecolors": [m.outline for m in marks],
            }
            axes.add_collection(PolyCollection(outlines, **style), autolim=False)
        elif kind is Line:
            style["colors"] = [mark.color for mark in marks]
            axes.add_collection(LineCollection(outlines, **style), autolim=False)
    return figure
