"""Edge-matching puzzles from TOML and from lists of numbers, and their solutions to files."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._draw.colors import Painter
from tilewright._draw.marks import Page
from tilewright._errors import InputError, blaming, check_keys, quote
from tilewright._files.source import Source
from tilewright._puzzles.edge_matching.answer import EdgeTiling
from tilewright._puzzles.edge_matching.picture import MAX_DRAWN_TILES, layout_pages, layout_text
from tilewright._puzzles.edge_matching.puzzle import EdgePuzzle
from tilewright._puzzles.edge_matching.rules import CountedTiles

ANSWER = EdgeTiling

_SETTINGS = ("rotate", "flip", "border", "wrap", "match")
_MOST_HEADINGS = 5
# A header may give the columns in another order.
_SIDE_NAMES = ("top up north n", "right east e", "bottom down south s", "left west w")
_SIDE_WORDS = {word: side for side, words in enumerate(_SIDE_NAMES) for word in words.split()}
_HEADING = re.compile(r"(?!(\D*+\d++){3}).*?[^\W\d][\s,;]?[^\W\d]")  # words, and few numbers
_FOUR_NUMBERS = re.compile(r"\s*-?[0-9]{1,18}(?:[\s,;]+-?[0-9]{1,18}){3}[\s,;]*")


def recognizes(source: Source) -> bool:
    """Four numbers a line are tiles, unless they are a matrix of 0s and 1s."""
    rows = [line for _, line in _rows(source.start)]
    is_numbers = sum(bool(_FOUR_NUMBERS.fullmatch(row)) for row in rows) >= 0.7 * len(rows)
    # A matrix may number its columns in its first row, and its rows under an empty field.
    has_colors = any(re.search("[2-9]|[0-9]{2}", row) for row in rows[len(rows) > 1 :])
    is_indexed = any(re.match(r"\s*[,;]\s*\w", line) for line in source.start[:_MOST_HEADINGS])
    return is_numbers and has_colors and not is_indexed


def read(source: Source) -> EdgePuzzle:
    if source.suffix != ".toml" and recognizes(source):
        return _read_tile_list(source.lines, source.name)
    table = source.table
    with blaming(source.name):
        return _read_table(table)


def _read_table(table: dict[str, Any]) -> EdgePuzzle:
    check_keys(table, "the file", ["board"], ["tiles", "tile", "pin", *_SETTINGS])
    tiles = [(edges, 1) for edges in _list(table, "tiles")]
    for number, tile in enumerate(_list(table, "tile"), 1):
        check_keys(tile, f"[[tile]] number {number}", ["edges"], ["count"])
        tiles.append((tile["edges"], tile.get("count", 1)))
    pins = {}
    for number, pin in enumerate(_list(table, "pin"), 1):
        check_keys(pin, f"[[pin]] number {number}", ["cell", "edges"], [])
        cell = tuple(_list(pin, "cell"))
        if not all(isinstance(part, int) for part in cell) or cell in pins:
            raise InputError(f"[[pin]] number {number}: its cell must be a [row, col] of its own")
        pins[cell] = pin["edges"]
    settings = {key: table[key] for key in _SETTINGS if key in table}
    return EdgePuzzle(CountedTiles(tiles), table["board"], pins=pins, **settings)


def _list(table: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(value := table.get(key, []), list):
        raise InputError(f"`{key}` must be a list, not {quote(value)}")
    return value


def _rows(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Skip empty rows, and a title or a header above the numbers."""
    numbered = ((k, line.replace('"', "")) for k, line in enumerate(lines, 1))
    filled = (row for row in numbered if not re.fullmatch(r"[\s,;]*|\s*#.*", row[1]))
    start = list(itertools.islice(filled, _MOST_HEADINGS))
    yield from itertools.dropwhile(lambda row: _HEADING.match(row[1]), start)
    yield from filled


def _read_tile_list(lines: list[str], name: str) -> EdgePuzzle:
    """Each tile is used once. The edges of color 0 make the frame, which gives the board's size."""
    tiles, rows = [], list(_rows(lines))
    for number, line in rows:
        if not _FOUR_NUMBERS.fullmatch(line):
            raise InputError(
                f"{name}, line {number}: a tile is four numbers: top right bottom left"
            )
        tiles.append([int(color) for color in re.findall("-?[0-9]+", line)])
    for line in lines[: rows[0][0] - 1]:
        sides = [_SIDE_WORDS.get(word) for word in re.findall("[a-z]+", line.lower())]
        if set(sides) == {0, 1, 2, 3} and len(sides) == 4:
            tiles = [[tile[sides.index(side)] for side in range(4)] for tile in tiles]
    frame = sum(tile.count(0) for tile in tiles)
    area = len(tiles)
    sizes = [(r, area // r) for r in range(1, math.isqrt(area) + 1) if area % r == 0]
    fitting = [size for size in sizes if (2 * sum(size) == frame if frame else size[0] == size[1])]
    if not fitting:
        raise InputError(
            f"{name}: {len(tiles):,} tiles with {frame:,} edges of the frame's color, 0, "
            "make no rectangle; give the board in a TOML file"
        )
    with blaming(name):
        return EdgePuzzle(tiles, fitting[0], border=0 if frame else None)


def texts(tilings: Iterable[EdgeTiling], paint: Painter | None) -> Iterator[str]:
    return (layout_text(tiling.edges, paint) for tiling in tilings)


def pages(tilings: Iterable[EdgeTiling], paper: str | None) -> list[Page]:
    first = next(rest := (tiling.edges for tiling in tilings))
    # One more than fits is enough to be refused.
    most = MAX_DRAWN_TILES // sum(map(len, first))
    return layout_pages([first, *itertools.islice(rest, most)], paper)
