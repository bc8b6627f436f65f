"""Problems from DLX text and from matrices, and their solutions as text or JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from tilewright._draw.colors import Painter
from tilewright._errors import InputError, printable
from tilewright._files.source import Source
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution, source_of
from tilewright._model.storage import Storage
from tilewright._puzzles.cover.dlx_reader import read_dlx
from tilewright._puzzles.cover.matrix_reader import looks_like_matrix, read_matrix

ANSWER = Solution

_REMEMBERED_LINES = 1 << 16
# A DLX file may hold bytes that are not UTF-8. Many readers of JSON would refuse or merge the
# lone surrogates that stand for them.
_BYTES = {0xDC00 + byte: f"\\x{byte:x}" for byte in range(128, 256)}


def recognizes(source: Source) -> bool:
    """DLX text starts with a line of distinct names, and nearly all the others pick from those."""
    filled = filter(None, map(str.split, source.start))
    rows = [row for row in filled if not row[0].startswith(("|", "//"))]
    names, *options = rows or [[]]
    items = {name.rpartition("|")[2] for name in names}
    held = [[token.partition(":")[0] for token in row if token[0] != "|"] for row in options]
    sound = sum(len(items.intersection(row)) == len(row) for row in held)
    # If every line has the same few numbers, it is more likely a table of some other kind.
    is_table = len(names) > 3 and "".join(names).isdigit() and {*map(len, rows)} == {len(names)}
    return len(set(names)) == len(names) and sound > 0.9 * len(options) and not is_table


def read(source: Source) -> Problem:
    lines = source.raw_lines  # Knuth's programs take any byte for a color.
    if source.suffix == ".csv" or not recognizes(source):
        if looks_like_matrix(lines):
            return read_matrix(source.lines, source.name)
        _refuse_other_documents(source)
    return read_dlx(lines, source.name)


def _refuse_other_documents(source: Source) -> None:
    """As DLX text, a document on one line would pass for items without options."""
    start = next(filter(None, map(str.strip, source.start)), "")
    if re.match(r"""[\[{]\s*(["\[{]|$)|<[?!a-z]""", start):
        kind = "XML" if start[0] == "<" else "JSON"
        raise InputError(f"{source.name}: this is {kind}, but of no kind of puzzle or tileset")
    if source.suffix == ".csv" and start and not recognizes(source):
        raise InputError(
            f"{source.name}: a CSV file holds a matrix of 0s and 1s, with any names in its first "
            "row and column, or a puzzle in whole numbers"
        )


def texts(found: Iterable[Solution], paint: Painter | None) -> Iterator[str]:
    describer = lru_cache(1)(_describer)
    return (describer(source_of(solution))(solution) for solution in found)


def json_line(solution: Solution) -> str:
    colors = {i: _shown(c) if isinstance(c, str) else c for i, c in solution.colors.items()}
    keyed = {_shown(i) if isinstance(i, str) else repr(i): c for i, c in colors.items()}
    if len(keyed) < len(colors):  # Such as the items 1 and "1".
        keyed = {repr(item): color for item, color in colors.items()}
    fields = {"options": solution.options, "colors": keyed, "cost": solution.cost}
    return json.dumps(fields, default=_plain)


def _shown(text: str) -> str:
    return text if text.isascii() else text.translate(_BYTES)


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "dtype") else repr(value)


def _describer(problem: Storage) -> Callable[[Solution], str]:
    """Return a function that writes a line for each chosen option, then the colors and cost."""

    @lru_cache(_REMEMBERED_LINES)
    def line(name: Any) -> str:
        option = problem.option(problem.position(name))
        tokens = (f"{i}:{option.colors[i]}" if i in option.colors else f"{i}" for i in option.items)
        return printable(_shown(f"option {name}: {' '.join(tokens)}"))

    def describe(solution: Solution) -> str:
        lines = [line(name) for name in solution.options] or ["no options"]
        if colors := solution.colors:
            pairs = " ".join(f"{i}:{c}" for i, c in colors.items())
            lines.append(printable(_shown(f"colors: {pairs}")))
        if problem.costs:
            lines.append(f"cost: {solution.cost}")
        return "\n".join(lines)

    return describe
