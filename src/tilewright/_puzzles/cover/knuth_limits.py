"""The numbers that Knuth's programs DLX2, DLX3 and DLX5 can take."""

import heapq
from collections import Counter
from typing import Any

from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem, storage_of

MAX_BOUND = 9_999_999

_MAX_TOTAL_COST = 2**64 - 2
_BYTES_PER_COLUMN = 9  # His buffer for a line is this many times `max_cols`.
_LONGEST_COST = 21

_Bounds = dict[Any, tuple[int, int]]


def cut_bounds(problem: Problem) -> _Bounds:
    """Replace the bounds that are too long: no item is covered more often than it has options."""
    long = {item: bounds for item, bounds in problem.primary.items() if bounds[1] > MAX_BOUND}
    if not long:
        return {}
    uses = Counter(i for option in problem.options.values() for i in option.items if i in long)
    for item, (least, _) in long.items():
        least = min(least, uses[item] + 1)
        long[item] = least, max(least, uses[item], 1)
        if long[item][1] > MAX_BOUND:
            raise InputError(
                f"item {quote(item)} needs a bound of {long[item][1]:,}, "
                f"but Knuth's programs read bounds up to {MAX_BOUND:,}"
            )
    return long


def check_costs(problem: Problem, primary: _Bounds) -> None:
    if not storage_of(problem).costs:
        return
    if _has_multiplicities(primary):
        raise InputError("none of Knuth's programs reads both costs and multiplicities")
    if any(cost < 0 or isinstance(cost, float) for cost in storage_of(problem).costs.values()):
        raise InputError("Knuth's DLX5 reads only costs that are whole numbers from 0")
    costs = (option.cost for option in problem.options.values())
    if (total := sum(heapq.nlargest(len(problem.primary), costs))) > _MAX_TOTAL_COST:
        raise InputError(
            f"a solution might cost as much as {total:,}, but Knuth's DLX5 adds costs in 64 bits"
        )


def size_note(problem: Problem, primary: _Bounds, secondaries: int, item_line: str) -> str | None:
    """Name the constants to raise. They are made to be changed, so they are no cause to refuse."""
    program, columns, nodes = "DLX5" if storage_of(problem).costs else "DLX2", 100_000, 10_000_000
    if _has_multiplicities(primary):
        program, columns, nodes = "DLX3", 10_000, 100_000_000
    items = len(primary) + secondaries
    # An option is at most the item line with a color on each secondary item, and a cost.
    longest = len(item_line.encode()) + 2 * secondaries + _LONGEST_COST
    needed_columns = max(items + 2, longest // _BYTES_PER_COLUMN + 1)
    # Each option has a spacer, and perhaps an extra item.
    needed_nodes = items + len(storage_of(problem).entry_item) + 2 * len(problem.options) + 2
    needs = [f"max_cols at {needed_columns}"] * (needed_columns > columns)
    needs += [f"max_nodes at {needed_nodes}"] * (needed_nodes > nodes)
    if not needs:
        return None
    return f"for a problem this large, compile Knuth's {program} with {' and '.join(needs)}"


def _has_multiplicities(primary: _Bounds) -> bool:
    return any(bounds != (1, 1) for bounds in primary.values())
