"""What the verbs ask of a puzzle, once they have checked their settings and started a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Generic, TypeVar

from tilewright._engine.batch import Batch
from tilewright._engine.counting import count_formula, resume_formula
from tilewright._engine.listing import listing
from tilewright._engine.running.background import run_task
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import Run
from tilewright._engine.search.stream import LARGE_ENTRIES, UNLIMITED
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError, Stopped

Answer = TypeVar("Answer", covariant=True)
Check = Callable[[], object]  # to call between the steps of long work; it may raise to end that
Listing = Generator[tuple[int, Iterable[Answer]], None, None]  # how many answers, and those
_Built = TypeVar("_Built")


class Model(ABC, Generic[Answer]):
    """Anything that can list its answers. The other verbs follow from that, if slowly."""

    noun = "solution"  # for an answer, in messages
    up_to: tuple[str, ...] = ()  # the values of that setting that it takes

    @abstractmethod
    def listing(self, run: Run, limit: int) -> Listing[Answer]:
        """Yield every answer, up to a limit, some at a time."""

    def footprint(self) -> tuple[int, int]:
        """Guess the bytes that building it will take, and the entries of its problem."""
        return 0, 0

    def begin(self, run: Run) -> None:
        """Raise `Stopped` if the limits rule out the work from the start."""
        run.make_room(*self.footprint())

    def prepare_problem(self, run: Run) -> None:
        """Do within the limits any long work that the puzzle's `problem` would have to."""

    def usual_costs(self) -> dict[int, float]:
        """Give the options of the puzzle's `problem` the costs that it leaves unsaid."""
        return {}

    def hints(self, run: Run) -> list[str]:
        """Given that there is no answer, find out briefly what change would give one."""
        return []

    def first(self, run: Run, limit: int) -> Iterator[Answer]:
        with closing(self.listing(run, limit)) as groups:
            for _, answers in groups:
                yield from answers

    def solve(self, run: Run) -> list[Answer]:
        """List one answer, or none if it is proved that there is none."""
        return list(self.first(run, 1))

    def formula(self, run: Run) -> Formula:
        raise InputError("this kind of puzzle has no estimate, checkpoint or cluster")

    def count(self, run: Run) -> int:
        if run.settings.checkpoint is not None or run.settings.cluster is not None:
            self.formula(run)
        return self.count_to(run, UNLIMITED)

    def count_to(self, run: Run, limit: int) -> int:
        return sum(number for number, _ in self.listing(run, limit))

    def sample(self, run: Run, size: int, chance: SeededRandom) -> list[Answer]:
        drawn = list[Answer]()
        # Each place in the sample takes the n-th answer with a chance of 1/n.
        for seen, answer in enumerate(self.first(run, UNLIMITED), 1):
            drawn = [
                old if chance.uniform_below(seen) else answer for old in drawn or [answer] * size
            ]
        return drawn

    def cheapest(self, run: Run, size: int) -> list[Answer]:
        """Without costs, any answers are the cheapest."""
        found: list[Answer] = []
        try:
            found.extend(self.first(run, size))
        except Stopped as stop:
            stop.best, stop.bound = found, 0
            raise
        return found


class CoverModel(Model[Answer]):
    """A model whose answers are the solutions of one problem, which opens every method to it."""

    @abstractmethod
    def term(self, up_to: str | None, check: Check) -> Term:
        """Build the problem, with one kept solution for each class."""

    @abstractmethod
    def answers(self, batch: Batch) -> Iterator[Answer]: ...

    def term_for_one(self, check: Check) -> Term:
        """Build a problem that has a solution if the puzzle does, and may be quicker to solve."""
        return self.term(None, check)

    def terms(self, up_to: str | None, check: Check) -> Formula:
        """Build the problems whose counts add up to the puzzle's."""
        return Formula([self.term(up_to, check)], up_to=up_to)

    def built(self, run: Run, build: Callable[[Check], _Built]) -> _Built:
        """A large model is built on another thread, so that the limits hold meanwhile."""
        if self.footprint()[1] <= LARGE_ENTRIES:
            return build(int)
        return run_task(lambda task: build(task.check), run)

    def formula(self, run: Run) -> Formula:
        return self.built(run, partial(self.terms, run.settings.up_to))

    def listing(self, run: Run, limit: int) -> Listing[Answer]:
        build = partial(self.term, run.settings.up_to if limit > 1 else None)
        # With a seed, any answer should be able to come up.
        is_any = limit == 1 and run.settings.seed is None
        term = self.built(run, self.term_for_one if is_any else build)
        if limit == 1 and run.settings.method == "memo":
            from tilewright._engine.sampling import draw

            batch = draw(term, run, SeededRandom(run.settings.seed or 0, "solve"), 1)
            yield batch.found, self.answers(batch)
            return
        with closing(listing(term, run, limit)) as batches:
            for batch in batches:
                yield batch.found, self.answers(batch)

    def count(self, run: Run) -> int:
        formula, path = self.formula(run), run.settings.checkpoint
        return count_formula(formula, run) if path is None else resume_formula(formula, path, run)

    def sample(self, run: Run, size: int, chance: SeededRandom) -> list[Answer]:
        from tilewright._engine.sampling import draw

        term = self.built(run, partial(self.term, run.settings.up_to))
        return list(self.answers(draw(term, run, chance, size)))
