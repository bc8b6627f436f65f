"""Handing solutions to the caller."""

from tilewright._kernels.bits import bit, lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.state import Output, Search, Status
from tilewright._kernels.spans import RUN, copy_run


@routine
def _write_sorted(
    status: Status, chosen: Ints, length: int, output: Output, numbers: Ints, start: int
) -> None:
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


@inline
def _count_listed(status: Status, length: int) -> None:
    status.found += 1
    status.output_size += length + 1
    if status.found >= status.wanted or status.output_size >= status.output_limit:
        status.deadline = 0


@inline
def record_solution(search: Search, status: Status, length: int) -> None:
    """Count the first `length` chosen options as a solution, and list it if that is wanted."""
    if status.listing:
        output = search.output
        _write_sorted(status, search.chosen, length, output, output.numbers, status.output_size)
        _count_listed(status, length)
    else:
        status.found += 1


@inline
def prepare_merging(search: Search, status: Status, taken: int, options: int) -> None:
    """Sort what an endgame's solutions share, and find its own options' places in that."""
    shared, places = search.output.shared, search.endgame.places
    _write_sorted(status, search.chosen, taken, search.output, shared, 0)
    for option in range(options):
        low, size, name = 0, taken + 1, search.endgame.names[option]
        while size > 1:
            low += (size >> 1) * (shared[low + (size >> 1) - 1] < name)
            size -= size >> 1
        places[option] = low
    status.work += 20 * options


@inline
def record_merged(search: Search, status: Status, taken: int, solution: int) -> None:
    """List a solution of an endgame, if the options are not shuffled."""
    numbers, shared, game = search.output.numbers, search.output.shared, search.endgame
    offset, copied, length = status.output_size, 0, taken + popcount(solution)
    while True:
        # Each copy runs over, and the next one mends that. The end of `shared` is the last place.
        option = lowest_bit(solution)
        place = game.places[option] if solution else taken + 1
        while True:
            copy_run(numbers, offset + copied, shared, copied)
            if (copied := copied + RUN) >= place:
                break
        if not solution:
            break
        numbers[offset + place] = game.names[option]
        solution &= solution - 1
        offset, copied = offset + 1, place
    status.work += 20 + 5 * (length - taken) + (taken >> 2)
    _count_listed(status, length)
