"""Reading Knuth's DLX text."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem, storage_of
from tilewright._model.storage import MAX_NUMBER, Storage

_BOUNDED_ITEM = re.compile(r"(?:([0-9]+):)?([0-9]+)\|(.*)")
_COST = re.compile(r"\|(-?)([0-9]+)((?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)")
_ENDS_IN_COST = re.compile(f".{_COST.pattern}$")
_BATCH_TOKENS = 1 << 14
_MOST_CODES = 1 << 18

_Line = tuple[int, list[str]]  # its number and its tokens


def read_dlx(lines: Iterable[str], name: str) -> Problem:
    numbered = enumerate(map(str.split, lines), 1)
    rows = (row for row in numbered if row[1] and row[1][0][0] != "|")
    number, tokens = next((row for row in rows if not row[1][0].startswith("//")), (0, []))
    if not tokens:
        raise InputError(f"{name}: there is no item line, only blank lines and comments")
    try:
        problem = _read_items(tokens)
        codes = _Codes(problem)
        for batch in _batches(rows):
            if not _add_together(storage_of(problem), batch, codes):
                for number, tokens in batch:  # noqa: B007
                    _read_option(problem, tokens)
    except InputError as error:
        raise InputError(f"{name}, line {number}: {error}") from None
    return problem


def _batches(rows: Iterable[_Line]) -> Iterator[list[_Line]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        if (size := size + len(row[1])) > _BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Codes(dict[str, int]):
    """Token -> the number of its item, and above that of its color. It lacks all other tokens."""

    def __init__(self, problem: Problem) -> None:
        self._storage = storage_of(problem)

    def __missing__(self, token: str) -> int:
        item, colon, color = token.partition(":")
        code = self._storage.numbers[item]
        if colon:
            if not color or "|" in color or code < len(self._storage.bounds):
                raise KeyError(token)
            code |= self._storage.number_colors([], {item: color})[0] << 32
        if len(self) < _MOST_CODES:
            self[token] = code
        return code


def _add_together(storage: Storage, batch: list[_Line], codes: _Codes) -> bool:
    """Add lines in one go, unless one has a cost or is at all unusual."""
    tokens = [token for _, line in batch for token in line]
    known = codes if ":" in "".join(tokens) else storage.numbers
    try:
        found = np.fromiter(map(known.__getitem__, tokens), np.int64, len(tokens))
    except KeyError:
        return False
    colors = (found >> 32).astype(np.int32) if known is codes else None
    return storage.add_many([len(line) for _, line in batch], found.astype(np.int32), colors)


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
