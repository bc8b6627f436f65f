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


def keep_records(records: Iterator[_Record], write: Callable[[Iterator[_Record]], object]) -> None:
    """Have records written, if there are any. What precedes a stop is kept."""
    stops = []

    def until_a_stop() -> Iterator[_Record]:
        try:
            yield from records
        except Stopped as stop:
            stops.append(stop)

    if first := list(itertools.islice(rest := until_a_stop(), 1)):
        write(itertools.chain(first, rest))
    if stops:
        raise stops[0]


def show_records(records: Iterator[str], output: str | None, bar: ProgressBar | None) -> None:
    """Print or save lines as they come."""
    if output is None:
        print_lines(records, bar if sys.stdout.isatty() else None)
    else:
        keep_records(records, partial(write_lines, output))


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
            _print_json(count=stop.count, complete=False, seconds=round(stop.seconds, 3))
        raise
    if as_json:
        _print_json(count=number, complete=True, seconds=round(seconds, 3))
    else:
        print(Decimal(number))
    return number


def show_estimate(guess: "Estimate", as_json: bool) -> None:
    """Print a guess so that it cannot be taken for a count."""
    if as_json:
        fields = {"count": guess.count, "complete": guess.exact, "seconds": guess.seconds}
        _print_json(**fields, low=guess.low, high=guess.high)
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


def _print_json(**fields: Any) -> None:
    # By default Python refuses to write an int of more than 4,300 digits.
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        print(json.dumps(fields))
    finally:
        sys.set_int_max_str_digits(usual)
