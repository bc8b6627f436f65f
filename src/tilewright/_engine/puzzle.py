"""`Puzzle`: the base of every puzzle, the built-in ones and a user's own."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial, partialmethod
from typing import Any, Generic, cast

from tilewright._engine.model import Answer, Model
from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.words import Words
from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution

_PARAMETERS = {"problem": [], "answer": ["solution"]}


class Puzzle(ABC, Generic[Answer]):
    """Something that turns itself into a `Problem`, and a `Solution` back into its own answer.

    A subclass needs only `problem`. Every verb, method and limit then works on it, and `save`
    writes it as DLX text. If an answer has a method `picture` that returns a `Picture`, `save` and
    notebooks can draw it.
    """

    _has_own_symmetry_ = True  # whether `up_to` means something else to a model of its own

    @abstractmethod
    def problem(self) -> Problem:
        """Build the exact-cover problem. Each call of a verb calls this once."""

    def answer(self, solution: Solution) -> Answer:
        """Turn a solution of the problem into any object but None. By default it is unchanged."""
        return cast(Answer, solution)

    def _own_model_(self) -> Model[Answer] | None:
        """The hook by which a built-in puzzle gives the verbs more than a plain problem."""
        return None

    def _own_words_(self) -> Words:
        """The hook by which a built-in puzzle names its items and options."""
        return Words()


def model_of(thing: object) -> Model[Any]:
    if thing.__class__ is Problem:
        return ProblemModel(thing)
    # A subclass that changes the problem or its answers is past what a hook above it knows.
    if isinstance(thing, Puzzle):
        for kind in type(thing).__mro__:
            if "_own_model_" in vars(kind) and (model := thing._own_model_()):
                return model
            if any(_defined(kind, thing, name) for name in _PARAMETERS):
                break
    model = plain_model_of(thing)
    has_hook = isinstance(thing, Puzzle) and type(thing)._own_model_ is not Puzzle._own_model_
    if has_hook and cast(Puzzle[Any], thing)._has_own_symmetry_:
        model.up_to = ()  # Its users would take that for the board's symmetry.
    return model


def plain_model_of(thing: object) -> ProblemModel:
    """Go by the thing's problem, in which each item and option has a name that users know."""
    if isinstance(thing, Problem):
        return ProblemModel(thing)
    if not isinstance(thing, Puzzle):
        hint = "; `load` reads a file" if isinstance(thing, str) else ""
        if isinstance(thing, type) and issubclass(thing, Puzzle):
            hint = f"; write {thing.__name__}() to make one"
        raise InputError(f"expected a Problem or a puzzle, not {quote(thing)}{hint}")
    answer = method_of(thing, "answer")
    is_plain = getattr(answer, "__func__", None) is Puzzle.answer
    checked = None if is_plain else partial(_checked_answer, answer)
    return ProblemModel(method_of(thing, "problem"), checked, thing._own_words_)


def method_of(puzzle: Puzzle[Any], name: str) -> Callable[..., Any]:
    """Find `problem` or `answer`. An instance, or a subclass of a puzzle that has the method,
    may well keep something else under that name, which is passed over."""
    kinds = [kind for kind in type(puzzle).__mro__ if name in vars(kind)]
    for kind in kinds:
        # Where only the default is left, the odd one was meant to be the method.
        if (kind is not Puzzle or kind is kinds[0]) and (method := _defined(kind, puzzle, name)):
            return method
    wanted = ", ".join(["self", *_PARAMETERS[name]])
    raise InputError(f"{kinds[0].__name__}.{name} must be a method: def {name}({wanted})")


def _defined(kind: type, puzzle: Puzzle[Any], name: str) -> Callable[..., Any] | None:
    """Bind a class's own method of that name, if it has one that takes the right arguments."""
    member: Any = vars(kind).get(name)
    if not (callable(member) or isinstance(member, (classmethod, partialmethod))):
        return None
    method: Callable[..., Any] = (
        member.__get__(puzzle, type(puzzle)) if hasattr(member, "__get__") else member
    )
    try:
        with suppress(ValueError):  # A built-in function may have no signature to go by.
            inspect.signature(method).bind(*_PARAMETERS[name])
    except TypeError:
        return None
    return method


def _checked_answer(answer: Callable[[Solution], object], solution: Solution) -> object:
    # From `solve`, None would say that there is no solution.
    if (made := answer(solution)) is None:
        raise InputError("a puzzle's `answer` returned None; is a `return` missing?")
    # A notebook asks an object's class for `_repr_svg_`, so a class with a picture gets one.
    if callable(getattr(made, "picture", None)) and not hasattr(made, "_repr_svg_"):
        with suppress(TypeError):
            type(made)._repr_svg_ = lambda self: self.picture()._repr_svg_()  # type: ignore[attr-defined]
    return made
