"""Finding a good-looking puzzle fast. It proves nothing: a failure only means "try again".

Words are added in batches, the longest first. Words that cause a stray reading are lifted
and placed again.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from tilewright._engine.search.restarts import Prices
from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.field import Field, Place
from tilewright._puzzles.wordsearch.filler import fill, scan_work
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import BLANK, Lexicon
from tilewright._puzzles.wordsearch.places import Choices, Placing, chosen_places
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

_BATCH = 40
_FILLING_TRIES = 6
_UNIT = 1000  # the price of a word in a direction that was not meant for it


@dataclass(frozen=True)
class Style:
    looks: float  # how much a word keeps to its own direction and region
    prices: Prices
    reach: int  # the cells around its home where a word is tried first
    most_places: int  # for a word
    work: int  # for a batch


# From a loose puzzle that is laid out for its looks to one that is packed.
STYLES = (
    Style(1.0, Prices(closing=450, noise=300), 900, 100, 2_000_000),
    Style(1.0, Prices(closing=900, crowding=300, noise=300), 2500, 600, 20_000_000),
    Style(0.3, Prices(closing=1000, crowding=1000, noise=500), 4000, 1500, 100_000_000),
    Style(0.0, Prices(closing=1000, crowding=1000, noise=1500), 4000, 3000, 300_000_000),
)


class Builder:
    """One attempt at a puzzle."""

    def __init__(self, lexicon: Lexicon, field: Field, style: Style, meter: WorkMeter) -> None:
        self._lexicon, self._field, self._style, self._meter = lexicon, field, style, meter
        self._places: dict[int, Place] = {}
        self._lifted: dict[int, list[Place]] = {}  # where each word made trouble
        chance, words = meter.chance, len(lexicon.words)
        # Directions are dealt out evenly, and homes are spread over the cells.
        turns = np.array(field.directions)[chance.permutation(len(field.directions))]
        self._directions = turns[chance.permutation(words) % len(turns)]
        self._homes = _spread(field, words, meter)[chance.permutation(words)]
        message_end = field.cells[min(len(lexicon.message), len(field.cells) - 1)]
        self._message_rows = message_end // field.width
        self._spacing = math.sqrt(len(field.cells) / words)

    def build(self) -> tuple[Layout, Ints] | None:
        words, chance = self._lexicon.words, self._meter.chance
        waiting = chance.permutation(len(words)).tolist()
        waiting.sort(key=lambda word: -len(words[word]))
        setbacks = 4 + len(words) // 10
        repairs = 12 + len(words) // 4
        while repairs and setbacks:
            batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
            if not self._place(batch):
                if not self._places:
                    return None
                setbacks -= 1
                waiting = self._make_room(batch) + waiting
            elif not waiting:
                repairs -= 1
                layout = Layout(self._lexicon, self._field, self._places)
                grid = layout.with_message()
                if grid is None:
                    return None
                self._meter.spend(scan_work(layout))
                if not (waiting := self._lift_culprits(layout, grid)):
                    tries = itertools.islice(fill(layout, grid, self._meter), _FILLING_TRIES)
                    return next(((layout, full) for full in tries if full is not None), None)
        return None

    def _place(self, words: list[int]) -> bool:
        layout = Layout(self._lexicon, self._field, self._places)
        model, batch, biases = Placing(layout), [], []
        for word in words:
            near = self._field.nearest(self._homes[word], self._style.reach)
            choices = model.choices(word, near)
            if len(choices.starts) < self._style.most_places and len(near) < len(self._field.cells):
                choices = model.choices(word)
            for place in self._lifted.get(word, ()):
                same = (choices.starts == place.start) & (choices.directions == place.direction)
                choices = choices.only(~same)
            if not len(choices.starts):
                return False
            bias = self._bias(choices, layout.grid[model.cells(choices)] == BLANK)
            # Chance breaks the ties, when only the cheapest places are kept.
            rank = bias + self._style.prices.noise * self._meter.chance.fractions(len(bias))
            kept = np.argsort(rank, kind="stable")[: self._style.most_places]
            batch.append(choices.only(kept))
            blanks = (layout.grid[model.cells(batch[-1])] == BLANK).sum(axis=1)
            biases.append(bias[kept] - self._style.prices.closing * blanks)
            self._meter.spend(500_000 + 500 * len(bias))
        bias = np.concatenate(biases).astype(np.int32)
        restarts = self._meter.restarts(model.tables(batch), bias)
        options = self._meter.search(restarts, self._style.prices, self._style.work)
        if options is not None:
            self._places |= chosen_places(batch, options)
        return options is not None

    def _bias(self, choices: Choices, is_blank: Ints) -> Ints:
        """Price places by their looks, and by the blank cells that they use up."""
        width, word = self._field.width, choices.word
        last = choices.starts + (is_blank.shape[1] - 1) * self._field.steps[choices.directions]
        rows = (choices.starts // width + last // width) / 2 - self._homes[word] // width
        cols = (choices.starts % width + last % width) / 2 - self._homes[word] % width
        distance = np.sqrt(rows * rows + cols * cols) / self._spacing
        looks = (choices.directions != self._directions[word]) + 0.5 * distance
        if self._lexicon.message:
            # Words that reach into the first rows scatter a message that would be plain to see.
            top, bottom = np.sort([choices.starts // width, last // width], axis=0)
            looks -= 0.7 * ((top <= self._message_rows) & (bottom > self._message_rows))
        closing = self._style.prices.closing * is_blank.sum(axis=1)
        return np.asarray(_UNIT * self._style.looks * looks + closing)

    def _lift_culprits(self, layout: Layout, grid: Ints) -> list[int]:
        """Lift a word from under each stray reading, and return those words."""
        lifted: list[int] = []
        for cells in layout.stray_readings(grid):
            under = [layout.words_at[cell] for cell in cells]
            if any(words and words.issubset(lifted) for words in under):
                continue
            # Lifting must bare a cell. A reading within the message needs any word to move.
            suspects = [words for words in under if words] or [{word} for word in layout.cells]
            fewest = min(map(len, suspects))
            suspects = [words for words in suspects if len(words) == fewest]
            for word in sorted(suspects[self._meter.chance.below(len(suspects))] - set(lifted)):
                self._lifted.setdefault(word, []).append(self._places.pop(word))
                lifted.append(word)
        return lifted

    def _make_room(self, batch: list[int]) -> list[int]:
        """Lift the words around a random cell, to be placed again along with a failed batch."""
        cells, width = self._field.cells, self._field.width
        row, col = divmod(int(cells[self._meter.chance.below(len(cells))]), width)

        def distance(word: int) -> int:
            y, x = divmod(self._places[word].start, width)
            return int((y - row) ** 2 + (x - col) ** 2)

        near = sorted(self._places, key=distance)[: _BATCH // 2]
        for word in near:
            del self._places[word]
        return near + batch


def _spread(field: Field, number: int, meter: WorkMeter) -> Ints:
    """Pick cells, each the farthest of a few random ones from those picked before."""
    tries = 8
    drawn = field.cells[(meter.chance.fractions(number * tries) * len(field.cells)).astype(np.intp)]
    rows, cols = np.divmod(drawn, field.width)
    nearest, picked = np.full(len(drawn), np.inf), []
    for start in range(0, len(drawn), tries):
        meter.spend()  # For thousands of words this loop takes a while, so it heeds the clock.
        best = start + int(np.argmax(nearest[start : start + tries]))
        picked.append(best)
        nearest = np.minimum(nearest, (rows - rows[best]) ** 2 + (cols - cols[best]) ** 2)
    return np.asarray(drawn[picked])
