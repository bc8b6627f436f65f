"""Search, memo and auto side by side; the memory limit; and how often an estimate is right."""

import random
import resource
import time
from functools import partial
from pathlib import Path
from typing import Any

import tilewright as tw
from bench import solvers, table
from bench.instances import Instance
from bench.solvers import Outcome, Timing, fastest, timed

_ESTIMATE_SEEDS = 5
_MEMORY_LIMIT = "500M"
_LARGE_THREADS, _LARGE_SECONDS = 2, 1800


def _count(problem: tw.Problem, **settings: Any) -> Outcome:
    try:
        return timed(partial(tw.count, problem, **settings))
    except tw.Stopped:
        return "too slow"


def shuffled(problem: tw.Problem, seed: int = 1) -> tw.Problem:
    def mixed(values: Any) -> list[Any]:
        return random.Random(seed).sample(list(values), len(values))

    twin = tw.Problem(dict(mixed(problem.primary.items())), mixed(problem.secondary))
    for option in mixed(problem.options.values()):
        twin.add(mixed(option.items), option.colors, cost=option.cost)
    return twin


def _seconds(outcome: Outcome) -> str:
    return outcome if isinstance(outcome, str) else f"{outcome.seconds:.2f}"


def compare(instances: list[Instance], programs: list[str], repeats: int, limit: float) -> None:
    """A method that is far behind auto is cut short."""
    tw.estimate(tw.Problem(), method="memo")
    columns = ["instance", "solutions", "auto, s", "shuffled", "search", "memo"]
    table.heading("Methods, on all cores", columns + [f"{Path(p).name} / auto" for p in programs])
    for instance in instances:
        problem, name = tw.load(instance.path), instance.path.stem
        auto = fastest(partial(_count, problem, time_limit=limit), repeats)
        if isinstance(auto, str):
            table.row(name, "", auto)
            continue
        runs = [
            partial(_count, shuffled(problem)),
            *(partial(_count, problem, method=m) for m in ("search", "memo")),
        ]
        outcomes = [fastest(partial(run, time_limit=1 + 3 * auto.seconds), repeats) for run in runs]
        counts = [instance.count, *(o.count for o in [auto, *outcomes] if isinstance(o, Timing))]
        ratios = []
        for program in programs:
            peer = solvers.time_program(program, instance.path, limit)
            if isinstance(peer, Timing):  # A peer may count in 64 bits.
                table.checked(name, [auto.count % 2**63, peer.count % 2**63])
            ratios.append(peer if isinstance(peer, str) else f"{peer.seconds / auto.seconds:.1f}x")
        table.row(name, table.checked(name, counts), *map(_seconds, [auto, *outcomes]), *ratios)


def _within(path: Path, memory_limit: str | None, limit: float) -> tuple[Outcome, int]:
    outcome = _count(tw.load(path), memory_limit=memory_limit, time_limit=limit)
    return outcome, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def memory(instances: list[Instance], limit: float) -> None:
    table.heading("Memory", ["instance", "limit", "solutions", "seconds", "peak, MiB"])
    for instance, size in ((i, size) for i in instances for size in (None, _MEMORY_LIMIT)):
        outcome, peak = solvers.in_child(partial(_within, instance.path, size, limit), limit + 60)
        name = instance.path.stem
        count = (
            "" if isinstance(outcome, str) else table.checked(name, [instance.count, outcome.count])
        )
        table.row(name, size or "default", count, _seconds(outcome), peak)


def _whole_count(path: Path) -> tuple[Timing, float, int]:
    timing = timed(lambda: tw.count(tw.load(path), threads=_LARGE_THREADS))
    return timing, time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def large_sweep(instances: list[Instance]) -> None:
    """One run of each with the default method, in a new process that also reads the file."""
    columns = ["instance", "solutions", "seconds", "CPU seconds", "peak, GiB"]
    table.heading(f"A large sweep, on {_LARGE_THREADS} threads", columns)
    for instance in instances:
        name = instance.path.stem
        result = solvers.in_child(partial(_whole_count, instance.path), _LARGE_SECONDS)
        if isinstance(result, str):
            table.row(name, "", result)
            continue
        timing, cpu, peak = result
        count = table.checked(name, [instance.count, timing.count])
        table.row(name, count, f"{timing.seconds:.1f}", f"{cpu:.1f}", f"{peak / 2**20:.2f}")


def estimates(instances: list[Instance]) -> None:
    columns = ["instance", "within range", "bounded", "count / truth", "search, s", "took, s"]
    table.heading(f"Estimates by probes, over {_ESTIMATE_SEEDS} seeds", columns)
    for instance in instances:
        problem, guesses = tw.load(instance.path), list[tw.Estimate]()
        truth = instance.count or tw.count(problem)

        def guess(seed: int) -> int:
            guesses.append(tw.estimate(problem, method="search", threads=1, seed=seed))  # noqa: B023
            return 0

        took = max(timed(partial(guess, seed)).seconds for seed in range(_ESTIMATE_SEEDS))
        within = sum(g.low <= truth <= (truth if g.high is None else g.high) for g in guesses)
        ratios, times = sorted(g.count / truth for g in guesses), sorted(g.seconds for g in guesses)
        table.row(
            instance.path.stem,
            within,
            sum(g.high is not None for g in guesses),
            f"{ratios[0]:.2f} to {ratios[-1]:.2f}",
            f"{times[0]:.2g} to {times[-1]:.2g}",
            f"{took:.1f}",
        )
