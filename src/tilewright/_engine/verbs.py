"""The public verbs."""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from tilewright._engine.estimating import Estimate, estimate_formula
from tilewright._engine.keywords import (
    NO_CLUES,
    CountKeywords,
    Keywords,
    Reject,
    read_keywords,
    spelled_out,
)
from tilewright._engine.model import Answer, Model
from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.puzzle import Puzzle, model_of, plain_model_of
from tilewright._engine.running.chance import SeededRandom, choose_seed
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import MAX_SEED, Settings
from tilewright._engine.search.stream import UNLIMITED
from tilewright._errors import InputError, quote, whole_number
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution

if TYPE_CHECKING:
    from tilewright._engine.rejecting import RejectingModel

MAX_SIZE = 1_000_000  # of a sample, or of a list of the cheapest

_Found = TypeVar("_Found")


@overload
def solve(problem: Problem, **keywords: Unpack[Keywords]) -> Solution | None: ...
@overload
def solve(problem: Puzzle[Answer], **keywords: Unpack[Keywords]) -> Answer | None: ...
@spelled_out
def solve(problem: Problem | Puzzle[Any], **keywords: Unpack[Keywords]) -> Any:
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
    model, settings = _request(solve, problem, keywords)
    run = _start(model, settings)
    return next(iter(_finished(run, model.solve(run))), None)


@overload
def solutions(
    problem: Problem, *, limit: int | None = ..., **keywords: Unpack[Keywords]
) -> Generator[Solution, None, None]: ...
@overload
def solutions(
    problem: Puzzle[Answer], *, limit: int | None = ..., **keywords: Unpack[Keywords]
) -> Generator[Answer, None, None]: ...
@spelled_out
def solutions(
    problem: Problem | Puzzle[Any], *, limit: int | None = None, **keywords: Unpack[Keywords]
) -> Generator[Any, None, None]:
    """Yield every solution, or the first `limit`, lazily and in flat memory.

    The keywords are those of `solve`. The time limit runs from the first request for a
    solution. Closing or dropping the iterator stops the search.
    """
    model, settings = _request(solutions, problem, keywords)
    limit = UNLIMITED if limit is None else whole_number(limit, "the limit", 1, UNLIMITED)
    return _listed(model, settings, limit)


@spelled_out
def count(problem: Problem | Puzzle[Any], **keywords: Unpack[CountKeywords]) -> int:
    """Return the exact number of solutions.

    With `checkpoint`, the work is saved in that file as it goes, and goes on from there.
    `cluster` is a Dask `Client`, a scheduler's address or "local". The other keywords are those
    of `solve`.
    """
    model, settings = _request(count, problem, keywords)
    run = _start(model, settings)
    run.finish(number := model.count(run))
    return number


@spelled_out
def estimate(problem: Problem | Puzzle[Any], **keywords: Unpack[Keywords]) -> Estimate:
    """Guess the count and its running time, in a second or two. The keywords are `solve`'s."""
    model, settings = _request(estimate, problem, keywords)
    run = _start(model, settings)
    guess = estimate_formula(model.formula(run), run, SeededRandom(settings.seed or 0, "estimate"))
    run.finish(guess.count)
    return guess


@overload
def sample(problem: Problem, size: int = ..., **keywords: Unpack[Keywords]) -> list[Solution]: ...
@overload
def sample(
    problem: Puzzle[Answer], size: int = ..., **keywords: Unpack[Keywords]
) -> list[Answer]: ...
@spelled_out
def sample(
    problem: Problem | Puzzle[Any], size: int = 1, **keywords: Unpack[Keywords]
) -> list[Any]:
    """Draw solutions uniformly and independently, so that one may come up twice.

    The list is empty if there is no solution. Without a `seed` it differs each time. The keywords
    are those of `solve`.
    """
    model, settings = _request(sample, problem, keywords)
    size = whole_number(size, "the size of the sample", 0, MAX_SIZE)
    seed = choose_seed(MAX_SEED) if settings.seed is None else settings.seed
    run = _start(model, settings._replace(seed=seed))
    return _finished(run, model.sample(run, size, SeededRandom(seed, "sample"))) if size else []


@overload
def cheapest(problem: Problem, size: int = ..., **keywords: Unpack[Keywords]) -> list[Solution]: ...
@overload
def cheapest(
    problem: Puzzle[Answer], size: int = ..., **keywords: Unpack[Keywords]
) -> list[Answer]: ...
@spelled_out
def cheapest(
    problem: Problem | Puzzle[Any], size: int = 1, **keywords: Unpack[Keywords]
) -> list[Any]:
    """Return so many of the cheapest solutions, or all if there are fewer, the cheapest first.

    At a limit, `Stopped.best` has the cheapest so far. The keywords are those of `solve`.
    """
    model, settings = _request(cheapest, problem, keywords)
    size = whole_number(size, "the number of solutions", 0, MAX_SIZE)
    run = _start(model, settings)
    return _finished(run, model.cheapest(run, size)) if size else []


@spelled_out
def is_unique(problem: Problem | Puzzle[Any], **keywords: Unpack[Keywords]) -> bool:
    """Tell whether there is exactly one solution. The keywords are those of `solve`."""
    model, settings = _request(is_unique, problem, keywords)
    run = _start(model, settings)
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


def _request(verb: object, problem: object, keywords: Keywords) -> tuple[Model[Any], Settings]:
    settings, force, forbid, reject = read_keywords(verb, keywords)
    model = model_of(problem)
    if settings.up_to and settings.up_to not in model.up_to:
        if settings.up_to == "rotation":
            raise InputError(
                "only a tiling or an edge-matching puzzle can be solved up to rotation"
            )
        raise InputError("this kind of puzzle cannot be solved up to symmetry")
    if force is forbid is NO_CLUES and reject is None:
        return model, settings
    plain = restricted(problem, force, forbid)
    if not (plain.force or plain.forbid) and reject is None:
        return model, settings
    if settings.up_to and reject is not None:
        raise InputError("up_to takes no reject, which may break the symmetry")
    if settings.up_to and not isinstance(model, ProblemModel):
        raise InputError(
            "for this puzzle, up_to takes no force or forbid, which may break its symmetry"
        )
    return (plain if reject is None else rejecting(plain, reject)), settings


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
