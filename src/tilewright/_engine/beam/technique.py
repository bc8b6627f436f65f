"""The beam search as a technique: passes that grow ever wider. It proves nothing."""

from collections.abc import Iterator

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.beam.board import Board
from tilewright._engine.beam.packing import NoPackingError, read_packing
from tilewright._engine.beam.passes import Pass, Scores, Weights, bytes_per_width
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import memory_to_keep
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import SLICE_WORK, WORK_PER_SECOND
from tilewright._engine.technique import FEW, Finding, Settles, Technique
from tilewright._model.tables import Tables

# Items in the mean option: with fewer, other techniques are as quick; with so many, its share is 1.
_LEAST_SIZE, _USUAL_SIZE = 5, 6
_MOST_SHARE, _LATE_SHARE = 32, 8
_HEAD_START = 2 * WORK_PER_SECOND  # and as much again for each new solution
_SETUP_WORK_PER_ENTRY, _PASS_WORK, _PASS_WORK_PER_OPTION = 300, 300_000, 60
_SETUP_BYTES_PER_ENTRY, _MOST_MEMORY = 32, 1 << 28  # the latter for the board, and again for a pass
_FIRST_WIDTH = 16


class BeamSearch(Technique):
    name = "beam search"
    settles, takes_presolved = Settles.SOME, False

    def __init__(self, tables: Tables, run: Run) -> None:
        self._tables, self._settings = tables, run.settings
        self._size = size = len(tables.entry_item) / max(1, tables.options)
        self.is_done = size < _LEAST_SIZE or tables.colors > 1
        self.least = 2 * SLICE_WORK + _SETUP_WORK_PER_ENTRY * len(tables.entry_item)
        self._found, self._repeats = set[Batch](), 0
        self._steps = self._passes()
        self._ask_for_work()

    def turn(self, work: float, task: Task) -> Finding:
        self.least, end, found = 0, self.spent + work, list[Batch]()
        try:
            for found in self._steps:
                task.check()
                if found or self.spent > end:
                    break
        except NoPackingError as error:
            self.gave_up = str(error)
        if len(self._found) + self._repeats >= FEW:
            self.gave_up = "it has found many solutions"
        self._ask_for_work()
        return Finding(found)

    def _ask_for_work(self) -> None:
        """The larger the pieces, the more a move costs the plain search, but not this one."""
        is_early = self.spent < _HEAD_START * (1 + len(self._found))
        most = _MOST_SHARE if is_early else _LATE_SHARE
        self.share = min((self._size / _USUAL_SIZE) ** 3, most) / (1 + self._repeats)
        self.claim = self.share / _MOST_SHARE

    def _passes(self) -> Iterator[list[Batch]]:
        """Yield after each slice, with a solution if it has led to a new one."""
        tables, chance = self._tables, SeededRandom(self._settings.seed or 0, "beam")
        room = memory_to_keep(self._settings.memory_limit)
        if _SETUP_BYTES_PER_ENTRY * len(tables.entry_item) > room / 2:
            raise NoPackingError("it needs too much memory")
        self.spent += _SETUP_WORK_PER_ENTRY * len(tables.entry_item)
        memory = min(room // 8, _MOST_MEMORY)
        packing = read_packing(tables)
        yield []
        board = Board(packing, memory)
        scores, widest = Scores(board, chance), max(1, memory // bytes_per_width(board))
        width, weights = min(_FIRST_WIDTH, widest), Weights()
        while True:
            this = Pass(board, scores, weights, width)
            self.spent += _PASS_WORK + _PASS_WORK_PER_OPTION * tables.options
            while not this.is_over:
                self.spent += this.advance(SLICE_WORK)
                yield []
            options, has_dropped = this.options, this.has_dropped
            del this  # Its memory is for the next.
            if options is None:
                is_stuck, width = width == widest, min(2 * width, widest)
            else:
                laid = packing.position[options[options < len(packing.position)]]
                solution = Batch.of([np.append(tables.forced, laid)])
                is_stuck = solution in self._found
                self._repeats += is_stuck
                self._found.add(solution)
                yield [] if is_stuck else [solution]
            if not has_dropped:
                self.gave_up = "a wider beam would find no more"
                return
            if is_stuck:
                weights = Weights(*Weights() * 4 ** (chance.fractions(len(weights)) - 0.5))

    def close(self) -> None:
        self._steps = iter(())  # The old ones hold the tables, and refer to this object.
