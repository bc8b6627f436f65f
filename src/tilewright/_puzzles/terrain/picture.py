"""A laid map drawn with its tileset's art, as Tiled draws it."""

import base64
import io
import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from tilewright._errors import InputError
from tilewright._files.images import open_image
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain import tileset
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.painting import Painting
from tilewright._puzzles.terrain.tiled_layers import tile_layers

MAX_PIXELS = 1 << 28

_FLIPS = (
    (tileset.FLIP_DIAGONAL, Image.Transpose.TRANSPOSE),
    (tileset.FLIP_ACROSS, Image.Transpose.FLIP_LEFT_RIGHT),
    (tileset.FLIP_DOWN, Image.Transpose.FLIP_TOP_BOTTOM),
)


class Stamp(NamedTuple):
    """A tile's image, and its top left corner from its cell's bottom left."""

    image: Any
    right: int
    down: int
    is_opaque: bool


def draw_map(painting: Painting) -> Image.Image:
    """Draw the painting, among the other tile layers of its map."""
    layout, stamp = painting.layout, cache(stamps_of(painting))
    if layout.orientation == "oblique":
        raise InputError("an oblique map is not drawn: save it as .tmx or .tmj")
    if (own := painting.layer) is None:
        return draw_cells(layout, painting.gids, stamp)
    canvas = draw_cells(layout, 0 * painting.gids, stamp)
    for layer in tile_layers(own.file):
        opacity, *offset = layer.look()
        if opacity > 0:
            gids = painting.gids if layer.content == own.content else layer.cells(painting.box)
            image = draw_cells(layout, gids, stamp, offset)
            if opacity < 1:
                image.putalpha(
                    image.getchannel("A").point([round(a * opacity) for a in range(256)])
                )
            canvas.alpha_composite(image)
    return canvas


def draw_cells(
    layout: MapLayout,
    gids: Ints,
    stamp: Callable[[int], Stamp],
    offset: Sequence[int] = (0, 0),
    scale: float = 1,
) -> Image.Image:
    """`scale` applies to the places of the cells. The stamps must have it already."""
    left, bottom, (width, height) = layout.pixels((len(gids), len(gids[0])))
    _check_size("the picture", size := (math.ceil(width * scale), math.ceil(height * scale)))

    # Where tiles overlap, the later one shows. Only upright maps have a choice of order.
    order = "right-down" if layout.is_slanted else layout.render_order
    across, down = -left if "left" in order else left, -bottom if "up" in order else bottom
    turns = np.lexsort((across.ravel(), down.ravel()))
    turns, canvas = turns[gids.ravel()[turns] != 0], Image.new("RGBA", size)
    places = [
        (scale * a).astype(int) + shift for a, shift in zip((left, bottom), offset, strict=True)
    ]
    for gid, x, y in zip(*(a.ravel()[turns].tolist() for a in (gids, *places)), strict=True):
        image, shift_x, shift_y, is_opaque = stamp(gid)
        (canvas.paste if is_opaque else canvas.alpha_composite)(image, (x + shift_x, y + shift_y))
    return canvas


def stamps_of(painting: Painting) -> Callable[[int], Stamp]:
    """Give the function that draws a GID of the painting, or of any layer of its map."""
    if painting.layer is None:
        return Stamps(painting.tiles).make
    file, stamps = painting.layer.file, cache(Stamps)

    def make(gid: int) -> Stamp:
        if (tiles := file.owner(gid)) is None:
            cause = "".join(f": {reason}" for reason in painting.tiles.unread[:1])
            raise InputError(f"tile {gid & tileset.ID_BITS} has no tileset to be drawn from{cause}")
        return stamps(tiles).make(gid - tiles.first_gid + 1)

    return make


def _check_size(what: str, size: tuple[int, int]) -> None:
    if min(size) <= 0 or size[0] * size[1] > MAX_PIXELS:
        raise InputError(f"{what} would be {size[0]}x{size[1]}; the limit is {MAX_PIXELS:,} pixels")


class Stamps:
    def __init__(self, tiles: tileset.Tiles) -> None:
        self._tiles, self._look = tiles, tiles.look
        self._picture = cache(self._open)

    def make(self, gid: int) -> Stamp:
        """Draw a GID, the tileset's first tile being 1."""
        look, tile = self._look, (gid & tileset.ID_BITS) - 1
        image = self._art(look.first_frames.get(tile, tile))
        width, height = self._tiles.layout.cell_size if look.fits_cell else self._art(tile).size
        scale_x, scale_y = width / image.width, height / image.height
        if look.keeps_aspect:
            scale_x = scale_y = min(scale_x, scale_y)
        size = max(1, round(image.width * scale_x)), max(1, round(image.height * scale_y))
        _check_size("a tile", size)
        image = image.resize(size, Image.Resampling.NEAREST)
        for bit, way in _FLIPS:
            image = image.transpose(way) if gid & bit else image
        if gid & tileset.FLIP_DIAGONAL:
            width, height = height, width
        x = (width - image.width) / 2 + look.offset[0] * scale_x
        y = -(height + image.height) / 2 + look.offset[1] * scale_y
        is_opaque = image.getchannel("A").getextrema()[0] == 255
        return Stamp(image, math.floor(x + 0.5), math.floor(y + 0.5), is_opaque)

    def _art(self, tile: int) -> Any:
        look, (width, height) = self._look, self._tiles.tile_size
        if look.sheet is not None:
            sheet, margin, spacing = self._picture(look.sheet), look.margin, look.spacing
            _check_size("a tile", (width, height))
            row, col = divmod(tile, max(1, (sheet.width - margin + spacing) // (width + spacing)))
            left, top = margin + col * (width + spacing), margin + row * (height + spacing)
            if top + height <= sheet.height and left + width <= sheet.width:
                return sheet.crop((left, top, left + width, top + height))
        elif art := look.images.get(tile):
            if art.box:
                _check_size("a tile", (art.box[2] - art.box[0], art.box[3] - art.box[1]))
            return self._picture(art.image).crop(art.box)
        raise InputError(f"the tileset's art has no tile {tile}")

    def _open(self, source: Path | str) -> Any:
        is_file = isinstance(source, Path)
        try:
            file = source if is_file else io.BytesIO(base64.b64decode(str(source)))
            image = open_image(file, MAX_PIXELS)
        except ValueError as error:
            raise InputError(f"{source if is_file else 'the embedded image'}: {error}") from None
        if self._look.color_key:
            pixels = np.array(image)
            pixels[(pixels[..., :3] == tuple(self._look.color_key)).all(axis=-1)] = 0
            return Image.fromarray(pixels)
        return image
