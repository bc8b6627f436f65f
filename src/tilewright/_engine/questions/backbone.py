"""`Backbone`: the options that are in every solution, and those that are in none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.reasoning.presolve import presolve
from tilewright._engine.running.background import run_task
from tilewright._engine.running.run import Run
from tilewright._engine.technique import FEW
from tilewright._model.tables import Tables


@dataclass(frozen=True)
class Backbone:
    """What `backbone` gives: names of options, in the order in which they were added.

    If there is no solution, `always` is empty and `never` has every option.
    """

    always: tuple[Any, ...]
    never: tuple[Any, ...]


def find_backbone(
    tables: Tables, first: Callable[[Tables, Run, int], Batch], name: Callable[[int], Any], run: Run
) -> Backbone:
    """`first` gives so many solutions of the problem with further clues."""
    # An option is open while no solution has shown it both taken and left out.
    was_taken, was_left, is_proved = np.zeros((3, tables.options), bool)
    met = 0

    def check() -> None:
        run.check(met, lambda: float(np.mean(is_proved | (was_taken & was_left))))

    def meet(problem: Tables, limit: int, seed: int | None) -> int:
        batch = first(problem, run.aside(check, seed=seed), limit)
        options = np.frombuffer(batch.packed, np.int32)
        times = np.bincount(options[options >= 0], minlength=tables.options)
        was_taken[times > 0], was_left[times < batch.found] = True, True
        return batch.found

    wanted = max(2, min(FEW, tables.options))
    if (met := meet(tables, wanted, None)) == wanted:
        simple = run_task(lambda task: presolve(tables, None, False, task), run.aside(check))
        is_proved[:] = True
        is_proved[simple.position] = False
        for option in range(tables.options):
            if not (is_proved[option] or (was_taken[option] and was_left[option])):
                check()
                force = np.flatnonzero(is_proved & was_taken).tolist()
                forbid = np.flatnonzero(is_proved & was_left).tolist()
                (forbid if was_taken[option] else force).append(option)
                # With a seed of its own, each solution shows many options anew.
                is_proved[option] = not meet(tables.with_clues(force, forbid), 1, option)
    run.finish(met)
    always, never = np.flatnonzero(was_taken & ~was_left), np.flatnonzero(~was_taken)
    return Backbone(tuple(map(name, always.tolist())), tuple(map(name, never.tolist())))
