"""A finished edge-matching puzzle."""

from dataclasses import dataclass

from tilewright._draw.backend import svg_or_none
from tilewright._puzzles.edge_matching.picture import layout_pages, layout_text
from tilewright._puzzles.edge_matching.tiles import Layout


@dataclass(frozen=True)
class EdgeTiling:
    """A solution: for each row and column, the `edges` that show there from the top clockwise,
    and which of the puzzle's `tiles` that is, counted from 0."""

    edges: Layout
    tiles: tuple[tuple[int, ...], ...]

    def __str__(self) -> str:
        return layout_text(self.edges)

    def _repr_svg_(self) -> str | None:
        return svg_or_none(lambda: layout_pages([self.edges], None)[0])
