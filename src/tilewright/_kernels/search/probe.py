"""One run of a search with restarts: the best-looking option first, until too much has failed."""

from tilewright._kernels.bits import shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.search import sparse as nodes
from tilewright._kernels.search.state import (
    ANY_OPTION,
    EXHAUSTED,
    FAILED,
    FOUND,
    GAVE_UP,
    RUNNING,
    Probe,
    Run,
)


@inline
def random_bits(run: Run, bits: int) -> int:
    """Step a xorshift generator."""
    state = run.random ^ run.random << 13
    state ^= shift_down(state, 7)
    run.random = state ^ state << 17
    return shift_down(run.random, 64 - bits)


@routine
def _best_option(probe: Probe, item: int) -> int:
    """Choose the live option of an item that has the least price."""
    matrix, sets, run = probe.matrix, probe.sparse, probe.run[0]
    start = matrix.item_start[item]
    entries = all_rivals = 0
    for place in range(sets.size[item]):
        option = matrix.entry_option[sets.members[start + place]]
        closed = rivals = 0
        for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
            other = matrix.entry_item[entry]
            closes = (sets.room[other] == 1) & (other != item)
            closed += closes
            rivals += closes * sets.size[other]
        probe.closed[place], probe.rivals[place] = closed, rivals
        entries += closed
        all_rivals += rivals
    probe.status[0].work += 8 * entries + 30 * sets.size[item]

    # The price of a rival, times 1024, is such that an average item costs `run.crowding`.
    per_rival = 1024 * run.crowding * entries // max(1, all_rivals)
    best = least = -1
    for place in range(sets.size[item]):
        option = matrix.entry_option[sets.members[start + place]]
        price = probe.bias[option] + run.closing * probe.closed[place]
        price += (per_rival * probe.rivals[place] + run.noise * random_bits(run, 10)) >> 10
        if best < 0 or price < least:
            best, least = option, price
    return best


@routine
def _heaviest_item(probe: Probe) -> int:
    """Choose the needy item with the most failures for each branch that it would make."""
    sets, primaries = probe.sparse, probe.status[0].primaries
    best, weight, degree = 0, 0.0, 1
    for item in range(primaries):
        branches = sets.size[item] - sets.need[item] + 1
        if (sets.need[item] > 0) & (probe.weight[item] * degree > weight * branches):
            best, weight, degree = item, probe.weight[item], branches
    probe.status[0].work += 3 * primaries
    return best


@routine
def _blame(probe: Probe) -> None:
    """Add weight to the items that the last removal left short."""
    matrix, sets = probe.matrix, probe.sparse
    option = sets.removed[probe.status[0].removed - 1]
    for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
        item = matrix.entry_item[entry]
        if sets.size[item] < sets.need[item]:
            probe.weight[item] += 1.0


@kernel
def probe_slice(probe: Probe, work: int) -> int:
    """Search for about so much work, and return the state of the run."""
    matrix, sets, status, chosen = probe.matrix, probe.sparse, probe.status[0], probe.chosen
    if status.starting:
        status.starting = False
        nodes.start_at_clues(matrix, sets, status, chosen, probe.excluded)
    deadline = status.work + work
    while status.work < deadline:
        status.work += 100
        item, _ = nodes.settle(matrix, sets, status, chosen)
        if item == ANY_OPTION:
            return FOUND
        if item != FAILED:
            status.depth += 1
            level = probe.levels[status.depth]
            level.chosen, level.removed = status.taken, status.removed
            item = _heaviest_item(probe) if probe.run[0].weighted else item
            nodes.take(matrix, sets, status, chosen, _best_option(probe, item))
            continue
        if status.depth < 0:
            return EXHAUSTED
        _blame(probe)
        probe.run[0].failures_left -= 1
        if probe.run[0].failures_left < 0:
            return GAVE_UP
        level = probe.levels[status.depth]
        status.depth -= 1
        nodes.undo(matrix, sets, status, chosen, level.chosen, level.removed)
        nodes.remove(matrix, sets, status, chosen[level.chosen])
    return RUNNING
