"""Remarks on a problem that need no search."""

from collections.abc import Iterator, Sequence
from typing import Any

from tilewright._errors import plural, quote, some_of
from tilewright._model.storage import Storage

_MOST_NAMED = 5


def notes_on(problem: Storage) -> list[str]:
    ignored, holders = list(map(problem.name, problem.ignored)), problem.tables().holders.tolist()
    notes = []
    if ignored:
        notes.append(f"ignored for holding no primary item: {_listing('option', ignored)}")
    supply = list(zip(problem.bounds.items(), holders, strict=False))
    allowed = "allowed option" if problem.forbidden else "option"
    if unheld := [item for (item, (least, _)), held in supply if least and not held]:
        notes.append(f"no {allowed} holds {_listing('item', unheld)}")
    short = [(item, least, held) for (item, (least, _)), held in supply if 0 < held < least]
    for item, least, held in short[:_MOST_NAMED]:
        notes.append(
            f"item {quote(item)} must be covered {least:,} times, "
            f"but is in only {plural(held, allowed)}"
        )
    if clash := next(_clashes_of_clues(problem), None):
        notes.append(clash)
    return notes


def _clashes_of_clues(problem: Storage) -> Iterator[str]:
    users: dict[Any, list[tuple[Any, Any]]] = {}
    for position in sorted(problem.forced):
        name = (option := problem.option(position)).name
        if position in problem.forbidden:
            yield f"option {quote(name)} is both forced and forbidden"
        for item in option.items:
            color, earlier = option.colors.get(item), users.setdefault(item, [])
            earlier.append((name, color))
            shared = color is not None and color == earlier[0][1]
            if not shared and len(earlier) > problem.bounds.get(item, (0, 1))[1]:
                names = [name for name, _ in earlier]
                yield f"the forced {_listing('option', names)} clash on item {quote(item)}"


def _listing(noun: str, names: Sequence[Any]) -> str:
    return f"{noun}{'s' if len(names) > 1 else ''} {some_of(names, _MOST_NAMED)}"
