"""The board and the pieces of a puzzle, drawn side by side."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence

from tilewright._draw.chart import Figure, chart_pages
from tilewright._draw.layers import is_plainer_flat, layer_panels
from tilewright._draw.marks import PAPER, Page
from tilewright._draw.pieces import Look, View
from tilewright._draw.sheet import check_sheet
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, Piece

_OPEN = "#dfe5ea"


def unsolved_pages(
    design: Design, colors: Mapping[str, str], paper: str | None, font: str | None
) -> list[Page]:
    grid, pieces = design.grid, design.pieces()
    check_sheet(len(pieces), len(design.board) + sum(len(piece.cells) for piece in pieces))
    board = {
        cell: Look(_OPEN, f"{design.colors.get(cell) or ''}" + "?" * (cell in design.optional))
        for cell in sorted(design.board)
    }
    paints = {piece.alias: colors[piece.name] for piece in pieces} | dict(colors)
    board |= {cell: Look(paints[p.name], "") for p in design.placed for cell in p.cells}
    views = _views(grid, board, [list(board), *(placed.cells for placed in design.placed)])
    captions = itertools.chain([_board_caption(design)], map("layer {}".format, _layers(board)))
    boards = [Figure([view], caption) for view, caption in zip(views, captions, strict=False)]
    figures = []
    for piece in pieces:
        looks = {c: Look(colors[piece.name], f"{piece.colors.get(c) or ''}") for c in piece.cells}
        own = list(_views(grid, looks, [piece.cells]))
        if is_plainer_flat(grid, piece.cells):
            own = [panel.view() for _, panel in layer_panels(grid, [piece.cells], looks)]
        figures.append(Figure(own, _caption(piece, grid)))
    return chart_pages([boards, figures], paper, font)


def _layers(cells: Collection[Cell]) -> list[int]:
    return sorted({cell[2] for cell in cells if cell[2:]})


def _views(
    grid: Grid, looks: dict[Cell, Look], outlines: Sequence[Collection[Cell]]
) -> Iterator[View]:
    """Perspective hides cells, so a solid is also shown in layers, each over its whole shadow."""
    yield View(grid, outlines, looks)
    if grid.dimensions == 3 and (_layers(looks)[1:] or any(look.text for look in looks.values())):
        yield from (panel.view() for _, panel in layer_panels(grid, outlines, looks, PAPER))


def _between(least: int, most: int) -> str:
    if least == most:
        return f"{least:,}"
    return f"{least:,} or more" if most >= ANY_NUMBER else f"{least:,} to {most:,}"


def _board_caption(design: Design) -> str:
    words = ["board"]
    if design.gaps:
        words.append(f"gaps: {design.gaps if design.gaps == 'fewest' else _between(*design.gaps)}")
    if design.wrap:
        words.append("wraps" if design.wrap is True else f"wraps {design.wrap}ly")
    return ", ".join(words)


def _caption(piece: Piece, grid: Grid) -> str:
    """Name a piece, and those of its rules that are not the usual ones."""
    words = [piece.name]
    if (piece.least, piece.most) != (1, 1):
        words[0] += f" × {_between(piece.least, piece.most)}"
    words += ["no turning"] * (not piece.rotate)
    if piece.flip != (grid.dimensions == 2):
        words.append("may flip" if piece.flip else "no flipping")
    if piece.cost is not None:
        words.append(f"cost {piece.cost:g}")
    return ", ".join(words)
