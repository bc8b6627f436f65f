"""Carrying counts along edges, and tracing ranks back. The caller allows enough limbs."""

from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.layout import Int32s, Int64s, Ints
from tilewright._kernels.memo.state import LIMB_BITS, LIMB_MASK, Edges, Layer, Stage


@inline
def _add(sums: Ints, at: int, limbs: int, terms: Ints, start: int, given: int, carry: int) -> None:
    for limb in range(limbs):
        carry += sums[at + limb] + (terms[start + limb] if limb < given else 0)
        sums[at + limb] = carry & LIMB_MASK
        carry >>= LIMB_BITS


@inline
def _key_masks(stage: Stage, move: int) -> tuple[int, int, int, int, int, int, int, int]:
    word, place = stage.words[0], move * stage.shape[0].words
    clash, sets, adds = stage.clashes[move], stage.sets[place], stage.adds[place]
    return clash, sets, adds, word.to_full, word.guards, word.to_enough, word.wanted, word.kept


@inline
def _moved(masks: tuple[int, int, int, int, int, int, int, int], key: int) -> tuple[int, bool]:
    """Return the key after a move, and whether the move is allowed."""
    clash, sets, adds, to_full, guards, to_enough, wanted, kept = masks
    new = key + adds | sets
    faults = (key | key + to_full & guards) & clash | wanted & ~(new + to_enough)
    return new & kept, faults == 0


@inline
def _carry(stage: Stage, move: int, old: Layer, source: int, entries: Ints, end: int) -> int:
    """Append the entries of one limb that a node's become by a move. Return the new end."""
    masks, key_mask = _key_masks(stage, move), (1 << stage.shape[0].key_bits) - 1
    clash, sets, _, _, guards, _, wanted, kept = masks
    places = range(old.start[source], old.start[source] + old.length[source])
    if guards | wanted | ~kept == 0:
        for place in places:
            value = old.entries[place]
            entries[end] = value | sets
            end += value & clash == 0
        return end
    for place in places:
        value = old.entries[place]
        key, allowed = _moved(masks, value & key_mask)
        entries[end] = value & ~key_mask | key
        end += allowed
    return end


@inline
def _keeps_keys_apart(stage: Stage, move: int) -> bool:
    clash, sets, _, _, _, _, _, kept = _key_masks(stage, move)
    return sets & ~clash | ~kept == 0


@inline
def _pull_narrow(
    stage: Stage, edges: Edges, node: int, old: Layer, entries: Ints, start: int, sums: Ints
) -> int:
    key_mask = (1 << stage.shape[0].key_bits) - 1
    first, stop, end = edges.target[node], edges.target[node + 1], start
    if stop - first == 1 and _keeps_keys_apart(stage, edges.move[first]):
        return _carry(stage, edges.move[first], old, edges.source[first], entries, start)
    for edge in range(first, stop):
        carried = _carry(stage, edges.move[edge], old, edges.source[edge], entries, end)
        for place in range(end, carried):
            value = entries[place]
            key = value & key_mask
            before = sums[key]
            sums[key] = before + value - key
            entries[end] = key
            end += before == 0
    for place in range(start, end):
        key = entries[place]
        entries[place], sums[key] = sums[key] | key, 0
    return end


@kernel
def push(edges: Edges, count: int, terms: Int64s, old_limbs: int, sums: Int64s, limbs: int) -> None:
    """Add each source's count to its target's, where keys have no bits."""
    for edge in range(count):
        source, target = edges.source[edge], edges.target[edge]
        _add(sums, target * limbs, limbs, terms, source * old_limbs, old_limbs, 0)


@kernel
def pull(
    stage: Stage,
    edges: Edges,
    first: int,
    stop: int,
    old: Layer,
    old_limbs: int,
    new: Layer,
    limbs: int,
    sums: Int64s,
) -> int:
    """Write the entries of a range of nodes, from the start of the result's. Return how many.

    The table has limbs for every key, and is zero before and after. With several limbs its lowest
    bit marks a key as met. The result needs room for the entries of one old node beyond its own.
    """
    key_mask = (1 << stage.shape[0].key_bits) - 1
    end = 0
    for node in range(first, stop):
        start = end
        if limbs == 1:
            end = _pull_narrow(stage, edges, node, old, new.entries, start, sums)
            new.start[node], new.length[node] = start, end - start
            continue
        for edge in range(edges.target[node], edges.target[node + 1]):
            source, move = edges.source[edge], _key_masks(stage, edges.move[edge])
            for entry in range(old.start[source], old.start[source] + old.length[source]):
                old_key = old.entries[entry * old_limbs] & key_mask
                key, allowed = _moved(move, old_key)
                if allowed:
                    is_new = ~sums[key * limbs] & 1
                    new.entries[end * limbs] = key
                    end += is_new
                    place = entry * old_limbs
                    _add(sums, key * limbs, limbs, old.entries, place, old_limbs, is_new - old_key)
        new.start[node], new.length[node] = start, end - start
        for entry in range(start, end):
            key = new.entries[entry * limbs]
            sums[key * limbs] += key - 1
            for limb in range(limbs):
                new.entries[entry * limbs + limb] = sums[key * limbs + limb]
                sums[key * limbs + limb] = 0
    return end


@inline
def _try_to_subtract(ranks: Ints, at: int, limbs: int, terms: Ints, start: int, key: int) -> bool:
    """Take an entry's count off a rank, unless the rank is the less."""
    borrow = key
    for limb in range(limbs):
        borrow = borrow + ranks[at + limb] - terms[start + limb] >> LIMB_BITS
    if borrow < 0 and ranks[at + limbs] == 0:
        return False
    borrow = key
    for limb in range(limbs + 1):
        borrow += ranks[at + limb] - (terms[start + limb] if limb < limbs else 0)
        ranks[at + limb] = borrow & LIMB_MASK
        borrow >>= LIMB_BITS
    return True


@kernel
def trace(
    stage: Stage,
    edges: Edges,
    old: Layer,
    limbs: int,
    states: Int64s,
    count: int,
    size: int,
    moves: Int32s,
) -> None:
    """Step each walker back into a layer, and note the move by which it came.

    A walker is `size` words: its node, its key, and then its rank among the paths to that state,
    laid out as an entry with a key of 0, in at least one limb more than the layer's.
    """
    key_mask = (1 << stage.shape[0].key_bits) - 1
    for walker in range(count):
        at = walker * size
        edge, moves[walker] = edges.target[states[at]], -1
        while moves[walker] < 0:
            source, move = edges.source[edge], _key_masks(stage, edges.move[edge])
            for entry in range(old.start[source], old.start[source] + old.length[source]):
                old_key = old.entries[entry * limbs] & key_mask
                key, allowed = _moved(move, old_key)
                if not allowed or key != states[at + 1]:
                    continue
                if not _try_to_subtract(states, at + 2, limbs, old.entries, entry * limbs, old_key):
                    states[at], states[at + 1], moves[walker] = source, old_key, edges.move[edge]
                    break
            edge += 1
