"""Placing words as exact cover with colors.

A word is a primary item, a blank cell a secondary one, a place an option and a letter a color.
A word that can be read inside another must not be placed there, so each stretch where it could
lie is an item too: the word holds it uncolored, and any hosts share it under one color.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables, make_tables
from tilewright._puzzles.wordsearch.field import AXES, Place
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import BLANK, WALL

_HOST_COLOR = WALL


class Choices(NamedTuple):
    """The places that one word may take."""

    word: int
    starts: Ints
    directions: Ints

    def only(self, kept: Ints) -> "Choices":
        return Choices(self.word, self.starts[kept], self.directions[kept])


class Placing:
    """Makes problems of adding words to a layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._field, self._lexicon = layout, layout.field, layout.lexicon
        self._guests = {guest for guests in self._lexicon.guests for guest, _ in guests}
        self._taken: dict[int, list[int]] = {0: [], _HOST_COLOR: []}  # stretches, by color
        for word, place in layout.places.items():
            placed = Choices(word, np.array([place.start]), np.array([place.direction]))
            for stretches, color in self._stretches(placed):
                self._taken[color].append(int(stretches[0]))

    def choices(self, word: int, among: Ints | None = None) -> Choices:
        """Find every place where a word fits, or those that start among some cells."""
        code = self._lexicon.words[word]
        found = Choices(word, *self._field.places(code, self._layout.grid, among))
        clashes = [
            np.isin(stretches, self._taken[0 if color else _HOST_COLOR])
            for stretches, color in self._stretches(found)
        ]
        return found.only(~np.any(clashes, axis=0)) if clashes else found

    def cells(self, choices: Choices) -> Ints:
        """A row of cells for each place."""
        length = len(self._lexicon.words[choices.word])
        steps = self._field.steps[choices.directions]
        return np.asarray(choices.starts[:, None] + steps[:, None] * np.arange(length))

    def tables(self, batch: list[Choices]) -> Tables:
        """Make the problem whose options are these places, in order."""
        keys, colors, lengths = [], [], []
        for number, choices in enumerate(batch):
            cells, stretches = self.cells(choices), list(self._stretches(choices))
            # Words sort below cells and cells below stretches, so the primary items come first.
            own = np.full(len(cells), number - len(batch))
            rows = np.column_stack([own, cells, *(column for column, _ in stretches)])
            held = np.ones(rows.shape, dtype=bool)
            held[:, 1 : 1 + cells.shape[1]] = self._layout.grid[cells] == BLANK
            palette = [0, *map(ord, self._lexicon.words[choices.word]), *(c for _, c in stretches)]
            keys.append(rows[held])
            colors.append(np.broadcast_to(np.array(palette, np.int32), rows.shape)[held])
            lengths.append(held.sum(axis=1))
        items = np.concatenate(keys) + len(batch)
        plain_items = len(batch) + len(self._field.empty)
        is_stretch = items >= plain_items
        stretches_used, numbers = np.unique(items[is_stretch], return_inverse=True)
        items[is_stretch] = plain_items + numbers
        once, total = np.ones(len(batch)), plain_items + len(stretches_used)
        entries = np.concatenate(lengths), items, np.concatenate(colors)
        return make_tables(total, once, once, *entries)

    def _stretches(self, choices: Choices) -> Iterator[tuple[Ints, int]]:
        """Yield, for each word inside this one and for itself, its stretch at every place."""
        inside = [(*guest, _HOST_COLOR) for guest in self._lexicon.guests[choices.word]]
        if choices.word in self._guests:
            inside.append((choices.word, 0, 0))
        for guest, offset, color in inside:
            length = len(self._lexicon.words[guest])
            segments = self._field.segment(choices.starts, choices.directions, offset, length)
            yield (1 + guest) * AXES * len(self._field.empty) + segments, color


def chosen_places(batch: list[Choices], options: Ints) -> dict[int, Place]:
    """Read a solution, whose options are in order: one for each word."""
    places, first = {}, 0
    for choices, option in zip(batch, options.tolist(), strict=True):
        start, direction = choices.starts[option - first], choices.directions[option - first]
        places[choices.word] = Place(int(start), int(direction))
        first += len(choices.starts)
    return places
