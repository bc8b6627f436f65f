"""Listing a problem that falls into independent parts, by listing each of them."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.memo.factors import groups
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.search.plan import Plan
from tilewright._engine.technique import FEW, Finding
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables


class Parts:
    def __init__(self, tables: Tables) -> None:
        plan = Plan(tables, False, None)
        self._remainder = Remainder(plan, plan.root)
        self.groups = [] if self._remainder.failed else sorted(groups(self._remainder), key=len)

    def findings(self, first: Callable[[Tables, int], Batch]) -> Iterator[Finding]:
        """`first` gives so many of a part's solutions. The end is final only if all have few."""
        parts = [self._remainder.part(group)[0] for group in self.groups]
        known: list[list[Ints]] = [[] for _ in parts]
        for asked, wanted in itertools.pairwise((0, 1, 2, 30, FEW)):
            for number, (part, group) in enumerate(zip(parts, self.groups, strict=True)):
                if len(known[number]) < asked:
                    continue
                known[number] = [group[list(row)] for row in first(part, wanted).positions()]
                if not known[number]:
                    yield Finding((), True)
                    return
                if wanted > 1:
                    others = [rows if k == number else rows[:1] for k, rows in enumerate(known)]
                    yield Finding(self._unions(others))
                    if len(known[number]) == FEW:
                        return
            if wanted == 1:
                yield Finding(self._unions(known))
        yield Finding(self._unions(known), True)

    def _unions(self, choices: list[list[Ints]]) -> Iterator[Batch]:
        ways = itertools.product([self._remainder.taken], *choices)
        size = 1
        while some := list(itertools.islice(ways, size)):
            yield Batch.of(list(map(np.concatenate, some)))
            size = min(2 * size, FEW)
