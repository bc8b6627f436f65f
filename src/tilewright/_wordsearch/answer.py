"""A finished word search."""

from dataclasses import dataclass

from tilewright._kernels.layout import Ints
from tilewright._wordsearch.layout import Layout


@dataclass(frozen=True)
class PlacedWord:
    """An entry as it was typed, and its cells as (row, col) from its first letter to its last."""

    word: str
    cells: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class WordGrid:
    """A word search with its answers.

    `grid` has a grapheme for each cell, and None outside a mask. `message_cells` spell the hidden
    message. `seed` makes the same puzzle again. `proved_smallest` is None unless the size was
    "smallest".
    """

    grid: tuple[tuple[str | None, ...], ...]
    words: tuple[PlacedWord, ...]
    title: str
    message: str
    message_cells: tuple[tuple[int, int], ...]
    seed: int
    proved_smallest: bool | None

    def __str__(self) -> str:
        from tilewright._wordsearch.text import puzzle_text

        return "\n".join(line.plain for line in puzzle_text(self))

    def _repr_svg_(self) -> str | None:
        from tilewright._draw.backend import inline_svg
        from tilewright._errors import InputError
        from tilewright._wordsearch.pages import Printer

        try:
            return inline_svg(Printer([self]).picture(self, "puzzle"))
        except InputError:  # A glyph is missing, and a notebook falls back to text.
            return None


def finished(
    layout: Layout, grid: Ints, title: str, message: str, seed: int, proved: bool | None = None
) -> WordGrid:
    lexicon, field = layout.lexicon, layout.field
    rows = grid.reshape(-1, field.width)[1:-2, 1:].tolist()
    return WordGrid(
        grid=tuple(tuple(lexicon.letters[number] or None for number in row) for row in rows),
        words=tuple(
            PlacedWord(typed, tuple(map(field.position, layout.cells[word])))
            for word, typed in enumerate(lexicon.typed)
        ),
        title=title,
        message=message,
        message_cells=tuple(map(field.position, layout.message_cells().tolist())),
        seed=seed,
        proved_smallest=proved,
    )
