"""A finished tiling."""

from dataclasses import dataclass

from tilewright._errors import InputError
from tilewright._grids.symmetry import Cell


@dataclass(frozen=True)
class PlacedPiece:
    name: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Tiling:
    """The `pieces` with their cells in the board's own coordinates, and the cells left `empty`."""

    pieces: tuple[PlacedPiece, ...]
    empty: tuple[Cell, ...]
    grid: str

    def __str__(self) -> str:
        from tilewright._tiling.pictures import tiling_text

        return tiling_text(self)

    def _repr_svg_(self) -> str | None:
        from tilewright._draw.backend import inline_svg
        from tilewright._tiling.pictures import that_fit, tiling_pages

        try:
            return inline_svg(tiling_pages(that_fit([self]), paged=False)[0])
        except InputError:  # It is too large to draw, and a notebook falls back to the repr.
            return None
