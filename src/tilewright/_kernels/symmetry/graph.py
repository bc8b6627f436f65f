"""Making the graph of a problem, and writing it down in a given order."""

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.sparse import is_alive
from tilewright._kernels.search.state import Probe
from tilewright._kernels.symmetry.state import PARTIAL, REMAINDER, Canon

_TAKEN, _LIVE = 2, 1


@inline
def _add(c: Canon, source: int, first_key: int, second_key: int, degree: int) -> int:
    graph, status = c.graph, c.status[0]
    vertex = status.vertices
    graph.source[vertex], graph.start[vertex + 1] = source, degree
    graph.keys[2 * vertex], graph.keys[2 * vertex + 1] = first_key, second_key
    status.vertices += 1
    return int(vertex)


@inline
def _is_shown(c: Canon, probe: Probe, option: int) -> bool:
    return bool(c.status[0].shows != REMAINDER or is_alive(probe.sparse, option))


@routine
def _add_points(c: Canon, probe: Probe) -> None:
    graph, status, matrix, sets = c.graph, c.status[0], probe.matrix, probe.sparse
    holders, items = graph.point_vertex, status.items  # until each point has its vertex
    for point in range(status.points):
        holders[point] = 0
    for option in range(status.options):
        if _is_shown(c, probe, option):
            for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                holders[graph.entry_point[entry]] += 1
    if status.shows == REMAINDER:  # An item whose holders all agree on its color is idle.
        for point in range(items, status.points):
            if holders[point] and holders[point] == sets.size[graph.point_item[point]]:
                holders[graph.point_item[point]] = -1
    for item in range(items):
        plain, holders[item] = holders[item], -1
        if status.shows != REMAINDER:
            holders[item] = _add(c, item, graph.item_label[item], 0, plain)
        elif plain >= 0 and (sets.need[item] > 0 or max(0, sets.room[item]) < sets.size[item]):
            need, room = max(0, sets.need[item]), min(sets.room[item], sets.size[item])
            holders[item] = _add(c, item, need, room, plain)
    status.first_color = status.vertices
    for point in range(items, status.points):
        degree, holders[point], owner = holders[point], -1, holders[graph.point_item[point]]
        if degree and owner >= 0:
            holders[point] = _add(c, point, 0, 0, degree + 1)
            graph.start[owner + 1] += 1
    status.first_option = status.vertices


@routine
def build(c: Canon, probe: Probe, taken: int) -> None:
    """So many options of `probe.chosen` are taken."""
    graph, status, matrix = c.graph, c.status[0], probe.matrix
    status.vertices = graph.start[0] = 0
    _add_points(c, probe)
    start, neighbors, cursor = graph.start, graph.neighbors, c.partition.place
    for vertex in range(status.first_option):
        cursor[vertex] = start[vertex]
        start[vertex + 1] += start[vertex]
    for vertex in range(status.first_color, status.first_option):
        owner = graph.point_vertex[graph.point_item[graph.source[vertex]]]
        neighbors[cursor[vertex]], neighbors[cursor[owner]] = owner, vertex
        cursor[vertex] += 1
        cursor[owner] += 1
    for option in range(status.options):
        if _is_shown(c, probe, option):
            key = 0 if status.shows == REMAINDER else 3 * graph.option_label[option]
            key += _LIVE if status.shows == PARTIAL and is_alive(probe.sparse, option) else 0
            vertex = graph.option_vertex[option] = _add(c, option, key, 0, 0)
            end = start[vertex]
            for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                point = graph.point_vertex[graph.entry_point[entry]]
                if point >= 0:
                    neighbors[end], neighbors[cursor[point]] = point, vertex
                    cursor[point] += 1
                    end += 1
            start[vertex + 1] = end
    if status.shows != REMAINDER:
        for k in range(taken):
            graph.keys[2 * graph.option_vertex[probe.chosen[k]]] += _TAKEN
    status.work += 10 * (status.points + status.options + start[status.vertices])


@routine
def write_form(c: Canon, order: Ints, at: int) -> int:
    """Write the graph with its vertices numbered by their places. Return where that ends.

    An item gives its keys. A color gives its item. An option gives its key and its points.
    """
    graph, status, form, cursor = c.graph, c.status[0], c.form, c.partition.sorting
    form[at], form[at + 1] = status.first_color, status.first_option
    at += 2
    for place in range(status.vertices):
        vertex = order[place]
        if place < status.first_color:
            form[at], form[at + 1] = graph.keys[2 * vertex], graph.keys[2 * vertex + 1]
            at += 2
        elif place < status.first_option:
            cursor[vertex] = at
            at += 1
        else:
            degree = graph.start[vertex + 1] - graph.start[vertex]
            form[at], form[at + 1], cursor[vertex] = graph.keys[2 * vertex], degree, at + 2
            at += 2 + degree
    for place in range(status.first_option):
        vertex = order[place]
        for k in range(graph.start[vertex], graph.start[vertex + 1]):
            other = graph.neighbors[k]
            if other > vertex:
                form[cursor[other]] = place
                cursor[other] += 1
    status.work += 4 * (status.vertices + graph.start[status.vertices])
    return at
