"""The data of the beam search.

Items are cells, which options cover in order, or pieces, which they use up. Each has a place in a
bitset: the cells first, and the pieces from the next whole word on. An option starts at its first
cell. A cell's guards are earlier cells, of which each holder that does not start there has one.
So an open cell whose guards are all covered, a corner, needs one of the options that start there.

A state is a packing so far. Its words are its score and its hash, then a bit for each covered
cell and each piece that is used up, and then a bit for each known corner.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import LANES, Bools, Int16s, Int32s, Int64s, Records, record_type
from tilewright._kernels.search.state import Matrix

RUNNING, FOUND, DIED_OUT = 0, 1, 2
SCORE, HASH, HEAD = 0, 1, 2  # among a state's words; the bitsets follow the head
SLOTS = LANES  # in a block
SAMPLE = 32  # of an item's holders, by which its partners are judged
BINS = 1024
OFFERED = 3  # times the width: the moves that pile up before the worst are dropped
NO_CUTOFF = -(2**62)


class Partners(NamedTuple):
    """How often items share an option, within a sample of their holders."""

    matrix: Matrix
    tally: Int32s  # by item; all 0 between uses
    met: Int32s  # the items with a tally; one extra at the end
    holders: Int32s
    stamp: Int32s  # by option


class Growth(NamedTuple):
    matrix: Matrix
    order: Int32s  # the cells
    left: Int32s  # item -> its holders without an earlier cell
    changed: Int32s  # item -> the step at which that last fell, from 1
    touched: Int32s  # and at which it first did
    is_dealt: Bools  # by option


class Guarding(NamedTuple):
    order: Int32s  # the cells
    place: Int32s  # by item
    start: Int32s  # option -> its first cell
    guard_start: Int32s
    guards: Int32s


class Blocks(NamedTuple):
    """The options that start at each cell, in blocks of slots that are tested at once.

    A block has a row for each word of the bitset that matters to it, and a row has a word for
    each slot. An option's rim is the cells that lie next to it.
    """

    block_start: Int32s  # cell -> its first block; one extra at the end
    filled: Int32s  # block -> a bit for each slot that has an option
    row_start: Int32s  # block -> its first row; one extra at the end
    row_word: Int32s
    held: Int64s
    rim: Int64s


class Masking(NamedTuple):
    matrix: Matrix
    place: Int32s  # by item
    option: Int32s  # by slot, or -1
    near_start: Int32s  # place -> its first neighbor; one extra at the end
    near: Int32s
    rim_size: Int32s  # by slot
    held: Int64s  # a row for every word; all 0 between blocks
    rim: Int64s


class Board(NamedTuple):
    blocks: Blocks
    guard_start: Int32s  # cell -> its first guard; one extra at the end
    guards: Int32s
    piece_start: Int32s  # slot -> its first piece; one extra at the end
    pieces: Int32s
    spare: Int32s  # piece -> the copies that may stay unused
    hashes: Int64s  # by slot: the sum of its items' hashes


class _Status:
    cell_words: int
    words: int  # for the cells and the pieces
    pieces: int
    width: int  # the most moves that are made on one level
    table_size: int  # of `seen`: a power of two, above the width
    contact: int  # the score for each covered cell of a rim
    level: int  # Its states are in the half of `states` that its parity gives.
    size: int  # its states so far
    first_link: int  # of its first state
    first_link_before: int
    picked: int  # the moves that lead to it
    made: int  # of those
    offered: int  # the moves that lead on from it
    cutoff: int  # A move needs a higher score to be kept.
    has_dropped: int  # whether any move was not
    work: int


STATUS = record_type(_Status)


class Beam(NamedTuple):
    """A move is a state's number within its level, times 2**32, plus a slot."""

    board: Board
    gain: Int32s  # slot -> its score, apart from contacts and copies
    copy_gain: Int32s  # the copies that a piece has left -> the score for taking one
    states: Int64s
    copies: Int16s  # for each state and piece, those that are left
    links: Int64s  # for each state of all levels: the link before it, times 2**32, plus its slot
    picked_moves: Int64s
    picked_scores: Int64s
    moves: Int64s  # with room for OFFERED times the width, and the options of one cell
    scores: Int64s
    seen: Int64s  # the hashes of this level
    bins: Int32s
    contacts: Int64s  # by slot of one block
    tried: Int64s  # piece -> the states that had a copy left
    fitted: Int64s  # piece -> the moves that it gave them
    status: Annotated[Records, STATUS]
