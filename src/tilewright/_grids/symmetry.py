"""Symmetries of a grid, as maps of cell coordinates."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tilewright._errors import InputError, quote

Cell = tuple[int, ...]

# For each coordinate of the image: its factor for each of the cell's, then a constant.
_Rows = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Symmetry:
    """A rotation or reflection of a grid. Call it with a cell to get the cell's image.

    `mirror` tells whether it swaps left and right; `order` is how many repeats of it give
    the identity.
    """

    mirror: bool
    order: int
    _rows: _Rows

    def __call__(self, cell: Iterable[int]) -> Cell:
        coordinates = tuple(map(operator.index, cell))
        if len(coordinates) != len(self._rows):
            raise InputError(f"a cell here has {len(self._rows)} coordinates, not {quote(cell)}")
        return _apply(self._rows, coordinates)

    def __repr__(self) -> str:
        def formula(row: tuple[int, ...]) -> str:
            names = [*"abcd"[: len(row) - 1], "1"]
            terms = (f"{'+-'[n < 0]}{name}" for n, name in zip(row, names, strict=True) if n)
            return "".join(terms).removeprefix("+")

        cell, image = ", ".join("abcd"[: len(self._rows)]), ", ".join(map(formula, self._rows))
        return f"<Symmetry ({cell}) -> ({image})>"


def rows_of(symmetry: Symmetry) -> _Rows:
    return symmetry._rows


def _apply(rows: _Rows, cell: Cell) -> Cell:
    return tuple([sum(map(int.__mul__, row, cell)) + row[-1] for row in rows])


def _rows_for(function: Callable[..., Cell], size: int) -> _Rows:
    origin = function(*[0] * size)
    steps = [function(*[int(k == axis) for k in range(size)]) for axis in range(size)]
    return tuple((*(step[k] - origin[k] for step in steps), origin[k]) for k in range(size))


def _after(second: _Rows, first: _Rows) -> _Rows:
    return _rows_for(lambda *cell: _apply(second, _apply(first, cell)), len(first))


def generate_group(
    turns: Iterable[Callable[..., Cell]], mirror: Callable[..., Cell], size: int
) -> tuple[Symmetry, ...]:
    """List the group that these maps of `size` coordinates generate: the identity, the other
    rotations, and then the mirror images."""
    generators = [_rows_for(turn, size) for turn in turns]
    rotations = [_rows_for(lambda *cell: cell, size)]
    for rows in rotations:
        turned = dict.fromkeys(_after(turn, rows) for turn in generators)
        rotations += [new for new in turned if new not in rotations]

    def order(rows: _Rows) -> int:
        power, repeats = rows, 1
        while power != rotations[0]:
            power, repeats = _after(rows, power), repeats + 1
        return repeats

    mirrored = [_after(_rows_for(mirror, size), rows) for rows in rotations]
    return tuple(Symmetry(rows in mirrored, order(rows), rows) for rows in rotations + mirrored)


def conjugacy_classes(group: tuple[Symmetry, ...]) -> list[list[Symmetry]]:
    """Sort symmetries into those that differ only by the point of view."""
    classes: list[list[Symmetry]] = []
    for symmetry in group:
        views = [(_after(view._rows, symmetry._rows), view._rows) for view in group]
        for members in classes:
            if any(seen == _after(members[0]._rows, view) for seen, view in views):
                members.append(symmetry)
                break
        else:
            classes.append([symmetry])
    return classes
