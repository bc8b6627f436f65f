"""Placements that cut off a cell, and so are in no tiling.

This asks only whether the cell can still be covered, never how large its region is, so it is
sound for hinged and disconnected pieces too.
"""

import numpy as np

from tilewright._engine.symmetry.placements import PAD
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tiling.placements import Placements

_MOST_WORDS = 30_000_000  # Past this, finding them would cost more than the search saves.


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
    left = ~np.bitwise_or.reduce(holders[placements.cells], axis=1).T.copy()
    alive = np.ones(count, dtype=bool)
    for cell in required.tolist():
        alive &= (np.bitwise_or.reduce(left & holders[cell, :, None]) != 0) | holds[cell, :count]
    return alive
