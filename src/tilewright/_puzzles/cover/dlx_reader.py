"""Reading Knuth's DLX text."""

import re
from collections.abc import Sequence

import numpy as np

from tilewright._errors import InputError, blaming, quote
from tilewright._kernels import compiled
from tilewright._kernels.dlx.state import Options
from tilewright._model.problem import Problem, storage_of
from tilewright._model.storage import MAX_NUMBER
from tilewright._puzzles.cover.dlx_names import NameTable, encoded

_BOUNDED_ITEM = re.compile(r"(?:([0-9]+):)?([0-9]+)\|(.*)")
_COST = re.compile(r"\|(-?)([0-9]+)((?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)")
_ENDS_IN_COST = re.compile(f".{_COST.pattern}$")
_BATCH_LINES = 2048


def read_dlx(lines: Sequence[str], name: str) -> Problem:
    """No line may hold a line break."""
    rows = (row for row in enumerate(map(str.split, lines)) if row[1])
    first, tokens = next((row for row in rows if not row[1][0].startswith(("|", "//"))), (0, []))
    if not tokens:
        raise InputError(f"{name}: there is no item line, only blank lines and comments")
    with blaming(f"{name}, line {first + 1}"):
        problem = _read_items(tokens)
    _read_options(problem, lines, first + 1, name)
    return problem


def _read_options(problem: Problem, lines: Sequence[str], first: int, name: str) -> None:
    """A kernel reads the usual lines. One with a new color or a mistake is left to Python."""
    storage, items, colors = storage_of(problem), NameTable(), NameTable()
    items.extend(storage.items)
    held = np.zeros(len(items) // 64 + 1, np.int64)
    for start in range(first, len(lines), _BATCH_LINES):
        text = encoded(batch := lines[start : start + _BATCH_LINES])
        named, colored = np.empty((2, len(text) // 2), np.int32)
        ends, costs = np.empty(len(batch), np.int32), np.empty(len(batch), np.int64)
        found = Options(ends, costs, named, colored, held)
        place, line, stop = 0, start, start + len(batch)
        try:
            while line < stop:
                known = items.arrays, colors.arrays, len(storage.bounds)
                end, place, count = compiled.read_options(text, place, line, stop, *known, found)
                if count:
                    size = ends[count - 1]
                    storage.add_many(ends[:count], named[:size], colored[:size], costs[:count])
                line = end
                if line < stop and (tokens := lines[line].split()) and tokens[0][0] != "|":
                    _read_option(problem, tokens)
                    colors.extend(storage.colors[1 + len(colors) :])
                line += 1
        except InputError as error:
            raise InputError(f"{name}, line {line + 1}: {error}") from None


def _read_items(tokens: list[str]) -> Problem:
    primary: dict[str, int | tuple[int, int]] = {}
    secondary: list[str] | None = None
    for token in tokens:
        if token[0] == "|":
            if secondary is not None:
                raise InputError("the item line has a second divider `|`")
            secondary, token = [], token[1:]
            if not token:
                continue
        bounded = _BOUNDED_ITEM.fullmatch(token)
        item = bounded[3] if bounded else token
        if not item or ":" in item or "|" in item:
            raise InputError(
                f"{quote(token)} is not an item: a name holds no `:` or `|`, bounds are written "
                "`2|name` or `0:2|name`, and the divider needs a space before it"
            )
        if secondary is not None:
            if bounded:
                raise InputError(f"item {quote(item)} is secondary, so it cannot have bounds")
            secondary.append(item)
        elif item in primary:
            raise InputError(f"item {quote(item)} is declared twice")
        else:
            primary[item] = (
                (_number(bounded[1] or bounded[2]), _number(bounded[2])) if bounded else 1
            )
    return Problem(primary, secondary or ())


def _read_option(problem: Problem, tokens: list[str]) -> None:
    items, colors = [], {}
    cost: float = 0
    for token in tokens:
        if token[0] == "|":
            if not (amount := _COST.fullmatch(token)):
                raise InputError(
                    f"{quote(token)} is not a cost such as `|7` or `|-2.5`, "
                    "and comments need their own line"
                )
            sign, digits, fraction = amount.groups()
            cost += float(token[1:]) if fraction else _number(digits) * (-1 if sign else 1)
            continue
        if "|" in token and _ENDS_IN_COST.search(token):
            raise InputError(f"the cost in {quote(token)} needs a space before it")
        item, colon, color = token.partition(":")
        if colon:
            if not color:
                raise InputError(f"the color of item {quote(item)} is empty")
            colors[item] = color
        items.append(item)
    problem.add(items, colors or None, cost=cost)


def _number(digits: str) -> int:
    if len(digits := digits.lstrip("0")) > len(str(MAX_NUMBER)):
        raise InputError(f"a number is above the limit of {MAX_NUMBER:,}")
    return int(digits or 0)
