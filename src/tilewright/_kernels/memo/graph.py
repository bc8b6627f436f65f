"""Making the graph of a sweep from the edges of its stages, and dividing it in two."""

from tilewright._kernels.bits import MIXER, shift_down
from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.layout import Float64s, Int32s, Int64s, Ints
from tilewright._kernels.memo.state import Edges, KeyRules, Links, Vertices
from tilewright._kernels.spans import prefetch

_LOOK_AHEAD = 16


@inline
def excess(key: int, label: int, singles: int, slack: int, guards: int) -> int:
    """It is 0 just if the sum of the two covers no item too often. Bits above a key are ignored."""
    return key & label & singles | key + label + slack & guards


@kernel
def pack_edges(edges: Edges, count: int, labels: Int64s, bits: int, packed: Links) -> None:
    """Turn the edges from a run of nodes, which begins at the first's source, into links."""
    node, base = 0, edges.source[0]
    for edge in range(count):
        while node <= edges.source[edge] - base:
            packed.first[node] = edge
            node += 1
        packed.links[edge] = edges.target[edge] << bits | labels[edges.move[edge]]
    packed.first[node] = count


@inline
def _twin(level: Links, vertex: int, slots: Ints, slot_bits: int) -> int:
    """Find the vertex of the level that has the same links, or else enter this one."""
    first, length, mixed = level.first[vertex], level.first[vertex + 1] - level.first[vertex], 0
    for link in range(first, first + length):
        mixed = (mixed ^ level.links[link]) * MIXER
        mixed ^= shift_down(mixed, 29)
    code = shift_down(mixed * MIXER, 33)
    slot = code >> 31 - slot_bits
    while slots[slot]:
        if slots[slot] >> 32 == code:
            other = (slots[slot] & (1 << 32) - 1) - 1
            difference = level.first[other + 1] - level.first[other] ^ length
            for link in range(0 if difference else length):
                difference |= level.links[level.first[other] + link] ^ level.links[first + link]
            if not difference:
                return int(other)
        slot = slot + 1 & (1 << slot_bits) - 1
    slots[slot] = code << 32 | vertex + 1
    return vertex


@kernel
def add_vertices(
    rules: KeyRules,
    packed: Links,
    nodes: int,
    later: Int64s,
    ways: Int64s,
    level: Links,
    base: int,
    count: int,
    slots: Int64s,
    slot_bits: int,
    to_end: Float64s,
) -> int:
    """Add the vertices that a run of nodes needs to a level, which has `count` from `base` on.

    A node's *way* is the link that stands for it, or -1 if it cannot reach the end. `later` has
    those of the next layer, and `ways` gets those of the run. Return the level's new count.
    """
    rule = rules[0]
    bits, singles, slack, guards = rule.bits, rule.singles, rule.slack, rule.guards
    key_mask, last = (1 << bits) - 1, packed.first[nodes] - 1
    for node in range(nodes):
        start = end = level.first[count]
        for edge in range(packed.first[node], packed.first[node + 1]):
            prefetch(later, packed.links[min(edge + _LOOK_AHEAD, last)] >> bits)
            way, label = later[packed.links[edge] >> bits], packed.links[edge] & key_mask
            level.links[end] = way + label
            end += (way >= 0) & (excess(way, label, singles, slack, guards) == 0)
        if end - start < 2:
            ways[node] = level.links[start] if end > start else -1
            continue
        level.first[count + 1] = end
        vertex = _twin(level, count, slots, slot_bits)
        ways[node] = base + vertex << bits
        if vertex == count:
            paths = 0.0
            for link in range(start, end):
                paths += to_end[level.links[link] >> bits]
            to_end[base + vertex] = paths
            count += 1
    return count


@kernel
def choose_sides(
    level: Links,
    base: int,
    first: int,
    stop: int,
    bits: int,
    bias: float,
    vertices: Vertices,
    arrivals: Int32s,
) -> None:
    """Give each vertex of a range to the end that fewer paths lead to. Levels go from the start.

    Along a link the paths to the start never get fewer, nor those to the end more. So no link leads
    from the back to the front. `arrivals` counts the links that come to each vertex from the front.
    """
    for vertex in range(base + first, base + stop):
        paths = vertices.to_start[vertex]
        is_front = paths <= bias * vertices.to_end[vertex]
        vertices.is_front[vertex] = is_front
        for link in range(level.first[vertex - base], level.first[vertex - base + 1]):
            target = level.links[link] >> bits
            vertices.to_start[target] += paths
            arrivals[target] += is_front


@kernel
def turn_links(
    level: Links,
    base: int,
    first: int,
    stop: int,
    bits: int,
    turns: int,
    vertices: Vertices,
    kept: Links,
    turned: Links,
) -> None:
    """Move the links within the front to `turned`, reversed, and the others to `kept`.

    `turned` is for all vertices. Its `first` starts at each one's end, and counts down.
    """
    key_mask, end = (1 << bits) - 1, kept.first[first]
    for vertex in range(base + first, base + stop):
        turn = turns - vertex if vertices.is_front[vertex] else vertex
        for link in range(level.first[vertex - base], level.first[vertex - base + 1]):
            target = level.links[link] >> bits
            if vertices.is_front[target]:
                turned.first[target] -= 1
                turned.links[turned.first[target]] = vertex << bits | level.links[link] & key_mask
                vertices.last_use[vertex] = max(vertices.last_use[vertex], turns - target)
            else:
                kept.links[end] = level.links[link]
                end += 1
                vertices.last_use[target] = max(vertices.last_use[target], turn)
        kept.first[vertex - base + 1] = end
