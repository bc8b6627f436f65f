"""Explanations in terms of cells, rows, columns and boxes."""

from collections.abc import Sequence
from typing import Any

from tilewright._engine.words import Words

NOUNS = {"row": "row", "col": "column", "box": "box"}


class SudokuWords(Words):
    option, items, clues = "symbol in a cell", "needs", "the forced and forbidden symbols"

    def __init__(self, symbols: Sequence[str], has_plain_reason: bool) -> None:
        self._symbols, self.has_plain_reason = symbols, has_plain_reason

    def item(self, item: Any) -> str:
        match item:
            case ("cell", int(row), int(col)):
                return f"a symbol at r{row + 1}c{col + 1}"
            case (str(kind), int(place), int(n)) if kind in NOUNS and 0 < n <= len(self._symbols):
                return f"the {self._symbols[n - 1]} of {NOUNS[kind]} {place + 1}"
        return super().item(item)

    def failure(self, items: Sequence[Any], most: int) -> str:
        these = f"all these {len(items):,} at once:" if items[1:] else ""
        return f"the clues leave no room for {these} {self.listed(items, most)}".replace("  ", " ")
