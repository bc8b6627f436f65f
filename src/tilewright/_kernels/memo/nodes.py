"""Making the moves of a layer's nodes, and merging the nodes that they lead to.

The table holds 31 bits of a node's hash above its number plus one. The hash only finds
candidates: nodes are always compared whole.
"""

from tilewright._kernels.bits import MIXER, lowest_bit, shift_down
from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.lanes import load, splat, zero_lanes
from tilewright._kernels.layout import LANES, Int64s, Ints
from tilewright._kernels.memo.state import Edges, Layer, Stage
from tilewright._kernels.spans import prefetch

_HASH_BITS = 31
_NUMBER_BITS = 32
_LOOK_AHEAD = 12


@inline
def _is_cut_off(stage: Stage, words: int, states: Ints, state: int) -> bool:
    for word in range(1, words):
        uncovered = stage.words[word].watched & ~states[state + word]
        while uncovered:
            position = 2 * (64 * word + lowest_bit(uncovered))
            uncovered &= uncovered - 1
            group, end, free = stage.watch[position], stage.watch[position + 1], 0
            stage.shape[0].work += 6 * words
            while group < end and not free:
                clash = splat(0)
                for other in range(1, words):
                    masks = load(stage.supports, group * words + other * LANES)
                    clash = clash | masks & splat(states[state + other])
                free = zero_lanes(clash)
                group += LANES
            if not free:
                return True
    return False


@inline
def _expand(
    stage: Stage, words: int, old: Layer, node: int, stop: int, edges: Edges, made: Ints, room: int
) -> tuple[int, int]:
    shape, size, count = stage.shape[0], words - 1, 0
    moves, stride, has_keys = shape.moves, shape.stride, shape.key_bits > 0
    while node < stop and count + moves <= room:
        state = node * size - 1
        shape.work += 20 + (size * moves >> 1)
        for group in range(0, 0 if has_keys and not old.length[node] else moves, LANES):
            clash = splat(0)
            for word in range(1, words):
                bits, masks = old.nodes[state + word], stage.words[word]
                bits |= bits + masks.to_full & masks.guards
                clash = clash | load(stage.clashes, word * stride + group) & splat(bits)
            free = zero_lanes(clash) & (1 << min(LANES, moves - group)) - 1
            while free:
                move = group + lowest_bit(free)
                free &= free - 1
                shape.work += 8 * words
                new, short = count * size - 1, 0
                for word in range(1, words):
                    masks, place = stage.words[word], move * words + word
                    bits = old.nodes[state + word] + stage.adds[place] | stage.sets[place]
                    short |= masks.wanted & ~(bits + masks.to_enough)
                    made[new + word] = bits & masks.kept
                edges.source[count], edges.move[count] = node, move
                count += not (short or (move and _is_cut_off(stage, words, made, new)))
        node += 1
    return node, count


@inline
def _hash(nodes: Ints, node: int, size: int) -> int:
    mixed = 0
    for word in range(size):
        mixed = (mixed ^ nodes[node * size + word]) * MIXER
        mixed = (mixed ^ shift_down(mixed, 29)) * MIXER
    return shift_down(mixed, 64 - _HASH_BITS)


@inline
def _merge(
    size: int, made: Ints, count: int, target: Ints, table: Ints, bits: int, nodes: Ints, known: int
) -> int:
    down, mask = _HASH_BITS - bits, (1 << bits) - 1
    for edge in range(count):
        target[edge] = _hash(made, edge, size)
    for edge in range(count):
        prefetch(table, target[min(edge + _LOOK_AHEAD, count - 1)] >> down)
        code = target[edge]
        slot = code >> down
        while True:
            held = table[slot]
            node = (held & (1 << _NUMBER_BITS) - 1) - 1
            if held == 0:
                node, known = known, known + 1
                table[slot] = code << _NUMBER_BITS | known
                for word in range(size):
                    nodes[node * size + word] = made[edge * size + word]
                break
            if held >> _NUMBER_BITS == code:
                difference = 0
                for word in range(size):
                    difference |= nodes[node * size + word] ^ made[edge * size + word]
                if not difference:
                    break
            slot = slot + 1 & mask
        target[edge] = node
    return known


@kernel
def expand(
    stage: Stage, old: Layer, first: int, stop: int, edges: Edges, made: Int64s, room: int
) -> tuple[int, int]:
    """List the moves from nodes while there is room. Return the next node and the edges."""
    if stage.shape[0].words == 2:  # The usual size gets code of its own.
        return _expand(stage, 2, old, first, stop, edges, made, room)
    return _expand(stage, stage.shape[0].words, old, first, stop, edges, made, room)


@kernel
def merge(
    size: int,
    made: Int64s,
    count: int,
    edges: Edges,
    table: Int64s,
    bits: int,
    nodes: Int64s,
    known: int,
) -> int:
    """Find or add the target of each edge, in a table of 2**bits. Return the nodes now known."""
    if size == 1:
        return _merge(1, made, count, edges.target, table, bits, nodes, known)
    return _merge(size, made, count, edges.target, table, bits, nodes, known)


@kernel
def rehash(old: Int64s, old_bits: int, table: Int64s, bits: int) -> None:
    for place in range(1 << old_bits):
        if old[place]:
            slot = old[place] >> _NUMBER_BITS + _HASH_BITS - bits
            while table[slot]:
                slot = slot + 1 & (1 << bits) - 1
            table[slot] = old[place]


@kernel
def sort_edges(edges: Edges, count: int, nodes: int, grouped: Edges) -> None:
    """Group edges by their targets. The result's `target` must start as zeros."""
    for edge in range(count):
        grouped.target[edges.target[edge]] += 1
    for node in range(nodes):
        grouped.target[node + 1] += grouped.target[node]
    for edge in range(count - 1, -1, -1):
        place = grouped.target[edges.target[edge]] - 1
        grouped.target[edges.target[edge]] = place
        grouped.source[place], grouped.move[place] = edges.source[edge], edges.move[edge]
