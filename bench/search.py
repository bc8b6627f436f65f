"""The search against its peers, and against itself on more threads."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import solvers, table
from bench.instances import Instance
from bench.solvers import Outcome, Timing, fastest_in_turns, time_tilewright


def against_peers(
    title: str,
    instances: list[Instance],
    ours: Callable[[Path], Outcome],
    peers: dict[str, Callable[[Path], Outcome]],
    defaults: Callable[[Path], Outcome] | None = None,
    repeats: int = 1,
) -> None:
    """With `defaults`, each peer is also compared with what a user gets who sets nothing."""
    ways = {"": ours} | ({", by default": defaults} if defaults else {})
    ratios: dict[str, list[float]] = {name + way: [] for name in peers for way in ways}
    table.heading(title, ["instance", "solutions", "seconds", *ratios])
    for instance in instances:
        best = fastest_in_turns(
            {k: partial(run, instance.path) for k, run in (ways | peers).items()}, repeats
        )
        own = {way: timing for way in ways if isinstance(timing := best[way], Timing)}
        counts, cells = [instance.count, *(timing.count for timing in own.values())], []
        for name in peers:
            if isinstance(outcome := best[name], str):
                cells += [outcome] * len(ways)
                continue
            counts.append(outcome.count)
            for way, timing in own.items():
                ratios[name + way].append(outcome.seconds / timing.seconds)
                cells.append(f"{ratios[name + way][-1]:.1f}x")
        name = instance.path.stem
        table.row(name, table.checked(name, counts), f"{own[''].seconds:.3f}", *cells)
    means = [f"{statistics.geometric_mean(r):.1f}x" if r else "" for r in ratios.values()]
    table.row("geometric mean", "", "", *means)


def counting(instances: list[Instance], programs: list[str], repeats: int, limit: float) -> None:
    against_peers(
        "Counting on one thread: how many times faster than each program",
        instances,
        time_tilewright,
        {Path(p).name: partial(solvers.time_program, p, seconds=limit) for p in programs},
        solvers.time_defaults,
        repeats,
    )


def listing(instances: list[Instance], limit: float) -> None:
    against_peers(
        "Listing in Python on one thread: how many times faster than each package",
        instances,
        partial(time_tilewright, listing=True),
        {name: partial(solvers.time_package, name, seconds=limit) for name in solvers.PACKAGES},
    )


def threads(instances: list[Instance], repeats: int) -> None:
    table.heading("Two threads", ["instance", "solutions", "seconds on one", "gain on two"])
    for instance in instances:
        # In turns, so that a slow spell of the machine falls on both alike.
        runs = [[time_tilewright(instance.path, n) for n in (1, 2)] for _ in range(repeats)]
        one, two = (min(column, key=lambda run: run.seconds) for column in zip(*runs, strict=True))
        name = instance.path.stem
        count = table.checked(name, [instance.count, *(run.count for pair in runs for run in pair)])
        table.row(name, count, f"{one.seconds:.2f}", f"{one.seconds / two.seconds:.2f}x")
