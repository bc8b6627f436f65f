"""A presolved problem, and how its solutions map back."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._errors import plural
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_AT_ONCE = 1000  # solutions


@dataclass
class Presolved:
    """A solution is `taken`, and for each option of one of `tables`, that option or a twin."""

    tables: Tables
    position: Ints  # option -> the one that it was
    taken: Ints
    failed: bool = False  # whether there is no solution
    twins: dict[int, list[int]] = field(default_factory=dict)  # equal options that clash

    def __str__(self) -> str:
        left = f"{plural(self.tables.options, 'option')} left, {len(self.taken):,} forced"
        return "there is no solution" if self.failed else left

    def original(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if self.twins:
                ways = itertools.chain.from_iterable(map(self._ways, batch.positions()))
                while some := list(itertools.islice(ways, _AT_ONCE)):
                    yield Batch.of([np.append(self.taken, np.array(way, int)) for way in some])
            rows = np.append(self.position, [-1])[(Batch(0, b"") if self.twins else batch).rows()]
            yield Batch.of_rows(np.hstack([rows, np.tile(self.taken, (len(rows), 1))]))

    def _ways(self, options: Iterable[int]) -> Iterator[tuple[int, ...]]:
        positions = self.position[list(options)].tolist()
        return itertools.product(*(self.twins.get(p) or [p] for p in positions))
