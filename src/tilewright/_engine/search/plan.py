"""A problem made ready for the search kernels, and the memory that each thread gives them."""

from typing import NamedTuple

import numpy as np

from tilewright._engine.search.shuffle import shuffled
from tilewright._kernels import compiled
from tilewright._kernels.layout import LANES, Ints, Records
from tilewright._kernels.search import state
from tilewright._model.tables import Int32s, Tables

EVERY_BRANCH = 2**62
RING_BITS = 18  # for a cache of 9 MB
OUTPUT_LIMIT = 1 << 15  # The numbers that one slice lists, short of its last solution or endgame.

_MAX_ARENA_WORDS = 1 << 22
_LEAST_BLOCK_SHIFT = 5
_VECTOR_PARTS = {"avx512": 1, "avx2": 2}
_PADDING = 72  # Room for a last vector, or for the options of an endgame.


class Subproblem(NamedTuple):
    """A part of the tree: the node that these options lead to, and a range of its branches."""

    chosen: Int32s
    excluded: Int32s
    first_branch: int = 0
    stop_branch: int = EVERY_BRANCH
    node_share: float = 1.0  # Estimated shares of the whole tree: the node's, and the range's.
    share: float = 1.0


class Plan:
    """What the threads of one search have in common."""

    def __init__(
        self, tables: Tables, listing: bool, seed: int | None, policy: int = state.ADAPTIVE
    ) -> None:
        if seed is None:
            self._position = np.arange(tables.options, dtype=np.int32)
        else:
            tables, self._position = shuffled(tables, seed)
        self.tables = tables
        self.listing = listing
        self.root = Subproblem(tables.forced, tables.unusable)
        self._policy, self._is_shuffled = policy, seed is not None
        self._block_shift = max(_LEAST_BLOCK_SHIFT, (tables.primaries.bit_length() + 1) // 2)
        self.matrix = state.Matrix(
            option_start=tables.option_start,
            entry_item=tables.entry_item,
            entry_color=tables.entry_color,
            entry_option=np.empty_like(tables.entry_item),
            item_start=np.zeros(tables.items + 1, np.int32),
            item_entries=np.empty_like(tables.entry_item),
            lower=tables.lower,
            upper=tables.upper,
        )
        compiled.index_entries(self.matrix, tables.options, tables.items)

    def holders(self, item: int) -> Ints:
        first, end = self.matrix.item_start[item : item + 2]
        return np.asarray(self.matrix.entry_option[self.matrix.item_entries[first:end]])

    def allocate(self, ring_bits: int = 0) -> state.Search:
        """Make one thread's arrays. They are sized for the worst case, and mostly never touched."""
        tables = self.tables
        options, items = tables.options, tables.items
        frame_options = min(options, state.MAX_DENSE_OPTIONS) + _PADDING
        frame_items = min(tables.primaries, state.MAX_DENSE_ITEMS) + _PADDING
        arena = 2 * frame_options * (frame_items + frame_options // 32)
        arena = min(arena + state.MIDGAME_SPACE * frame_items, _MAX_ARENA_WORDS)
        longest = options + _PADDING  # solution
        statuses = self._statuses()
        ring_bits *= options <= state.MAX_CACHED_OPTIONS
        statuses[0]["arena_size"], statuses[0]["ring_bits"] = arena, ring_bits
        records = state.CACHE_RINGS << ring_bits if ring_bits else 0
        return state.Search(
            matrix=self.matrix,
            sparse=self._sparse_sets(),
            dense=state.Dense(
                arena=_aligned_words(arena),
                frames=np.empty(state.MAX_FRAMES, state.FRAME),
                keys=np.empty(frame_items, np.int64),
                sources=np.empty(max(frame_options, frame_items), np.int32),
                lineage=np.empty(state.MAX_FRAMES, np.int64),
                lists=np.empty(state.THIN_LIST_SPACE, np.int32),
                urgent=np.empty(2 * frame_items, np.int32),
                local=np.empty(options, np.int32),
                touched=np.zeros(items // 64 + 1, np.int64),
                color_head=np.zeros(tables.colors, np.int32),
                color_next=np.empty(frame_options, np.int32),
                waiting=np.empty(state.MIDGAME_NODES, np.int64),
            ),
            endgame=state.Endgame(
                holders=np.empty(state.ENDGAME_ITEMS + 1, np.int64),
                order=np.empty(state.ENDGAME_ITEMS, np.int64),
                steps=np.empty(65, np.int64),
                compatible=np.empty(64, np.int64),
                covers=np.empty(64, np.int64),
                names=np.empty(64, np.int64),
                places=np.empty(64, np.int64),
                solutions=np.empty(state.ENDGAME_SOLUTIONS + 1, np.int64),
                groups=np.empty(3 * state.ENDGAME_SOLUTIONS, np.int64),
                states=np.empty(4 * state.ENDGAME_COLUMN, np.int64),
            ),
            wide=self._wide_arrays(statuses[0]["vector_parts"] > 0),
            cache=state.Cache(
                keys=np.empty(state.CACHE_KEY_SPACE if ring_bits else 0, np.int64),
                slots=np.zeros(records >> state.SLOT_SHIFT, np.int64),
                records=np.empty(records, np.int64),
                ends=np.zeros(state.CACHE_RINGS, np.int64),
            ),
            output=state.Output(
                numbers=np.empty(2 * OUTPUT_LIMIT + longest if self.listing else 0, np.int32),
                shared=np.empty(longest if self.listing else 0, np.int32),
                position=self._position,
                marks=np.zeros(options // 64 + 1, np.int64),
            ),
            status=statuses,
            levels=np.empty(options + 1, state.LEVEL),
            history=np.zeros(state.SIZE_CLASSES, state.HISTORY),
            chosen=np.empty(options + 1, np.int32),
            excluded=np.empty(options + 1, np.int32),
        )

    def allocate_probe(self, bias: Int32s | None = None) -> state.Probe:
        options = self.tables.options
        return state.Probe(
            matrix=self.matrix,
            sparse=self._sparse_sets(),
            status=self._statuses(),
            run=np.zeros(1, state.RUN),
            levels=np.empty(options + 1, state.LEVEL),
            chosen=np.empty(options + 1, np.int32),
            excluded=np.empty(options + 1, np.int32),
            bias=np.zeros(options, np.int32) if bias is None else bias,
            closed=np.empty(options, np.int32),
            rivals=np.empty(options, np.int64),
            weight=np.ones(self.tables.primaries, np.float32),
        )

    def allocate_dive(self) -> state.Dive:
        weight, branches, spacing, due = np.zeros((4, self.tables.options + 2))
        branches[:] = -np.inf
        return state.Dive(weight, branches, spacing, due)

    def _statuses(self) -> Records:
        statuses, tables = np.zeros(1, state.STATUS), self.tables
        status = statuses[0]
        status["options"], status["items"] = tables.options, tables.items
        status["primaries"], status["block_shift"] = tables.primaries, self._block_shift
        status["listing"], status["policy"] = self.listing, self._policy
        status["output_limit"], status["shuffled"] = OUTPUT_LIMIT, self._is_shuffled
        if not self.listing and tables.colors <= 1:
            status["vector_parts"] = _VECTOR_PARTS.get(compiled.TIER.partition("-")[0], 4)
        return statuses

    def _wide_arrays(self, are_used: bool) -> state.Wide:
        tables = self.tables
        options = min(tables.options, state.WIDE_OPTIONS) * are_used
        entries = min(len(tables.entry_item), state.WIDE_ENTRIES) * are_used + 1
        met, order, starts, holders = np.empty((4, entries), np.int32)
        return state.Wide(
            names=np.empty(options, np.int32),
            met=met,
            order=order,
            firsts=np.empty(2 * state.WIDE_SIZES, np.int32),
            tally=np.zeros(tables.items * are_used, np.int32),
            starts=starts,
            holders=holders,
            nodes=_aligned_words(2 * LANES * options),
            picks=_aligned_words(LANES * options),
            grades=_aligned_words(3 * LANES * min(tables.primaries, entries)),
            stack=_aligned_words(LANES * (options + 1) * state.WIDE_DEPTH),
        )

    def _sparse_sets(self) -> state.Sparse:
        tables = self.tables
        options, items, entries = tables.options, tables.items, len(tables.entry_item)
        blocks = (items >> _LEAST_BLOCK_SHIFT) + 1
        return state.Sparse(
            members=np.empty(entries, np.int32),
            place=np.empty(entries, np.int32),
            size=np.empty(items, np.int32),
            need=np.empty(items, np.int32),
            room=np.empty(items, np.int32),
            alive=np.empty(options // 64 + 1, np.int64),
            removed=np.empty(options, np.int32),
            forced=np.empty(entries + items + 1, np.int32),
            block_slack=np.empty(blocks, np.int32),
            block_stale=np.empty(blocks, np.int32),
        )


def _aligned_words(size: int) -> Ints:
    """Allocate on a 64-byte boundary, so that no vector straddles two cache lines."""
    words = np.empty(size + 8, np.int64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + size]
