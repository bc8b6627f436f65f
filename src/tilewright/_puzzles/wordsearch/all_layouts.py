"""Visiting every layout: to list or count them, or to prove that there is none."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.listing import batches
from tilewright._engine.search.stream import UNLIMITED
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.filler import fill, scan_work
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import Lexicon
from tilewright._puzzles.wordsearch.places import Placing, chosen_places
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

MAX_ENTRIES = 4_000_000


def is_within_reach(lexicon: Lexicon, field: Field) -> bool:
    pairs = zip(lexicon.words, lexicon.guests, strict=True)
    entries = sum(2 + len(word) + len(guests) for word, guests in pairs)
    return entries * len(field.cells) * len(field.directions) <= MAX_ENTRIES


def all_layouts(
    lexicon: Lexicon, field: Field, meter: WorkMeter
) -> Iterator[tuple[Layout, Ints] | None]:
    """Yield each layout that can be finished, with its grid, and None at each pause in between."""
    model = Placing(Layout(lexicon, field, {}))
    batch = [model.choices(word) for word in range(len(lexicon.words))]
    for found in _layouts(model.tables(batch), meter):
        for packed in found.unpack():
            layout = Layout(lexicon, field, chosen_places(batch, np.frombuffer(packed, np.int32)))
            meter.spend(2 * scan_work(layout))
            grid = layout.with_message()
            if grid is not None and not any(layout.stray_readings(grid)):
                for filled in fill(layout, grid, meter):
                    yield None if filled is None else (layout, filled)
        yield None


def _layouts(tables: Tables, meter: WorkMeter) -> Iterator[Batch]:
    # On one thread, because the meter's work must be the same from run to run.
    run = meter.run.aside(meter.spend, seed=meter.chance.below(2**62), threads=1)
    with closing(batches(tables, run, UNLIMITED)) as found:
        for batch in found:
            meter.spend(int(run.work))
            run.work = 0
            yield batch
