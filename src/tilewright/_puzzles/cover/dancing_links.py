"""Knuth's dancing links in Python objects, for hooks to look at and to change."""

from collections.abc import Iterator
from typing import Any

from tilewright._model.problem import Problem


class DLXCell:
    """A cell of the matrix of an `AlgorithmXSolver`, or the header of a column or a row.

    A header's `title` is its requirement or action, and a column's `size` is the number of
    actions that can still meet it. `next_x` and `prev_x` link a row into a ring, and `next_y`
    and `prev_y` a column. Any other cell has a `col_header` and a `row_header`.
    """

    def __init__(self, title: Any = None) -> None:
        self.title, self.size = title, 0
        self.col_header: Any = None
        self.row_header: Any = None
        self.next_x = self.prev_x = self.next_y = self.prev_y = self

    def select(self) -> None:
        """Take out the columns of this cell's row, and every row that shares one."""
        for cell in [self, *_rest_of_row(self)]:
            cell.prev_y.next_y, cell.next_y.prev_y = cell.next_y, cell.prev_y
            cell.col_header.remove_column()

    def unselect(self) -> None:
        """Undo `select`."""
        for cell in reversed([self, *_rest_of_row(self)]):
            cell.col_header.restore_column()
            cell.prev_y.next_y = cell.next_y.prev_y = cell

    def remove_column(self) -> None:
        """Take out this header, and the rows that cross its column."""
        self.prev_x.next_x, self.next_x.prev_x = self.next_x, self.prev_x
        crossing = self
        while (cell := (crossing := crossing.next_y)) is not self:
            while (cell := cell.next_x) is not crossing:
                cell.prev_y.next_y, cell.next_y.prev_y = cell.next_y, cell.prev_y
                cell.col_header.size -= 1

    def restore_column(self) -> None:
        """Undo `remove_column`."""
        crossing = self
        while (cell := (crossing := crossing.prev_y)) is not self:
            while (cell := cell.prev_x) is not crossing:
                cell.prev_y.next_y = cell.next_y.prev_y = cell
                cell.col_header.size += 1
        self.prev_x.next_x = self.next_x.prev_x = self


def _rest_of_row(start: DLXCell) -> Iterator[DLXCell]:
    cell = start
    while (cell := cell.next_x) is not start:
        yield cell


def cells_below(header: DLXCell) -> Iterator[DLXCell]:
    cell = header
    while (cell := cell.next_y) is not header:
        yield cell


class Links:
    """The matrix of a problem, with a title for each option."""

    def __init__(self, problem: Problem, titles: list[Any]) -> None:
        self.root = DLXCell("root")
        self.columns = {item: DLXCell(item) for item in (*problem.primary, *problem.secondary)}
        self.rows = {title: DLXCell(title) for title in titles}
        self._optional = {self.columns[item] for item in problem.secondary}
        _join([self.root, *self.columns.values()])
        for row, option in zip(self.rows.values(), problem.options.values(), strict=True):
            cells = [DLXCell() for _ in option.items]
            _join(cells)
            for cell, item in zip(cells, option.items, strict=True):
                column = self.columns[item]
                cell.col_header, cell.row_header = column, row
                cell.prev_y, cell.next_y = column.prev_y, column
                cell.prev_y.next_y = column.prev_y = cell
                column.size += 1

    def unmet(self) -> list[DLXCell]:
        """The headers of the primary items that are still to cover."""
        found, column = [], self.root.next_x
        while column is not self.root and column not in self._optional:
            found.append(column)
            column = column.next_x
        return found

    def is_whole(self) -> bool:
        return sum(1 for _ in _rest_of_row(self.root)) == len(self.columns)


def _join(cells: list[DLXCell]) -> None:
    for place, cell in enumerate(cells):
        cell.prev_x, cells[place - 1].next_x = cells[place - 1], cell
