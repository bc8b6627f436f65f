"""Seeded shuffles that come out the same on every machine and with every NumPy."""

import hashlib

import numpy as np

from tilewright._cover.tables import Int32s, Tables


def permutation(size: int, seed: int, purpose: str) -> Int32s:
    stream = hashlib.shake_128(f"{purpose} {seed:x}".encode()).digest(8 * size)
    return np.argsort(np.frombuffer(stream, dtype="<u8"), kind="stable").astype(np.int32)


def shuffled(tables: Tables, seed: int) -> tuple[Tables, Int32s]:
    """Reorder the options and the primary items. Also return each option's old position."""
    old_option = permutation(tables.options, seed, "options")
    old_item = permutation(tables.primaries, seed, "items")
    new_option = _inverse(old_option, tables.options)
    new_item = _inverse(old_item, tables.items)

    lengths = np.diff(tables.option_start)[old_option]
    option_start = np.zeros_like(tables.option_start)
    np.cumsum(lengths, out=option_start[1:])
    old_entry = np.repeat(tables.option_start[old_option] - option_start[:-1], lengths)
    old_entry += np.arange(len(old_entry), dtype=np.int32)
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
