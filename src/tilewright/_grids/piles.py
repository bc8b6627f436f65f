"""Piles of balls by name, such as "pyramid 5"."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from tilewright._errors import InputError, quote
from tilewright._grids.pictures import check_size
from tilewright._grids.symmetry import Cell

_PILE = re.compile(r"\s*(pyramid|tetrahedron)(.{0,40}?)\s*", re.IGNORECASE)


class Pile(NamedTuple):
    """A pyramid stands on its square base, and a tetrahedron on an edge."""

    kind: str
    side: int

    def __str__(self) -> str:
        return f"{self.kind} {self.side}"

    @property
    def volume(self) -> int:
        last = 2 * self.side + 1 if self.kind == "pyramid" else self.side + 2
        return self.side * (self.side + 1) * last // 6

    def cells(self) -> list[Cell]:
        check_size(self.volume)
        side = self.side
        return [
            (row, col, layer)
            for layer in range(side)
            for row in (
                range(side - layer) if self.kind == "pyramid" else range(side)[-1 - layer :]
            )
            for col in range(side - layer)
        ]


def read_pile(value: Any) -> Pile | None:
    """Return None for anything that does not start with the name of a pile."""
    if not isinstance(value, str) or not (match := _PILE.fullmatch(value)):
        return None
    kind, side = match[1].lower(), match[2].strip()
    if not re.fullmatch("[0-9]+", side):
        raise InputError(f'give the balls along an edge, as in "{kind} 5", not {quote(value)}')
    return Pile(kind, int(side))


def pile_of(cells: Collection[Cell]) -> Pile | None:
    """Name the pile that has just these cells."""
    side = max(cell[2] for cell in cells) + 1
    piles = (Pile(kind, side) for kind in ("pyramid", "tetrahedron"))
    return next((p for p in piles if p.volume == len(cells) and {*p.cells()} == {*cells}), None)
