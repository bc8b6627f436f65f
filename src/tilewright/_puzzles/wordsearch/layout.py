"""Words in their places, and the readings that should not be there."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.banned import occurrences
from tilewright._puzzles.wordsearch.field import Field, Place
from tilewright._puzzles.wordsearch.lexicon import BLANK, WALL, Lexicon


class Layout:
    """Some or all of the words, each by its number."""

    def __init__(self, lexicon: Lexicon, field: Field, places: dict[int, Place]) -> None:
        self.lexicon, self.field, self.places = lexicon, field, places
        self.cells = {k: field.cells_of(at, len(lexicon.words[k])) for k, at in places.items()}
        self.words_at: defaultdict[int, set[int]] = defaultdict(set)
        self.grid = field.empty.copy()
        for word, cells in self.cells.items():
            for cell, letter in zip(cells, lexicon.words[word], strict=True):
                self.grid[cell] = ord(letter)
                self.words_at[cell].add(word)

    @property
    def used_cells(self) -> Ints:
        return np.flatnonzero(self.grid > WALL)

    def message_cells(self) -> Ints:
        order = self.field.reading_order(self.lexicon.leftward)
        return np.extract(self.grid[order] == BLANK, order)[: len(self.lexicon.message)]

    def with_message(self) -> Ints | None:
        """Write the message in the first unused cells, if there are enough."""
        message, unused = self.lexicon.message, self.message_cells()
        if len(unused) < len(message):
            return None
        grid = self.grid.copy()
        grid[unused] = np.array(list(map(ord, message)), grid.dtype)
        return grid

    def stray_readings(self, grid: Ints) -> Iterator[list[int]]:
        """Yield the cells of each listed, avoided or rude word that is outside a placed word."""
        lines, lexicon = self.field.lines, self.lexicon
        text = grid[lines].tobytes().decode("utf-32-le")
        spans = [
            (at, at + len(code))
            for code in lexicon.words
            for reading in (code, code[::-1])
            for at in occurrences(reading, text)
        ]
        spans += lexicon.avoided.find(text)
        if lexicon.rude:
            spans += (
                (start, end)
                for start, end in lexicon.rude.find(text)
                if not self._is_of_message(text[start:end], lines[start:end])
            )
        for start, end in dict.fromkeys(spans):
            cells = lines[start:end].tolist()
            # A stretch lies within a word if both its ends do.
            if self.words_at[cells[0]].isdisjoint(self.words_at[cells[-1]]):
                yield cells

    def _is_of_message(self, code: str, cells: Ints) -> bool:
        """What the message spells as it was typed is the user's choice, in the message's cells."""
        message = self.lexicon.message
        is_typed = code in message or code[::-1] in message
        return is_typed and set(cells.tolist()) <= set(self.message_cells().tolist())
