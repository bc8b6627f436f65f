"""The drawing vocabulary. Lengths are in points, with y running down the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Point = tuple[float, float]

# These come with Matplotlib, and have Latin, Greek, Cyrillic, Hebrew and Arabic.
SANS = ("DejaVu Sans",)
MONOSPACE = ("DejaVu Sans Mono",)

PAPER = "#ffffff"
INK = "#22303c"
FAINT_INK = "#5d6b78"
_PALE_INK = "#9aa5af"
PALETTE = (
    "#5b9bd5",
    "#f2a14b",
    "#6dbf73",
    "#e8736c",
    "#a78bd4",
    "#4cc3c0",
    "#f0cf55",
    "#e68fc0",
    "#b08968",
    "#a9c95a",
    "#7f8fe0",
    "#9aa7b1",
)


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    fill: str
    outline: str
    width: float


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    color: str
    width: float


@dataclass(frozen=True)
class Text:
    """Aligned on x, with its baseline at y. It is never read as markup."""

    x: float
    y: float
    text: str
    size: float
    color: str = INK
    bold: bool = False
    fonts: tuple[str, ...] = SANS
    align: Literal["left", "center", "right"] = "center"


Mark = Polygon | Line | Text


@dataclass(frozen=True, eq=False)
class Bitmap:
    """Rows of RGBA pixels from a top left corner, each drawn as a sharp square of `scale`."""

    x: float
    y: float
    pixels: Any
    scale: float


@dataclass
class Page:
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)  # from the back to the front
    bitmaps: list[Bitmap] = field(default_factory=list)  # behind the marks


def shaded(color: str, brightness: float) -> str:
    """Darken a color, for a brightness below 1, or move it toward white, for one above."""
    channels = bytes.fromhex(color[1:])
    if brightness <= 1:
        return "#" + bytes(round(value * brightness) for value in channels).hex()
    return "#" + bytes(round(255 - (255 - value) / brightness) for value in channels).hex()


def ink_on(color: str) -> str:
    """Choose the color of a text that is to be read on another."""
    return INK if _lightness(color) > 110 else PAPER


def outline_on(color: str) -> str:
    """Choose the color of a line that is to show on another, and on the paper too."""
    return INK if _lightness(color) > 65 else _PALE_INK


def _lightness(color: str) -> float:
    red, green, blue = bytes.fromhex(color[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue
