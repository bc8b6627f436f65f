"""`Sudoku`, and the exact-cover problem that says the same."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from tilewright._engine.puzzle import Puzzle
from tilewright._errors import plural
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution
from tilewright._puzzles.sudoku.answer import SudokuGrid
from tilewright._puzzles.sudoku.clues import Rows, cell_name, read_clues, rows_of
from tilewright._puzzles.sudoku.model import SudokuModel
from tilewright._puzzles.sudoku.words import NOUNS, SudokuWords

_MOST_REASONS = 5

_Cell = tuple[int, int]
_Unit = tuple[str, int]  # a row, a column or a box


class Sudoku(Puzzle[SudokuGrid]):
    """A sudoku of up to 25x25. The verbs give a `SudokuGrid`.

    grid: text, on one line or with a row to a line; or rows of numbers, 0 or None where empty.
    box: "2x3" or `(rows, cols)`. By default it is as the text draws it, or as square as can be
        and no taller than wide.
    """

    _has_own_symmetry_ = False

    def __init__(
        self, grid: str | Iterable[Any], *, box: str | tuple[int, int] | int | None = None
    ) -> None:
        self.__given = read_clues(grid, box)

    @property
    def clues(self) -> Rows:
        """Rows of numbers from 1, with 0 for an empty cell."""
        return rows_of(self.__given.numbers)

    @property
    def box(self) -> tuple[int, int]:
        """The number of rows and of columns in a box."""
        return self.__given.box

    @property
    def notes(self) -> list[str]:
        """What was guessed in reading the grid, and plain reasons for no solution."""
        reasons = list(self.__clashes()) or [
            f"no symbol fits {cell_name(cell)}: each is a clue in its row, column or box"
            for cell, numbers in self.__candidates().items()
            if not numbers
        ]
        if reasons[_MOST_REASONS + 1 :]:
            reasons[_MOST_REASONS:] = [f"and {len(reasons) - _MOST_REASONS:,} more like these"]
        return self.__given.notes + reasons

    def problem(self) -> Problem:
        """An option is named `(row, col, n)`. Places count from 0, and the number `n` from 1.

        Its items are `("cell", row, col)`, `("row", row, n)`, `("col", col, n)` and
        `("box", box, n)`. A clue is its cell's only option, and options against it are left out.
        """
        units, size = _units(*self.box), len(self.clues)
        every = range(1, size + 1)
        cells = [("cell", *cell) for cell in units]
        problem = Problem([*cells, *itertools.product(NOUNS, range(size), every)])
        for (row, col), numbers in self.__candidates().items():
            box = units[row, col][2][1]
            # A cell keeps some options, lest it drop out of a problem that is rebuilt from them.
            for n in numbers or every:
                items = [("cell", row, col), ("row", row, n), ("col", col, n), ("box", box, n)]
                problem.add(items, name=(row, col, n))
        return problem

    def answer(self, solution: Solution) -> SudokuGrid:
        rows, units = list(map(list, self.clues)), _units(*self.box)
        for name in solution.options:
            # A subclass may have options of its own.
            if isinstance(name, tuple) and len(name) == 3 and name[:2] in units:
                rows[name[0]][name[1]] = name[2]
        return SudokuGrid(tuple(map(tuple, rows)), self.clues, self.box, self.__given.symbols)

    def __repr__(self) -> str:
        size, given = len(self.clues), sum(map(bool, itertools.chain(*self.clues)))
        return f"<{type(self).__name__}: {size}x{size}, {plural(given, 'clue')}>"

    def _own_model_(self) -> SudokuModel | None:
        if type(self).clues is not Sudoku.clues or type(self).box is not Sudoku.box:
            return None  # The glance knows only the grid that was read.
        return SudokuModel(
            self.__given,
            partial(Sudoku.problem, self),
            partial(Sudoku.answer, self),
            self._own_words_,
        )

    def _own_words_(self) -> SudokuWords:
        return SudokuWords(self.__given.symbols, len(self.notes) > len(self.__given.notes))

    def __candidates(self) -> dict[_Cell, list[int]]:
        units, clues = _units(*self.box), self.clues
        every = set(range(1, len(clues) + 1))
        taken: dict[_Unit, set[int]] = {(k, i): set() for k in NOUNS for i in range(len(clues))}
        for (row, col), own in units.items():
            for unit in own if clues[row][col] else ():
                taken[unit].add(clues[row][col])
        return {
            (r, c): [clues[r][c]] if clues[r][c] else sorted(every - taken[x] - taken[y] - taken[z])
            for (r, c), (x, y, z) in units.items()
        }

    def __clashes(self) -> Iterator[str]:
        first: dict[tuple[_Unit, int], _Cell] = {}
        clues = self.clues
        for cell, own in _units(*self.box).items():
            if n := clues[cell[0]][cell[1]]:
                shared: dict[_Cell, list[str]] = {}
                for kind, index in own:
                    if (other := first.setdefault(((kind, index), n), cell)) != cell:
                        shared.setdefault(other, []).append(f"{NOUNS[kind]} {index + 1}")
                for other, places in shared.items():
                    yield (
                        f"two clues clash in {' and '.join(places)}: {self.__given.symbols[n - 1]} "
                        f"is at {cell_name(other)} and at {cell_name(cell)}"
                    )


@cache
def _units(height: int, width: int) -> dict[_Cell, tuple[_Unit, _Unit, _Unit]]:
    """Give each cell's row, column and box. Boxes are numbered in reading order."""
    return {
        (row, col): (("row", row), ("col", col), ("box", row // height * height + col // width))
        for row, col in itertools.product(range(height * width), repeat=2)
    }
