"""Glancing at a sudoku without building its problem, which takes far longer than solving it."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.running.run import Run
from tilewright._engine.search.glance import glance, may_glance
from tilewright._engine.words import Words
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution
from tilewright._model.tables import NO_OPTIONS, Int32s, Tables, make_tables
from tilewright._puzzles.sudoku.answer import SudokuGrid
from tilewright._puzzles.sudoku.clues import Clues, rows_of


class SudokuModel(ProblemModel):
    """The glance takes the empty grid's problem, with the clues forced. Its tree is the same."""

    def __init__(
        self,
        clues: Clues,
        problem: Callable[[], Problem],
        answer: Callable[[Solution], SudokuGrid],
        words: Callable[[], Words],
    ) -> None:
        super().__init__(problem, answer, words)
        self._clues, self._is_glanced = clues, False

    def footprint(self) -> tuple[int, int]:
        return 0, 0

    def glance(self, run: Run, limit: int) -> Batch | None:
        numbers, (height, width) = self._clues.numbers, self._clues.box
        if not may_glance(run, 4 * len(numbers) * height * width):
            return None
        tables, before = _empty_grid(height, width)
        given = np.frombuffer(numbers, np.uint8)
        arrays = *tables.arrays[:5], (before + given)[given.nonzero()], NO_OPTIONS
        batch = glance(arrays, tables.items, 1, run, limit)
        self._is_glanced = batch is not None
        return batch

    def answers(self, batch: Batch) -> Iterator[SudokuGrid]:
        if not self._is_glanced:
            return super().answers(batch)
        clues, before = self._clues, _empty_grid(*self._clues.box)[1]
        options = np.frombuffer(batch.packed, np.int32).reshape(-1, len(before) + 1)[:, :-1]
        grids = (options - before).astype(np.uint8)
        given = rows_of(clues.numbers)
        return (SudokuGrid(rows_of(g.tobytes()), given, clues.box, clues.symbols) for g in grids)


@cache
def _empty_grid(height: int, width: int) -> tuple[Tables, Int32s]:
    """Give its problem, and for each cell the option before its first."""
    size = height * width
    row, col, n = np.array(list(itertools.product(range(size), repeat=3))).T
    box = row // height * height + col // width
    items = np.stack([row * size + col, row * size + n, col * size + n, box * size + n], 1)
    once, lengths = np.ones(4 * size * size), np.full(size**3, 4)
    tables = make_tables(len(once), once, once, lengths, (items + np.arange(4) * size**2).ravel())
    return tables, np.arange(-1, size**3 - 1, size, dtype=np.int32)
