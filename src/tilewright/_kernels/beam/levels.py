"""The beam search: each level lays one more option, in the packings that look best."""

from tilewright._kernels.beam.state import (
    BINS,
    DIED_OUT,
    FOUND,
    HASH,
    HEAD,
    NO_CUTOFF,
    OFFERED,
    RUNNING,
    SCORE,
    SLOTS,
    Beam,
)
from tilewright._kernels.bits import LOW_HALF, bit, bit_length, lowest_bit, popcount, shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.lanes import load, popcounts, splat, store, zero_lanes

_AHEAD_OF_ALL = 2**62


@inline
def _stride(b: Beam) -> int:
    return int(HEAD + b.status[0].words + b.status[0].cell_words)


@inline
def _fitting(b: Beam, bits: int, block: int) -> int:
    """Give a bit for each slot whose option can be laid, in the bitset that begins at `bits`."""
    blocks, clashes = b.board.blocks, splat(0)
    for row in range(blocks.row_start[block], blocks.row_start[block + 1]):
        covered = splat(b.states[bits + blocks.row_word[row]])
        clashes = clashes | load(blocks.held, row * SLOTS) & covered
    return int(zero_lanes(clashes) & blocks.filled[block])


@inline
def _tightest_corner(b: Beam, bits: int, first_word: int) -> int:
    """Find the first corner with the fewest options that fit, or -1 if one has none."""
    status, blocks = b.status[0], b.board.blocks
    best, fewest, corners, rows = -1, _AHEAD_OF_ALL, bits + status.words, 0
    for word in range(first_word, status.cell_words):
        left = b.states[corners + word]
        while left and fewest:
            cell, left, count = 64 * word + lowest_bit(left), left & (left - 1), 0
            first, end = blocks.block_start[cell], blocks.block_start[cell + 1]
            for block in range(first, end):
                count += popcount(_fitting(b, bits, block))
            rows += 10 + blocks.row_start[end] - blocks.row_start[first]
            if count < fewest:
                best, fewest = cell, count
    status.work += 4 * rows
    return best if fewest else -1


@routine
def _keep_best(b: Beam) -> None:
    """Drop all but the best moves, as many as the width. Among nearly equal ones the first stay."""
    status = b.status[0]
    offered, room = status.offered, status.width
    low, high = _AHEAD_OF_ALL, NO_CUTOFF
    for k in range(offered):
        low, high = min(low, b.scores[k]), max(high, b.scores[k])
    shift = bit_length((high - low) // BINS)
    last = (high - low) >> shift
    for k in range(last + 1):
        b.bins[k] = 0
    for k in range(offered):
        b.bins[(b.scores[k] - low) >> shift] += 1
    while b.bins[last] < room:
        room -= b.bins[last]
        last -= 1
    kept = 0
    for k in range(offered):
        score = b.scores[k]
        level = (score - low) >> shift
        is_tied = (level == last) & (room > 0)
        b.scores[kept], b.moves[kept] = score, b.moves[k]
        kept += (level > last) | is_tied
        room -= is_tied
    status.offered, status.cutoff = kept, low + (last << shift)
    status.work += BINS + 10 * offered


@inline
def _offer(b: Beam, state: int, cell: int) -> None:
    """Score each option that fits at a corner, as a move from the level's newest state."""
    status, board, blocks = b.status[0], b.board, b.board.blocks
    head, copies, offered = state * _stride(b), state * status.pieces, status.offered
    for piece in range(status.pieces):
        b.tried[piece] += b.copies[copies + piece] > 0
    for block in range(blocks.block_start[cell], blocks.block_start[cell + 1]):
        fitting = _fitting(b, head + HEAD, block)
        if not fitting:
            continue
        contacts = splat(0)
        for row in range(blocks.row_start[block], blocks.row_start[block + 1]):
            covered = splat(b.states[head + HEAD + blocks.row_word[row]])
            contacts = contacts + popcounts(load(blocks.rim, row * SLOTS) & covered)
        store(b.contacts, 0, contacts)
        status.work += 40 + 20 * popcount(fitting)
        while fitting:
            lane, fitting = lowest_bit(fitting), fitting & (fitting - 1)
            slot = block * SLOTS + lane
            score = b.states[head + SCORE] + b.gain[slot] + status.contact * b.contacts[lane]
            for k in range(board.piece_start[slot], board.piece_start[slot + 1]):
                score += b.copy_gain[b.copies[copies + board.pieces[k]]]
                b.fitted[board.pieces[k]] += 1
            b.moves[offered], b.scores[offered] = status.size << 32 | slot, score
            offered += score > status.cutoff
    status.offered = offered
    if offered > OFFERED * status.width:
        _keep_best(b)


@inline
def _is_new(b: Beam, key: int) -> bool:
    """Packings that cover the same cells with the same pieces have the same future."""
    mask = b.status[0].table_size - 1
    at, key = shift_down(key, 20) & mask, key | 1
    while b.seen[at] and b.seen[at] != key:
        at = (at + 1) & mask
    is_new, b.seen[at] = not b.seen[at], key
    return is_new


@inline
def _lay(b: Beam, before: int, state: int, slot: int) -> None:
    """Make a state's bitsets and copies from those of another, with one more option."""
    status, board, blocks = b.status[0], b.board, b.board.blocks
    stride, pieces, cell_words = _stride(b), status.pieces, status.cell_words
    for k in range(HEAD, stride):
        b.states[state * stride + k] = b.states[before * stride + k]
    for k in range(pieces):
        b.copies[state * pieces + k] = b.copies[before * pieces + k]
    bits, block, lane = state * stride + HEAD, slot // SLOTS, slot % SLOTS
    corners, first, end = bits + status.words, blocks.row_start[block], blocks.row_start[block + 1]
    for row in range(first, end):
        word = blocks.row_word[row]
        if word >= cell_words:
            break
        b.states[bits + word] |= blocks.held[row * SLOTS + lane]
        # Guards are earlier cells, so theirs are up to date by now.
        known = b.states[corners + word] & ~b.states[bits + word]
        rim = blocks.rim[row * SLOTS + lane] & ~b.states[bits + word]
        status.work += 10 + 10 * popcount(rim)
        while rim:
            cell, rim, is_corner = 64 * word + lowest_bit(rim), rim & (rim - 1), 1
            for k in range(board.guard_start[cell], board.guard_start[cell + 1]):
                guard = board.guards[k]
                is_corner &= shift_down(b.states[bits + (guard >> 6)], guard & 63)
            known |= is_corner << (cell & 63)
        b.states[corners + word] = known
    for k in range(board.piece_start[slot], board.piece_start[slot + 1]):
        piece = board.pieces[k]
        b.copies[state * pieces + piece] -= 1
        if not b.copies[state * pieces + piece]:
            b.states[bits + cell_words + (piece >> 6)] |= bit(piece)
    status.work += 100 + 2 * stride + pieces


@routine
def _branch(b: Beam, state: int) -> bool:
    """Offer a new state's moves, and keep it if there are any. Return whether it is a solution."""
    status = b.status[0]
    bits, word = state * _stride(b) + HEAD, 0
    while word < status.cell_words and b.states[bits + word] == -1:
        word += 1
    if word == status.cell_words:
        unused = 0
        for piece in range(status.pieces):
            unused += b.copies[state * status.pieces + piece] > b.board.spare[piece]
        return not unused
    # The first open cell is a corner, whether or not it lay in a rim.
    b.states[bits + status.words + word] |= bit(lowest_bit(~b.states[bits + word]))
    cell = _tightest_corner(b, bits, word)
    if cell >= 0:
        _offer(b, state, cell)
        status.size += 1
    return False


@routine
def _next_level(b: Beam) -> None:
    status = b.status[0]
    if status.offered > status.width:
        _keep_best(b)
    status.has_dropped |= status.cutoff != NO_CUTOFF
    for k in range(status.offered):
        b.picked_moves[k], b.picked_scores[k] = b.moves[k], b.scores[k]
    for k in range(status.table_size):
        b.seen[k] = 0
    status.first_link_before = status.first_link
    status.first_link += status.size
    status.picked, status.made, status.offered, status.cutoff = status.offered, 0, 0, NO_CUTOFF
    status.level, status.size = status.level + 1, 0
    status.work += 100 + status.table_size


@kernel
def beam_slice(b: Beam, work: int) -> int:
    """Go on for so much work. A solution's last link is at `first_link + size`.

    At first the caller has made state 0, the empty packing.
    """
    status = b.status[0]
    end, stride = status.work + work, _stride(b)
    if not status.level:
        _branch(b, 0)
    while not status.level or status.work < end:
        if status.made == status.picked:
            if not status.offered:
                return DIED_OUT
            _next_level(b)
        move, score = b.picked_moves[status.made], b.picked_scores[status.made]
        status.made += 1
        status.work += 30
        half, slot = (status.level & 1) * status.width, move & LOW_HALF
        before, state = status.width - half + (move >> 32), half + status.size
        key = b.states[before * stride + HASH] + b.board.hashes[slot]
        if _is_new(b, key):
            b.states[state * stride + SCORE], b.states[state * stride + HASH] = score, key
            b.links[status.first_link + status.size] = move + (status.first_link_before << 32)
            _lay(b, before, state, slot)
            if _branch(b, state):
                return FOUND
    return RUNNING
