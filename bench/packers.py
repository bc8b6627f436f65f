"""Specialized packers. The user gives each one's command, with the puzzle in its own format."""

import re
import shlex
import subprocess
from functools import partial

import tilewright as tw
from bench import packings, table
from bench.solvers import Outcome, Timing, cpu_timed, fastest_in_turns

# The published number of classes, and how many solutions are in each.
_COUNTS = {"6x10": (2339, 4), "3x4x5": (3940, 8), "bedlam": (19186, 24)}
PUZZLES = (*_COUNTS, "partridge")


def _ours(name: str) -> int:
    if name not in _COUNTS:
        return tw.solve(packings.puzzle(*packings.partridge(8)), threads=1) is not None
    puzzle = tw.load(name) if name == "bedlam" else tw.TilingPuzzle(name, "pentominoes")
    return tw.count(puzzle, up_to="symmetry", threads=1)


def _theirs(command: str, limit: float) -> Outcome:
    def count() -> int:
        result = subprocess.run(shlex.split(command), capture_output=True, text=True, timeout=limit)
        printed = f"{result.stderr}\n{result.stdout}".lower()
        found = re.findall(r"solutions *= *(\d+)", printed) or re.findall(
            r"(\d+) solution", printed
        )
        if result.returncode or not found:
            raise SystemExit(f"`{command}` failed, or printed no number of solutions")
        return int(found[-1])

    try:
        return cpu_timed(count)
    except subprocess.TimeoutExpired:
        return "too slow"


def run(given: list[list[str]], repeats: int, limit: float) -> None:
    """A packer may meet each class several times, if it uses only some of the symmetry."""
    tw.count(tw.load("soma"))
    columns = ["puzzle", "solutions", "ours", "packer", "its solutions", "its seconds", "ratio"]
    table.heading("Specialized packers, on one thread: CPU seconds", columns)
    for name, command in given:
        ours, theirs = partial(cpu_timed, partial(_ours, name)), partial(_theirs, command, limit)
        own, its = fastest_in_turns({"ours": ours, "theirs": theirs}, repeats).values()
        assert isinstance(own, Timing)
        classes, images = _COUNTS.get(name, (1, 1))
        cells = name, table.checked(name, [own.count, classes]), f"{own.seconds:.2f}", command
        if isinstance(its, str):
            table.row(*cells, "", its, "")
        elif its.count in [classes * k for k in range(1, images + 1) if images % k == 0]:
            ratio = f"{its.seconds / own.seconds:.1f}x"
            table.row(*cells, f"{its.count:,}", f"{its.seconds:.2f}", ratio)
        else:
            raise SystemExit(f"{name}: `{command}` counts {its.count:,}, for {classes:,} classes")
