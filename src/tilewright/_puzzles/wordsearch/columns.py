"""Keeping a long entry from widening every column of a printed list."""

import statistics
from collections.abc import Callable


def set_apart(
    words: list[str], width: Callable[[str], float], line: float
) -> tuple[list[str], list[str]]:
    """Split entries into those for the columns, and those that take a line of their own."""
    widest = max(line / 3, 2 * statistics.median(map(width, words)))
    return [w for w in words if width(w) <= widest], [w for w in words if width(w) > widest]
