"""The public verbs."""

import os
from collections.abc import Generator
from typing import Any, NamedTuple, TypedDict, Unpack, overload

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._running.control import Control, ProgressCallback
from tilewright._running.dice import Dice, choose_seed
from tilewright._solve.covers import Covers
from tilewright._solve.estimating import Estimate, estimate_formula
from tilewright._solve.puzzle import Answer, Puzzle
from tilewright._solve.search import UNLIMITED

MAX_SEED = 2**128
MAX_SIZE = 1_000_000  # of a sample, or of a list of the cheapest


class _Settings(TypedDict, total=False):
    method: str
    threads: int | None
    time_limit: float | None
    memory_limit: int | str | None
    seed: int | None
    up_to: str | None
    progress: ProgressCallback | None


@overload
def solve(problem: Problem, **settings: Unpack[_Settings]) -> Solution | None: ...
@overload
def solve(problem: Puzzle[Answer], **settings: Unpack[_Settings]) -> Answer | None: ...
def solve(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> Any:
    """Return a solution (for a puzzle, its own kind of answer), or None if provably none.

    `method` is "auto", "search", "memo" or "cpsat". `threads` defaults to the usable cores and
    never changes the result. After `time_limit` seconds, `Stopped` is raised. `memory_limit` is
    in bytes, or a size such as "2G". `seed` shuffles the search reproducibly. `up_to`, "rotation"
    or "symmetry", merges the solutions of a puzzle that are images of one another. `progress` is
    called with a `Progress` about ten times a second, on the calling thread.
    """
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    return run.puzzle._solve(run.control, run.seed)


@overload
def solutions(
    problem: Problem, *, limit: int | None = ..., **settings: Unpack[_Settings]
) -> Generator[Solution, None, None]: ...
@overload
def solutions(
    problem: Puzzle[Answer], *, limit: int | None = ..., **settings: Unpack[_Settings]
) -> Generator[Answer, None, None]: ...
def solutions(
    problem: Problem | Puzzle[Any],
    *,
    limit: int | None = None,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> Generator[Any, None, None]:
    """Yield every solution, or the first `limit`, lazily and in flat memory.

    The keywords are those of `solve`. The time limit runs from the first request for a
    solution. Closing or dropping the iterator stops the search.
    """
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    limit = UNLIMITED if limit is None else whole_number(limit, "the limit", 1, UNLIMITED)
    return run.puzzle._solutions(run.control, run.seed, limit, run.up_to)


def count(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: Any = None,
) -> int:
    """Return the exact number of solutions.

    With `checkpoint`, the work is saved in that file as it goes, and goes on from there.
    `cluster` is a Dask `Client`, a scheduler's address or "local". The other keywords are those
    of `solve`.
    """
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    run.control.set_long_run(checkpoint, cluster)
    return run.puzzle._count(run.control, run.seed, run.up_to)


def estimate(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> Estimate:
    """Guess the count and its running time, in a second or two. The keywords are `solve`'s."""
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    dice = Dice(run.seed or 0, "estimate")
    return estimate_formula(run.puzzle._formula(run.up_to), run.control, dice)


@overload
def sample(problem: Problem, size: int = ..., **settings: Unpack[_Settings]) -> list[Solution]: ...
@overload
def sample(
    problem: Puzzle[Answer], size: int = ..., **settings: Unpack[_Settings]
) -> list[Answer]: ...
def sample(
    problem: Problem | Puzzle[Any],
    size: int = 1,
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> list[Any]:
    """Draw solutions uniformly and independently, so that one may come up twice.

    The list is empty if there is no solution. Without a `seed` it differs each time. The keywords
    are those of `solve`.
    """
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    size = whole_number(size, "the size of the sample", 0, MAX_SIZE)
    seed = choose_seed(MAX_SEED) if run.seed is None else run.seed
    return run.puzzle._sample(run.control, seed, size, run.up_to) if size else []


@overload
def cheapest(
    problem: Problem, size: int = ..., **settings: Unpack[_Settings]
) -> list[Solution]: ...
@overload
def cheapest(
    problem: Puzzle[Answer], size: int = ..., **settings: Unpack[_Settings]
) -> list[Answer]: ...
def cheapest(
    problem: Problem | Puzzle[Any],
    size: int = 1,
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> list[Any]:
    """Return so many of the cheapest solutions, or all if there are fewer, the cheapest first.

    At a limit, `Stopped.best` has the cheapest so far. The keywords are those of `solve`.
    """
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    size = whole_number(size, "the number of solutions", 0, MAX_SIZE)
    return run.puzzle._cheapest(run.control, run.seed, size, run.up_to) if size else []


def is_unique(
    problem: Problem | Puzzle[Any],
    *,
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
) -> bool:
    """Tell whether there is exactly one solution. The keywords are those of `solve`."""
    run = _check(problem, method, threads, time_limit, memory_limit, seed, up_to, progress)
    return len(list(run.puzzle._solutions(run.control, run.seed, 2, run.up_to))) == 1


class _Run(NamedTuple):
    puzzle: Puzzle[Any]
    control: Control
    seed: int | None
    up_to: str | None


def _check(
    problem: object,
    method: str,
    threads: int | None,
    time_limit: float | None,
    memory_limit: int | str | None,
    seed: int | None,
    up_to: str | None,
    progress: ProgressCallback | None,
) -> _Run:
    puzzle = Covers(problem) if isinstance(problem, Problem) else problem
    if not isinstance(puzzle, Puzzle):
        hint = "; `load` reads a file" if isinstance(problem, str) else ""
        raise InputError(f"expected a Problem or a puzzle, not {quote(problem)}{hint}")
    control = Control(threads, time_limit, progress, method=method, memory_limit=memory_limit)
    if seed is not None:
        seed = whole_number(seed, "the seed", -MAX_SEED, MAX_SEED)
    if up_to is not None:
        up_to = choice(up_to, "up_to", ("rotation", "symmetry"))
        if not puzzle._has_symmetry:
            raise InputError(
                f"only a tiling or an edge-matching puzzle can be solved up to {up_to}"
            )
    control.make_room(*puzzle._footprint())
    return _Run(puzzle, control, seed, up_to)
