"""A plain `Problem` as the simplest puzzle: its answers are its solutions."""

from collections.abc import Generator
from contextlib import closing

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._running.control import Control
from tilewright._solve.puzzle import Puzzle
from tilewright._solve.search import search


class Covers(Puzzle[Solution]):
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Solution, None, None]:
        return list_covers(self._problem, control, seed, limit)

    def _count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        return count_covers(self._problem, control, seed)


def count_covers(problem: Problem, control: Control, seed: int | None) -> int:
    with closing(search(problem, control, seed, listing=False)) as batches:
        return sum(batch.found for batch in batches)


def list_covers(
    problem: Problem, control: Control, seed: int | None, limit: int
) -> Generator[Solution, None, None]:
    listed, timed = 0, control.has_time_limit
    with closing(search(problem, control, seed, True, limit)) as batches:
        for batch in batches:
            for number, packed in enumerate(batch.unpack()[: limit - listed]):
                # A slow consumer can spend the whole time limit on one batch.
                if timed and number:
                    control.check_time(listed)
                listed += 1
                yield Solution(problem, packed)
