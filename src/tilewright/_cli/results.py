"""Results on their way to standard output or a file."""

import itertools
import json
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tilewright._cli.terminal import ProgressBar, progress_bar
from tilewright._errors import Stopped
from tilewright._formats.writing import write_lines

if TYPE_CHECKING:
    from tilewright._running.control import Progress, ProgressCallback


def show_records(records: Iterator[str], output: str | None, bar: ProgressBar | None) -> int:
    """Print or save records as they come, and count them. What precedes a stop is kept."""
    shown, stop = 0, None

    def counted() -> Iterator[str]:
        nonlocal shown, stop
        try:
            for record in records:
                shown += 1
                yield record
        except Stopped as stopped:
            stop = stopped

    lines = counted()
    if output is None:
        bar_in_the_way = bar if sys.stdout.isatty() else None
        for line in lines:
            if bar_in_the_way:
                bar_in_the_way.clear()
            sys.stdout.write(line + "\n")
    elif (first := next(lines, None)) is not None:
        write_lines(output, itertools.chain([first], lines))
    if stop is not None:
        raise stop
    return shown


def flushing(bar: ProgressBar | None) -> "ProgressCallback":
    """Make a progress callback that also hands what has been printed to a waiting pipe."""

    def report(progress: "Progress") -> None:
        sys.stdout.flush()
        if bar is not None:
            bar(progress)

    return report


def show_count(
    count: Callable[["ProgressCallback"], int], as_json: bool, noun: str = "solutions"
) -> None:
    """Run a count and print it. A partial count is never printed as a bare number."""
    seconds = 0.0

    def print_json(number: int, complete: bool, seconds: float) -> None:
        print(json.dumps({"count": number, "complete": complete, "seconds": round(seconds, 3)}))

    def report(progress: "Progress") -> None:
        nonlocal seconds
        seconds = progress.seconds
        if bar is not None:
            bar(progress)

    try:
        with progress_bar(noun) as bar:
            number = count(report)
    except Stopped as stop:
        if as_json:
            print_json(stop.count, False, stop.seconds)
        raise
    if as_json:
        print_json(number, True, seconds)
    else:
        print(number)
