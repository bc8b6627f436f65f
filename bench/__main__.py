"""Measure tilewright, checking every count. Run nothing else meanwhile."""

import argparse
import platform
import shlex
import shutil
import tempfile
from pathlib import Path

import tilewright as tw
from bench import (
    costs,
    hard,
    instances,
    limits,
    long_runs,
    methods,
    packers,
    packings,
    search,
    serve_memory,
    shapes,
    strategy,
    stubborn_problems,
    sudokus,
    symmetry,
    tiles,
    tilings,
    whole_process,
    wordsearch,
)

PARTS = (
    "start-up",
    "counting",
    "whole-process",
    "listing",
    "sudokus",
    "threads",
    "costs",
    "limits",
    "methods",
    "memory",
    "large-sweep",
    "estimates",
    "stubborn",
    "overhead",
    "symmetry",
    "first",
    "packings",
    "cheapest",
    "long-runs",
    "shapes",
    "wordsearch",
    "tiles",
    "tilings",
    "packers",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="DLX files or folders of them")
    parser.add_argument(
        "--program",
        action="append",
        default=[],
        help="a solver that reads DLX on standard input and prints its count; may be repeated",
    )
    parser.add_argument(
        "--first-program", action="append", default=[], help="the same, to stop at one solution"
    )
    parser.add_argument("--tileset", action="append", default=[], type=Path, help="a .tsx to fill")
    parser.add_argument(
        "--burrtools",
        action="append",
        default=[],
        nargs=2,
        metavar=("PROGRAM", "FILE"),
        help="BurrTools' burrTxt, and an .xmpuzzle file to count",
    )
    parser.add_argument(
        "--packer",
        action="append",
        default=[],
        nargs=2,
        metavar=("PUZZLE", "COMMAND"),
        help="6x10 or 3x4x5 (the pentominoes), bedlam or partridge (order 8, one solution), and a"
        ' command that solves it and prints "N solutions" or "solutions = N"; may be repeated',
    )
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the best counts")
    parser.add_argument("--time-limit", type=float, default=30, help="seconds for a peer's run")
    settings = parser.parse_args()
    for name, _ in settings.packer:
        if name not in packers.PUZZLES:
            parser.error(f"a packer's puzzle must be one of {', '.join(packers.PUZZLES)}: {name}")
    if "packers" in (settings.only or ()) and not settings.packer:
        parser.error("--only packers needs a --packer")
    for program in settings.program + settings.first_program + [c for _, c in settings.packer]:
        if not shutil.which(shlex.split(program)[0]):
            parser.error(f"{program} is not a program")
    given = []
    for path in settings.paths:
        files = [path] if path.is_file() else sorted(path.glob("*.dlx"))
        if not files:
            parser.error(f"there is no DLX file at {path}")
        given += [instances.Instance(file) for file in files]

    parts = settings.only or (("counting", "listing") if given else PARTS)
    print(f"Python {platform.python_version()} on {platform.platform()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "start-up" in parts:
            whole_process.start_up(folder)
        if "counting" in parts:
            chosen = given or instances.generate(folder)
            search.counting(chosen, settings.program, settings.repeats, settings.time_limit)
        if "whole-process" in parts:
            chosen = given or instances.small(folder) + instances.generate(folder)
            whole_process.against_programs(
                chosen, settings.program, settings.repeats, settings.time_limit
            )
        if "listing" in parts:
            search.listing(given or instances.generate(folder), settings.time_limit)
        if "sudokus" in parts:
            sudokus.run()
        if "threads" in parts:
            search.threads(given or instances.generate(folder, long=True), settings.repeats)
            if not given:
                hard.cheapest_on_threads(settings.repeats)
        if "costs" in parts:
            costs.run(folder)
        if "limits" in parts:
            limits.run(folder)
            serve_memory.run()
        repeats, limit = settings.repeats, settings.time_limit
        if "methods" in parts:
            methods.compare(given or instances.large(folder), settings.program, repeats, limit)
        if "memory" in parts:
            methods.memory(given or instances.large(folder), limit)
        if "large-sweep" in parts:
            methods.large_sweep(given or instances.largest(folder))
        if "estimates" in parts:
            methods.estimates(given or instances.large(folder) + instances.generate(folder, True))
        if "stubborn" in parts:
            loaded = [(instance.path.stem, tw.load(instance.path)) for instance in given]
            strategy.stubborn(loaded or stubborn_problems.generate(repeats), limit)
        if "overhead" in parts:
            strategy.overhead(given or instances.generate(folder), repeats, limit)
        if "symmetry" in parts:
            symmetry.run(folder, repeats, limit)
        if "first" in parts:
            hard.first_solutions(folder, settings.first_program, limit)
        if "packings" in parts:
            packings.run(folder, limit)
        if "cheapest" in parts:
            hard.cheapest(folder, limit)
        if "long-runs" in parts:
            long_runs.run(folder, repeats)
        if "shapes" in parts:
            shapes.run()
        if "wordsearch" in parts:
            wordsearch.run(folder)
        if "tiles" in parts:
            tiles.run(folder, settings.tileset)
        if "tilings" in parts:
            tilings.run(folder, settings.program, settings.burrtools, settings.repeats)
        if "packers" in parts and settings.packer:
            packers.run(settings.packer, repeats, limit)


if __name__ == "__main__":
    main()
