"""The first moments of a search, in arrays that are kept from one problem to the next.

Setting up a search costs far more than solving a tiny problem, or a sudoku. A glance has nothing
to set up. It walks the same tree, so it gives what the search would, or else nothing.
"""

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import EVERY_BRANCH, Plan
from tilewright._kernels import compiled
from tilewright._kernels.search.state import Given, Search
from tilewright._model.tables import Arrays, make_tables

_MOST_OPTIONS, _MOST_ITEMS, _MOST_ENTRIES = 4096, 4096, 16_384
_WORK, _WORK_PER_ENTRY = 250_000, 150  # All is lost if it does not suffice.

_RING_BITS = 12
_NOTHING = (None,) * 4

_idle: list[Search] = []


def may_glance(run: Run, entries: int) -> bool:
    settings = run.settings
    return (
        entries <= _MOST_ENTRIES
        and settings.method in ("auto", "search")
        and (settings.seed, settings.up_to, settings.checkpoint, settings.cluster) == _NOTHING
        and settings.time_limit != 0
        and run.listener is None
    )


def glance(arrays: Arrays, items: int, colors: int, run: Run, limit: int) -> Batch | None:
    """List the solutions up to a limit, or for 0 count them. Return None if that takes long."""
    lower, _, option_start, entry_item, _, forced, unusable = arrays
    options, primaries = len(option_start) - 1, len(lower)
    if options > _MOST_OPTIONS or items > _MOST_ITEMS or colors > _MOST_ENTRIES:
        return None
    try:
        room = _idle.pop()
    except IndexError:
        room = _allocate()
    sizes = options, items, primaries, len(forced), len(unusable)
    work = _WORK + _WORK_PER_ENTRY * len(entry_item)
    found, size, is_finished, work = compiled.glance(room, Given._make(arrays), *sizes, work, limit)
    batch = Batch(found, room.output.numbers[:size].tobytes())
    _idle.append(room)
    if not (is_finished or 0 < limit <= found):
        return None
    run.work += work
    return batch.first(limit) if limit else batch


def _allocate() -> Search:
    """Take the arrays for a problem that is as large as any in every way."""
    entries, bounds = np.arange(_MOST_ENTRIES), np.ones(_MOST_ITEMS)
    lengths = np.full(_MOST_OPTIONS, _MOST_ENTRIES // _MOST_OPTIONS)
    largest = make_tables(_MOST_ITEMS, bounds, bounds, lengths, entries % _MOST_ITEMS, entries)
    room = Plan(largest, True, None).allocate(_RING_BITS)
    room.status[0]["stop_branch"] = EVERY_BRANCH
    return room
