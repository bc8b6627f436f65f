"""Writing Knuth's DLX text. Every option keeps its position."""

import itertools
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._errors import InputError, printable, quote
from tilewright._model.problem import Problem, storage_of
from tilewright._puzzles.cover import knuth_limits

_KNUTH_NAME_BYTES = 8
_KNUTH_COMMENT = 2000  # characters; his programs refuse a long line even if it is a comment
_KNUTH_COLORS = [
    c for c in string.ascii_letters + string.digits + string.punctuation if c not in ":|"
]
_NOTE = "| Note: "
_DIGITS = string.digits + string.ascii_lowercase


class _Extra:
    """An item that the file needs and the problem lacks."""

    def __init__(self, name: str, purpose: str) -> None:
        self.name, self.purpose = name, purpose

    def __str__(self) -> str:
        return self.name


def dlx_lines(problem: Problem, knuth: bool = False) -> Iterator[str]:
    """Spell out a problem. With `knuth`, names, colors and bounds fit his programs."""
    primary: dict[Any, tuple[int, int]] = dict(problem.primary)
    secondary = list(problem.secondary)
    # The format has no clues and no empty options, so extra items say the same.
    clues = {
        name: _Extra(f"clue{number}", f"forces option {quote(name)}")
        for number, name in enumerate(problem.forced)
    }
    primary.update(dict.fromkeys(clues.values(), (1, 1)))
    if not primary:
        primary[_Extra("none", "stands in for the missing primary items")] = (0, 1)
    forbidden = set(problem.forbidden)
    unused = _Extra("unused", "is all that a forbidden or empty option holds")
    if forbidden or storage_of(problem).ignored:
        secondary.append(unused)
    cut = knuth_limits.cut_bounds(problem) if knuth else {}
    primary.update(cut)
    if knuth:
        knuth_limits.check_costs(problem, primary)

    names = _spellings([*primary, *secondary], _KNUTH_NAME_BYTES if knuth else None, _codes())
    colors = _color_spellings(problem, knuth)
    declared = [_bounds_prefix(*bounds) + names[item] for item, bounds in primary.items()]
    item_line = " ".join(declared + ["|"] * bool(secondary) + [names[item] for item in secondary])
    if knuth and (needs := knuth_limits.size_note(problem, primary, len(secondary), item_line)):
        yield f"{_NOTE}{needs}"
    yield from (line[:_KNUTH_COMMENT] if knuth else line for line in _legend(names, colors))
    for item in cut:
        least, most = problem.primary[item]
        yield f"| {names[item]} had the bounds {least}:{most}, which give the same solutions"
    yield item_line
    for name, option in problem.options.items():
        if name in forbidden or not option.items:
            yield names[unused]
            continue
        tokens = [
            f"{names[item]}:{colors[item][option.colors[item]]}"
            if item in option.colors
            else names[item]
            for item in option.items
        ]
        if name in clues:
            tokens.append(names[clues[name]])
        if option.cost:
            tokens.append(f"|{option.cost}")
        yield " ".join(tokens)


def knuth_note(problem: Problem, knuth: bool) -> str | None:
    """Say why Knuth's programs, as published, would not read what `dlx_lines` writes."""
    if knuth:
        first = next(dlx_lines(problem, knuth))
        return first.removeprefix(_NOTE) if first.startswith(_NOTE) else None
    items = itertools.chain(problem.primary, problem.secondary)
    if (
        all(_fits(_text(item), _KNUTH_NAME_BYTES) for item in items)
        and all(_fits(_text(color), 1) for color in storage_of(problem).colors[1:])
        and all(most <= knuth_limits.MAX_BOUND for _, most in problem.primary.values())
    ):
        return None
    return "Knuth's programs cannot read names, colors or bounds this long; --knuth shortens them"


def _bounds_prefix(least: int, most: int) -> str:
    if least == most:
        return "" if most == 1 else f"{most}|"
    return f"{least}:{most}|"


def _text(value: Any) -> str:
    return ",".join(map(_text, value)) if isinstance(value, tuple) else str(value)


def _fits(text: str, most_bytes: int | None) -> bool:
    return (
        printable(text) == text
        and bool(text)
        and not any(mark in text for mark in " :|")
        and not text.startswith("//")
        and (most_bytes is None or len(text.encode()) <= most_bytes)
    )


def _codes() -> Iterator[str]:
    for length in itertools.count(1):
        for digits in itertools.product(_DIGITS, repeat=length):
            yield "_" + "".join(digits)


def _spellings(values: list[Any], most_bytes: int | None, codes: Iterable[str]) -> dict[Any, str]:
    """Give each value its own token: its text where that is possible, or else a code."""
    owners: dict[str, Any] = {}
    for value in values:
        if _fits(text := _text(value), most_bytes):
            owners.setdefault(text, value)
    kept = {value: text for text, value in owners.items()}
    free = (code for code in codes if code not in owners)
    return {value: kept.get(value) or next(free) for value in values}


def _color_spellings(problem: Problem, knuth: bool) -> dict[Any, dict[Any, str]]:
    """Spell colors item by item, since only those of one item are ever compared."""
    palettes: defaultdict[Any, dict[Any, None]] = defaultdict(dict)
    if storage_of(problem).entry_color:
        for position in range(len(problem.options)):
            for item, color in storage_of(problem).option_colors(position).items():
                palettes[item][color] = None
    for item, palette in palettes.items():
        if knuth and len(palette) > len(_KNUTH_COLORS):
            raise InputError(
                f"item {quote(item)} has {len(palette):,} colors, but Knuth's programs read "
                f"one character for a color, which allows {len(_KNUTH_COLORS)}"
            )
    return {
        item: _spellings(list(palette), 1 if knuth else None, _KNUTH_COLORS if knuth else _codes())
        for item, palette in palettes.items()
    }


def _legend(names: dict[Any, str], colors: dict[Any, dict[Any, str]]) -> Iterator[str]:
    for item, name in names.items():
        if isinstance(item, _Extra):
            yield printable(f"| {name} {item.purpose}")
        elif name != _text(item):
            yield printable(f"| {name} is item {item!r}")
    for item, palette in colors.items():
        for color, code in palette.items():
            if code != _text(color):
                yield printable(f"| {names[item]}:{code} is color {color!r}")
