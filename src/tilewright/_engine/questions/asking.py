"""The public questions about a problem, and the hints that follow "no solution"."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, Unpack

from tilewright._engine.keywords import (
    BackboneKeywords,
    ExplainKeywords,
    SymmetryKeywords,
    read_keywords,
    spelled_out,
)
from tilewright._engine.listing import first_solutions
from tilewright._engine.puzzle import Puzzle, model_of
from tilewright._engine.questions.backbone import Backbone, find_backbone
from tilewright._engine.questions.explaining import brief_reason, explanation
from tilewright._engine.questions.explanation import Explanation
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._engine.verbs import rejecting, restricted
from tilewright._errors import InputError, Stopped
from tilewright._model.problem import Problem

if TYPE_CHECKING:
    from tilewright._engine.isomorphism.group import SymmetryGroup

_BRIEF_SECONDS, _BRIEF_ENTRIES = 2.0, 200_000


@spelled_out
def explain(
    problem: Problem | Puzzle[Any], **keywords: Unpack[ExplainKeywords]
) -> Explanation | None:
    """Say why there is no solution, or return None if there is one. The keywords are `solve`'s.

    Shrinking the set of items goes on until the time limit, or without one for a fixed amount of
    work. `Stopped` is raised only if it is not yet known whether there is a solution.
    """
    settings, force, forbid, _ = read_keywords(explain, keywords)
    (model := restricted(problem, force, forbid)).begin(run := Run(settings))
    found = first_solutions(tables := model.tables(run), run, 1).found
    why = None if found else explanation(tables, model.storage, model.words, run)
    run.finish(found)
    return why


@spelled_out
def backbone(problem: Problem | Puzzle[Any], **keywords: Unpack[BackboneKeywords]) -> Backbone:
    """Find the options that are in every solution, and in none. The keywords are `solve`'s."""
    settings, force, forbid, reject = read_keywords(backbone, keywords)
    model = restricted(problem, force, forbid)
    first = first_solutions if reject is None else rejecting(model, reject).first_solutions
    model.begin(run := Run(settings))
    return find_backbone(model.tables(run), first, model.storage.name, run)


@spelled_out
def symmetries(
    problem: Problem | Puzzle[Any], **keywords: Unpack[SymmetryKeywords]
) -> "SymmetryGroup":
    """Find the ways to permute the items, options and each item's colors that change nothing.

    They keep bounds, costs and clues. The keywords are `solve`'s.
    """
    from tilewright._engine.isomorphism.group import find_group

    settings, force, forbid, _ = read_keywords(symmetries, keywords)
    (model := restricted(problem, force, forbid)).begin(run := Run(settings, "result"))
    group = find_group(model.storage, model.tables(run), run)
    run.finish(0)
    return group


def hints(problem: Problem | Puzzle[Any], **limits: Any) -> tuple[str | None, list[str]]:
    """For a puzzle with no solution, give a short reason and some cures, if those soon show."""
    run, own, model = Run(checked(**limits)), model_of(problem), restricted(problem, (), ())
    reason = None
    # A puzzle that is no single problem refuses to give one.
    with suppress(Stopped, InputError):
        if not model.words.has_plain_reason and own.footprint()[1] < _BRIEF_ENTRIES:
            trial = run.trial(_BRIEF_SECONDS)
            reason = brief_reason(model.tables(trial), model.storage, model.words, trial)
    return reason, own.hints(run)
