"""Saving a sweep between two stages, and going on from there."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright._engine.memo.both_ends import BothEnds
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.memo.schedule import MOST_KEY_BITS, Schedule
from tilewright._engine.memo.sweep import Sweep
from tilewright._engine.running.ledger import NoResultError, Task
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import LIMB_MASK, Layer

if TYPE_CHECKING:
    from tilewright._engine.running.side_files import SideFile

_CHUNK = 1 << 20
_MOST_WORK = 1 << 90
# Each run must make the graph again. If so many in a row end before that, stages serve them better.
_MOST_STALLS = 3


def run_saving(
    sweep: Sweep, pause: Callable[[], object], file: "SideFile", patience: float
) -> None:
    """Run a sweep, and save its last layer when that is due, and when the count is stopped."""

    def position() -> tuple[int, int]:
        return sweep.done, sweep.ends.steps if sweep.ends else 0

    saved = position()

    def save(stalls: int = 0) -> None:
        nonlocal saved
        saved, schedule, (nodes, start, length, entries) = position(), sweep.schedule, sweep.layer
        fields = {
            "schedule": schedule.digest,
            "most_key_bits": schedule.most_key_bits,
            "stage": sweep.done,
            "limbs": sweep.limbs,
            "factor": hex(sweep.count),
            "work": sweep.work,
            "patience": int(patience) if patience < _MOST_WORK else 0,
            "stalls": stalls if sweep.ends or sweep.may_take_ends else _MOST_STALLS,
        }
        lists: list[Ints] = []
        if sweep.ends and sweep.ends.steps:
            fields["ends"], lists = sweep.ends.saved_form()
        nodes = nodes[: sweep.nodes * (schedule.words - 1)]
        file.save(fields, [schedule.order, nodes, start, length, entries, *lists])

    def pause_and_save() -> None:
        pause()
        if file.is_due and position() != saved:
            save()

    began = position()
    with file.files.in_use():
        try:
            sweep.run(pause_and_save)
        except NoResultError:
            if file.files.is_stopping and position() != saved:
                save()
            elif file.files.is_stopping and sweep.ends and position() == began:
                save(sweep.ends.stalls + 1)
            raise


def resumed(
    file: "SideFile", remainder: Remainder, memory: int, threads: int, task: Task
) -> tuple[Sweep, int] | None:
    """Return the saved sweep and the patience that it had, if it can go on."""
    if saved := file.load(memory, task.check):
        with suppress(KeyError, TypeError, ValueError):
            return _checked(*saved, remainder, memory, threads, task)
    return None


def _checked(
    fields: dict[str, Any],
    arrays: list[Ints],
    remainder: Remainder,
    memory: int,
    threads: int,
    task: Task,
) -> tuple[Sweep, int]:
    """Raise ValueError unless the kernels can take the layer, whoever wrote the file."""
    order, states, start, length, entries, *lists = arrays
    numbers = [fields[name] for name in ("most_key_bits", "stage", "limbs", "work", "patience")]
    most_key_bits, stage, limbs, work, patience = numbers
    _require(all(type(number) is int and abs(number) < _MOST_WORK for number in numbers))
    _require(most_key_bits <= MOST_KEY_BITS and _is_within(order, len(remainder.holders) - 1))
    _require(len(np.unique(order)) == len(order) and min(work, patience) >= 0)
    schedule = Schedule(remainder, order.astype(np.int32), most_key_bits)
    _require(schedule.digest == fields["schedule"] and 0 < stage < schedule.stages)
    # With far less memory than before, it does better to start over with shorter keys.
    _require(8 * threads << schedule.key_bits < memory / 2)

    nodes, factor = len(states) // (schedule.words - 1), int(fields["factor"], 16)
    _require(min(nodes, factor, limbs) > 0 and _is_within(entries, LIMB_MASK))
    count, rest = divmod(len(entries), limbs)
    _require(count > 0 and not rest)
    schedule.skip_to(stage)
    if schedule.key_bits:
        _require(len(start) == len(length) == nodes and _is_within(start, count))
        _require(_is_within(length, 1 << schedule.key_bits) and _is_within(start + length, count))
        for first in range(0, count, _CHUNK):
            task.check()
            words = entries[::limbs][first : first + _CHUNK]
            _require(schedule.allows_keys(words))
            _require(limbs > 1 or words.min() >> schedule.key_bits > 0)  # No count is 0.
    else:
        _require(count == nodes)
    sweep = Sweep(schedule, memory, threads, False)
    sweep.resume(Layer(states, start, length.astype(np.int32), entries), limbs)
    sweep.done, sweep.work, sweep.factors = stage, work, [factor]
    stalls = fields.get("stalls", 0)
    _require(type(stalls) is int)
    sweep.may_take_ends = stalls < _MOST_STALLS
    if sweep.may_take_ends and (lists or stalls):
        sweep.ends = BothEnds(stalls)
        if lists:
            steps, checksum, total = (fields["ends"][name] for name in ("steps", "graph", "total"))
            _require(type(steps) is type(checksum) is int)
            sweep.ends.resume(steps, checksum, int(total, 16), lists)
    return sweep, patience


def _is_within(numbers: Ints, most: int) -> bool:
    return bool(numbers.min(initial=0) >= 0 and numbers.max(initial=-1) <= most)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
