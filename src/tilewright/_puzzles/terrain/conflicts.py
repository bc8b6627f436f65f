"""Finding the few cells that keep a map from being completed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from tilewright._engine.model import Check
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.learning import Learner
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.parity import has_odd_one_out
from tilewright._puzzles.terrain.windows import is_refuted

MOST_CONFLICTS = 10

_FIRST_REACH = 7
_SHRINKING_WORK = 3 * 10**8  # after which a conflict is left larger than it need be


class Core(NamedTuple):
    """The empty cells cannot all be filled so as to fit the painted ones."""

    painted: Ints
    empty: Ints


class CoreFinder:
    def __init__(
        self, narrowing: Narrowing, is_empty: Ints, is_painted: Ints, check: Check
    ) -> None:
        self._narrowing, self._lattice, self._check = narrowing, narrowing.lattice, check
        self._is_empty, self._is_painted = is_empty, is_painted
        self._refutes: Callable[[Ints], bool] = lambda _: False  # beyond what narrowing shows

    def around_dead(self, dead: Ints, most: int) -> list[Core]:
        """Explain the cells that narrowing left no pattern, each place once, the plainest first."""
        is_remote = self._narrowing.fits_paint(dead, np.flatnonzero(self._is_painted))
        dead = dead[np.argsort(is_remote, kind="stable")]
        cores: list[Core] = []
        seen = np.zeros(self._lattice.cells, bool)
        with suppress(Stopped):  # That there is no map is known, whatever time is left.
            for _ in range(3 * most):
                if not len(dead := dead[~seen[dead]]) or len(cores) == most:
                    break
                core, window = self._core(int(dead[0]), 0)
                if not seen[core.empty].any():
                    cores.append(core)
                if not len(core.painted):  # The tileset is the cause, and so it is everywhere.
                    break
                seen[window] = True
                seen[self._lattice.touching(self._lattice.points[core.painted])] = True
        return cores

    def within(self, cells: Ints, center: int) -> list[Core]:
        """Explain cells for which a search found no patterns, looking first near `center`."""
        if has_odd_one_out(self._narrowing, cells):
            self._refutes = partial(has_odd_one_out, self._narrowing)
        else:
            self._refutes = partial(
                is_refuted, self._narrowing, Learner(self._narrowing), check=self._check
            )
        with suppress(Stopped):
            return [self._core(center, _FIRST_REACH)[0]]
        return []

    def _core(self, center: int, reach: int) -> tuple[Core, Ints]:
        lattice = self._lattice
        while True:
            window = lattice.around(center, reach)
            empty = window[self._is_empty[window]]
            painted = lattice.touching(lattice.points[empty])
            painted = painted[self._is_painted[painted]]
            if len(window) == lattice.cells or self._fails(empty, painted):
                break
            reach = 2 * reach + 1

        def farthest_first(cells: Ints) -> Ints:
            away = sum(abs(each[cells] - each[center]) for each in lattice.squares)
            return cells[np.argsort(-np.asarray(away), kind="stable")]

        work = _SHRINKING_WORK + 4000 * len(empty)
        painted = self._needed(farthest_first(painted), lambda some: self._fails(empty, some), work)
        with suppress(Stopped):
            empty = self._between(empty, painted)
        empty = self._needed(
            farthest_first(empty), lambda some: self._fails(some, painted), _SHRINKING_WORK
        )
        return Core(np.sort(painted), np.sort(empty)), window

    def _between(self, empty: Ints, painted: Ints) -> Ints:
        """A long chain of cause and effect mostly runs straight between the painted cells."""
        for margin in (0, 1, 3) if len(painted) else ():
            is_between = np.ones(len(empty), bool)
            for line in self._lattice.squares:
                least, most = line[painted].min() - margin, line[painted].max() + margin
                is_between &= (least <= line[empty]) & (line[empty] <= most)
            if self._fails(empty[is_between], painted):
                return np.asarray(empty[is_between])
        return empty

    def _fails(self, empty: Ints, painted: Ints) -> bool:
        if len(self._narrowing.narrow(empty, painted, self._check)):
            return True
        return len(empty) > 0 and self._refutes(empty)

    def _needed(self, cells: Ints, fails: Callable[[Ints], bool], work: int) -> Ints:
        """Leave out ever shorter runs of cells, as long as the rest still fail."""
        is_kept, runs = np.ones(len(cells), bool), [(0, len(cells))]
        deadline = self._narrowing.work + work
        with suppress(Stopped):  # What is kept so far is a conflict too.
            while runs and self._narrowing.work < deadline:
                start, end = runs.pop()
                if fails(np.append(cells[:start][is_kept[:start]], cells[end:][is_kept[end:]])):
                    is_kept[start:end] = False
                else:
                    middle = (start + end) // 2
                    runs += [(middle, end), (start, middle)] * (end - start > 1)
        return np.asarray(cells[is_kept])
