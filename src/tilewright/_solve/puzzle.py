"""What the verbs need of a puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Generic, TypeVar

from tilewright._errors import InputError, Stopped
from tilewright._running.control import Control
from tilewright._running.dice import Dice
from tilewright._solve.counting import count_formula
from tilewright._solve.listing import listing
from tilewright._solve.sampling import draw
from tilewright._solve.search import UNLIMITED
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Formula, Term

Answer = TypeVar("Answer", covariant=True)


class Puzzle(ABC, Generic[Answer]):
    """Anything that can list its answers. The other verbs follow from that, if slowly."""

    _has_symmetry = False  # Whether it takes `up_to`.

    @abstractmethod
    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Answer, None, None]:
        """Yield every answer, up to a limit."""

    def _footprint(self) -> tuple[int, int]:
        """The bytes that its model has yet to take, and the entries of its problem, at a guess."""
        return 0, 0

    def _solve(self, control: Control, seed: int | None) -> Answer | None:
        """Return an answer, or None if it is proved that there is none."""
        found = list(self._solutions(control, seed, 1, None))
        return found[0] if found else None

    def _formula(self, up_to: str | None) -> Formula:
        raise InputError("this kind of puzzle has no estimate, checkpoint or cluster")

    def _count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        if control.checkpoint is not None or control.cluster is not None:
            return count_formula(self._formula(up_to), control)
        return sum(1 for _ in self._solutions(control, seed, UNLIMITED, up_to))

    def _sample(self, control: Control, seed: int, size: int, up_to: str | None) -> list[Answer]:
        dice, drawn = Dice(seed, "sample"), list[Answer]()
        # Each place in the sample takes the n-th answer with a chance of 1/n.
        for seen, answer in enumerate(self._solutions(control, seed, UNLIMITED, up_to), 1):
            drawn = [
                old if dice.uniform_below(seen) else answer for old in drawn or [answer] * size
            ]
        return drawn

    def _cheapest(
        self, control: Control, seed: int | None, size: int, up_to: str | None
    ) -> list[Answer]:
        """Without costs, any answers are the cheapest."""
        found: list[Answer] = []
        try:
            found.extend(self._solutions(control, seed, size, up_to))
        except Stopped as stop:
            stop.best = found
            raise
        return found


class CoverPuzzle(Puzzle[Answer]):
    """A puzzle whose answers are the solutions of one problem, which opens every engine to it."""

    @abstractmethod
    def _term(self, up_to: str | None) -> Term:
        """The problem, with one kept solution for each class."""

    @abstractmethod
    def _answers(self, batch: Batch) -> Iterator[Answer]: ...

    def _term_for_one(self, seed: int | None) -> Term:
        """A problem that has a solution if the puzzle does."""
        return self._term(None)

    def _formula(self, up_to: str | None) -> Formula:
        return Formula([self._term(up_to)], up_to=up_to)

    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Answer, None, None]:
        term = self._term_for_one(seed) if limit == 1 else self._term(up_to)
        listed = 0
        if control.has_time_limit:
            control.recount = lambda _: listed
        with closing(listing(term, control, seed, limit)) as batches:
            for batch in batches:
                if not control.has_time_limit:
                    yield from self._answers(batch)
                    continue
                for number, answer in enumerate(self._answers(batch)):
                    if number:  # A slow consumer can spend the whole time limit on one batch.
                        control.check_time(listed)
                    listed += 1
                    yield answer

    def _count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        return count_formula(self._formula(up_to), control)

    def _sample(self, control: Control, seed: int, size: int, up_to: str | None) -> list[Answer]:
        drawn = draw(self._term(up_to), control, Dice(seed, "sample"), size)
        return list(self._answers(drawn))
