"""Shuffling a problem."""

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._model.tables import Int32s, Tables, make_tables


def shuffled(tables: Tables, seed: int) -> tuple[Tables, Int32s]:
    """Reorder the options and the primary items. Also return each option's old position."""
    chance = SeededRandom(seed, "shuffle")
    old_option, old_item = chance.permutation(tables.options), chance.permutation(tables.primaries)
    new_option = _inverse(old_option, tables.options)
    new_item = _inverse(old_item, tables.items)

    old_entry = tables.entries_of(old_option)
    reordered = make_tables(
        tables.items,
        tables.lower[old_item],
        tables.upper[old_item],
        np.diff(tables.option_start)[old_option],
        new_item[tables.entry_item[old_entry]],
        tables.entry_color[old_entry],
        forced=new_option[tables.forced],
        unusable=new_option[tables.unusable],
    )
    return reordered, old_option


def _inverse(order: Int32s, size: int) -> Int32s:
    """Invert a permutation of the first numbers below `size`; the rest stay where they are."""
    inverse = np.arange(size, dtype=np.int32)
    inverse[order] = np.arange(len(order), dtype=np.int32)
    return inverse
