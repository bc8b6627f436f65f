"""Counts that only symmetry brings within reach, and what looking for it costs elsewhere."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import tilewright as tw
from bench import solvers, table
from bench.methods import shuffled
from bench.solvers import Outcome, Timing, fastest_in_turns, timed
from bench.symmetric_problems import KNOWN, queens
from tilewright._engine.counting_lead import CountingLead


def _count(path: Path, limit: float, **settings: Any) -> Outcome:
    try:
        return timed(lambda: tw.count(tw.load(path), time_limit=limit, **settings))
    except tw.Stopped:
        return "too slow"


def _without_looking(path: Path, limit: float) -> Outcome:
    with mock.patch.object(CountingLead, "own_techniques", return_value=[]):
        return _count(path, limit)


def _seconds(name: str, outcome: Outcome, truth: int) -> str:
    if isinstance(outcome, str):
        return outcome
    table.checked(name, [outcome.count, truth])
    return f"{outcome.seconds:.1f}"


def run(folder: Path, repeats: int, limit: float) -> None:
    title = "Symmetric problems, from shuffled DLX files: seconds"
    table.heading(title, ["problem", "solutions", "count", "classes", "count"])
    path = folder / "symmetric.dlx"
    for name, (make, solutions, classes) in KNOWN.items():
        tw.save(shuffled(make()), path)
        cells = [f"{solutions:,}", _seconds(name, _in_child(path, limit), solutions)]
        if classes:
            cells += [
                str(classes),
                _seconds(name, _in_child(path, limit, up_to="symmetry"), classes),
            ]
        table.row(name, *cells)

    table.heading("Without symmetry: the time over that without looking", ["problem", "s", "ratio"])
    for size in 12, 15, 16, 17:
        whole = queens(size)
        kept = random.Random(size).sample(list(whole.options.values()), size * size - size)
        problem = tw.Problem.from_options([o.items for o in kept], secondary=whole.secondary)
        assert tw.symmetries(problem).order == 1
        tw.save(shuffled(problem), path)
        ways: dict[str, Callable[[], Outcome]] = {
            "with": partial(_count, path, limit),
            "without": partial(_without_looking, path, limit),
        }
        looking, plain = fastest_in_turns(ways, repeats).values()
        if isinstance(looking, Timing) and isinstance(plain, Timing):
            table.checked(name := f"{size} queens with holes", [looking.count, plain.count])
            table.row(name, f"{plain.seconds:.2f}", f"{looking.seconds / plain.seconds:.2f}")


def _in_child(path: Path, limit: float, **settings: Any) -> Outcome:
    outcome: Outcome = solvers.in_child(partial(_count, path, limit, **settings), limit + 30)
    return outcome
