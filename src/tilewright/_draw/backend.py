"""Pages as SVG, PNG or PDF, through Matplotlib. It is imported late, and pyplot never is."""

import io
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

from tilewright._draw.marks import Page
from tilewright._errors import InputError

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
    from matplotlib.backends.backend_pdf import PdfPages

    from tilewright._draw.figure import POINTS_PER_INCH, figure_of

    with _drawing, matplotlib.style.context(["default", _SETTINGS]):
        if suffix == ".pdf":
            with PdfPages(file, metadata={"Creator": "tilewright", "CreationDate": None}) as pdf:
                for page in pages:
                    pdf.savefig(figure_of(page))
            return
        (page,) = pages
        if suffix == ".svg":
            figure_of(page).savefig(file, format="svg", metadata={"Creator": None, "Date": None})
        else:
            finest = POINTS_PER_INCH * math.sqrt(_MOST_PIXELS / (page.width * page.height))
            figure_of(page).savefig(file, format="png", dpi=min(_PNG_DPI, finest))


def svg_or_none(make: Callable[[], Page]) -> str | None:
    """For a notebook, which falls back to text if a page is too large or lacks a glyph."""
    try:
        write_pages([make()], ".svg", file := io.BytesIO())
    except InputError:
        return None
    return file.getvalue().decode()
