"""What a finished word search holds, and what its text and its pictures share."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from tilewright._puzzles.wordsearch.letters import reads_leftward


@dataclass(frozen=True)
class PlacedWord:
    """An entry as it was typed, and its cells as (row, col) from its first letter to its last."""

    word: str
    cells: tuple[tuple[int, int], ...]
    clue: str | None = None


@dataclass(frozen=True)
class Contents:
    """The fields of a `WordGrid`, which are all that its text and pictures need."""

    grid: tuple[tuple[str | None, ...], ...]
    words: tuple[PlacedWord, ...]
    title: str
    message: str
    message_cells: tuple[tuple[int, int], ...]
    seed: int
    proved_smallest: bool | None


def is_leftward(puzzle: Contents) -> bool:
    return reads_leftward("".join(entry.word for entry in puzzle.words))


def set_apart(
    words: list[str], width: Callable[[str], float], line: float
) -> tuple[list[str], list[str]]:
    """Split off the entries that take a line of their own, lest they widen every column."""
    widest = max(line / 3, 2 * statistics.median(map(width, words)))
    return [w for w in words if width(w) <= widest], [w for w in words if width(w) > widest]
