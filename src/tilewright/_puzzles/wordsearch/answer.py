"""A finished word search."""

from collections.abc import Mapping
from dataclasses import dataclass

from tilewright._draw.backend import svg_or_none
from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.contents import Contents, PlacedWord
from tilewright._puzzles.wordsearch.layout import Layout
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


@dataclass(frozen=True)
class Texts:
    """What a puzzle shows besides its words and letters. `clues` are by word."""

    title: str
    message: str
    clues: Mapping[str, str]


def finished(
    layout: Layout, grid: Ints, texts: Texts, seed: int, proved: bool | None = None
) -> WordGrid:
    lexicon, field = layout.lexicon, layout.field
    rows = grid.reshape(-1, field.width)[1:-2, 1:].tolist()
    return WordGrid(
        grid=tuple(tuple(lexicon.letters[number] or None for number in row) for row in rows),
        words=tuple(
            PlacedWord(
                typed, tuple(map(field.position, layout.cells[word])), texts.clues.get(typed)
            )
            for word, typed in enumerate(lexicon.typed)
        ),
        title=texts.title,
        message=texts.message,
        message_cells=tuple(map(field.position, layout.message_cells().tolist())),
        seed=seed,
        proved_smallest=proved,
    )
