"""Where things are in the text of a Tiled file, so that they can be changed and all else kept.

The parsers tell no positions. These functions find them, in text that has been parsed or will be.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from html import escape, unescape
from typing import Any, NamedTuple

from tilewright._puzzles.terrain.tiled_paths import json_path_keys, xml_path_key

_NO_MARKUP = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)"
_ATTRIBUTES = r"""(?:\s++[^\s=<>/]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+"""
_ATTRIBUTE = re.compile(r"""([^\s=<>/]++)\s*=\s*("[^"]*"|'[^']*')""")
_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()

TILE_ELEMENT = re.compile(
    r"""<tile(?:\s++gid\s*+=\s*+["']\s*+([0-9]{1,12})\s*+["'])?\s*+(?:/>|>\s*+</tile>)"""
)
# A run of them in one match is quicker than a match for each.
TILE_ELEMENTS = re.compile(rf"(?:{TILE_ELEMENT.pattern}\s*+){{1,200}}")


class Span(NamedTuple):
    start: int
    end: int


Edit = tuple[Span, str]


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for (start, end), new in sorted(edits, key=lambda edit: edit[0]):
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def indent_at(text: str, place: int) -> str:
    """Give the white space before a place, from its last line ending on."""
    before = text[max(0, place - 200) : place]
    space = before[len(before.rstrip()) :]
    return re.sub(r"(?s).*?(?=\r?\n[^\n]*\Z)", "", space, count=1)


def xml_contents(text: str, tag: str) -> list[Span]:
    """Find what is in each element of a kind that does not nest. For `<tag/>` it is the `/>`."""
    spans, start = [], 0
    for found in re.finditer(rf"(?s){_NO_MARKUP}|<(/?){tag}{_ATTRIBUTES}(/?>)", text):
        if found[2] == "/>":
            spans.append(Span(*found.span(2)))
        elif found[1] == "/":
            spans.append(Span(start, found.start()))
        elif found[2]:
            start = found.end()
    return spans


def without_tile_elements(text: str) -> str:
    """A large layer may have more of them than the parser takes. The lines keep their numbers."""

    def line_ends(tiles: re.Match[str]) -> str:
        return "\n" * max(map(tiles[0].count, "\r\n"))

    spans = xml_contents(text, "data")
    return edited(text, ((s, TILE_ELEMENTS.sub(line_ends, text[s.start : s.end])) for s in spans))


def json_parts(text: str, start: int) -> dict[Any, Span]:
    """Find the values of the object or the list at a place, by their keys or their numbers."""

    def skip(place: int) -> int:
        found = _BETWEEN.match(text, place)
        return found.end() if found else place

    start = skip(start)
    parts: dict[Any, Span] = {}
    place = skip(start + 1)
    while text[place] not in "]}":
        key = len(parts)
        if text[start] == "{":
            key, place = _DECODER.raw_decode(text, place)
        place = skip(place)
        parts[key] = Span(place, _DECODER.raw_decode(text, place)[1])
        place = skip(parts[key].end)
    return parts


def xml_path_edits(text: str, change: Callable[[str], str]) -> Iterator[Edit]:
    tags = "image|object|tileset|export|property|item"
    for tag in re.finditer(rf"(?s){_NO_MARKUP}|<({tags})({_ATTRIBUTES})/?>", text):
        if tag[1]:
            found = {each[1]: each for each in _ATTRIBUTE.finditer(text, *tag.span(2))}
            values = {key: unescape(each[2][1:-1]) for key, each in found.items()}
            key = xml_path_key(tag[1], values)
            if key and (new := change(values[key])) != values[key]:
                yield Span(*found[key].span(2)), f'"{escape(new)}"'


def json_path_edits(
    text: str, change: Callable[[str], str], node: Any, start: int = 0
) -> Iterator[Edit]:
    """`node` is what the text at `start` parses to."""
    keys = json_path_keys(node) if isinstance(node, dict) else []
    if keys is None:
        return
    for key, span in json_parts(text, start).items():
        value = node[key]
        if key in keys and (new := change(value)) != value:
            yield span, json.dumps(new, ensure_ascii=False)
        elif isinstance(value, dict | list) and key != "data":
            yield from json_path_edits(text, change, value, span.start)
