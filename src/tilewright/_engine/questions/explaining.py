"""Finding out why a problem has no solution."""

import math
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from tilewright._engine.outside.process import OutsideError
from tilewright._engine.questions.explanation import FEW_NAMED, Explanation, short_form
from tilewright._engine.questions.shrinking import Core
from tilewright._engine.reasoning.linear import LinearWeights
from tilewright._engine.reasoning.modular import ModularWeights
from tilewright._engine.reasoning.proof import Proof, Weights
from tilewright._engine.running.background import run_task
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.words import Words
from tilewright._errors import Stopped
from tilewright._model.storage import Storage
from tilewright._model.tables import NO_OPTIONS, Tables

# In counted work, so that the result is the same every time. Shrinking could take for ever.
_PROOF_WORK, _SHRINKING_WORK = 4 * WORK_PER_SECOND, 10 * WORK_PER_SECOND
_BRIEF_PROOF_WORK, _BRIEF_SHRINKING_WORK = WORK_PER_SECOND / 5, WORK_PER_SECOND / 30


def explanation(tables: Tables, storage: Storage, words: Words, run: Run) -> Explanation:
    """The problem has no solution. At the time limit, this gives what is known by then."""
    core, proof = Core(tables, run), None
    with suppress(Stopped):
        if proof := _find_proof(tables, run, _PROOF_WORK):
            core.keep_to(proof.weights > 0 if not proof.modulus else proof.weights != 0)
        blamed = len(core.items)
        core.shrink(_SHRINKING_WORK if run.settings.time_limit is None else math.inf)
        if proof and 2 * len(core.items) < blamed:  # Weights on so few are easier to follow.
            lower = tables.lower * np.isin(np.arange(tables.primaries), core.items)
            proof = _find_proof(replace(tables, lower=lower), run, _PROOF_WORK) or proof
    return _named(core, proof, tables, storage, words)


def brief_reason(tables: Tables, storage: Storage, words: Words, run: Run) -> str | None:
    core, proof = Core(tables, run), None
    with suppress(Stopped):
        core.shrink(_BRIEF_SHRINKING_WORK)
        if len(core.items) > FEW_NAMED or not core.is_minimal:
            proof = _find_proof(tables, run, _BRIEF_PROOF_WORK)
    return short_form(_named(core, proof, tables, storage, words))


def _find_proof(tables: Tables, run: Run, work: float) -> Proof | None:
    """Clues play no part, so that anyone can check the proof against every option."""
    bare = replace(tables, forced=NO_OPTIONS, unusable=NO_OPTIONS)
    technique: Weights
    for technique in LinearWeights(bare, run, once=False), ModularWeights(bare, run, plainest=True):
        with closing(technique), suppress(OutsideError):
            if technique.least < work:
                run_task(partial(technique.turn, work), run)
        if proof := technique.proof:
            divisor = math.gcd(proof.modulus, *proof.weights.tolist())
            return Proof(proof.weights // divisor, proof.modulus // divisor)
    return None


def _named(
    core: Core, proof: Proof | None, tables: Tables, storage: Storage, words: Words
) -> Explanation:
    has_clues = len(tables.forced) + len(tables.unusable) > len(storage.ignored)
    why = Explanation(words, storage.bounds, has_clues)
    why.items, why.minimal = tuple(storage.items[item] for item in core.items), core.is_minimal
    if proof:
        pairs = zip(storage.items, proof.weights.tolist(), strict=True)
        why.weights, why.modulus = {item: weight for item, weight in pairs if weight}, proof.modulus
    return why
