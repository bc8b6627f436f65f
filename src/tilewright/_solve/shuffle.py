"""Shuffling a problem."""

import numpy as np

from tilewright._cover.tables import Int32s, Tables
from tilewright._running.dice import Dice


def shuffled(tables: Tables, seed: int) -> tuple[Tables, Int32s]:
    """Reorder the options and the primary items. Also return each option's old position."""
    dice = Dice(seed, "shuffle")
    old_option, old_item = dice.permutation(tables.options), dice.permutation(tables.primaries)
    new_option = _inverse(old_option, tables.options)
    new_item = _inverse(old_item, tables.items)

    option_start = np.zeros_like(tables.option_start)
    np.cumsum(np.diff(tables.option_start)[old_option], out=option_start[1:])
    old_entry = tables.entries_of(old_option)
    reordered = Tables(
        items=tables.items,
        colors=tables.colors,
        lower=tables.lower[old_item],
        upper=tables.upper[old_item],
        option_start=option_start,
        entry_item=new_item[tables.entry_item[old_entry]],
        entry_color=tables.entry_color[old_entry],
        forced=new_option[tables.forced],
        unusable=new_option[tables.unusable],
    )
    return reordered, old_option


def _inverse(order: Int32s, size: int) -> Int32s:
    """Invert a permutation of the first numbers below `size`; the rest stay where they are."""
    inverse = np.arange(size, dtype=np.int32)
    inverse[order] = np.arange(len(order), dtype=np.int32)
    return inverse
