"""Square tiles as the colors of their top, right, bottom and left edges."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._errors import InputError, quote

Edges = tuple[str, ...]
Layout = tuple[tuple[Edges, ...], ...]

SIDES = ("top", "right", "bottom", "left")
_HALVES = [("head", other) for other in ("tail", "body", "feet")]
_HALVES += [("heads", "tails"), ("top", "bottom"), ("upper", "lower"), ("up", "down"), ("+", "-")]
_HALVES += [("left", "right"), ("front", "back"), ("in", "out"), ("male", "female")]


def read_color(value: Any) -> str:
    is_number = isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**18
    if not (is_number or (isinstance(value, str) and 0 < len(value) <= 40 and value.isprintable())):
        raise InputError(f"a color is a short name or a whole number, not {quote(value)}")
    return str(value)


def read_edges(value: Any) -> Edges:
    """Read "abca", "red blue red red", or a list of four colors."""
    parts = value
    if isinstance(value, str):
        parts = re.findall(r"[^\s,]+" if re.search(r"[\s,]", value.strip()) else r"\S", value)
        if len(parts) != 4:  # The names may hold spaces themselves.
            parts = [part.strip() for part in value.split(",")]
    if not isinstance(parts, (list, tuple)) or len(parts) != 4:
        raise InputError(f"{quote(value)} is not four colors: top, right, bottom and left")
    return tuple(map(read_color, parts))


def signed(color: str, negate: bool) -> str:
    """Give a color or its complement: A meets a, and 3 meets -3, even if written +3 or 03."""
    if re.fullmatch("[-+]?[0-9]+", color):
        return str(-int(color) if negate else int(color))
    return color.swapcase() if negate else color


def halves(colors: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Pair colors such as `owl-head` and `owl-tail`: give each its own spelling and its partner's.

    Colors that already have a complement by their case or sign are left to that.
    """
    present, meanings = dict.fromkeys(colors), {}
    numbers = {signed(color, False) for color in present}
    for color in present:
        if signed(color, True) == color or signed(color, True) not in numbers:
            meanings[color] = list(_half_meanings(color))
    first = {meaning: color for color in reversed(meanings) for meaning in meanings[color]}
    return {
        color: (first[stem, pair, half], first[stem, pair, 1 - half])
        for color, own in meanings.items()
        for stem, pair, half in reversed(own)
        if (stem, pair, 1 - half) in first
    }


def _half_meanings(color: str) -> Iterator[tuple[str, int, int]]:
    text = color.casefold()
    for pair, words in enumerate(_HALVES):
        for half, word in enumerate(words):
            for stem in (text.removesuffix(word), text.removeprefix(word)):
                if stem != text:
                    yield stem.strip("-_. "), pair, half


def turned(edges: Edges) -> Edges:
    return edges[-1:] + edges[:-1]


def mirrored(edges: Edges) -> Edges:
    return edges[0], edges[3], edges[2], edges[1]


def orientations(edges: Edges, rotate: bool, flip: bool) -> list[Edges]:
    found = [edges]
    if flip:
        # Turned over about either axis, or both.
        found += [mirrored(edges), turned(turned(mirrored(edges))), turned(turned(edges))]
    for _ in range(3 * rotate):
        found = list(dict.fromkeys([*found, *map(turned, found)]))
    return list(dict.fromkeys(found))
