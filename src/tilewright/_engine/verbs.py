"""The public verbs."""

import os
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack, overload

from tilewright._engine.estimating import Estimate, estimate_formula
from tilewright._engine.model import Answer, Model
from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.puzzle import Puzzle, model_of, plain_model_of
from tilewright._engine.running.chance import SeededRandom, choose_seed
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import MAX_SEED, ProgressCallback, Settings, checked
from tilewright._engine.search.stream import UNLIMITED
from tilewright._errors import InputError, quote, whole_number
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution

if TYPE_CHECKING:
    from tilewright._engine.rejecting import RejectingModel

MAX_SIZE = 1_000_000  # of a sample, or of a list of the cheapest

Reject = Callable[[Any], Any]
_NONE = ()
_Found = TypeVar("_Found")


class _Settings(TypedDict, total=False):
    method: str
    threads: int | None
    time_limit: float | None
    memory_limit: int | str | None
    seed: int | None
    up_to: str | None
    progress: ProgressCallback | None
    force: Iterable[Any]
    forbid: Iterable[Any]
    reject: Reject | None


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> Any:
    """Return a solution (for a puzzle, its own kind of answer), or None if provably none.

    `method` is "auto", "search", "memo" or "cpsat". `threads` defaults to the usable cores and
    never changes the result. After `time_limit` seconds, `Stopped` is raised. `memory_limit` is
    in bytes, or a size such as "2G". `seed` shuffles the search reproducibly. `up_to`, "rotation"
    or "symmetry", merges solutions that are images of one another: under the board's symmetries
    for a tiling or an edge-matching puzzle, and otherwise under the problem's `symmetries`.
    `progress` is called with a `Progress` about ten times a second, on the calling thread.

    `force` and `forbid` name options that are clues for this call alone. `reject` is called with
    each answer. It returns a false value to accept it, True to reject it, or the names of some of
    its options to reject every solution that holds them all.
    """
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    run = _start(model := _model(problem, settings, force, forbid, reject), settings)
    return next(iter(_finished(run, model.solve(run))), None)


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> Generator[Any, None, None]:
    """Yield every solution, or the first `limit`, lazily and in flat memory.

    The keywords are those of `solve`. The time limit runs from the first request for a
    solution. Closing or dropping the iterator stops the search.
    """
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    limit = UNLIMITED if limit is None else whole_number(limit, "the limit", 1, UNLIMITED)
    return _listed(_model(problem, settings, force, forbid, reject), settings, limit)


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> int:
    """Return the exact number of solutions.

    With `checkpoint`, the work is saved in that file as it goes, and goes on from there.
    `cluster` is a Dask `Client`, a scheduler's address or "local". The other keywords are those
    of `solve`.
    """
    usual = method, threads, time_limit, memory_limit, seed, up_to, progress
    settings = checked(*usual, checkpoint, cluster)
    run = _start(model := _model(problem, settings, force, forbid, reject), settings)
    run.finish(number := model.count(run))
    return number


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> Estimate:
    """Guess the count and its running time, in a second or two. The keywords are `solve`'s."""
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    run = _start(model := _model(problem, settings, force, forbid, reject), settings)
    guess = estimate_formula(model.formula(run), run, SeededRandom(settings.seed or 0, "estimate"))
    run.finish(guess.count)
    return guess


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> list[Any]:
    """Draw solutions uniformly and independently, so that one may come up twice.

    The list is empty if there is no solution. Without a `seed` it differs each time. The keywords
    are those of `solve`.
    """
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    size = whole_number(size, "the size of the sample", 0, MAX_SIZE)
    seed = choose_seed(MAX_SEED) if settings.seed is None else settings.seed
    run = _start(
        model := _model(problem, settings, force, forbid, reject), settings._replace(seed=seed)
    )
    return _finished(run, model.sample(run, size, SeededRandom(seed, "sample"))) if size else []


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> list[Any]:
    """Return so many of the cheapest solutions, or all if there are fewer, the cheapest first.

    At a limit, `Stopped.best` has the cheapest so far. The keywords are those of `solve`.
    """
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    size = whole_number(size, "the number of solutions", 0, MAX_SIZE)
    run = _start(model := _model(problem, settings, force, forbid, reject), settings)
    return _finished(run, model.cheapest(run, size)) if size else []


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
    force: Iterable[Any] = _NONE,
    forbid: Iterable[Any] = _NONE,
    reject: Reject | None = None,
) -> bool:
    """Tell whether there is exactly one solution. The keywords are those of `solve`."""
    settings = checked(method, threads, time_limit, memory_limit, seed, up_to, progress)
    run = _start(model := _model(problem, settings, force, forbid, reject), settings)
    run.finish(found := model.count_to(run, 2))
    return found == 1


def restricted(problem: object, force: Iterable[Any], forbid: Iterable[Any]) -> ProblemModel:
    model = plain_model_of(problem)
    model.own = model_of(problem)
    model.force, model.forbid = list(in_order(force, "force")), list(in_order(forbid, "forbid"))
    return model


def rejecting(model: ProblemModel, reject: Reject) -> "RejectingModel":
    from tilewright._engine.rejecting import RejectingModel

    if not callable(reject):
        raise InputError(f"reject must be a function, not {quote(reject)}")
    return RejectingModel(model, reject)


def _model(
    problem: object,
    settings: Settings,
    force: Iterable[Any],
    forbid: Iterable[Any],
    reject: Reject | None,
) -> Model[Any]:
    model = model_of(problem)
    if settings.up_to and settings.up_to not in model.up_to:
        if settings.up_to == "rotation":
            raise InputError(
                "only a tiling or an edge-matching puzzle can be solved up to rotation"
            )
        raise InputError("this kind of puzzle cannot be solved up to symmetry")
    if force is forbid is _NONE and reject is None:
        return model
    plain = restricted(problem, force, forbid)
    if not (plain.force or plain.forbid) and reject is None:
        return model
    if settings.up_to and reject is not None:
        raise InputError("up_to takes no reject, which may break the symmetry")
    if settings.up_to and not isinstance(model, ProblemModel):
        raise InputError(
            "for this puzzle, up_to takes no force or forbid, which may break its symmetry"
        )
    return plain if reject is None else rejecting(plain, reject)


def _start(model: Model[Any], settings: Settings) -> Run:
    model.begin(run := Run(settings, model.noun))
    return run


def _finished(run: Run, found: list[_Found]) -> list[_Found]:
    run.finish(len(found))
    return found


def _listed(model: Model[Answer], settings: Settings, limit: int) -> Generator[Answer, None, None]:
    run, listed = _start(model, settings), 0
    run.recount = lambda _: listed
    with closing(model.listing(run, limit)) as groups:
        for number, answers in groups:
            if settings.time_limit is None:
                yield from answers
                listed += number
                continue
            for place, answer in enumerate(answers):
                if place:  # A slow consumer can spend the whole time limit on one batch.
                    run.check_time(listed)
                listed += 1
                yield answer
    run.finish(listed)
