"""How to put an assembly together, as pages with a picture for each move."""

from collections.abc import Iterator

import numpy as np

from tilewright._draw.marks import Page, shaded
from tilewright._draw.pieces import Look
from tilewright._draw.sheet import Panel, sheet_pages
from tilewright._grids.grid import GRIDS
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tiling.assembly import Assembly, level_text, slide_text
from tilewright._puzzles.tiling.picture import paints

_PALE = 3.2  # the brightness of the pieces that stay still
_MOST_LETTERS = 14  # of the names in a caption
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "back": "↗", "forward": "↙"}


def instruction_pages(assembly: Assembly, paper: str) -> list[Page]:
    panels = [*reversed(list(_panels(assembly)))]
    steps = [panel._replace(heading=f"Step {k}") for k, panel in enumerate(panels[:-1], 1)]
    title = f"Putting it together ({level_text(assembly)})"
    return sheet_pages([*steps, panels[-1]], title, paper)


def _panels(assembly: Assembly) -> Iterator[Panel]:
    """Take it apart. Each picture has the pieces after a move, and says how to undo that."""
    grid = GRIDS[assembly.grid]
    colors, cells = paints(assembly.pieces, grid), [np.array(p.cells) for p in assembly.pieces]

    def panel(shown: dict[int, str], heading: str, caption: str) -> Panel:
        outlines: list[list[Cell]] = [list(map(tuple, cells[k].tolist())) for k in shown]
        pairs = zip(outlines, shown.values(), strict=True)
        looks = {cell: Look(color, "") for own, color in pairs for cell in own}
        return Panel(grid, outlines, heading, caption, looks=looks)

    yield panel(dict(enumerate(colors)), "Done", "")
    for move in assembly.moves:
        by = np.array(move.by)
        if move.separates:
            still = [cells[k] for k in move.among if k not in move.pieces]
            by = _just_clear([cells[k] for k in move.pieces], still, np.sign(by))
        for k in move.pieces:
            cells[k] = cells[k] + by
        names = ", ".join(assembly.pieces[k].name for k in move.pieces)
        names = names if len(names) <= _MOST_LETTERS else "bright pieces"
        slide = slide_text(tuple((-by).tolist()), True)
        shown = {k: colors[k] if k in move.pieces else shaded(colors[k], _PALE) for k in move.among}
        yield panel(shown, "", f"{names}: {slide} {_ARROWS[slide.split()[-1]]}")


def _just_clear(moving: list[Ints], still: list[Ints], direction: Ints) -> Ints:
    ours, theirs = (np.concatenate(cells) @ direction for cells in (moving, still))
    return np.asarray(direction * max(1, theirs.max() - ours.min() + 2))
