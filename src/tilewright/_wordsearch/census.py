"""Visiting every layout: to list or count them, or to prove that there is none."""

from collections.abc import Iterator

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._kernels.layout import Ints
from tilewright._solve import cpsat, search
from tilewright._solve.searcher import Batch
from tilewright._wordsearch.effort import Effort
from tilewright._wordsearch.field import Field
from tilewright._wordsearch.filler import fill, scan_work
from tilewright._wordsearch.layout import Layout
from tilewright._wordsearch.lexicon import Lexicon
from tilewright._wordsearch.model import Model, chosen_places

MAX_ENTRIES = 4_000_000

_LAYOUTS_PER_SLICE = 64


def is_within_reach(lexicon: Lexicon, field: Field) -> bool:
    pairs = zip(lexicon.words, lexicon.guests, strict=True)
    entries = sum(2 + len(word) + len(guests) for word, guests in pairs)
    return entries * len(field.cells) * len(field.directions) <= MAX_ENTRIES


def census(lexicon: Lexicon, field: Field, effort: Effort) -> Iterator[tuple[Layout, Ints] | None]:
    """Yield each layout that can be finished, with its grid, and None at each pause in between."""
    with effort.control.paused():
        search.warm_up()
    model = Model(Layout(lexicon, field, {}))
    batch = [model.choices(word) for word in range(len(lexicon.words))]
    for found in _layouts(model.tables(batch), effort):
        for packed in found.unpack():
            layout = Layout(lexicon, field, chosen_places(batch, np.frombuffer(packed, np.int32)))
            effort.spend(2 * scan_work(layout))
            grid = layout.with_message()
            if grid is not None and not any(layout.stray_readings(grid)):
                for filled in fill(layout, grid, effort):
                    yield None if filled is None else (layout, filled)
        yield None


def _layouts(tables: Tables, effort: Effort) -> Iterator[Batch]:
    seed = effort.dice.below(2**62)
    if effort.control.method == "cpsat":
        yield from cpsat.solutions(tables, effort.control, seed)
        return
    searcher = search.begin(tables, seed)[1]
    while not searcher.finished:
        before = searcher.work
        found = searcher.run(_LAYOUTS_PER_SLICE)
        effort.spend(searcher.work - before)
        yield found
