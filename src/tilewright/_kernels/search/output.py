"""Handing solutions to the caller."""

from tilewright._kernels.bits import bit, lowest_bit
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.state import Output, Search, Status


@routine
def _write_sorted(status: Status, chosen: Ints, length: int, output: Output) -> None:
    numbers, start = output.numbers, status.output_size
    words = (status.options >> 6) + 1
    if length * length < 4 * words:
        for k in range(length):
            position, place = output.position[chosen[k]], start + k
            while place > start and numbers[place - 1] > position:
                numbers[place] = numbers[place - 1]
                place -= 1
            numbers[place] = position
        status.work += length * length
    else:
        for k in range(length):
            position = output.position[chosen[k]]
            output.marks[position >> 6] |= bit(position)
        place = start
        for word in range(words):
            rest, output.marks[word] = output.marks[word], 0
            while rest:
                numbers[place] = 64 * word + lowest_bit(rest)
                rest &= rest - 1
                place += 1
        status.work += 8 * length + 2 * words
    numbers[start + length] = -1
    status.output_size = start + length + 1


@inline
def record_solution(search: Search, status: Status, length: int) -> None:
    """Count the first `length` chosen options as a solution, and list it if that is wanted."""
    status.found += 1
    if status.listing:
        _write_sorted(status, search.chosen, length, search.output)
        if status.found >= status.wanted or status.output_size >= status.output_limit:
            status.deadline = 0
