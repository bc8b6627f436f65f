"""Placements that cut off a cell, and so are in no tiling.

This asks only whether the cell can still be covered, never how large its region is, so it is
sound for hinged and disconnected pieces too.
"""

import numpy as np

from tilewright._engine.symmetry.placements import PAD
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tiling.placements import Placements

_MOST_WORDS = 30_000_000  # Past this, finding them would cost more than the search saves.
_LIKELY_WORDS, _CELLS_AT_ONCE = 3, 8


def viable(placements: Placements) -> Ints:
    """Mark the placements that leave a way to cover each cell that must be covered."""
    board, count = placements.board, len(placements)
    required = np.flatnonzero(placements.required)
    words = (count + 63) // 64
    if count * words * (len(required) + placements.cells.shape[1]) > _MOST_WORDS:
        return np.ones(count, dtype=bool)

    # One row more than the cells, which stays empty, serves the padding.
    holds = np.zeros((len(board.cells) + 1, 64 * words), dtype=bool)
    holds[placements.cells, np.arange(count)[:, None]] = True
    holds[PAD] = False
    holders = np.packbits(holds, axis=1).view(np.uint64)
    left = ~np.bitwise_or.reduce(holders.take(placements.cells.T, axis=0))
    # Cells with the same holders ask the same, and those with the fewest rule out the most.
    cells = np.array([*{holders[k].tobytes(): k for k in required.tolist()}.values()], int)
    shares = np.bitwise_count(holders[cells]).astype(np.int32)
    order = np.argsort(shares.sum(axis=1))
    cells, fullest = cells[order], np.argsort(-shares[order])[:, :_LIKELY_WORDS]
    # A few words of a cell's holders mostly have one that is left.
    is_sure, by_word = holds[cells, :count], left.T.copy()
    for word in fullest.T:
        is_sure |= (by_word[word] & holders[cells, word, None]) != 0
    alive = np.ones(count, dtype=bool)
    for first in range(0, len(cells), _CELLS_AT_ONCE):
        some = slice(first, first + _CELLS_AT_ONCE)
        which, doubted = (alive & ~is_sure[some]).nonzero()
        ways = left.take(doubted, axis=0) & holders[cells[some]].take(which, axis=0)
        alive[doubted[~ways.any(axis=1)]] = False
    return alive
