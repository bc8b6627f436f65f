"""What a finished word search holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlacedWord:
    """An entry as it was typed, and its cells as (row, col) from its first letter to its last."""

    word: str
    cells: tuple[tuple[int, int], ...]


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
