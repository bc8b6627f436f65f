"""The two exceptions that the library raises, and the wording that its messages share."""

import itertools
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

_LONGEST_QUOTE = 60
_MOST_CANDIDATES = 5000


class InputError(ValueError):
    """The input is wrong. The message gives the place and the cause."""


class Stopped(Exception):  # noqa: N818
    """A limit ended the work before the answer was known.

    `count` is how many solutions (or shapes) had been found by then: a lower bound, never
    the answer. `seconds` is how long the work had run. From `cheapest`, `best` has the cheapest
    solutions so far, which are not proved to be the cheapest of all, and no solution costs less
    than `bound`.
    """

    def __init__(self, message: str, count: int = 0, seconds: float = 0.0) -> None:
        super().__init__(message)
        self.count = count
        self.seconds = seconds
        self.best: list[Any] = []
        self.bound: float | None = None


def missing_extra(need: str, extra: str) -> InputError:
    return InputError(f'{need}: in a clone of tilewright, run pip install ".[{extra}]"')


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with no control characters."""
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_QUOTE:
        return "a number too long to show"
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def suggestion(wrong: object, candidates: Iterable[object]) -> str:
    """Return "; did you mean ...?" if some candidate is close to a mistyped name."""
    if not isinstance(wrong, str) or len(wrong) > _LONGEST_QUOTE:
        return ""
    import difflib

    some = itertools.islice(candidates, _MOST_CANDIDATES)
    folded = {name.casefold(): name for name in some if isinstance(name, str)}
    close = difflib.get_close_matches(wrong.casefold(), folded, n=1, cutoff=0.75)
    return f"; did you mean {quote(folded[close[0]])}?" if close else ""


def plural(number: int, noun: str) -> str:
    # Python refuses to write an int of more than 4,300 digits.
    return f"{Decimal(int(number)):,} {noun}" + ("" if number == 1 else "s")


def listed(names: Iterable[str], joint: str = "and") -> str:
    *others, last = [*names] or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last


def some_of(values: Sequence[Any], most: int = 12, show: Callable[[Any], str] = quote) -> str:
    """Name the first few, and count the rest."""
    more = f" and {len(values) - most:,} more" * (len(values) > most)
    return ", ".join(map(show, values[:most])) + more


def choice(value: object, what: str, choices: Collection[str]) -> str:
    """Check that a value is one of a few words, in any letter case."""
    if isinstance(value, str) and value.lower() in choices:
        return value.lower()
    words = listed(choices, "or")
    raise InputError(f"{what} must be {words}, not {quote(value)}{suggestion(value, choices)}")


def check_keys(table: Any, where: str, required: list[str], optional: list[str]) -> None:
    if not isinstance(table, Mapping):
        raise InputError(f"{where} must be a table, not {quote(table)}")
    for key in table:
        if key not in required + optional:
            raise InputError(
                f"{where} has an unknown key {quote(key)}{suggestion(key, required + optional)}"
            )
    for key in required:
        if key not in table:
            raise InputError(f"{where} lacks `{key}`")


def whole_number(value: Any, what: str, least: int, most: int) -> int:
    """Check that a value is an integer of any kind, within a range."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {quote(value)}") from None
    if not least <= number <= most:
        raise InputError(f"{what} must be from {least:,} to {most:,}, not {quote(number)}")
    return number


def check_limit(number: int, most: int, units: str, what: str = "") -> None:
    if number > most:
        raise InputError(f"the limit{what and f' for {what}'} is {most:,} {units}")


def printable(text: str) -> str:
    """Escape whatever a terminal would obey rather than show."""
    if text.isprintable():
        return text
    # The joiners are part of the spelling in several scripts, and harmless.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


@contextmanager
def blaming(place: str, joint: str = ": ") -> Iterator[None]:
    """Put the place that is being read before the block's errors."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint}{error}") from None
