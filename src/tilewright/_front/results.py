"""Results on their way to standard output or a file."""

import itertools
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from tilewright._errors import Stopped
from tilewright._files.writing import write_lines
from tilewright._front.terminal import ProgressBar, duration, progress_bar, rounded

if TYPE_CHECKING:
    from tilewright._engine.estimating import Estimate
    from tilewright._engine.running.settings import Progress, ProgressCallback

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
    if output is not None:
        return keep_records(records, partial(write_lines, output))
    return keep_records(records, partial(print_lines, bar=bar if sys.stdout.isatty() else None))


def print_lines(lines: Iterable[str], bar: ProgressBar | None = None) -> None:
    for line in lines:
        if bar:
            bar.clear()
        sys.stdout.write(line + "\n")


def also_printed(
    records: Iterator[_Record], lines: Callable[[_Record], Iterable[str]]
) -> Iterator[_Record]:
    """Print records as they pass on their way to a picture."""
    for record in records:
        print_lines(lines(record))
        yield record


def flushing(bar: ProgressBar | None) -> "ProgressCallback":
    """Make a progress callback that also hands what has been printed to a waiting pipe."""

    def report(progress: "Progress") -> None:
        sys.stdout.flush()
        if bar is not None:
            bar(progress)

    return report


def show_count(count: Callable[..., int], as_json: bool, noun: str = "solutions") -> int:
    """Run a count and print it. A partial count is never printed as a bare number."""
    seconds = 0.0

    def print_json(number: int, complete: bool, seconds: float) -> None:
        _print_json({"count": number, "complete": complete, "seconds": round(seconds, 3)})

    def report(progress: "Progress") -> None:
        nonlocal seconds
        seconds = progress.seconds
        if bar is not None:
            bar(progress)

    try:
        with progress_bar(noun) as bar:
            number = count(progress=report)
    except Stopped as stop:
        if as_json:
            print_json(stop.count, False, stop.seconds)
        raise
    if as_json:
        print_json(number, True, seconds)
    else:
        print(Decimal(number))
    return number


def show_estimate(guess: "Estimate", as_json: bool) -> None:
    """Print a guess so that it cannot be taken for a count."""
    if as_json:
        fields = {"count": guess.count, "complete": guess.exact, "seconds": guess.seconds}
        _print_json(fields | {"low": guess.low, "high": guess.high})
    elif guess.exact:
        print(f"exactly {Decimal(guess.count)} solutions, counted in {duration(guess.seconds)}")
    else:
        high = "perhaps far more" if guess.high is None else f"at most {rounded(guess.high)}"
        range_text = f"likely at least {rounded(guess.low)}, and {high}"
        if guess.count:
            print(f"about {rounded(guess.count)} solutions: {range_text}")
        else:
            print("the probes met no solution, which does not show that there is none")
        print(f"a search would take about {duration(guess.seconds)}; memo may be far quicker")


def _print_json(fields: dict[str, Any]) -> None:
    # By default Python refuses to write an int of more than 4,300 digits.
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        print(json.dumps(fields))
    finally:
        sys.set_int_max_str_digits(usual)
