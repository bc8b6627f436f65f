"""Edge-matching solutions as pages and as colored text."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text as Styled

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import INK, PALETTE, Line, Mark, Page, Polygon, Text, shaded
from tilewright._errors import InputError

if TYPE_CHECKING:
    from tilewright._edges.edge_tiles import EdgeTiling

MAX_DRAWN_TILES = 10_000

_TILE, _GAP = 48.0, 20.0
_NAMED = dict(zip(("blue", "orange", "green", "red", "purple"), PALETTE, strict=False))
_NAMED |= {"yellow": PALETTE[6], "pink": PALETTE[7], "brown": PALETTE[8], "gray": PALETTE[11]}


def _paints(tilings: Sequence["EdgeTiling"]) -> dict[str, str]:
    """Give each color a paint. A color and its complement differ only in shade."""
    colors = {c for tiling in tilings for row in tiling.edges for edges in row for c in edges}
    hues = sorted({color.lower().lstrip("+-") for color in colors})
    spare = itertools.cycle([p for p in PALETTE if p not in map(_NAMED.get, hues)])
    paint = {hue: _NAMED.get(hue) or next(spare) for hue in hues}
    return {
        c: paint[c] if c in paint else shaded(paint[c.lower().lstrip("+-")], 1.9) for c in colors
    }


def tiling_page(tilings: Sequence["EdgeTiling"]) -> Page:
    rows = max(len(tiling.edges) for tiling in tilings)
    cols = max(len(tiling.edges[0]) for tiling in tilings)
    if len(tilings) * rows * cols > MAX_DRAWN_TILES:
        raise InputError(f"the limit for a picture is {MAX_DRAWN_TILES:,} tiles")
    paints = _paints(tilings)
    face, across = Typeface(paints), math.ceil(math.sqrt(len(tilings) * rows / cols))
    across = min(across, len(tilings))
    width, height = cols * _TILE + _GAP, rows * _TILE + _GAP
    fills, frames, labels = list[Mark](), list[Mark](), list[Mark]()
    for number, tiling in enumerate(tilings):
        for row, line in enumerate(tiling.edges):
            for col, edges in enumerate(line):
                x = _GAP + number % across * width + col * _TILE
                y = _GAP + number // across * height + row * _TILE
                ring = [(x, y), (x + _TILE, y), (x + _TILE, y + _TILE), (x, y + _TILE), (x, y)]
                center = x + _TILE / 2, y + _TILE / 2
                frames.append(Line(ring, INK, 1.3))
                for color, a, b in zip(edges, ring, ring[1:], strict=False):
                    fills.append(
                        Polygon([a, b, center], paints[color], shaded(paints[color], 0.8), 0.4)
                    )
                    size = min(8.0, 0.3 * _TILE / max(face.width(color), 0.1))
                    left, top = ((p + q + c) / 3 for p, q, c in zip(a, b, center, strict=True))
                    labels.append(
                        Text(left, top + 0.35 * size, color, size, fonts=face.families(color))
                    )
    down = math.ceil(len(tilings) / across)
    return Page(_GAP + across * width, _GAP + down * height, fills + frames + labels)


def tiling_text(tiling: "EdgeTiling") -> Styled:
    paints = _paints([tiling])
    width = max(map(cell_len, paints))

    def part(color: str | None) -> Styled:
        return Styled.assemble(
            (color, paints[color]) if color else "", " " * (width - cell_len(color or ""))
        )

    rule = Styled("+" + ("-" * (3 * width + 2) + "+") * len(tiling.edges[0]))
    lines = [rule]
    for row in tiling.edges:
        for slots in ((None, 0, None), (3, None, 1), (None, 2, None)):
            cells = (
                Styled(" ").join(part(None if k is None else e[k]) for k in slots) for e in row
            )
            lines.append(Styled("|").join([Styled(), *cells, Styled()]))
        lines.append(rule)
    return Styled("\n").join(lines)
