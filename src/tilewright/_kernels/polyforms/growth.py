"""The steps that every walk through the shapes shares."""

from tilewright._kernels.jit import inline
from tilewright._kernels.polyforms.state import Growth, Level, Status


@inline
def is_mine(status: Status, depth: int) -> bool:
    """Tell whether the next node at a depth belongs to this part."""
    if depth != status.split_depth:
        return True
    status.dealt += 1
    return (status.dealt - 1) & (status.parts - 1) == status.part


@inline
def queue_neighbors(growth: Growth, origin: int, degree: int, cell: int, end: int) -> int:
    """Queue a cell's fresh neighbors, and return the new end of the queue."""
    for k in range(degree):
        near = cell + growth.steps[origin * degree + k]
        growth.queue[end] = near
        end += growth.fresh[near]
        growth.fresh[near] = 0
    return end


@inline
def unqueue(growth: Growth, start: int, end: int) -> None:
    for place in range(start, end):
        growth.fresh[growth.queue[place]] = 1


@inline
def descend(growth: Growth, level: Level, depth: int, end: int) -> Level:
    child: Level = growth.levels[depth + 1]
    child.cursor, child.end = level.cursor, end
    return child
