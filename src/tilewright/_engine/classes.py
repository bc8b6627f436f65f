"""Counting and listing the classes of a problem's solutions under its own symmetries."""

import threading
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.isomorphism.group import WholeGroup, order_of, whole_labeler
from tilewright._engine.isomorphism.labeler import Labeler, finish
from tilewright._engine.isomorphism.reduction import Reduction
from tilewright._engine.isomorphism.small_group import burnside_formula, least_term
from tilewright._engine.listing import first_solutions, listing
from tilewright._engine.parts import unpacked
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.memory import symmetry_budget
from tilewright._engine.running.run import Run
from tilewright._engine.sampling import draw
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import Searcher
from tilewright._engine.terms import Formula, Marks, Term
from tilewright._kernels.symmetry.state import SOLUTION
from tilewright._model.tables import Tables

_PLAIN_SHARE = 0.1  # of the work, for a plain listing while the problem is cut down
_FORM_BYTES = 32 << 20
_MOST_WRITTEN, _MOST_NUMBERS = 2000, 1 << 23  # symmetries for a count, and their options in all
_MOST_COMPARED = 100  # symmetries, to list classes by each solution's images


def class_formula(tables: Tables, marks: Marks, run: Run) -> Formula:
    """In a large group, a solution counts for the share of the symmetries that keep it."""
    group = WholeGroup(tables, marks, run)
    if group.order == 1:
        return Formula([Term(tables)])
    is_small = group.order <= min(_MOST_WRITTEN, _MOST_NUMBERS // tables.options)
    if is_small and (formula := burnside_formula(tables, group.permutations(), run.check)):
        return formula
    term = Term(tables, marks=marks, weigh=_Keepers(tables, marks), rule=partial(_rule, marks))
    return Formula([term], group.full_order, "symmetry")


def _filtered(tables: Tables, marks: Marks, run: Run) -> Term | None:
    """Give a term that keeps one solution of each class, if the group is small enough for that."""
    group = WholeGroup(tables, marks, run)
    if group.order == 1:
        return Term(tables)
    is_small = group.order <= _MOST_COMPARED
    return least_term(tables, group.permutations(), run.check) if is_small else None


def _rule(marks: Marks) -> Iterator[bytes]:
    return (np.asarray(array, "<i4").tobytes() for array in marks)


class _Keepers:
    """Adds up the numbers of symmetries that keep some solutions. Any thread may call it."""

    def __init__(self, tables: Tables, marks: Marks) -> None:
        self._tables, self._marks, self._own = tables, marks, threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Keepers, (self._tables, self._marks)

    def __call__(self, batch: Batch, check: Callable[[], object]) -> int:
        if not hasattr(self._own, "labeler"):
            self._own.labeler = whole_labeler(Plan(self._tables, False, None), self._marks)
        return sum(order_of(self._own.labeler, packed, check) for packed in batch.unpack())


class _Seen:
    """One solution of each class so far. Forms are large, so most are made again when needed."""

    def __init__(self, plan: Plan, marks: Marks, check: Callable[[], object]) -> None:
        self._labeler, self._check = Labeler(plan, SOLUTION, marks), check
        self._by_hash: dict[int, tuple[bytes, ...]] = {}
        size = 4 * (len(plan.tables.entry_item) + 2 * plan.tables.items + 2 * plan.tables.options)
        self._known_form = lru_cache(_FORM_BYTES // (1 + size))(self._form)
        self.classes, self.work = 0, 0.0

    def _form(self, packed: bytes) -> bytes:
        before = self._labeler.work
        labeling = finish(self._labeler.label(packed), self._check)
        self.work += self._labeler.work - before
        assert labeling is not None
        return labeling.form

    def new(self, batch: Batch) -> Iterator[bytes]:
        for packed in batch.unpack():
            alike = self._by_hash.get(hash(form := self._form(packed)), ())
            if all(self._known_form(other) != form for other in alike):
                self._by_hash[hash(form)], self.classes = (*alike, packed), self.classes + 1
                yield packed


def list_classes(
    tables: Tables, marks: Marks, run: Run, limit: int
) -> Generator[Batch, None, None]:
    if term := Term(tables) if limit == 1 else _filtered(tables, marks, run):
        yield from listing(term, run, limit)
        return
    for _, packed in zip(range(limit), _classes(tables, marks, run), strict=False):
        yield Batch.joined([packed])


def sample_classes(
    tables: Tables, marks: Marks, run: Run, size: int, chance: SeededRandom
) -> Batch:
    if term := _filtered(tables, marks, run):
        return draw(term, run, chance, size)
    every = list(_classes(tables, marks, run))
    return Batch.joined(
        [every[chance.uniform_below(len(every))] for _ in range(size * bool(every))]
    )


def _classes(tables: Tables, marks: Marks, run: Run) -> Iterator[bytes]:
    done = 0.0

    def check() -> None:
        run.check(seen.classes, lambda: done)

    plan = Plan(tables, True, None)
    seen = _Seen(plan, marks, check)
    first = first_solutions(tables, run.aside(check), 2)
    yield from seen.new(first)
    if first.found < 2:
        return

    # Whoever wants only a few classes should not wait for the reduction.
    searcher = Searcher(shuffled := Plan(tables, True, run.settings.seed))
    searcher.start(shuffled.root)
    reduction = Reduction(plan, marks, max(1, symmetry_budget(run.settings.memory_limit)))
    reduction.check, spent = check, 0.0
    for work in reduction.steps():
        check()
        spent += work
        if searcher.work + seen.work < _PLAIN_SHARE * spent:
            yield from seen.new(searcher.run(1))
            if searcher.finished:
                return

    searcher = Searcher(plan)
    cases = [node.clues for _, node in reduction.best.nodes] if reduction.best else [b""]
    run.tell(f"symmetry leaves {len(cases):,} cases")
    for clues in cases:
        searcher.start(unpacked(clues, tables))
        while not searcher.finished:
            check()
            yield from seen.new(searcher.run(1))
        done += 1 / len(cases)
