"""Explanations in terms of cells and pieces, and as a picture of the board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tilewright._draw.marks import PALETTE
from tilewright._draw.picture import Picture
from tilewright._engine.words import Words
from tilewright._errors import plural, quote
from tilewright._puzzles.tiling.model import HOLE, TilingModel
from tilewright._puzzles.tiling.pieces import PlacedPiece

_WIDEST_TEXT = 160


class TilingWords(Words):
    option, items, clues = "placed piece", "cells and pieces", "the pieces placed in advance"

    def __init__(self, model: TilingModel) -> None:
        self._model, self._board = model, model.placements.board
        self._cells = set(self._board.cells)
        self._pieces = {piece.name for piece in model.placements.pieces}
        self.has_plain_reason = bool(model.obstacle)

    def option_name(self, given: Any) -> Any:
        return self._model.find(given, "a piece") if isinstance(given, PlacedPiece) else given

    def item(self, item: Any) -> str:
        if item in self._cells:
            return str(list(item))
        return "an empty cell" if item == HOLE else "piece " * (item in self._pieces) + quote(item)

    def failure(self, items: Sequence[Any], most: int) -> str:
        cells = sorted(item for item in items if item in self._cells)
        pieces = [item for item in items if item in self._pieces]
        if len(cells) + len(pieces) < len(items):  # A subclass has items of its own.
            return super().failure(items, most)
        which = f"the {plural(len(cells), 'cell')}" if cells[1:] else "cell"
        jobs = [f"use {self.listed(pieces, most)}"] * bool(pieces)
        jobs += [f"cover {which} {self.listed(cells, most)}"] * bool(cells)
        return f"there is no way to {' and to '.join(jobs)}"

    def weighing(self, weights: Mapping[Any, int], most: int) -> Iterator[str]:
        if not self._cells.isdisjoint(weights):
            lines = str(self.picture((), weights)).split("\n")
            if max(map(len, lines)) <= _WIDEST_TEXT:
                yield from lines
                weights = {item: weights[item] for item in weights if item not in self._cells}
        yield from super().weighing(weights, most)

    def picture(self, items: Sequence[Any], weights: Mapping[Any, int] | None) -> Picture:
        picture, blamed = Picture(self._board.grid.name), set(items)
        values = sorted({(weights or {}).get(cell, 0) for cell in self._cells} - {0})
        paints = {value: PALETTE[k % len(PALETTE)] for k, value in enumerate(values)}
        for cell in self._board.cells:
            if weights is None:
                picture.cell(cell, color=PALETTE[0] if cell in blamed else None)
            else:
                picture.cell(cell, weights.get(cell, 0), paints.get(weights.get(cell, 0)))
        for piece in self._model.design.placed if weights is None else ():
            picture.outline(piece.cells)
        return picture
