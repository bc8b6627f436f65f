"""Tiling puzzles, with the building of the model on the clock."""

import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tilewright as tw
from bench import instances, solvers, table
from bench.solvers import Outcome, Timing, timed


def _ours(source: str, threads: int = 1) -> Timing:
    return timed(lambda: tw.count(tw.load(source), up_to="symmetry", threads=threads))


def _burrtools(program: str, path: Path) -> Timing:
    def count() -> int:
        printed = subprocess.run([program, "-q", "-r", path], capture_output=True, text=True).stdout
        return int(re.findall(r"(\d+) assemblies", printed)[-1])

    return timed(count)


def _compare(
    source: str, name: str, peer: Callable[[], Outcome], copies: int, repeats: int
) -> None:
    """The peer meets each solution in so many `copies`."""
    ours, theirs = [], []
    for _ in range(repeats):  # In turns, so that a slow spell of the machine falls on both.
        ours += [_ours(source) for _ in range(3)]
        theirs.append(peer())
    timings = [timing for timing in theirs if isinstance(timing, Timing)]
    count = table.checked(source, [t.count for t in ours] + [t.count // copies for t in timings])
    seconds = min(timing.seconds for timing in ours)
    ratio = f"{min(t.seconds for t in timings) / seconds:.1f}x" if timings else theirs[0]
    table.row(Path(source).stem, count, f"{seconds:.3f}", name, ratio)


def run(
    folder: Path, programs: list[str], given: list[Path], burrs: list[list[str]], repeats: int
) -> None:
    tw.count(tw.load("soma"))
    table.heading("Tilings on one thread", ["puzzle", "up to symmetry", "seconds", "peer", "ratio"])
    plain = next((path for path in given if path.stem == "pentominoes-6x10"), None)
    if plain is None:
        plain = folder / "pentominoes.dlx"
        plain.write_text("\n".join([*instances.packing((10, 6), instances.PENTOMINOES), ""]))
    for program in programs:
        peer = partial(solvers.time_program, program, plain, 60)
        _compare("pentominoes-6x10", Path(program).name, peer, 4, repeats)
    for program, file in burrs:
        _compare(file, Path(program).name, partial(_burrtools, program, Path(file)), 1, repeats)

    table.heading("Tilings on two threads", ["puzzle", "up to symmetry", "seconds"])
    box = folder / "pentominoes-3x4x5.toml"
    box.write_text('board = "3x4x5"\npieces = "pentominoes"')
    for source, published in [(str(box), 3940), ("bedlam", 19186)]:
        timing = _ours(source, threads=2)
        count = table.checked(source, [timing.count, published])
        table.row(Path(source).stem, count, f"{timing.seconds:.1f}")
