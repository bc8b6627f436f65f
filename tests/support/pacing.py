"""Ways to catch work part-way, however fast the machine and the solver are.

`patch` is `monkeypatch.setattr`, or `setattr` in a child process.
"""

import math
import sys
import time

from support import ROOT
from tilewright._engine import counting_lead, cover_job
from tilewright._engine.counting_lead import CountingLead
from tilewright._engine.reasoning import rounds
from tilewright._engine.running import dispatcher, run
from tilewright._engine.running.ledger import Task
from tilewright._engine.search import searcher


def shorten_tasks(patch):
    """Have a count go in the least steps that it can, and save and report after each.

    That leaves out its opening, in which it looks at no limit.
    """
    patch(Task, "is_over", lambda _: True)
    patch(cover_job, "SLICE_WORK", 100_000)
    patch(searcher, "_SPLIT_WORK", 0)
    patch(dispatcher, "_SAVE_SECONDS", 0)
    patch(run, "_REPORT_SECONDS", 0)


def count_by_symmetry(patch):
    """Have a count search nothing until symmetry has cut it down."""
    turn = CountingLead.turn
    patch(CountingLead, "turn", lambda s, work: turn(s, work) if work == math.inf else iter(()))
    patch(CountingLead, "guesses", lambda _: [math.inf])
    patch(CountingLead, "_open", lambda *_: None)
    patch(counting_lead, "_WORTH_STARTING_OVER", math.inf)
    patch(rounds, "TECHNIQUES", [])


def hold_while(patch, condition):
    """Have runs hand out no more work while a condition holds. Limits and signals still act."""

    def check(*arguments, check=run.Run.check):
        check(*arguments)
        while condition():
            time.sleep(0.01)
            check(*arguments)

    patch(run.Run, "check", check)


def command_after(*setup):
    """The command line, in a process that first runs these lines."""
    lines = [
        f"import sys; sys.path.insert(0, {str(ROOT / 'tests')!r})",
        "from support.pacing import *",
        "from support.processes import total_in",
        *setup,
        "from tilewright._cli import main; main()",
    ]
    return [sys.executable, "-c", "\n".join(lines)]
