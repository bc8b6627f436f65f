"""The data of a sweep. Nothing here imports Numba.

A sweep decides the options in *stages*. The options of one stage exclude one another, so a *move*
takes one of them, or none (move 0). What the decided options mean for the rest is a *state*: a
field of bits for each item that has options on both sides. A field is cleared after its item's
last stage, and then serves another item.

    an item that is covered at most once   one bit
    an item with a higher bound            a counter, and above it a guard bit that stays 0
    an item with colors                    a set of bits for each color, none within another

So for any kind of item, an option clashes with a state just if they have a bit in common, once
the guard bits of the full counters are raised.

Word 0 of a state is its *key*, and the others are its *node*. Items that stay open throughout,
such as the pieces of a tiling, go in the key. The states of one node then share the work of
finding its moves, and are merged in a small table that needs no hashing.

An *entry* is a key and a count as one number in `limbs` words of LIMB_BITS, the key lowest.

The *graph* of a sweep has the nodes of all its layers, without their keys, as *vertices*. It
leaves out those that have no way to the end, or only one way on. A *link* leads to another vertex,
and its *label* is what it adds to a key. It is one word, the vertex above the label. Vertices are
numbered from the end, which is 0, to the start.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import (
    Bools,
    Float64s,
    Int32s,
    Int64s,
    Records,
    UInt32s,
    record_type,
)

WORD_BITS = 63
LIMB_BITS = 62
LIMB_MASK = (1 << LIMB_BITS) - 1
DIGIT_BITS = 31  # Products of counts are added up in digits, which leave room for carries.
LENGTH_BITS = 24  # of a list's head
NARROW = 1 << LENGTH_BITS - 1  # This bit of a length says that the entries take half a word each.
SPARE_WORDS = 32  # follow the room for lists, since so much of each is fetched ahead
MOST_SUPPORTS = 256  # An item with more options left is not watched. It is a power of 2.


class Fields(NamedTuple):
    """The problem with its options in the order of the stages, and the items' fields."""

    option_start: Int32s
    entry_item: Int32s
    entry_sets: Int64s  # the bits that the entry sets, from its field's lowest
    entry_clashes: Int64s  # and those that rule it out
    entry_option: Int32s
    item_start: Int32s
    item_entries: Int32s
    word: Int32s  # item -> where its field lies
    shift: Int32s
    width: Int32s
    lower: Int32s
    upper: Int32s  # 0 unless the field is a counter
    left: Int32s  # item -> its options in later stages
    seen: Int32s  # item -> a mark that is -1 until its first stage
    blockers: Int64s  # option -> the bits of a node that rule it out, among the items met so far


class Stage(NamedTuple):
    """The moves of one stage as masks."""

    words: "Annotated[Records, WORD]"  # word -> Word
    clashes: Int64s  # [word * stride + move]
    sets: Int64s  # [move * words + word]
    adds: Int64s
    # A state is dropped if a watched item is uncovered and all its supports clash.
    watch: Int32s  # [2 * (64 * word + bit)]: the item's first support, and then its end
    supports: Int64s  # [group * words + word * LANES + lane], where a group is LANES supports
    scratch: Int64s
    shape: "Annotated[Records, SHAPE]"  # a single Shape


class Word:
    to_full: int  # Added to a state, it raises the guard bit of each full counter.
    guards: int
    to_enough: int  # Added after a move, it raises all of `wanted` unless an item falls short.
    wanted: int
    kept: int  # the fields that stay
    watched: int


class Shape:
    words: int
    moves: int
    stride: int  # the moves, padded to whole vectors
    key_bits: int
    support_space: int
    work: int  # done so far to find its edges


class Layer(NamedTuple):
    """The states between two stages. If keys have no bits, each node has just one entry."""

    nodes: Int64s  # [node * (words - 1) + word - 1]
    start: Int64s  # node -> its first entry
    length: Int32s
    entries: Int64s


class Edges(NamedTuple):
    source: Int32s
    move: Int32s
    target: Int32s  # Once they are sorted by target: node -> its first edge; one extra at the end.


class Scratch(NamedTuple):
    """Room for all of a small stage."""

    edges: Edges
    grouped: Edges
    made: Int64s  # edge -> the node that it leads to
    slots: Int64s  # up to 4 for each edge
    sums: Int64s  # as for `pull`


class KeyRule:
    """How keys add up, where each of their fields serves one item throughout."""

    bits: int
    singles: int  # the fields of one bit
    slack: int  # Added to a sum, it raises the guard bit of each counter that is too high.
    guards: int
    full: int  # the key with every item at its upper bound


class Links(NamedTuple):
    """The links of a run of vertices."""

    first: Int32s  # vertex of the run -> its first link; one extra at the end
    links: Int64s


class Vertices(NamedTuple):
    """The vertices of the *front* are counted from the start, and the others from the end.

    Those of the back come first, in rising order, and then those of the front, in falling order.
    So of n vertices, v has its *turn* at v in the back, and at 2n - v in the front.
    """

    to_start: Float64s  # vertex -> its paths, whatever their keys
    to_end: Float64s
    is_front: Bools
    last_use: Int32s  # vertex -> the last turn that reads its list, or 0


class Lists(NamedTuple):
    """For some vertices, the entries of one limb that count their paths to one end, by key.

    Each list follows its *head*, which is its vertex above its length. Word 0 is an empty list.
    """

    head: Int64s  # vertex -> its place in `words`
    words: Int64s
    halves: UInt32s  # the same memory


class Ordering(NamedTuple):
    """An order of the items in the making."""

    option_start: Int32s
    entry_item: Int32s
    entry_option: Int32s
    item_start: Int32s
    item_entries: Int32s
    doubt: Float64s  # item -> the bits that it adds to a state at worst; floats
    may_lead: Int32s
    starts: Int32s  # the items, in the order in which they are tried as a new start
    order: Int32s
    left: Int32s  # item -> its undecided options
    decided: Int32s  # option -> whether it is
    front: Int32s  # the items that may lead, and have options on both sides
    opened: Int32s  # item -> the step at which it joined the front
    tally: Int32s  # item -> a count, zero between uses
    touched: Int32s
    best: Int32s


WORD = record_type(Word)
SHAPE = record_type(Shape)
KEY_RULE = record_type(KeyRule)
KeyRules = Annotated[Records, KEY_RULE]  # a single KeyRule
