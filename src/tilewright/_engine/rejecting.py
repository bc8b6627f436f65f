"""The verbs' `reject`: a user's rule that judges each answer after it is found."""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import islice
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.listing import listing
from tilewright._engine.model import Listing, Model
from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import Run
from tilewright._engine.search.stream import UNLIMITED
from tilewright._engine.technique import FEW
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError, Stopped, blaming, quote
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_MOST_REMEMBERED = 200_000  # solutions. After so many, a listing no longer starts again.
_BANS_PER_WASTED = 16
_MOST_DRAWS = 200  # for each solution that is accepted


class RejectingModel(Model[Any]):
    """A *ban* is a set of options that the rule has named. No solution may hold all of one."""

    def __init__(self, plain: ProblemModel, reject: Callable[[Any], Any]) -> None:
        self._plain, self._reject = plain, reject
        self._bans: list[frozenset[int]] = []
        self._tree: dict[int, Any] = {}  # of the bans, by their options in order. An end is empty.

    def begin(self, run: Run) -> None:
        self._plain.begin(run)

    def _is_banned(self, packed: bytes) -> bool:
        options = set(memoryview(packed).cast("i") if self._bans else ())
        branches = [self._tree]
        for branch in branches:
            for option in branch.keys() & options:
                if not branch[option]:
                    return True
                branches.append(branch[option])
        return False

    def _accepted(self, packed: bytes) -> list[Any]:
        """List a solution's answer, unless it is rejected."""
        if self._is_banned(packed):
            return []
        (answer,) = self._plain.answers(Batch.joined([packed]))
        verdict = self._reject(answer)
        if isinstance(verdict, (str, bytes)) or not isinstance(verdict, Iterable):
            if verdict and not isinstance(verdict, (bool, np.bool)):
                wanted = "False, True or a list of options' names"
                raise InputError(f"`reject` must return {wanted}, not {quote(verdict)}")
            return [] if verdict else [answer]
        names = list(verdict)
        with blaming("the names that `reject` returned"):
            positions = self._plain.positions(names)
            for name, position in zip(names, positions, strict=True):
                if position not in memoryview(packed).cast("i"):
                    raise InputError(f"option {quote(name)} is not in the solution")
        if not positions:
            return [answer]
        self._bans.append(frozenset(positions))
        branch = self._tree
        for option in sorted(self._bans[-1]):
            branch = branch.setdefault(option, {})
        branch.clear()  # Longer bans that begin so say nothing more.
        return []

    def _with_bans(self, tables: Tables) -> Tables:
        """Each ban becomes an item that its options hold, with room for all but one of them."""
        tables = tables.with_clues([], [min(ban) for ban in self._bans if len(ban) == 1])
        if not (bans := [sorted(ban) for ban in self._bans if len(ban) > 1]):
            return tables
        sizes = np.array(list(map(len, bans)))
        items = np.repeat(np.arange(len(bans)), sizes)
        return tables.with_items(0 * sizes, sizes - 1, np.concatenate(bans), items)

    def _listed(self, tables: Tables, run: Run) -> Generator[tuple[bytes, Any], None, None]:
        """Start again with the new bans, whenever they have wasted as much as that costs."""
        judged, accepted, is_over = set[bytes](), 0, False
        run.recount = lambda _: accepted
        while not is_over:
            known, wasted, is_over = len(self._bans), 0, True
            with closing(listing(Term(self._with_bans(tables)), run, UNLIMITED)) as batches:
                for packed in (packed for batch in batches for packed in batch.unpack()):
                    if packed in judged:
                        continue
                    run.check(accepted)
                    answers = self._accepted(packed)
                    accepted += len(answers)
                    yield from ((packed, answer) for answer in answers)
                    if len(judged) < _MOST_REMEMBERED:
                        # Only a solution that is banned stays away by itself.
                        if answers or not self._is_banned(packed):
                            judged.add(packed)
                        elif (wasted := wasted + 1) > len(judged) + known // _BANS_PER_WASTED:
                            is_over = False
                            break

    def first_solutions(self, tables: Tables, run: Run, limit: int) -> Batch:
        with closing(self._listed(tables, run)) as found:
            return Batch.joined([packed for packed, _ in islice(found, limit)])

    def listing(self, run: Run, limit: int) -> Listing[Any]:
        with closing(self._listed(self._plain.tables(run), run)) as found:
            for _, answer in islice(found, limit):
                yield 1, [answer]

    def count(self, run: Run) -> int:
        if run.settings.checkpoint is not None or run.settings.cluster is not None:
            raise InputError("a count with `reject` takes no checkpoint or cluster")
        run.settings.refuse_cpsat()
        return super().count(run)

    def formula(self, run: Run) -> Formula:
        lock = threading.Lock()

        def keep(rows: Ints) -> Ints:
            with lock:
                return rows[[bool(self._accepted(p)) for p in Batch.of_rows(rows).unpack()]]

        return Formula([Term(self._plain.tables(run), keep)])

    def sample(self, run: Run, size: int, chance: SeededRandom) -> list[Any]:
        """A draw from all solutions that is accepted is a fair draw from the accepted ones."""
        from tilewright._engine.sampling import draw

        run.settings.refuse_cpsat()
        tables = self._plain.tables(run)
        if len(few := self.first_solutions(tables, run, FEW).unpack()) < FEW:
            picked = [few[chance.uniform_below(len(few))] for _ in range(size * bool(few))]
            return list(self._plain.answers(Batch.joined(picked)))
        drawn, tried = list[Any](), 0
        while len(drawn) < size and tried < _MOST_DRAWS * (FEW + len(drawn)):
            draws = min(_MOST_REMEMBERED, 2 * size + 3 * tried)
            for packed in draw(Term(tables), run, chance, draws).unpack():
                if len(drawn) < size:
                    run.check()
                    drawn += self._accepted(packed)
            tried += draws
        return drawn + (super().sample(run, size - len(drawn), chance) if len(drawn) < size else [])

    def cheapest(self, run: Run, size: int) -> list[Any]:
        """Ask for more of the cheapest, and with more bans, until enough are accepted."""
        from tilewright._engine.cheapest.whole_costs import cheapest

        if not (costs := self._plain.costs):
            return super().cheapest(run, size)
        tables, verdicts = self._plain.tables(run), dict[bytes, list[Any]]()
        best, wanted = list[Any](), size

        def accepted(found: list[bytes]) -> list[Any]:
            kept: list[Any] = []
            for packed in found:
                if len(kept) < size:
                    if packed not in verdicts:
                        verdicts[packed] = self._accepted(packed)
                    kept += verdicts[packed]
            return kept

        while True:
            try:
                found = cheapest(self._with_bans(tables), costs, wanted, run, Batch.unpack)
            except Stopped as stop:
                stop.best = max(best, accepted(stop.best), key=len)
                raise
            if len(best := accepted(found)) == size or len(found) < wanted:
                return best
            # Those that were rejected without a ban will come again.
            wanted = max(
                wanted, size + 2 * sum(not (verdicts[p] or self._is_banned(p)) for p in found)
            )
