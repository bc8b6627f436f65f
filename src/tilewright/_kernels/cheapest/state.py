"""The data of a sweep for the cheapest covers. Nothing here imports Numba.

Options are decided one at a time. An item is *open* while only some of its options are decided,
and meanwhile has a field in a key of one word: its covers so far, or its color. A *state* is such
a key, with the least cost of reaching it.

All the ways to a state are kept as a graph of *steps*, which leads back to START. A step either
takes an option, or is a *fork* between two ways that met, of which one costs some extra.

A sum of costs can pass 64 bits, so it is kept as high * 2^LOW_BITS + low.
"""

from typing import Annotated, NamedTuple

import numpy as np

from tilewright._kernels.layout import (
    Bools,
    Int32s,
    Int64s,
    Records,
    record_type,
)

START = -1
LOW_BITS = 62
KEY_BITS = 62

# Which open item has an option decided next. The first suits strips, the second branching shapes.
OLDEST, NEAREST_DONE = range(2)


class Front(NamedTuple):
    """The options and items of a residue, and the sweep across them."""

    option_start: Int32s
    entry_item: Int32s
    entry_option: Int32s
    entry_color: Int32s  # from 1 for each item; 0 for none
    item_start: Int32s
    item_entries: Int32s
    cost: Int64s
    tally: Bools  # option -> what it adds to the lowest bits of a key
    decided: Bools  # option -> whether it is
    items: "Annotated[Records, ITEM]"
    parts: "Annotated[Records, PART]"
    opened: Int32s  # the open items, oldest first
    states: "Annotated[Records, STATE]"  # two layers
    table: Int32s  # hash of a key -> its place in the new layer
    steps: "Annotated[Records, STEP]"
    ends: "Annotated[Records, STATE]"  # the last states of every part, if there is a tally
    status: "Annotated[Records, STATUS]"  # a single Status


class Item:
    lower: int
    upper: int
    colors: int
    bits: int  # of its field
    shift: int
    left: int  # its undecided options
    cursor: int  # no entry before this one of its own is undecided


class Part:
    """Options that share no item with any others."""

    first: int  # option
    options: int
    most_states: int
    swept: int


class State:
    key: int
    high: int
    low: int
    step: int
    slot: int  # in the table; for an end, its part


class Status:
    order: int
    forks: int  # whether the dearer ways are kept
    tally_mask: int  # If there is a tally, the parts are not joined.
    most_steps: int
    batch_steps: int
    layer_size: int
    parts: int

    part: int
    left: int  # its undecided options; 0 between parts
    opened: int
    used_bits: int
    layer: int  # where the current one starts
    states: int
    steps: int
    steps_before: int  # this part
    last_step: int  # of the swept parts of this batch
    ends: int
    impossible: int


ITEM = record_type(Item)
PART = record_type(Part)
STATE = record_type(State)
STATUS = record_type(Status)
# `other` is the dearer way of a fork, or else the option. `high` is negative unless it is a fork.
STEP = np.dtype([("back", "i4"), ("other", "i4"), ("high", "i8"), ("low", "i8")], align=True)
