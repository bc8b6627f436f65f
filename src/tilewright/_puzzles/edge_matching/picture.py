"""Edge-matching solutions as pages and as colored text."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from tilewright._draw.colors import Painter
from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import INK, PALETTE, Line, Mark, Page, Point, Polygon, Text, shaded
from tilewright._draw.papers import PAPERS
from tilewright._errors import check_limit
from tilewright._puzzles.edge_matching.tiles import Layout, halves

MAX_DRAWN_TILES = 10_000

_TILE, _GAP, _MARGIN = 48.0, 20.0, 30.0
_NAMED = dict(zip(("blue", "orange", "green", "red", "purple"), PALETTE, strict=False))
_NAMED |= {"yellow": PALETTE[6], "pink": PALETTE[7], "brown": PALETTE[8], "gray": PALETTE[11]}


def _paints(colors: Collection[str]) -> dict[str, str]:
    """Give each color a paint. A color and its complement differ only in shade."""
    pairs = halves(sorted(colors))
    hue_of = {c: min(pairs[c]) if c in pairs else c.lower().lstrip("+-") for c in colors}
    hues = sorted(set(hue_of.values()))
    spare = itertools.cycle([p for p in PALETTE if p not in map(_NAMED.get, hues)])
    paint = {hue: _NAMED.get(hue) or next(spare) for hue in hues}
    return {c: paint[c] if c in paint else shaded(paint[hue_of[c]], 1.9) for c in colors}


def layout_pages(layouts: Sequence[Layout], paper: str | None) -> list[Page]:
    """Without `paper`, make one page that fits them all. On paper, large ones are shrunk."""
    rows = max(len(layout) for layout in layouts)
    cols = max(len(layout[0]) for layout in layouts)
    check_limit(len(layouts) * rows * cols, MAX_DRAWN_TILES, "tiles", "a picture")
    paints = _paints({c for each in layouts for row in each for edges in row for c in edges})
    face, tile, margin = Typeface(paints), _TILE, _MARGIN if paper else _GAP
    if paper:
        room, depth = (side - 2 * margin for side in PAPERS[paper])
        tile = min(tile, room / cols, depth / rows)
    width, height = cols * tile + _GAP, rows * tile + _GAP
    if paper:
        across, down = max(1, int((room + _GAP) / width)), max(1, int((depth + _GAP) / height))
    else:
        across = min(math.ceil(math.sqrt(len(layouts) * rows / cols)), len(layouts))
        down = math.ceil(len(layouts) / across)
    size = PAPERS[paper] if paper else (_GAP + across * width, _GAP + down * height)
    pages = list[Page]()
    for number, layout in enumerate(layouts):
        row, col = divmod(number % (across * down), across)
        if not row and not col:
            pages.append(Page(*size))
        corner = margin + col * width, margin + row * height
        pages[-1].marks += _marks(layout, corner, tile, paints, face)
    for page in pages:
        page.marks.sort(key=lambda mark: (Polygon, Line, Text).index(type(mark)))
    return pages


def _marks(
    layout: Layout, corner: Point, tile: float, paints: dict[str, str], face: Typeface
) -> Iterator[Mark]:
    scale = tile / _TILE
    for row, line in enumerate(layout):
        for col, edges in enumerate(line):
            x, y = corner[0] + col * tile, corner[1] + row * tile
            ring = [(x, y), (x + tile, y), (x + tile, y + tile), (x, y + tile), (x, y)]
            center = x + tile / 2, y + tile / 2
            yield Line(ring, INK, 1.3 * scale)
            for color, a, b in zip(edges, ring, ring[1:], strict=False):
                paint, fonts = paints[color], face.families(color)
                yield Polygon([a, b, center], paint, shaded(paint, 0.8), 0.4 * scale)
                size = min(8.0 * scale, 0.3 * tile / max(face.width(color), 0.1))
                left, top = ((p + q + c) / 3 for p, q, c in zip(a, b, center, strict=True))
                yield Text(left, top + 0.35 * size, color, size, fonts=fonts)


def layout_text(layout: Layout, paint: Painter | None = None) -> str:
    colors = frozenset(color for row in layout for edges in row for color in edges)
    shown, gap = _padded(colors, paint)
    rule = "+" + ("-" * (3 * len(gap) + 2) + "+") * len(layout[0])
    lines = [rule]
    for row in layout:
        lines += [
            "|" + "".join([f"{gap} {shown[edges[0]]} {gap}|" for edges in row]),
            "|" + "".join([f"{shown[edges[3]]} {gap} {shown[edges[1]]}|" for edges in row]),
            "|" + "".join([f"{gap} {shown[edges[2]]} {gap}|" for edges in row]),
            rule,
        ]
    return "\n".join(lines)


@lru_cache(64)
def _padded(colors: frozenset[str], paint: Painter | None) -> tuple[dict[str, str], str]:
    """Give each color's text, and a blank, all of one width."""
    from rich.cells import cell_len

    paints, width = _paints(colors), max(map(cell_len, colors))
    texts = {c: (paint(c, paints[c]) if paint else c) + " " * (width - cell_len(c)) for c in colors}
    return texts, " " * width
