"""Solutions as lines of text or JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._formats.writing import is_json, printable

_REMEMBERED_LINES = 1 << 16
# A DLX file may hold bytes that are not UTF-8. Many readers of JSON would refuse or merge the
# lone surrogates that stand for them.
_BYTES = {0xDC00 + byte: f"\\x{byte:x}" for byte in range(128, 256)}


def wants_json(path: str) -> bool:
    """Tell from a file's suffix in which form solutions are written to it."""
    return is_json(path, "a solution of an exact-cover problem is saved as .txt or .json")


def solution_lines(found: Iterable[Solution], as_json: bool) -> Iterator[str]:
    """Write a record for each solution. In text, a blank line stands between them."""
    if as_json:
        yield from map(_solution_json, found)
        return
    describer = lru_cache(1)(_describer)
    for number, solution in enumerate(found):
        yield "\n" * (number > 0) + describer(solution._problem)(solution)


def _solution_json(solution: Solution) -> str:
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


def _describer(problem: Problem) -> Callable[[Solution], str]:
    """Return a function that writes a line for each chosen option, then the colors and cost."""

    @lru_cache(_REMEMBERED_LINES)
    def line(name: Any) -> str:
        option = problem.options[name]
        tokens = (f"{i}:{option.colors[i]}" if i in option.colors else f"{i}" for i in option.items)
        return printable(_shown(f"option {name}: {' '.join(tokens)}"))

    def describe(solution: Solution) -> str:
        lines = [line(name) for name in solution.options] or ["no options"]
        if colors := solution.colors:
            pairs = " ".join(f"{i}:{c}" for i, c in colors.items())
            lines.append(printable(_shown(f"colors: {pairs}")))
        if problem._costs:
            lines.append(f"cost: {solution.cost}")
        return "\n".join(lines)

    return describe
