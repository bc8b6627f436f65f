"""A whole stage in one call, where it is so small that Python's share would outweigh it."""

from tilewright._kernels.bits import bit_length
from tilewright._kernels.jit import kernel
from tilewright._kernels.memo.counts import pull, push
from tilewright._kernels.memo.nodes import expand, merge, sort_edges
from tilewright._kernels.memo.state import Layer, Scratch, Stage


@kernel
def small_stage(
    stage: Stage,
    old: Layer,
    nodes: int,
    limbs: int,
    scratch: Scratch,
    new: Layer,
    most_edges: int,
    most_words: int,
) -> tuple[int, int, int, int]:
    """Make the next layer. Return its nodes and entries, and the edges and entries that were read.

    The nodes are -1 if the edges, or the words of the entries, might pass their bounds.
    """
    edges, grouped = scratch.edges, scratch.grouped
    reached, count = expand(stage, old, 0, nodes, edges, scratch.made, most_edges)
    has_keys, reads = stage.shape[0].key_bits > 0, 0
    for edge in range(count * has_keys):
        reads += old.length[edges.source[edge]]
    if reached < nodes or max(reads, count) * limbs >= most_words:
        return -1, 0, 0, 0
    bits, size = bit_length(count + (count >> 1)), stage.shape[0].words - 1
    for slot in range(1 << bits):
        scratch.slots[slot] = 0
    known = merge(size, scratch.made, count, edges, scratch.slots, bits, new.nodes, 0)
    if not has_keys:
        for word in range(known * limbs):
            new.entries[word] = 0
        push(edges, count, old.entries, limbs, new.entries, limbs)
        return known, known, count, 0
    for node in range(known + 1):
        grouped.target[node] = 0
    sort_edges(edges, count, known, grouped)
    return known, pull(stage, grouped, 0, known, old, limbs, new, limbs, scratch.sums), count, reads
