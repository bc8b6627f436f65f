"""Whole commands, from their start to their exit: what a user's own clock shows."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import tilewright as tw
from bench import solvers, table
from bench.instances import Instance
from bench.search import against_peers
from bench.solvers import Timing

_COMMANDS = [
    "count queens",
    "solve soma",
    "solve sudoku-9x9",
    "label ##../..##",
    "edges XXX/XXX/---",
    "wordsearch --words otter,badger,heron --seed 1",
]
_RUNS = 15
_TILEWRIGHT = [sys.executable, "-m", "tilewright"]
# Linux starts a child's peak at its parent's size, so a small process stands in between.
_PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(arguments: list[str], folder: Path) -> tuple[int, float, float]:
    """Run a program. Return its exit status, its seconds and its peak megabytes."""
    began = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-Sc", _PEAK, *arguments], cwd=folder)
    status, peak = map(int, output.split())
    return status, time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e3)


def _exit_status(arguments: list[str], folder: Path) -> Timing:
    quiet = subprocess.DEVNULL
    return solvers.timed(lambda: subprocess.call(arguments, cwd=folder, stdout=quiet, stderr=quiet))


def _printed_count(path: Path) -> Timing:
    command = [*_TILEWRIGHT, "count", str(path)]
    return solvers.timed(lambda: int(subprocess.check_output(command, stderr=subprocess.DEVNULL)))


def start_up(folder: Path) -> None:
    commands = {"python -c 'import numpy'": [sys.executable, "-c", "import numpy"]}
    commands |= {f"tilewright {line}": [*_TILEWRIGHT, *line.split()] for line in _COMMANDS}
    runs = {name: partial(_exit_status, command, folder) for name, command in commands.items()}
    best = solvers.fastest_in_turns(dict(runs), _RUNS)
    timings = {name: timing for name, timing in best.items() if isinstance(timing, Timing)}
    numpy = next(iter(timings.values())).seconds
    table.heading("Start-up", ["command", "seconds", "times NumPy's import", "peak MB"])
    for name, timing in timings.items():
        status, _, peak = measured(commands[name], folder)
        table.checked(name, [timing.count, status, 0])
        seconds = timing.seconds
        table.row(f"`{name}`", f"{seconds:.3f}", f"{seconds / numpy:.2f}", f"{peak:.0f}")
    if not (Path(tw.__file__).parent / "_kernels/lib").is_dir():
        print("\nThis is a checkout, which starts more slowly than an installed package.")


def against_programs(
    instances: list[Instance], programs: list[str], repeats: int, limit: float
) -> None:
    against_peers(
        "`tilewright count FILE`, the whole process: how many times faster than each program",
        instances,
        _printed_count,
        {Path(p).name: partial(solvers.time_program, p, seconds=limit) for p in programs},
        repeats=repeats,
    )
