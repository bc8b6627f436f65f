"""Results on their way to standard output or a file."""

import itertools
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tilewright._cli.terminal import ProgressBar, progress_bar
from tilewright._errors import Stopped
from tilewright._formats.writing import write_lines

if TYPE_CHECKING:
    from tilewright._running.control import Progress, ProgressCallback


_Record = TypeVar("_Record")


def keep_records(records: Iterator[_Record], write: Callable[[Iterator[_Record]], object]) -> int:
    """Have records written, if there are any, and count them. What precedes a stop is kept."""
    shown, stop = 0, None

    def counted() -> Iterator[_Record]:
        nonlocal shown, stop
        try:
            for record in records:
                shown += 1
                yield record
        except Stopped as stopped:
            stop = stopped

    rest = counted()
    if first := list(itertools.islice(rest, 1)):
        write(itertools.chain(first, rest))
    if stop is not None:
        raise stop
    return shown


def show_records(records: Iterator[str], output: str | None, bar: ProgressBar | None) -> int:
    """Print or save lines as they come, and count them."""
    bar_in_the_way = bar if sys.stdout.isatty() else None

    def print_lines(lines: Iterator[str]) -> None:
        for line in lines:
            if bar_in_the_way:
                bar_in_the_way.clear()
            sys.stdout.write(line + "\n")

    return keep_records(records, print_lines if output is None else partial(write_lines, output))


def flushing(bar: ProgressBar | None) -> "ProgressCallback":
    """Make a progress callback that also hands what has been printed to a waiting pipe."""

    def report(progress: "Progress") -> None:
        sys.stdout.flush()
        if bar is not None:
            bar(progress)

    return report


def show_count(
    count: Callable[["ProgressCallback"], int], as_json: bool, noun: str = "solutions"
) -> int:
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
    return number
