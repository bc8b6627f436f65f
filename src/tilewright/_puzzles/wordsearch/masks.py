"""The outlines of shaped grids: from a text picture, by name, or from an image."""

import itertools
import math
import os
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from tilewright._errors import InputError, quote, suggestion
from tilewright._files.writing import suffix_of
from tilewright._grids.grid import SQUARE
from tilewright._grids.pictures import parse_picture
from tilewright._grids.sizes import read_size
from tilewright._kernels.layout import Ints

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
_MOST_PIXELS = 50_000_000
_DETAIL = 200  # points a side
_COVERED = 0.45  # of a cell that is used
_CONTRAST = 48  # of 255, between a shape and its background
_LINE_DRAWING = 0.4  # the most ink, as a share of what it encloses


def _mirrored(*corners: tuple[float, float]) -> Callable[[Any, Any], Any]:
    """A polygon, from the corners of its right half, from the top down."""

    def holds(x: Any, y: Any) -> Any:
        inside = np.zeros(x.shape, dtype=bool)
        for (x1, y1), (x2, y2) in itertools.pairwise(corners):
            if y1 != y2:
                inside ^= ((y1 > y) != (y2 > y)) & (abs(x) < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
        return inside

    return holds


def _disk(x: Any, y: Any, radius: float) -> Any:
    return x * x + y * y <= radius * radius


_STAR = [
    (radius * math.sin(k * math.pi / 5), radius * math.cos(k * math.pi / 5))
    for k, radius in enumerate([1, 0.48] * 3)
]
# Whether a shape holds a point. Both coordinates run from -1 to 1, and y runs up.
# fmt: off
SHAPES: dict[str, Callable[[Any, Any], Any]] = {
    "circle": lambda x, y: _disk(x, y, 1),
    "cross": lambda x, y: np.minimum(abs(x), abs(y)) <= 0.4,
    "diamond": lambda x, y: abs(x) + abs(y) <= 1,
    "egg": lambda x, y: _disk(x * (1.3 + 0.25 * y), y, 1),
    "fish": lambda x, y: _disk((x + 0.25) / 0.75, y / 0.55, 1)
        | ((x > 0.3) & (abs(y) < 0.85 * (x - 0.3))),
    "flower": lambda x, y: np.hypot(x, y) <= 0.6 + 0.4 * abs(np.cos(2.5 * np.arctan2(x, y))),
    "heart": lambda x, y: _disk(abs(x) - 0.49, y - 0.45, 0.51)
        | _mirrored((0, 0.45), (0.88, 0.12), (0, -0.95))(x, y),
    "hexagon": _mirrored((0.5, 0.87), (1, 0), (0.5, -0.87)),
    "house": _mirrored((0, 1), (1, 0.1), (0.75, 0.1), (0.75, -1)),
    "moon": lambda x, y: _disk(x, y, 1) & ~_disk(x - 0.75, y, 0.75),
    "star": _mirrored(*_STAR),
    "tree": _mirrored((0, 1), (0.5, 0.4), (0.28, 0.4), (0.75, -0.15), (0.48, -0.15), (1, -0.72),
                      (0.2, -0.72), (0.2, -1)),
    "triangle": _mirrored((0, 0.9), (1, -0.9)),
}
# fmt: on


class Outline:
    """A shape that can be laid on a grid of any size."""

    def __init__(self, points: Ints) -> None:
        rows, cols = np.nonzero(points)
        if not len(rows):
            raise InputError("it shows no shape against its background")
        self.points = points[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]

    def cells(self, rows: int, cols: int) -> Ints:
        """Fit it in a size. It keeps its proportions, so one side may come out shorter."""
        height, width = self.points.shape
        scale = min(rows / height, cols / width)
        down, across = (_shares(max(1, round(scale * side)), side) for side in (height, width))
        covered = np.round(down @ self.points @ across.T, 6)
        usable = covered >= _COVERED
        # A tip is kept, however thin, so that the shape reaches every side.
        for edge in (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]):
            if not usable[edge].any():
                usable[edge] = covered[edge] == covered[edge].max()
        return np.asarray(usable)


def _shares(cells: int, points: int) -> Any:
    """For each cell of a line, the share of it that each point takes."""
    ends = np.arange(points + 1) * cells / points
    return np.diff(np.clip(ends - np.arange(cells)[:, None], 0, 1))


def read_mask(mask: Any, most: int) -> Outline | Ints:
    """Give the cells of a text picture, or the outline of any other mask."""
    if isinstance(mask, Outline):
        return mask
    if isinstance(mask, os.PathLike) or (isinstance(mask, str) and is_image(mask)):
        return outline_in(mask)
    if not isinstance(mask, str):
        raise InputError(f"it must be a name, a text picture or an image's path, not {quote(mask)}")
    if (name := mask.strip().lower()) in SHAPES:
        steps = (np.arange(_DETAIL) + 0.5) * 2 / _DETAIL - 1
        return Outline(SHAPES[name](*np.meshgrid(steps, -steps)))
    if name.isalpha() and len(set(name)) > 2:
        raise InputError(no_such_shape(mask))
    if not (cells := parse_picture(mask, SQUARE)):
        raise InputError("it has no filled cell")
    rows, cols = np.array(SQUARE.normalized(cells)).T
    usable = np.zeros(read_size((rows.max() + 1, cols.max() + 1), most), dtype=bool)
    usable[rows, cols] = True
    return usable


def no_such_shape(name: str) -> str:
    hint = suggestion(name, SHAPES) or f"; the shapes are {', '.join(SHAPES)}"
    return f"there is no shape {quote(name)}{hint}"


def is_image(path: str) -> bool:
    return suffix_of(path) in IMAGE_SUFFIXES


def outline_in(file: str | os.PathLike[str] | BinaryIO) -> Outline:
    """Take what is opaque, or else what differs from the border. A line drawing is filled in."""
    from PIL import Image, ImageDraw, ImageOps

    from tilewright._files.images import open_image

    image = ImageOps.exif_transpose(open_image(file, _MOST_PIXELS))
    image.thumbnail((2 * _DETAIL, 2 * _DETAIL))
    pixels = np.asarray(image).astype(int)
    ink = pixels[..., 3] >= 128
    if ink.all():
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
        # A shape that is cropped closely takes much of the border, but seldom the corners.
        is_plain = np.ptp(corners, axis=0).max() <= _CONTRAST
        background = np.median(corners if is_plain else border, axis=0)
        ink = abs(pixels - background).max(axis=2) > _CONTRAST
    outside = Image.fromarray(np.pad(ink, 1).astype(np.uint8)).copy()
    ImageDraw.floodfill(outside, (0, 0), 2)
    enclosed = np.asarray(outside)[1:-1, 1:-1] != 2
    return Outline(enclosed if ink.sum() < _LINE_DRAWING * enclosed.sum() else ink)
