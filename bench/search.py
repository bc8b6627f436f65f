"""The search against its peers, and against itself on more threads."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import solvers, table
from bench.instances import Instance
from bench.solvers import Outcome, Timing, fastest, time_tilewright


def against_peers(
    title: str,
    instances: list[Instance],
    ours: Callable[[Path], Outcome],
    peers: dict[str, Callable[[Path], Outcome]],
) -> None:
    table.heading(title, ["instance", "solutions", "seconds", *peers])
    ratios: dict[str, list[float]] = {name: [] for name in peers}
    for instance in instances:
        own = ours(instance.path)
        assert isinstance(own, Timing)
        counts, cells = [own.count, instance.count], []
        for name, peer in peers.items():
            outcome = peer(instance.path)
            if isinstance(outcome, Timing):
                counts.append(outcome.count)
                ratios[name].append(outcome.seconds / own.seconds)
            cells.append(outcome if isinstance(outcome, str) else f"{ratios[name][-1]:.1f}x")
        name = instance.path.stem
        table.row(name, table.checked(name, counts), f"{own.seconds:.3f}", *cells)
    means = [f"{statistics.geometric_mean(r):.1f}x" if r else "" for r in ratios.values()]
    table.row("geometric mean", "", "", *means)


def counting(instances: list[Instance], programs: list[str], repeats: int, limit: float) -> None:
    def time_peer(program: str, path: Path) -> Outcome:
        return fastest(partial(solvers.time_program, program, path, limit), repeats)

    against_peers(
        "Counting on one thread: how many times faster than each program",
        instances,
        lambda path: fastest(partial(time_tilewright, path), repeats),
        {Path(program).name: partial(time_peer, program) for program in programs},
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
