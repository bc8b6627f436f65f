"""The public verbs."""

from collections.abc import Generator
from contextlib import closing
from typing import Any, overload

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._running.control import Control, ProgressCallback
from tilewright._solve.puzzle import Answer, Puzzle
from tilewright._solve.search import UNLIMITED, search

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
    progress: ProgressCallback | None = ...,
) -> Answer | None: ...
def solve(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Any:
    """Return a solution (for a puzzle, its own kind of answer), or None if provably none.

    `threads` defaults to the usable cores and never changes the result. `seed` shuffles the
    search reproducibly. `progress` is called with a `Progress` about ten times a second, on
    the calling thread. After `time_limit` seconds, `Stopped` is raised.
    """
    seed = _check(problem, method, seed)
    control = Control(threads, time_limit, progress)
    if isinstance(problem, Puzzle):
        return problem._solve(control, seed)
    found = list(_listing(problem, control, seed, 1))
    return found[0] if found else None


@overload
def solutions(
    problem: Problem,
    *,
    limit: int | None = ...,
    method: str = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    seed: int | None = ...,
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
    progress: ProgressCallback | None = None,
) -> Generator[Any, None, None]:
    """Yield every solution, or the first `limit`, lazily and in flat memory.

    The keywords are those of `solve`. The time limit runs from the first request for a
    solution. Closing or dropping the iterator stops the search.
    """
    seed = _check(problem, method, seed)
    limit = UNLIMITED if limit is None else whole_number(limit, "the limit", 1, UNLIMITED)
    return _listing(problem, Control(threads, time_limit, progress), seed, limit)


def count(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Return the exact number of solutions. The keywords are those of `solve`."""
    seed = _check(problem, method, seed)
    control = Control(threads, time_limit, progress)
    if isinstance(problem, Puzzle):
        return sum(1 for _ in problem._solutions(control, seed, UNLIMITED))
    with closing(search(problem, control, seed, listing=False)) as batches:
        return sum(batch.found for batch in batches)


def is_unique(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> bool:
    """Tell whether there is exactly one solution. The keywords are those of `solve`."""
    seed = _check(problem, method, seed)
    return len(list(_listing(problem, Control(threads, time_limit, progress), seed, 2))) == 1


def _check(problem: object, method: object, seed: int | None) -> int | None:
    if not isinstance(problem, (Problem, Puzzle)):
        hint = "; `load` reads a file" if isinstance(problem, str) else ""
        raise InputError(f"expected a Problem or a puzzle, not {quote(problem)}{hint}")
    choice(method, "the method", METHODS)
    return None if seed is None else whole_number(seed, "the seed", -MAX_SEED, MAX_SEED)


def _listing(
    problem: Problem | Puzzle[Any], control: Control, seed: int | None, limit: int
) -> Generator[Any, None, None]:
    if isinstance(problem, Puzzle):
        return problem._solutions(control, seed, limit)
    return _covers(problem, control, seed, limit)


def _covers(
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
