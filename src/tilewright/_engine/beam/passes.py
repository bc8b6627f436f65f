"""One pass of the beam search, and the scores by which it keeps packings."""

from typing import NamedTuple

import numpy as np

from tilewright._engine.beam.board import Board
from tilewright._engine.running.chance import SeededRandom
from tilewright._kernels import compiled
from tilewright._kernels.beam import state
from tilewright._kernels.layout import Ints

_UNIT = 4096  # Scores are whole numbers, so that every machine adds them alike.


class Weights(NamedTuple):
    """What a move earns. It is roughly the logarithm of how much easier it leaves the rest."""

    area: float = 0.8  # for its cells, over those of the mean piece
    largeness: float = 0.8  # for the logarithm of its piece's size
    awkwardness: float = 1.0  # for that of how seldom its piece has fitted
    plenty: float = 0.9  # for that of the copies which its piece had left
    smoothness: float = 0.6  # for shortening the front, by the side of the mean piece
    noise: float = 0.1


class Scores:
    """It learns from all passes how often each piece fits."""

    def __init__(self, board: Board, chance: SeededRandom) -> None:
        self._board, self._chance, arrays = board, chance, board.arrays
        self.tried, self.fitted = np.ones((2, len(board.copies)), np.int64)
        self._slot = np.repeat(np.arange(len(board.option)), np.diff(arrays.piece_start))
        holders = np.bincount(arrays.pieces, minlength=len(board.copies))
        self._sizes = np.bincount(arrays.pieces, board.size[self._slot], len(holders)) / holders
        self._mean_size = board.size[board.option >= 0].mean()
        if len(holders) and board.copies @ self._sizes >= board.cells:
            copies = np.minimum(board.copies, board.cells / self._sizes)
            self._mean_size = np.average(self._sizes, weights=copies)

    def of(self, weights: Weights) -> tuple[Ints, Ints, int]:
        """Give the scores by slot, by the copies left, and for one contact."""
        board, edge = self._board, weights.smoothness / np.sqrt(self._mean_size)
        by_piece = weights.largeness * np.log(self._sizes)
        by_piece += weights.awkwardness * np.log(self.tried / self.fitted)
        gain = weights.area * board.size / self._mean_size
        gain += np.bincount(self._slot, by_piece[board.arrays.pieces], len(gain))
        gain += weights.noise * self._chance.fractions(len(gain))
        copy_gain = weights.plenty * np.log(np.arange(board.copies.max(initial=0) + 1).clip(1))
        whole_edge = round(_UNIT * edge)
        return _whole(gain) - whole_edge * board.rim_size, _whole(copy_gain), 2 * whole_edge


def _whole(scores: Ints) -> Ints:
    return (_UNIT * scores).round().astype(np.int32)


def most_levels(board: Board) -> int:
    is_option = board.option >= 0
    by_cells = board.cells // int(board.size[is_option].min())
    has_pieces = np.diff(board.arrays.piece_start)[is_option].all()
    return min(by_cells, int(board.copies.sum())) if has_pieces else by_cells


def bytes_per_width(board: Board) -> int:
    states = 2 * (8 * (state.HEAD + board.words + board.cell_words) + 2 * len(board.copies))
    return states + 8 * (most_levels(board) + 2 * state.OFFERED + 6)


class Pass:
    """It fills the board once, keeping `width` packings. `options` is the solution, if any."""

    def __init__(self, board: Board, scores: Scores, weights: Weights, width: int) -> None:
        self._board, statuses = board, np.zeros(1, state.STATUS)
        self._status = status = statuses[0]
        gain, copy_gain, status["contact"] = scores.of(weights)
        status["cell_words"], status["words"] = board.cell_words, board.words
        status["pieces"], status["cutoff"] = len(board.copies), state.NO_CUTOFF
        status["width"], status["table_size"] = width, 1 << (2 * width - 1).bit_length()
        at_one_cell = state.SLOTS * np.diff(board.arrays.blocks.block_start).max()
        moves, move_scores = np.empty((2, state.OFFERED * width + at_one_cell + 1), np.int64)
        empty = _empty_packing(board)
        self._arrays = arrays = state.Beam(
            board=board.arrays,
            gain=gain,
            copy_gain=copy_gain,
            states=np.empty(2 * width * len(empty), np.int64),
            copies=np.empty(2 * width * len(board.copies), np.int16),
            links=np.empty(1 + width * most_levels(board), np.int64),
            picked_moves=np.empty(width, np.int64),
            picked_scores=np.empty(width, np.int64),
            moves=moves,
            scores=move_scores,
            seen=np.empty(status["table_size"], np.int64),
            bins=np.empty(state.BINS, np.int32),
            contacts=np.empty(state.SLOTS, np.int64),
            tried=scores.tried,
            fitted=scores.fitted,
            status=statuses,
        )
        arrays.states[: len(empty)], arrays.copies[: len(board.copies)] = empty, board.copies
        self.is_over = False
        self.options: Ints | None = None

    @property
    def has_dropped(self) -> bool:
        """Whether a wider pass would meet other packings."""
        return bool(self._status["has_dropped"])

    def advance(self, work: int) -> int:
        """Go on for about so much work, and return how much it was."""
        status = self._status
        before, outcome = int(status["work"]), compiled.beam_slice(self._arrays, work)
        self.is_over = outcome != state.RUNNING
        if outcome == state.FOUND:
            link, slots = int(status["first_link"] + status["size"]), []
            while link:
                link, slot = divmod(int(self._arrays.links[link]), 2**32)
                slots.append(slot)
            self.options = self._board.option[slots]
        return int(status["work"]) - before


def _empty_packing(board: Board) -> Ints:
    covered, corners = np.zeros(64 * board.words, bool), np.zeros(64 * board.cell_words, bool)
    covered[board.cells : len(corners)] = True
    corners[: board.cells] = np.diff(board.arrays.guard_start) == 0
    bits = np.packbits(np.append(covered, corners), bitorder="little").view("<i8")
    return np.append(np.zeros(state.HEAD, np.int64), bits)
