"""A picture as lines of text."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from tilewright._draw.colors import Painter
from tilewright._draw.marks import ink_on
from tilewright._draw.pieces import Look, Pieces, border
from tilewright._grids.grid import SQUARE, Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.symmetry import Cell


def picture_lines(
    grid: Grid, looks: Mapping[Cell, Look], outlines: Pieces, paint: Painter | None
) -> Iterator[str]:
    """A cell without a text is `#` if it has a color, and otherwise `.`."""
    from rich.cells import cell_len

    texts = {cell: look.text or ("#" if look.color else ".") for cell, look in looks.items()}
    width = max(map(cell_len, texts.values()), default=0)

    def shown(cell: Cell | None) -> str:
        text, color = (texts[cell], looks[cell].color) if cell else ("", None)
        text = " " * (width - cell_len(text)) + text + " "
        return paint(text, f"{ink_on(color)} on {color}") if paint and color else text

    layers = text_layers(looks, grid) if looks else []
    if grid is not SQUARE or not any(outlines):
        for line in zip(*layers, strict=True):
            yield "| ".join("".join(map(shown, part)) for part in line).rstrip()
        return
    # A rule takes a line or a column of its own, but only where some outline runs.
    sides = {side for cells in outlines for side in border(grid, cells)}
    across = {start for start, end in sides if start[0] == end[0]}
    down = {start for start, end in sides if start[1] == end[1]}
    corners = {corner for side in sides for corner in side}
    ruled_rows, ruled_cols = {row for row, _ in across}, {col for _, col in down}
    # Unless the rules are evenly spaced, all columns leave room for one, and so are equally wide.
    if len({right - left for left, right in pairwise(sorted(ruled_cols))}) > 1:
        ruled_cols = set(range(min(ruled_cols), max(ruled_cols) + 1))
    top, left = map(min, zip(*looks, strict=True))
    below: list[Cell | None] = [None] * len(layers[0][0])
    for row, row_cells in enumerate([*layers[0], below], top):
        rule = line_text = ""
        for col, cell in enumerate([*row_cells, None], left):
            dash = "-" if (row, col) in across else " "
            if col in ruled_cols:
                rule += ("+" if (row, col) in corners else " ") + dash
                line_text += "| " if (row, col) in down else "  "
            rule, line_text = rule + dash * (width + 1), line_text + shown(cell)
        yield from [rule.rstrip()] * (row in ruled_rows)
        yield from [line_text.rstrip()] * (row < top + len(layers[0]))
