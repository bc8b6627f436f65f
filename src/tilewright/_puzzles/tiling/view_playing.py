"""The tiling view's positions: laying a piece, a hint, and challenge cards."""

from collections import Counter
from contextlib import suppress
from typing import cast

from tilewright._draw.papers import PAPERS
from tilewright._engine.puzzle import model_of
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._errors import InputError, choice, plural, quote, whole_number
from tilewright._files.writing import write_picture
from tilewright._front import transfer
from tilewright._front.fields import Json, get, get_cells
from tilewright._front.jobs import Action, Job
from tilewright._puzzles.tiling import view_form
from tilewright._puzzles.tiling.cards import card_pages, check_cards
from tilewright._puzzles.tiling.challenges import Deck
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.pieces import PlacedPiece
from tilewright._puzzles.tiling.positions import hint
from tilewright._puzzles.tiling.view_solving import SOLVE_SECONDS

_MOST_CARDS = 100
_LAST_SEED = 2**53 - 1  # JavaScript rounds those above


def _model(job: Job) -> TilingModel:
    design = view_form.read_design(get(job.request, "puzzle", dict))
    return cast(TilingModel, model_of(view_form.checked_puzzle(design)))


def _lay(job: Job) -> Json:
    """Find a piece, with a copy to spare, that can lie on the marked cells."""
    model = _model(job)
    cells = tuple(sorted(get_cells(job.request, "cells", model.design.grid)))
    used, problem = Counter(p.name for p in model.design.placed), "no piece can lie on those cells"
    for piece in model.design.pieces():
        with suppress(InputError):
            model.find(laid := PlacedPiece(piece.name, cells), "the marked cells")
            if used[piece.name] < piece.most:
                return {"piece": vars(laid)}
            problem = f"no copy of {quote(piece.name)} is left"
    raise InputError(problem)


def _hint(job: Job) -> Json:
    found = hint(_model(job), Run(checked(time_limit=SOLVE_SECONDS, progress=job.report)))
    if found is None or found.piece is None:
        return {"canFinish": found is not None, "piece": None}
    return {"canFinish": True, "piece": vars(found.piece), "isForced": found.is_forced}


def _challenges(job: Job) -> Json:
    copies = whole_number(job.request.get("copies"), "the number of cards", 1, _MOST_CARDS)
    seed = whole_number(job.request.get("seed"), "the seed", 0, _LAST_SEED)
    paper, model = choice(job.request.get("paper"), "the paper", PAPERS), _model(job)
    check_cards(model.design, copies)
    settings = checked(time_limit=SOLVE_SECONDS, seed=seed, progress=job.report)
    (deck := Deck(model, Run(settings, "challenge"), copies)).fill()
    if not (made := deck.challenges()):
        raise InputError(
            "no position with a piece left to place has exactly one solution"
            if deck.is_solvable
            else "there is no solution, and so no challenge"
        )
    notes = [f"the puzzle has only {plural(len(made), 'challenge')}"] * (len(made) < copies)
    notes += [f"turned or mirrored copies of other cards: {deck.images}"] * bool(deck.images)
    pages = card_pages(made, model.design, paper)
    return transfer.written("pdf", lambda path: write_picture(path, pages)) | {"notes": notes}


ACTIONS = {
    "tiling/lay": Action(_lay),
    "tiling/hint": Action(_hint, is_search=True),
    "tiling/challenges": Action(_challenges, is_search=True),
}
