"""The model of a `Problem`, or of a puzzle that is just a problem and a way to read it."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import Any

from tilewright._engine.batch import Batch
from tilewright._engine.model import Check, CoverModel, Listing, Model
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._engine.search.glance import glance, may_glance
from tilewright._engine.terms import Formula, Marks, Term
from tilewright._engine.words import Words
from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem, storage_of
from tilewright._model.solution import Solution, solutions_of
from tilewright._model.storage import Storage
from tilewright._model.tables import Tables

_FEW_BYTES = 1 << 16  # of solutions
_MOST_COUNTED_ENTRIES = 4096  # A glance at a larger problem seldom finishes a count.


class ProblemModel(CoverModel[Any]):
    """It serves one run, and asks for its problem once that has started."""

    up_to: tuple[str, ...] = ("symmetry",)
    force: Sequence[Any] = ()  # with `forbid`: the names of the options that are this call's clues
    forbid: Sequence[Any] = ()
    own: Model[Any] | None = None  # the puzzle's own model, if this one stands in for it

    def __init__(
        self,
        problem: Problem | Callable[[], Problem],
        answer: Callable[[Solution], Any] | None = None,
        words: Callable[[], Words] = Words,
    ) -> None:
        self._problem, self._answer, self._listed = problem, answer, 0
        self._words = words
        self._made: Storage | None = None

    @property
    def storage(self) -> Storage:
        if self._made is None:
            given = self._problem
            self._made = storage_of(checked_problem(given()) if callable(given) else given)
        return self._made

    def begin(self, run: Run) -> None:
        if self.own:
            self.own.prepare_problem(run)
        super().begin(run)
        if callable(self._problem) and run.seconds > POLL_SECONDS:  # It cannot be interrupted.
            run.check_time(0)

    def footprint(self) -> tuple[int, int]:
        entries = len(self.storage.entry_item)
        return (0 if self.storage.cached_tables else 8 * entries), entries

    def term(self, up_to: str | None, check: Check) -> Term:
        if not (self.force or self.forbid):
            return Term(self.storage.tables())
        force = self.storage.forceable(self.positions(self.force))
        return Term(self.storage.tables().with_clues(force, self.positions(self.forbid)))

    def tables(self, run: Run) -> Tables:
        return self.built(run, partial(self.term, None)).tables

    def formula(self, run: Run) -> Formula:
        if run.settings.up_to is None:
            return super().formula(run)
        from tilewright._engine.classes import class_formula

        return class_formula(*self._marked(run), run)

    def glance(self, run: Run, limit: int) -> Batch | None:
        storage = self.storage
        entries = len(storage.entry_item)
        if not may_glance(run, entries) or (not limit and entries > _MOST_COUNTED_ENTRIES):
            return None
        is_built = self.force or self.forbid or storage.cached_tables
        arrays = self.term(None, int).tables.arrays if is_built else storage.arrays()
        return glance(arrays, len(storage.items), len(storage.colors), run, limit)

    def solve(self, run: Run) -> list[Any]:
        if batch := self.glance(run, 1):
            return list(self.answers(batch))
        return [answer for _, answers in self._searched(run, 1) for answer in answers]

    def count(self, run: Run) -> int:
        return batch.found if (batch := self.glance(run, 0)) else super().count(run)

    def count_to(self, run: Run, limit: int) -> int:
        if batch := self.glance(run, limit):
            return batch.found
        return sum(number for number, _ in self._searched(run, limit))

    def listing(self, run: Run, limit: int) -> Listing[Any]:
        if batch := self.glance(run, limit):
            yield batch.found, self.answers(batch)
        else:
            yield from self._searched(run, limit)

    def _searched(self, run: Run, limit: int) -> Listing[Any]:
        return (
            super().listing(run, limit) if run.settings.up_to is None else self._classes(run, limit)
        )

    def _classes(self, run: Run, limit: int) -> Listing[Any]:
        from tilewright._engine.classes import list_classes

        with closing(list_classes(*self._marked(run), run, limit)) as batches:
            for batch in batches:
                yield batch.found, self.answers(batch)

    def _marked(self, run: Run) -> tuple[Tables, Marks]:
        from tilewright._engine.isomorphism.group import marks_of

        tables = self.tables(run)
        return tables, marks_of(self.storage, tables)

    def sample(self, run: Run, size: int, chance: SeededRandom) -> list[Any]:
        if run.settings.up_to is None:
            return super().sample(run, size, chance)
        from tilewright._engine.classes import sample_classes

        return list(self.answers(sample_classes(*self._marked(run), run, size, chance)))

    @cached_property
    def words(self) -> Words:
        return self._words()

    def positions(self, names: Iterable[Any]) -> list[int]:
        return [self.storage.position(self.words.option_name(name)) for name in names]

    def answers(self, batch: Batch) -> Iterator[Any]:
        storage = self.storage
        rows: Iterable[Any]
        self._listed += len(batch.packed)
        if self._listed > _FEW_BYTES + 4 * len(storage):
            rows = itertools.chain.from_iterable(batch.named(self._names))
        elif storage.names:  # So few are not worth a table of the names.
            rows = (tuple(map(storage.name, row)) for row in batch.positions())
        else:
            rows = map(tuple, batch.positions())
        found = solutions_of(storage, rows)
        # Not `map`, which would take a StopIteration from a user's code for the end.
        return found if self._answer is None else (self._answer(each) for each in found)

    @cached_property
    def _names(self) -> tuple[Any, ...]:
        return tuple(map(self.storage.name, range(len(self.storage))))

    @cached_property
    def costs(self) -> dict[int, float]:
        return self.storage.costs or (self.own.usual_costs() if self.own else {})

    def cheapest(self, run: Run, size: int) -> list[Any]:
        from tilewright._engine.cheapest.whole_costs import cheapest

        if not self.costs:
            return super().cheapest(run, size)
        if run.settings.up_to and size > 1:
            raise InputError("with costs, only the one cheapest can be asked for up to symmetry")
        return cheapest(self.tables(run), self.costs, size, run, self.answers)


def checked_problem(made: object) -> Problem:
    if not isinstance(made, Problem):
        raise InputError(f"a puzzle's `problem` must return a Problem, not {quote(made)}")
    return made
