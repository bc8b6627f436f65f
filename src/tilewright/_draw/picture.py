"""`Picture`: cells with colors, texts and outlines, for a terminal, a page or a notebook."""

from collections.abc import Iterable
from typing import Any

from tilewright._draw.backend import svg_or_none
from tilewright._draw.colors import Painter, read_color
from tilewright._draw.layers import layer_panels
from tilewright._draw.marks import PAPER, Page
from tilewright._draw.picture_text import picture_lines
from tilewright._draw.pieces import Look
from tilewright._draw.sheet import Panel, check_sheet, sheet_pages
from tilewright._errors import InputError, check_limit, printable, quote
from tilewright._grids.cell_input import cells_from_list, read_cell
from tilewright._grids.grid import grid_named
from tilewright._grids.symmetry import Cell

_BLANK = Look(None, "")
_LONGEST_TEXT = 60
_MOST_TOGETHER = 8  # panels of a solid that are kept in one row


class Picture:
    """A drawing on any of the grids. A square cell is `(row, col)`.

    `print` shows it as text, a notebook as an image, and `save` writes it as .svg, .png or .pdf.
    """

    def __init__(self, grid: str = "square") -> None:
        self._grid = grid_named(grid)
        self._looks: dict[Cell, Look] = {}
        self._outlines: list[list[Cell]] = []

    def cell(self, cell: Iterable[int], text: object = None, color: str | None = None) -> None:
        """Draw a cell, or change its text or color. A color is a name of CSS, or like "#f5a623"."""
        old = self._looks.get(place := read_cell(cell, self._grid), _BLANK)
        shown = old.text if text is None else printable(str(text))
        check_limit(len(shown), _LONGEST_TEXT, "characters", "a cell's text")
        self._looks[place] = Look(old.color if color is None else read_color(color), shown)

    def outline(self, cells: Iterable[Iterable[int]]) -> None:
        """Draw a heavy line around some cells."""
        self._outlines.append(sorted(cells_from_list(cells, self._grid)))
        for cell in self._outlines[-1]:
            self._looks.setdefault(cell, _BLANK)

    def __str__(self) -> str:
        return text_of(self, None)

    def __rich__(self) -> Any:
        from rich.style import Style
        from rich.text import Text

        return Text.from_ansi(text_of(self, lambda text, style: Style.parse(style).render(text)))

    def _repr_svg_(self) -> str | None:
        return svg_or_none(lambda: pages_of([self], None)[0])


def picture_of(answer: Any) -> Picture:
    made = answer if isinstance(answer, Picture) else answer.picture()
    if not isinstance(made, Picture):
        raise InputError(f"an answer's `picture` must return a Picture, not {quote(made)}")
    return made


def text_of(picture: Picture, paint: Painter | None) -> str:
    return "\n".join(picture_lines(picture._grid, picture._looks, picture._outlines, paint))


def pages_of(answers: Iterable[Any], paper: str | None) -> list[Page]:
    """Lay pictures out, numbered if they are several. Refuse as soon as they are too many."""
    panels, count, cells = list[Panel](), 0, 0
    for count, picture in enumerate(map(picture_of, answers), 1):
        own = _panels(picture, str(count))
        panels += own
        check_sheet(len(panels), cells := cells + sum(len(panel.looks) for panel in own))
    if count == 1 and panels:
        panels[0] = panels[0]._replace(heading="")
    each = len(panels) // max(1, count)
    return sheet_pages(panels, "", paper, each if 1 < each <= _MOST_TOGETHER else None)


def _panels(picture: Picture, heading: str) -> list[Panel]:
    """A solid is shown in perspective, without its blank cells, and then layer by layer."""
    grid, looks, outlines = picture._grid, picture._looks, picture._outlines
    if grid.dimensions == 2:
        return [Panel(grid, outlines, heading, "", looks=looks)] if looks else []
    solid = {cell: Look(look.color or PAPER, "") for cell, look in looks.items() if look != _BLANK}
    panels = [Panel(grid, [], heading, "", looks=solid)] if solid else []
    return panels + [panel for _, panel in layer_panels(grid, outlines, looks)]
