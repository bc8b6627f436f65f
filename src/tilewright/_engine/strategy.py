"""The one strategy behind every verb of the method `auto`.

A short plain search comes first, and settles most problems. Then comes presolve. Then the search
and the techniques take turns, in rounds that grow. All is measured in counted work, and the turns
of a round are read in a fixed order, so the solutions are the same on any number of threads.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial

from tilewright._engine.batch import Batch
from tilewright._engine.running.background import run_task
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.technique import FEW, Finding, Lead, Settles, Technique
from tilewright._model.tables import Tables

_OPENING_WORK, _OPENING_WORK_PER_ENTRY = 2 * SLICE_WORK, 700
_PRESOLVE_WORK, _PRESOLVE_WORK_PER_ENTRY = 4 * SLICE_WORK, 1500
_GROWTH, _LONGEST_ROUND = 1.3, 200 * SLICE_WORK
_GROWTH_OF_FRUITFUL = 5  # After each turn, a count has to find its way back.
_SHARE_OF_FRUITFUL = 0.04  # of its likely work: what the techniques get beside a search that finds
_EARLY_SHARE = 0.15  # of the same: what a technique gets before presolve


def settle(lead: Lead, run: Run) -> Generator[Batch, None, None]:
    """Yield each solution that turns up, once, and end when no more are needed.

    Unless `lead.is_finished` by then, a technique has settled the problem.
    """
    seen = _Seen()
    with ExitStack() as stack, closing(_schedule(lead, run, seen, stack)) as findings:
        for name, finding in findings:
            for batch in seen.new(finding):
                if batch.found and name != seen.finder:
                    run.tell(f"found by {name}")
                    seen.finder = name
                yield batch
            if finding.is_final or lead.is_finished:
                run.tell(f"settled by {lead.name if lead.is_finished else name}")
                return


def opening_work(tables: Tables) -> float:
    return _OPENING_WORK + _OPENING_WORK_PER_ENTRY * len(tables.entry_item)


def _schedule(
    lead: Lead, run: Run, seen: "_Seen", stack: ExitStack
) -> Generator[tuple[str, Finding], None, None]:
    work = opening_work(lead.tables)
    run.tell(f"trying {lead.name}")
    yield lead.name, Finding(lead.turn(work))
    presolve_work = _PRESOLVE_WORK + _PRESOLVE_WORK_PER_ENTRY * len(lead.tables.entry_item)
    early = [stack.enter_context(closing(each)) for each in lead.early_techniques()]
    while _wanted(lead, False):
        for technique in early if not lead.found else ():
            due = min(_EARLY_SHARE * _likely_work(lead), presolve_work) - technique.spent
            if due > technique.least and not technique.gave_up:
                finding = _early_turn(technique, due, lead, run)
                seen.has_rivals |= bool(finding.batches)
                yield technique.name, finding
        # A search that finds solutions is beaten only by techniques that are slow to start.
        if _allowance(lead) > presolve_work * (3 if lead.found > 1 else 1):
            seen.has_rivals = True
            yield from _reasoning(lead, run, seen)
            break
        if lead.wants_last_turn(_likely_work(lead)):
            break
        work *= _GROWTH_OF_FRUITFUL if lead.found > 1 else _GROWTH
        yield lead.name, Finding(lead.turn(work))
    yield lead.name, Finding(lead.turn(math.inf), True)


def _early_turn(technique: Technique, work: float, lead: Lead, run: Run) -> Finding:
    if not (before := technique.spent):
        run.tell(f"trying {technique.name}")
    lead.check()  # Always, so that a limit on work stops at the same turn each time.
    finding = run_task(partial(technique.turn, work), run.aside(lead.check))
    run.work += technique.spent - before
    return finding


def _reasoning(lead: Lead, run: Run, seen: "_Seen") -> Iterator[tuple[str, Finding]]:
    """Yield who has found what, for as long as some technique may help."""
    from tilewright._engine.reasoning.presolve import presolve
    from tilewright._engine.reasoning.rounds import Rounds

    simplify = partial(presolve, lead.tables, run.settings.seed, Settles.MANY in lead.wants)
    presolved = run_task(simplify, run.aside(lead.check))
    run.tell(f"presolve: {presolved}")
    for finding in [Finding((), True)] if presolved.failed else lead.take_up(presolved):
        yield "presolve", finding

    work = float(_OPENING_WORK)
    with closing(Rounds(presolved, lead, run)) as rounds:
        while rounds.keep_to(_wanted(lead, bool(seen))):
            is_paid_up = rounds.pay(work, _allowance(lead))
            yield from rounds.play()
            if is_paid_up and lead.wants_last_turn(_likely_work(lead)):
                return
            yield lead.name, Finding(lead.turn(work))
            work = min(_GROWTH * work, _LONGEST_ROUND)


def _wanted(lead: Lead, is_solved: bool) -> Settles:
    if lead.found >= FEW:
        return lead.wants & (Settles.COUNT | Settles.CHEAPEST)
    return lead.wants if is_solved or lead.found else lead.wants | lead.wants_first


def _likely_work(lead: Lead) -> float:
    """Go by the lowest guess. If the search finds nothing, the highest counts for a third."""
    guesses = sorted(max(lead.spent, guess) for guess in lead.guesses())
    low, high = guesses[0], guesses[-1]
    return low if lead.found > 1 or low == high else float(low ** (2 / 3) * high ** (1 / 3))


def _allowance(lead: Lead) -> float:
    return _likely_work(lead) * (_SHARE_OF_FRUITFUL if lead.found > 1 else lead.rivals_share)


class _Seen:
    """The solutions that have been yielded while another technique could still find them."""

    def __init__(self) -> None:
        self.finder = ""  # of the last
        self.has_rivals = False
        self._early: list[Batch] = []
        self._packed: set[bytes] = set()

    def __bool__(self) -> bool:
        return bool(self.finder)

    def new(self, finding: Finding) -> Iterator[Batch]:
        while self.has_rivals and self._early:
            self._packed.update(self._early.pop().unpack())
        for batch in finding.batches:
            if self.has_rivals and (self._packed or not finding.is_final):
                fresh = [p for p in dict.fromkeys(batch.unpack()) if p not in self._packed]
                self._packed.update(() if finding.is_final else fresh)
                batch = Batch.joined(fresh)
            elif not finding.is_final:
                self._early.append(batch)
            yield batch
