"""A finished tiling."""

from dataclasses import dataclass

from tilewright._draw.picture import Picture
from tilewright._grids.grid import GRIDS
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.picture import tiling_picture, tiling_text
from tilewright._puzzles.tiling.pieces import PlacedPiece


@dataclass(frozen=True)
class Tiling:
    """The `pieces` with their cells in the board's own coordinates, and the cells left `empty`."""

    pieces: tuple[PlacedPiece, ...]
    empty: tuple[Cell, ...]
    grid: str

    def picture(self) -> Picture:
        return tiling_picture(self.pieces, self.empty, GRIDS[self.grid])

    def __str__(self) -> str:
        return tiling_text(self.pieces, self.empty, GRIDS[self.grid])

    def _repr_svg_(self) -> str | None:
        return self.picture()._repr_svg_()
