"""Reading a request's fields, and tying each error to the control that caused it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tilewright._errors import InputError, quote
from tilewright._front import limits
from tilewright._grids.cell_input import cells_from_list
from tilewright._grids.grid import Grid, grid_named
from tilewright._grids.symmetry import Cell

Json = dict[str, Any]
_Value = TypeVar("_Value")


class FieldError(InputError):
    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def about(field: str) -> Iterator[None]:
    """Have the page show the block's errors beside a field, unless they name one already."""
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError(str(error), field) from None


def get(table: object, key: str, kind: type[_Value]) -> _Value:
    value = table.get(key) if isinstance(table, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"the request needs a {kind.__name__} as `{key}`, not {quote(value)}")
    return value


def get_or_none(table: Json, key: str, kind: type[_Value]) -> _Value | None:
    return None if table.get(key) is None else get(table, key, kind)


def get_grid(table: object) -> Grid:
    return grid_named(get(table, "grid", str))


def get_cells(table: object, key: str, grid: Grid) -> set[Cell]:
    cells = cells_from_list(get(table, key, list), grid)
    check_cells(cells, grid)
    return cells


def check_at_most(number: int, most: int, what: str) -> None:
    if number > most:
        raise InputError(f"the page's limit is {most:,} {what}, not {number:,}")


def check_cells(cells: Collection[Cell], grid: Grid) -> None:
    """Refuse cells that the page could not show for painting."""
    check_at_most(len(cells), limits.CELLS, "cells")
    box = len(grid.origins)
    for axis in list(zip(*cells, strict=True))[: grid.dimensions]:
        check_at_most(max(map(abs, axis)), limits.COORDINATE, "for a coordinate")
        check_at_most(span := max(axis) - min(axis) + 1, limits.SPAN, "cells a side")
        box *= span
    check_at_most(box, limits.BOX, "cells in a bounding box")
