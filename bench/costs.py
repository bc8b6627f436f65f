"""What a run costs besides the search: loading, memory and answering Ctrl-C."""

import random
import resource
import signal
import sys
import threading
import time
from functools import partial
from pathlib import Path

import tilewright as tw
from bench import table
from bench.solvers import in_child, timed

_OPTION_LENGTH = 10
_OPTIONS_PER_PIECE = 100


def _write_large(path: Path, options: int) -> None:
    """Random options, among which a partition of the items is hidden."""
    rng = random.Random(options)
    items = [f"i{k}" for k in range(options // _OPTIONS_PER_PIECE * _OPTION_LENGTH)]
    with path.open("w") as file:
        print(*items, file=file)
        for start in range(0, len(items), _OPTION_LENGTH):
            print(*items[start : start + _OPTION_LENGTH], file=file)
        for _ in range(options - len(items) // _OPTION_LENGTH):
            print(*rng.sample(items, _OPTION_LENGTH), file=file)


def _peak_megabytes() -> float:
    scale = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / scale


def _split_lines(path: Path) -> int:
    with path.open() as file:
        for line in file:
            line.split()
    return 0


def _load_and_solve(path: Path) -> list[str]:
    tw.count(tw.Problem())
    splitting = timed(partial(_split_lines, path)).seconds
    start = time.perf_counter()
    problem = tw.load(path)
    loaded = time.perf_counter()
    solution = tw.solve(problem)
    solved = time.perf_counter()
    if solution is None or tw.violations(problem, solution):
        raise SystemExit("the large problem was not solved")
    load = f"{loaded - start:.2f}", f"{(loaded - start) / splitting:.1f}x"
    figures = [*load, f"{solved - loaded:.2f}", f"{_peak_megabytes():.0f}"]
    return [*figures, f"{_interrupt_delay(problem):.3f}"]


def _interrupt_delay(problem: tw.Problem) -> float:
    """The slowest answer to Ctrl-C, at several moments of a count that would not end."""
    delays = []
    for moment in (0.01, 0.1, 0.3, 1.0):
        timer = threading.Timer(moment, signal.raise_signal, [signal.SIGINT])
        start = time.perf_counter()
        try:
            timer.start()
            tw.count(problem)
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - start - moment)
    return max(delays)


def _small_solves(number: int) -> list[str]:
    def solve_many(times: int) -> int:
        options = [["a", "b"], ["a"], ["c"], ["b", "c"]]
        return sum(tw.solve(tw.Problem.from_options(options)) is not None for _ in range(times))

    solve_many(1000)
    before, timing = _peak_megabytes(), timed(partial(solve_many, number))
    solved = table.checked("small solves", [timing.count, number])
    return [solved, f"{1e6 * timing.seconds / number:.0f}", f"{_peak_megabytes() - before:.1f}"]


def run(folder: Path) -> None:
    columns = [
        "options of 10 items",
        "load, s",
        "of splitting its lines",
        "first solution, s",
        "peak MB",
        "Ctrl-C, s",
    ]
    table.heading("Large problems", columns)
    for options in (100_000, 1_000_000):
        _write_large(folder / "large.dlx", options)
        table.row(f"{options:,}", *in_child(partial(_load_and_solve, folder / "large.dlx"), 600))

    table.heading("Tiny problems, each built and solved", ["solves", "µs each", "MB gained"])
    table.row(*in_child(partial(_small_solves, 1_000_000), 600))
