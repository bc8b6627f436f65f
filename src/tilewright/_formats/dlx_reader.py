"""Reading Knuth's DLX text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tilewright._cover.problem import MAX_NUMBER, Problem
from tilewright._errors import InputError, quote

_BOUNDED_ITEM = re.compile(r"(?:([0-9]+):)?([0-9]+)\|(.*)")
_COST = re.compile(r"\|([0-9]+)")
_ENDS_IN_COST = re.compile(r".\|[0-9]+$")
_MOST_KNOWN = 1 << 16


class _Known(NamedTuple):
    """The item and color numbers of tokens that have passed every check."""

    items: dict[str, int]
    colors: dict[str, int]


def read_dlx(lines: Iterable[str], name: str) -> Problem:
    problem, known = None, _Known({}, {})
    for number, line in enumerate(lines, 1):
        tokens = line.split()
        if not tokens or tokens[0][0] == "|":
            continue
        try:
            if problem is None:
                if not tokens[0].startswith("//"):
                    problem = _read_items(tokens)
            elif ":" in line or "|" in line:
                if problem._add_plain(tokens, known.items):
                    problem._color_last([known.colors[token] for token in tokens])
                else:
                    _read_option(problem, tokens)
                    _learn(problem, tokens, known)
            elif not problem._add_plain(tokens, problem._numbers):
                problem.add(tokens)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    if problem is None:
        raise InputError(f"{name}: there is no item line, only blank lines and comments")
    return problem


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
    items, colors, cost = [], {}, 0
    for token in tokens:
        if token[0] == "|":
            if not (amount := _COST.fullmatch(token)):
                raise InputError(
                    f"{quote(token)} is not a cost such as `|7`, and comments need their own line"
                )
            cost += _number(amount[1])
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


def _learn(problem: Problem, tokens: list[str], known: _Known) -> None:
    for token in tokens if len(known.items) < _MOST_KNOWN else ():
        if token not in known.items and token[0] != "|":
            item, _, color = token.partition(":")
            known.items[token] = problem._numbers[item]
            known.colors[token] = problem._color_numbers[str, color] if color else 0


def _number(digits: str) -> int:
    if len(digits := digits.lstrip("0")) > len(str(MAX_NUMBER)):
        raise InputError(f"a number is above the limit of {MAX_NUMBER:,}")
    return int(digits or 0)
