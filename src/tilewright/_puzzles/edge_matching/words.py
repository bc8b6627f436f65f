"""Explanations in terms of cells and tiles."""

from collections.abc import Sequence
from typing import Any

from tilewright._engine.words import Words
from tilewright._puzzles.edge_matching.rules import Rules


class EdgeWords(Words):
    option, items, clues = "laid tile", "cells and tiles", "the forced and forbidden tiles"

    def __init__(self, rules: Rules) -> None:
        self._names: dict[Any, str] = {cell: f"cell {list(cell)}" for cell in rules.cells}
        self._names |= {f"tile{tile}": f"tile {tile}" for tile in rules.supply}
        self.has_plain_reason = bool(rules.obstacles())

    def item(self, item: Any) -> str:
        return self._names.get(item) or super().item(item)

    def failure(self, items: Sequence[Any], most: int) -> str:
        return f"with matching edges, there is no way to use {self.listed(items, most)}"
