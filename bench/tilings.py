"""Tiling puzzles, with the building of the model on the clock."""

import math
import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tilewright as tw
from bench import instances, solvers, table
from bench.solvers import Outcome, Timing, timed
from tilewright._puzzles.tiling.examples import EXAMPLES


def _ours(source: str, threads: int = 1, apart: bool = False) -> Timing:
    def count() -> int:
        puzzle = tw.load(source).apart() if apart else tw.load(source)
        return tw.count(puzzle, up_to="symmetry", threads=threads)

    return timed(count)


def _burrtools(program: str, path: Path, apart: bool) -> Timing:
    def count() -> int:
        command = [program, "-q", "-r", *["-d"] * apart, str(path)]
        printed = subprocess.run(command, capture_output=True, text=True).stdout
        return int(re.findall(r"(\d+) solutions" if apart else r"(\d+) assemblies", printed)[-1])

    return timed(count)


def _holey_burrs(folder: Path) -> Path:
    """Any six of the example's sticks and their mirror images make thousands of assemblies."""
    text = "".join(f"{line}\n" for line in EXAMPLES["burr"].lines())
    for number, (low, high) in enumerate(re.findall(r'shape = "(.*)//(.*)"', text)):
        text += f'[[piece]]\nname = "{number}"\nshape = "{high}//{low}"\n'
    (folder / "holey.toml").write_text(f"count = [0, 6]\n{text}")
    tw.save(tw.load(folder / "holey.toml"), path := folder / "holey-burrs.xmpuzzle")
    return path


def _compare(
    source: str,
    name: str,
    peer: Callable[[], Outcome],
    copies: int,
    repeats: int,
    apart: bool = False,
) -> tuple[float, float]:
    """Give our seconds and the peer's. It meets each solution in so many `copies`."""
    ours, theirs = [], []
    for _ in range(repeats):  # In turns, so that a slow spell of the machine falls on both.
        ours += [_ours(source, apart=apart) for _ in range(3)]
        theirs.append(peer())
    timings = [timing for timing in theirs if isinstance(timing, Timing)]
    count = table.checked(source, [t.count for t in ours] + [t.count // copies for t in timings])
    seconds = min(timing.seconds for timing in ours)
    its = min((timing.seconds for timing in timings), default=math.nan)
    ratio = f"{its / seconds:.1f}x" if timings else theirs[0]
    table.row(Path(source).stem, count, f"{seconds:.3f}", name, ratio)
    return seconds, its


def run(folder: Path, programs: list[str], burrs: list[list[str]], repeats: int) -> None:
    tw.count(tw.load("soma"))
    table.heading("Tilings on one thread", ["puzzle", "up to symmetry", "seconds", "peer", "ratio"])
    for rows, cols in (4, 15), (5, 12), (6, 10):
        own, plain = (folder / f"pentominoes-{rows}x{cols}.{kind}" for kind in ("toml", "dlx"))
        own.write_text(f'board = "{rows}x{cols}"\npieces = "pentominoes"')
        plain.write_text("\n".join([*instances.packing((cols, rows), instances.PENTOMINOES), ""]))
        for program in programs:
            peer = partial(solvers.time_program, program, plain, 60)
            _compare(str(own), Path(program).name, peer, 4, repeats)
    for program, file in burrs:
        _compare(
            file, Path(program).name, partial(_burrtools, program, Path(file), False), 1, repeats
        )

    if burrs:
        table.heading("Taking apart, on one thread", ["puzzle", "come apart", "s", "peer", "ratio"])

        def compare(program: str, file: str) -> tuple[float, float]:
            theirs = partial(_burrtools, program, Path(file), True)
            return _compare(file, Path(program).name, theirs, 1, repeats, apart=True)

        ours, theirs = map(sum, zip(*(compare(*given) for given in burrs), strict=True))
        table.row(
            "all of these", "", f"{ours:.3f}", Path(burrs[0][0]).name, f"{theirs / ours:.1f}x"
        )
        compare(burrs[0][0], str(_holey_burrs(folder)))

    table.heading("Tilings on two threads", ["puzzle", "up to symmetry", "seconds"])
    box = folder / "pentominoes-3x4x5.toml"
    box.write_text('board = "3x4x5"\npieces = "pentominoes"')
    for source, published in [(str(box), 3940), ("bedlam", 19186)]:
        timing = _ours(source, threads=2)
        count = table.checked(source, [timing.count, published])
        table.row(Path(source).stem, count, f"{timing.seconds:.1f}")
