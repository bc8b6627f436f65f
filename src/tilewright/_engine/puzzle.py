"""`Puzzle`: the base of every puzzle, the built-in ones and a user's own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Generic, cast

from tilewright._engine.model import Answer, Model
from tilewright._engine.problem_model import ProblemModel
from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution


class Puzzle(ABC, Generic[Answer]):
    """Something that turns itself into a `Problem`, and a `Solution` back into its own answer.

    A subclass needs only `problem`. Every verb, method and limit then works on it, and `save`
    writes it as DLX text. If an answer has a method `picture` that returns a `Picture`, `save` and
    notebooks can draw it.
    """

    @abstractmethod
    def problem(self) -> Problem:
        """Build the exact-cover problem. Each call of a verb calls this once."""

    def answer(self, solution: Solution) -> Answer:
        """Turn a solution of the problem into any object. By default it is left as it is."""
        return cast(Answer, solution)

    def _own_model_(self) -> Model[Answer] | None:
        """The hook by which a built-in puzzle gives the verbs more than a plain problem."""
        return None


def model_of(thing: object) -> Model[Any]:
    if isinstance(thing, Problem):
        return ProblemModel(lambda: thing)
    if not isinstance(thing, Puzzle):
        hint = "; `load` reads a file" if isinstance(thing, str) else ""
        if isinstance(thing, type) and issubclass(thing, Puzzle):
            hint = f"; write {thing.__name__}() to make one"
        raise InputError(f"expected a Problem or a puzzle, not {quote(thing)}{hint}")
    # A subclass that changes the problem or its answers is past what a hook above it knows.
    for kind in type(thing).__mro__:
        if "_own_model_" in vars(kind) and (model := thing._own_model_()):
            return model
        if _defines(kind, "problem", 1) or _defines(kind, "answer", 2):
            break
    # By the class, since an instance may well keep things of its own under these names.
    problem, answer = (partial(getattr(type(thing), name), thing) for name in ("problem", "answer"))
    is_plain = type(thing).answer is Puzzle.answer
    return ProblemModel(problem, None if is_plain else partial(_shown_in_notebooks, answer))


def _defines(kind: type, name: str, arguments: int) -> bool:
    code = getattr(vars(kind).get(name), "__code__", None)
    return code is not None and code.co_argcount == arguments


def _shown_in_notebooks(answer: Callable[[Solution], object], solution: Solution) -> object:
    """A notebook asks an object's class for `_repr_svg_`, so a class with a picture gets one."""
    made = answer(solution)
    if hasattr(made, "picture") and not hasattr(made, "_repr_svg_"):
        with suppress(TypeError):
            type(made)._repr_svg_ = lambda self: self.picture()._repr_svg_()  # type: ignore[attr-defined]
    return made
