"""Pictures of what is wrong: conflicts, bad seams, and tiles that are still to be drawn."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from tilewright._errors import InputError, plural
from tilewright._puzzles.terrain.conflict_text import Conflict
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.missing import Missing
from tilewright._puzzles.terrain.painting import Cell, Painting
from tilewright._puzzles.terrain.picture import Stamp, Stamps, draw_cells, stamps_of
from tilewright._puzzles.terrain.tiled_layers import Box
from tilewright._puzzles.terrain.tileset import SLOTS, USED_SLOTS, Pattern, Tiles, WangSet

MOST_DRAWN = 1000  # tiles that are missing

_PAPER, _INK, _EMPTY, _PAINTED_MARK, _EMPTY_MARK = (
    "white",
    "#202020",
    "#e4e4e4",
    "#e0002a",
    "#0050e0",
)
_SPARE_COLORS = ("#59a14f", "#4e79a7", "#edc948", "#b07aa1", "#f28e2b", "#76b7b2", "#9c755f")
_GAP, _LINE, _WIDTH = 12, 22, 880  # pixels
_CELL, _SMALLEST_CELL, _LARGEST_PART = 48, 4, 2400  # pixels across
_MOST_PARTS = 24

Section = tuple[str, list[Any]]  # a heading, and the images under it


def draw_conflicts(painting: Painting, conflicts: Sequence[Conflict]) -> Any:
    parts = [
        _part(painting, painting.around([*each.painted, *each.empty]), each.painted, each.empty)
        for each in conflicts
        if each.painted or each.empty
    ]
    if not any(each.empty for each in conflicts):
        return _sheet([("The red cells do not fit each other.", parts)])
    return _sheet([("No tiles for the blue cells fit all of the red ones.", parts)])


def draw_seams(painting: Painting, pairs: Iterable[tuple[Cell, Cell]], count: int) -> Any:
    """Draw the whole layer, or if that is too large to see, the places of the first seams."""
    heading = plural(count, "bad seam").capitalize()
    if max(painting.box[2:]) * 3 * _SMALLEST_CELL <= _LARGEST_PART or not count:
        return _sheet([(heading, [_part(painting, painting.box, seams=pairs)])])
    first = (pair for pair, _ in zip(pairs, range(_MOST_PARTS), strict=False))
    parts = [_part(painting, painting.around(pair), seams=[pair]) for pair in first]
    return _sheet([(heading + f"; the first {len(parts)}" * (count > len(parts)), parts)])


def draw_missing(tiles: Tiles, terrain: WangSet, missing: Missing) -> Any:
    width, height = tiles.layout.cell_size
    size = (_CELL + 16, max(1, round((_CELL + 16) * min(4, height / max(1, width)))))
    sketch, names = _Sketches(tiles, terrain, size), [name for name, _ in terrain.colors]
    used = sorted({color for mix in missing.mixes for color in mix.colors})
    key = [_captioned(sketch.draw((color,) * len(terrain.slots)), names[color]) for color in used]
    heading = f"{terrain.name}: {plural(missing.tiles, 'tile')} still to be drawn"
    sections, room = (
        [(heading + f"; the first {MOST_DRAWN}" * (missing.tiles > MOST_DRAWN), key)],
        MOST_DRAWN,
    )
    for colors, patterns in missing.mixes:
        if room > 0:
            title = f"{' + '.join(names[color] for color in colors)}: {len(patterns):,}"
            sections.append((title, [sketch.draw(pattern) for pattern in patterns[:room]]))
        room -= len(patterns)
    return _sheet(sections)


class _Sketches:
    """Draws a pattern in the art of its terrains' plain tiles, or else in their colors."""

    def __init__(self, tiles: Tiles, terrain: WangSet, size: tuple[int, int]) -> None:
        self._tiles, self._terrain, self._size = tiles, terrain, size
        self._stamps, self._fill = Stamps(tiles), cache(self._plain)
        down, right = (np.indices(size[::-1]) + 0.5) / np.array(size[::-1])[:, None, None] * 2 - 1
        if tiles.layout.is_slanted:
            down, right = down - right, down + right
        spots = np.array(SLOTS)[terrain.slots] * 2 / 3
        self._nearest = np.argmin([np.hypot(down - y, right - x) for y, x in spots], axis=0)
        self._is_outside = np.maximum(abs(down), abs(right)) > 1

    def draw(self, pattern: Pattern) -> Any:
        fills = [self._fill(color) for color in pattern]
        pixels = np.choose(self._nearest[..., None], fills)
        pixels[self._is_outside] = 0
        return Image.fromarray(pixels)

    def _plain(self, color: int) -> Any:
        terrain, shade = self._terrain, _SPARE_COLORS[(color - 1) % len(_SPARE_COLORS)]
        with suppress(ValueError):
            shade = "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(terrain.swatches[color]))
        image = Image.new("RGBA", self._size, shade if color else _EMPTY)
        plain = (
            t for t, its in terrain.wangids.items() if all(its[k] == color for k in terrain.slots)
        )
        tile = max(plain, key=lambda tile: self._tiles.probabilities.get(tile, 1), default=None)
        # An edge set's plain tile is a crossroads, which would tell nothing in quarters.
        is_ground = terrain.slots != USED_SLOTS["edge"] and not self._tiles.layout.is_slanted
        if tile is not None and is_ground:
            with suppress(InputError):
                art = self._stamps.make(tile + 1).image
                image.alpha_composite(art.resize(self._size, Image.Resampling.NEAREST))
        return np.array(image)


def _stamps(painting: Painting) -> Callable[[int], Stamp]:
    """A fault can be shown even where the art is not to be had."""
    tiles, real, size = painting.tiles, stamps_of(painting), painting.layout.cell_size
    sketches = cache(lambda: _Sketches(tiles, painting.terrain, size))

    def stamp(gid: int) -> Stamp:
        with suppress(InputError):
            return real(gid)
        pattern = tiles.pattern_of(painting.terrain, gid, painting.first_gid)
        image = sketches().draw(pattern) if pattern else Image.new("RGBA", size, "gray")
        return Stamp(image, 0, -size[1], False)

    return stamp


def _part(
    painting: Painting,
    box: Box,
    painted: Sequence[Cell] = (),
    empty: Sequence[Cell] = (),
    seams: Iterable[tuple[Cell, Cell]] = (),
) -> Any:
    """Draw a part of the layer, with marks on some cells and seams."""
    layout = painting.tiles.layout.starting_at(box.top, box.left)
    layout = (
        replace(layout, orientation="orthogonal") if layout.orientation == "oblique" else layout
    )
    left, bottom, size = layout.pixels(box[2:])
    (width, height), make = layout.cell_size, cache(_stamps(painting))
    scale = min(_CELL / max(1, width), _LARGEST_PART / max(1, *size))
    scale = math.floor(scale) if scale > 1 else scale

    @cache
    def scaled(gid: int) -> Stamp:
        image, x, y, is_opaque = make(gid)
        way = Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX
        image = image.resize([math.ceil(side * scale) for side in image.size], way)
        return Stamp(image, round(x * scale), round(y * scale), is_opaque)

    art = draw_cells(layout, painting.gids[painting.box.part(box)], scaled, scale=scale)
    image = Image.alpha_composite(Image.new("RGBA", art.size, _EMPTY), art)
    pen, outline = ImageDraw.Draw(image), _outline(layout) * scale
    thickness = 3 if width * scale > 20 else 2

    def corners(cell: Cell) -> Any:
        index = cell[0] - box.top, cell[1] - box.left
        return outline + scale * np.array([left[index] + width / 2, bottom[index] - height / 2])

    painted = list(painted)
    for pair in seams:
        mine, theirs = map(corners, pair)
        shared = mine[(abs(mine[:, None] - theirs).max(axis=2) <= 1.5 * scale).any(axis=1)]
        painted += pair * (not len(shared))  # They meet where the map wraps.
        pen.line(shared.ravel().tolist(), _PAINTED_MARK, 2 * thickness)
        for x, y in shared.tolist():
            pen.circle((x, y), 1.5 * thickness, _PAINTED_MARK)
    for cells, color in ((empty, _EMPTY_MARK), (painted, _PAINTED_MARK)):
        for cell in cells:
            pen.polygon(corners(cell).ravel().tolist(), outline=color, width=thickness)
    rows, cols = f"{box.top} to {box.bottom - 1}", f"{box.left} to {box.right - 1}"
    return _captioned(image, f"rows {rows}, columns {cols}")


def _outline(layout: MapLayout) -> Any:
    """Give the corners of a cell, from its center."""
    x, y = layout.cell_size[0] / 2, layout.cell_size[1] / 2
    if not layout.is_slanted:
        return np.array([(-x, -y), (x, -y), (x, y), (-x, y)])
    flat = layout.hex_side / 2 * (layout.orientation == "hexagonal")
    if layout.stagger_axis == "x":
        return np.array([(-x, 0), (-flat, -y), (flat, -y), (x, 0), (flat, y), (-flat, y)])
    return np.array([(0, -y), (x, -flat), (x, flat), (0, y), (-x, flat), (-x, -flat)])


def _captioned(image: Any, caption: str) -> Any:
    caption = _one_line(caption)
    width = max(image.width, math.ceil(_font().getlength(caption)))
    whole = Image.new("RGBA", (width, image.height + _LINE))
    whole.paste(image)
    ImageDraw.Draw(whole).text((0, image.height + 3), caption, _INK, _font())
    return whole


def _sheet(sections: list[Section]) -> Any:
    """Set each section's images in rows, under its heading."""
    headings, placed, y, width = [], [], _GAP, 0
    for heading, images in sections:
        headings.append((y, _one_line(heading)))
        x, y, tallest = _GAP, y + _LINE + 4, 0
        width = max(width, _GAP + math.ceil(_font().getlength(headings[-1][1])))
        for image in images:
            if x > _GAP and x + image.width > _WIDTH:
                x, y, tallest = _GAP, y + tallest + _GAP, 0
            placed.append((image, (x, y)))
            width, tallest = max(width, x + image.width), max(tallest, image.height)
            x += image.width + _GAP
        y += tallest + _GAP
    sheet = Image.new("RGBA", (width + _GAP, y), _PAPER)
    for image, place in placed:
        sheet.alpha_composite(image, place)
    for top, heading in headings:
        ImageDraw.Draw(sheet).text((_GAP, top), heading, _INK, _font())
    return sheet.convert("RGB")


def _one_line(text: str) -> str:
    return " ".join(text.split())[:120]


@cache
def _font() -> Any:
    from matplotlib import get_data_path

    return ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", 14)
