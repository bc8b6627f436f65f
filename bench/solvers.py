"""Timing one solver on one file. Each run has its own process, which a time limit can end."""

import multiprocessing
import re
import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import tilewright as tw

PACKAGES = ("miniexact", "xcover", "pyxcc")

_WARM_UP_SECONDS = 120


@dataclass(frozen=True)
class Timing:
    count: int
    seconds: float


# A timing, or a word that says why there is none.
Outcome = Timing | str


def in_child(function: Callable[[], Any], seconds: float) -> Any:
    """Return what a function returns in a new process, or why it did not."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send_result, args=(function, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else "too slow"
    except EOFError:
        return "failed"
    finally:
        process.kill()
        process.join()


def _send_result(function: Callable[[], Any], sender: Any) -> None:
    try:
        sender.send(function())
    except ImportError:
        sender.send("not installed")


def fastest_in_turns(runs: dict[str, Callable[[], Outcome]], repeats: int) -> dict[str, Outcome]:
    """Keep the best of several runs of each: other work on a machine only ever adds time.

    They take turns, so that a slow spell falls on all alike.
    """
    best: dict[str, Outcome] = {}
    for _ in range(repeats):
        for name, run in runs.items():
            if isinstance(before := best.get(name), str):
                continue
            best[name] = outcome = run()
            if before and isinstance(outcome, Timing):
                if outcome.count != before.count:
                    raise SystemExit(f"a count differs from run to run: {before}, {outcome}")
                best[name] = min(before, outcome, key=lambda timing: timing.seconds)
    return best


def fastest(run: Callable[[], Outcome], repeats: int) -> Outcome:
    return fastest_in_turns({"": run}, repeats)[""]


def timed(count: Callable[[], int]) -> Timing:
    start = time.perf_counter()
    return Timing(count(), time.perf_counter() - start)


def cpu_timed(count: Callable[[], int]) -> Timing:
    """Child processes are included, whether they have ended or still run."""

    def so_far() -> float:
        own = psutil.Process()
        running = sum(sum(child.cpu_times()[:2]) for child in own.children())
        return float(time.process_time() + sum(own.cpu_times()[2:4]) + running)

    start = so_far()
    return Timing(count(), so_far() - start)


def time_tilewright(path: Path, threads: int = 1, listing: bool = False) -> Timing:
    """A count includes reading the file, as a program's time does; a listing does not."""
    tw.count(tw.Problem())
    if not listing:
        return timed(lambda: tw.count(tw.load(path), method="search", threads=threads))
    found = tw.solutions(tw.load(path), method="search", threads=threads)
    return timed(lambda: sum(1 for solution in found if solution.options is not None))


def time_defaults(path: Path) -> Timing:
    tw.estimate(tw.Problem(), method="memo")
    return timed(lambda: tw.count(tw.load(path)))


def time_program(program: str, path: Path, seconds: float) -> Outcome:
    """Run a program that reads DLX on standard input and prints "N solutions", or just N."""
    with path.open() as source:
        start = time.perf_counter()
        try:
            result = subprocess.run(
                shlex.split(program), stdin=source, capture_output=True, text=True, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            return "too slow"
    elapsed = time.perf_counter() - start
    counts = re.findall(r"(-?\d+)(?: solution|$)", f"{result.stderr}\n{result.stdout.strip()}")
    return Timing(int(counts[-1]), elapsed) if counts and result.returncode == 0 else "refused"


def time_package(package: str, path: Path, seconds: float) -> Outcome:
    warm_up = in_child(partial(_time_package, package, "map-coloring"), _WARM_UP_SECONDS)
    outcome: Outcome = warm_up
    if isinstance(warm_up, Timing):
        outcome = in_child(partial(_time_package, package, str(path)), seconds)
    return outcome


def _time_package(package: str, source: str) -> Outcome:
    prepare = {"miniexact": _miniexact, "xcover": _xcover, "pyxcc": _pyxcc}[package]
    problem = tw.load(source)
    if package != "miniexact" and _has_multiplicities(problem):
        return "refused"
    prepare(tw.load("map-coloring"))()
    return timed(prepare(problem))


def _has_multiplicities(problem: tw.Problem) -> bool:
    return any(bounds != (1, 1) for bounds in problem.primary.values())


def _miniexact(problem: tw.Problem) -> Callable[[], int]:
    import miniexact

    several = _has_multiplicities(problem)
    solver = miniexact.miniexacts_m() if several else miniexact.miniexacts_c()
    for item, bounds in problem.primary.items():
        solver.primary(item, *(bounds if several else ()))
    for item in problem.secondary:
        solver.secondary(item)
    for option in problem.options.values():
        for item in option.items:
            solver.add(item, *([option.colors[item]] if item in option.colors else []))
        solver.add(0)
    found = 10  # Its status code for one more solution.

    def count() -> int:
        total = 0
        while solver.solve() == found:
            solver.selected_options()
            total += 1
        return total

    return count


def _xcover(problem: tw.Problem) -> Callable[[], int]:
    import xcover

    options = [
        [
            f"{item}:{option.colors[item]}" if item in option.colors else item
            for item in option.items
        ]
        for option in problem.options.values()
    ]
    items = list(problem.primary), list(problem.secondary)
    return lambda: sum(1 for _ in xcover.covers(options, *items, colored=True))


def _pyxcc(problem: tw.Problem) -> Callable[[], int]:
    import pyxcc

    options = [
        pyxcc.Option(
            str(name),
            [item for item in option.items if item in problem.primary],
            [(i, option.colors.get(i, "")) for i in option.items if i not in problem.primary],
        )
        for name, option in problem.options.items()
    ]
    theirs = pyxcc.Problem(list(problem.primary), list(problem.secondary), options)
    return lambda: int(pyxcc.solve(theirs, True).count())
