"""A finished word search."""

from dataclasses import dataclass

from tilewright._draw.backend import svg_or_none
from tilewright._puzzles.wordsearch.contents import Contents
from tilewright._puzzles.wordsearch.sheet import Sheet


@dataclass(frozen=True)
class WordGrid(Contents):
    """A word search with its answers.

    `grid` has a grapheme for each cell, and None outside a mask. `message_cells` spell the hidden
    message. `seed` makes the same puzzle again. `proved_smallest` is None unless the size was
    "smallest".
    """

    def __str__(self) -> str:
        from tilewright._puzzles.wordsearch.text import puzzle_text

        return "\n".join(line.plain for line in puzzle_text(self, Sheet()))

    def _repr_svg_(self) -> str | None:
        from tilewright._puzzles.wordsearch.picture import Printer

        return svg_or_none(lambda: Printer([self]).picture(self, "puzzle"))
