"""The data for reading DLX text. Nothing here imports Numba."""

from typing import NamedTuple

from tilewright._kernels.layout import Bytes, Int32s, Int64s


class Names(NamedTuple):
    """A hash table of words, which are numbered from 0 as they come."""

    slots: Int64s  # pairs of a word's key, or 0 if free, and its number
    letters: Bytes  # the words, each with a line break after it
    starts: Int64s  # word -> where it is in `letters`
    mask: Int64s  # a single number: the place of the last pair, of a power of two


class Options(NamedTuple):
    """What some lines say."""

    ends: Int32s  # option -> the end of its entries
    costs: Int64s  # option -> its cost
    items: Int32s  # entry -> its item
    colors: Int32s  # entry -> 1 + the number of its color among the names, or 0
    held: Int64s  # a bitset of the items of a line, zero between lines
