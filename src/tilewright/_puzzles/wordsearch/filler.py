"""Filling the unused cells without spelling anything."""

import itertools
from collections.abc import Iterator

import numpy as np

from tilewright._engine.search.restarts import Prices
from tilewright._kernels.layout import Ints
from tilewright._model.problem import Problem, storage_of, tables_of
from tilewright._puzzles.wordsearch.directions import DIRECTIONS
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import BLANK, WALL
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

_REDRAWS = 60
_SEARCH_WORK = 3_000_000


def scan_work(layout: Layout) -> int:
    lexicon = layout.lexicon
    patterns = len(lexicon.words) + 20 * (bool(lexicon.avoided.codes) + bool(lexicon.rude))
    return 100_000 + patterns * (4000 + 10 * len(layout.grid))


def fill(layout: Layout, grid: Ints, meter: WorkMeter) -> Iterator[Ints | None]:
    """Fill the blanks of a grid that has no stray reading yet.

    Yield None after each failed try, and then the full grid, unless there provably is none.
    """
    if (filled := fill_by_chance(layout, grid, meter)) is not None:
        yield filled
    else:
        yield from _fill_exactly(layout, grid, meter)


def fill_by_chance(layout: Layout, grid: Ints, meter: WorkMeter) -> Ints | None:
    """Draw letters until no blank is part of a stray reading, or give up."""
    letters = np.array(list(layout.lexicon.filler))
    running_weight = np.cumsum(list(layout.lexicon.filler.values()))
    filled, wrong = grid.copy(), np.flatnonzero(grid == BLANK).tolist()
    for _ in range(_REDRAWS):
        draws = meter.chance.fractions(len(wrong)) * running_weight[-1]
        filled[wrong] = letters[np.searchsorted(running_weight, draws, side="right")]
        meter.spend(scan_work(layout))
        strays = layout.stray_readings(filled)
        readings = [[cell for cell in cells if grid[cell] == BLANK] for cells in strays]
        wrong = [blanks[meter.chance.below(len(blanks))] for blanks in readings if blanks]
        if not wrong:
            return filled
    return None


def _fill_exactly(layout: Layout, grid: Ints, meter: WorkMeter) -> Iterator[Ints | None]:
    """With few letters, chance is not enough, so this too is solved as exact cover.

    Each blank is an item. So is each reading that could arise: it may get all but one of the
    letters that it lacks.
    """
    blanks = np.flatnonzero(grid == BLANK).tolist()
    options: dict[tuple[int, int], list[object]] = {
        (cell, letter): [cell] for cell in blanks for letter in layout.lexicon.filler
    }
    bounds: dict[object, tuple[int, int]] = dict.fromkeys(blanks, (1, 1))
    for lacking in _possible_readings(layout, grid, meter):
        if len(lacking) == 1:
            options.pop(lacking[0], None)
        elif lacking not in bounds and all(part in options for part in lacking):
            bounds[lacking] = (0, len(lacking) - 1)
            for part in lacking:
                options[part].append(lacking)
    problem = Problem(bounds)
    for items in options.values():
        meter.spend(2000 * len(items))
        problem.add(items)

    # After the first try, a few favorite letters lead: a grid of one letter spells little.
    bias = np.zeros(len(options), np.int32)
    restarts = meter.restarts(tables_of(problem), bias)
    of_letter = np.array([letter for _, letter in options])
    for attempt in itertools.count():
        favorites = meter.chance.fractions(len(layout.lexicon.letters)) * 1000 * min(attempt, 3)
        bias[:] = favorites[of_letter.astype(np.intp)]
        work = (_SEARCH_WORK + 200 * len(storage_of(problem).entry_item)) * (1 + attempt // 6)
        chosen = meter.search(restarts, Prices(crowding=100, noise=1000), work)
        if chosen is not None:
            cells, letters = np.array(list(options))[chosen].T
            filled = grid.copy()
            filled[cells] = letters
            if not any(layout.stray_readings(filled)):  # Some rude readings are not in the problem.
                yield filled
                return
        elif restarts.impossible:
            return
        yield None


def _possible_readings(
    layout: Layout, grid: Ints, meter: WorkMeter
) -> Iterator[tuple[tuple[int, int], ...]]:
    """Yield the (blank cell, letter) pairs that would complete each stray reading."""
    usable = (layout.field.empty != WALL).reshape(-1, layout.field.width)[1:-2, 1:]
    field = Field(usable, list(range(len(DIRECTIONS))))
    lexicon = layout.lexicon
    rude = lexicon.rude.codes() if lexicon.rude else []
    for code in lexicon.words + lexicon.avoided.codes + rude:
        starts, directions = field.places(code, grid)
        meter.spend(100_000 + 3000 * len(starts) * len(code))
        for start, step in zip(starts.tolist(), field.steps[directions].tolist(), strict=True):
            cells = ((start + k * step, ord(letter)) for k, letter in enumerate(code))
            if lacking := tuple(sorted(part for part in cells if grid[part[0]] == BLANK)):
                yield lacking
