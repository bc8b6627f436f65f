"""The public verbs."""

from collections.abc import Generator
from typing import Any, overload

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._running.control import Control, ProgressCallback
from tilewright._solve.covers import Covers
from tilewright._solve.puzzle import Answer, Puzzle
from tilewright._solve.search import UNLIMITED

METHODS = ("auto", "search")
MAX_SEED = 2**128


@overload
def solve(
    problem: Problem,
    *,
    method: str = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    seed: int | None = ...,
    up_to: str | None = ...,
    progress: ProgressCallback | None = ...,
) -> Solution | None: ...
@overload
def solve(
    problem: Puzzle[Answer],
    *,
    method: str = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    seed: int | None = ...,
    up_to: str | None = ...,
    progress: ProgressCallback | None = ...,
) -> Answer | None: ...
def solve(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> Any:
    """Return a solution (for a puzzle, its own kind of answer), or None if provably none.

    `threads` defaults to the usable cores and never changes the result. `seed` shuffles the
    search reproducibly. `progress` is called with a `Progress` about ten times a second, on
    the calling thread. After `time_limit` seconds, `Stopped` is raised. `up_to`, "rotation" or
    "symmetry", merges the solutions of a puzzle that are images of one another.
    """
    puzzle, seed, up_to = _check(problem, method, seed, up_to)
    return puzzle._solve(Control(threads, time_limit, progress), seed)


@overload
def solutions(
    problem: Problem,
    *,
    limit: int | None = ...,
    method: str = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    seed: int | None = ...,
    up_to: str | None = ...,
    progress: ProgressCallback | None = ...,
) -> Generator[Solution, None, None]: ...
@overload
def solutions(
    problem: Puzzle[Answer],
    *,
    limit: int | None = ...,
    method: str = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    seed: int | None = ...,
    up_to: str | None = ...,
    progress: ProgressCallback | None = ...,
) -> Generator[Answer, None, None]: ...
def solutions(
    problem: Problem | Puzzle[Any],
    *,
    limit: int | None = None,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> Generator[Any, None, None]:
    """Yield every solution, or the first `limit`, lazily and in flat memory.

    The keywords are those of `solve`. The time limit runs from the first request for a
    solution. Closing or dropping the iterator stops the search.
    """
    puzzle, seed, up_to = _check(problem, method, seed, up_to)
    limit = UNLIMITED if limit is None else whole_number(limit, "the limit", 1, UNLIMITED)
    return puzzle._solutions(Control(threads, time_limit, progress), seed, limit, up_to)


def count(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Return the exact number of solutions. The keywords are those of `solve`."""
    puzzle, seed, up_to = _check(problem, method, seed, up_to)
    return puzzle._count(Control(threads, time_limit, progress), seed, up_to)


def is_unique(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> bool:
    """Tell whether there is exactly one solution. The keywords are those of `solve`."""
    puzzle, seed, up_to = _check(problem, method, seed, up_to)
    control = Control(threads, time_limit, progress)
    return len(list(puzzle._solutions(control, seed, 2, up_to))) == 1


def _check(
    problem: object, method: str, seed: int | None, up_to: str | None
) -> tuple[Puzzle[Any], int | None, str | None]:
    puzzle = Covers(problem) if isinstance(problem, Problem) else problem
    if not isinstance(puzzle, Puzzle):
        hint = "; `load` reads a file" if isinstance(problem, str) else ""
        raise InputError(f"expected a Problem or a puzzle, not {quote(problem)}{hint}")
    choice(method, "the method", METHODS)
    if seed is not None:
        seed = whole_number(seed, "the seed", -MAX_SEED, MAX_SEED)
    if up_to is not None:
        up_to = choice(up_to, "up_to", ("rotation", "symmetry"))
        if not puzzle._has_symmetry:
            raise InputError(
                f"only a tiling or an edge-matching puzzle can be solved up to {up_to}"
            )
    return puzzle, seed, up_to
