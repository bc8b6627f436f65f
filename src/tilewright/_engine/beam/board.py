"""A packing in the form that the beam search's kernel takes."""

import numpy as np

from tilewright._engine.beam.packing import NoPackingError, Packing, first_cells, partners, sums
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels import compiled
from tilewright._kernels.beam import state
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Int32s

_MOST_GUARDS = 32  # for the mean cell
_NEIGHBORS = 3  # A cell's best guards lie next to it, one for each dimension.
_ROW_BYTES = 2 * 8 * state.SLOTS


class Board:
    """`option`, `size` and `rim_size` are by slot. An empty slot has the option -1."""

    def __init__(self, packing: Packing, memory: int) -> None:
        self._packing, tables = packing, packing.plan.tables
        self.cells, pieces = len(packing.cells), packing.pieces
        self.cell_words = -(-self.cells // 64)
        self.words = self.cell_words + -(-len(pieces) // 64)
        self.copies = np.minimum(tables.upper[pieces], self.cells)
        self._place = np.zeros(tables.items, np.int32)
        self._place[packing.cells] = np.arange(self.cells)
        self._place[pieces] = 64 * self.cell_words + np.arange(len(pieces))

        start = first_cells(tables, packing.cells)
        guard_start, guards = self._guards(start)
        block_start, self.option = _slots(start, self.cells)
        self.rim_size = np.zeros(len(self.option), np.int32)
        blocks = self._blocks(block_start, _neighbors(guard_start, guards, 64 * self.words), memory)

        is_piece = self._place >= 64 * self.cell_words
        counts = np.append(sums(tables, is_piece), [0])
        held = self._place[tables.entry_item[is_piece[tables.entry_item]]] - 64 * self.cell_words
        piece_start = _starts(counts[self.option])
        shift = np.repeat(_starts(counts)[self.option] - piece_start[:-1], counts[self.option])
        self.size = np.append(np.diff(tables.option_start) - counts[:-1], [1])[self.option]
        hashes = SeededRandom(0, "beam").fractions(tables.items) * 2.0**53
        self.arrays = state.Board(
            blocks=blocks,
            guard_start=guard_start,
            guards=guards,
            piece_start=piece_start,
            pieces=held[shift + np.arange(len(shift))],
            spare=self.copies - tables.lower[pieces],
            hashes=sums(tables, hashes.astype(np.int64) << 1)[self.option],
        )

    def _guards(self, start: Int32s) -> tuple[Int32s, Int32s]:
        most = _MOST_GUARDS * self.cells
        guard_start, guards = np.zeros(self.cells + 1, np.int32), np.empty(most, np.int32)
        guarding = state.Guarding(self._packing.cells, self._place, start, guard_start, guards)
        if not compiled.find_guards(partners(self._packing.plan), guarding, self.cells, most):
            raise NoPackingError("the problem is no packing")
        return guard_start, guards[: guard_start[-1]]

    def _blocks(self, first: Int32s, near: tuple[Int32s, Int32s], memory: int) -> state.Blocks:
        is_filled = self.option.reshape(-1, state.SLOTS) >= 0
        count = len(is_filled)
        rows = min(count * self.words, memory // _ROW_BYTES)
        blocks = state.Blocks(
            block_start=first,
            filled=(1 << is_filled.sum(axis=1, dtype=np.int32)) - 1,
            row_start=np.zeros(count + 1, np.int32),
            row_word=np.empty(rows, np.int32),
            held=np.empty(rows * state.SLOTS, np.int64),
            rim=np.empty(rows * state.SLOTS, np.int64),
        )
        scratch = np.zeros((2, self.words * state.SLOTS), np.int64)
        matrix = self._packing.plan.matrix
        masking = state.Masking(matrix, self._place, self.option, *near, self.rim_size, *scratch)
        if not compiled.fill_blocks(masking, blocks, count, self.words, rows):
            raise NoPackingError("it needs too much memory")
        return blocks


def _starts(counts: Ints) -> Int32s:
    return np.cumsum(np.append([0], counts), dtype=np.int32)


def _slots(start: Int32s, cells: int) -> tuple[Int32s, Int32s]:
    """Deal the options into blocks. Give each cell's first block, and each slot's option."""
    counts, by_start = np.bincount(start, minlength=cells), np.argsort(start, kind="stable")
    block_start = _starts(-(-counts // state.SLOTS))
    padding = state.SLOTS * block_start - _starts(counts)
    option = np.full(state.SLOTS * block_start[-1], -1, np.int32)
    option[np.arange(len(start)) + padding[start[by_start]]] = by_start
    return block_start, option


def _neighbors(guard_start: Int32s, guards: Int32s, places: int) -> tuple[Int32s, Int32s]:
    """Give each place's first neighbor, and them all: its best guards, and those that it guards."""
    cell = np.repeat(np.arange(len(guard_start) - 1, dtype=np.int32), np.diff(guard_start))
    is_near = np.arange(len(guards)) - guard_start[cell] < _NEIGHBORS
    one = np.append(cell[is_near], guards[is_near])
    other = np.append(guards[is_near], cell[is_near])
    return _starts(np.bincount(one, minlength=places)), other[np.argsort(one, kind="stable")]
