"""A finished sudoku."""

import itertools
from dataclasses import dataclass

from tilewright._draw.picture import Picture

_CLUE_COLOR = "#cfe0f1"


@dataclass(frozen=True)
class SudokuGrid:
    """A solution: its `rows` of numbers from 1, and the puzzle's `clues` and `box`.

    The number `n` is written `symbols[n - 1]`, as it was in the puzzle.
    """

    rows: tuple[tuple[int, ...], ...]
    clues: tuple[tuple[int, ...], ...]
    box: tuple[int, int]
    symbols: tuple[str, ...]

    def picture(self) -> Picture:
        """Draw the grid, with its boxes outlined and its clues shaded."""
        picture, size, (height, width) = Picture(), len(self.rows), self.box
        for row, col in itertools.product(range(size), repeat=2):
            color = _CLUE_COLOR if self.clues[row][col] else None
            picture.cell((row, col), self.symbols[self.rows[row][col] - 1], color)
        for top, left in itertools.product(range(0, size, height), range(0, size, width)):
            picture.outline(itertools.product(range(top, top + height), range(left, left + width)))
        return picture

    def __str__(self) -> str:
        return str(self.picture())

    def _repr_svg_(self) -> str | None:
        return self.picture()._repr_svg_()
