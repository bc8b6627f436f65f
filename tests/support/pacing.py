"""Ways to catch work part-way, however fast the machine and the solver are.

`patch` is `monkeypatch.setattr`, or `setattr` in a child process.
"""

import math
import signal
import sys
import threading
import time

from support import ROOT
from tilewright._engine import counting_lead, cover_job
from tilewright._engine.counting_lead import CountingLead
from tilewright._engine.memo import attempt
from tilewright._engine.reasoning import rounds
from tilewright._engine.running import dispatcher, run
from tilewright._engine.running.ledger import Task
from tilewright._engine.search import searcher

AMPLE = 3600  # seconds: a time limit that no test reaches by waiting


def shorten_tasks(patch):
    """Have a count search in the least steps that it can, and save and report before each."""
    patch(dispatcher.Dispatcher, "work_alone", lambda self, *_: self.work())
    patch(Task, "is_over", lambda _: True)
    patch(cover_job, "SLICE_WORK", 100_000)
    patch(searcher, "_SPLIT_WORK", 0)
    patch(dispatcher, "_SAVE_SECONDS", 0)
    patch(dispatcher, "_PARTING_SECONDS", 120)
    patch(run, "_REPORT_SECONDS", 0)


def shorten_slices(patch):
    """Have a search come back after each node, so that it meets a limit before a solution."""
    usual = searcher.Searcher.run
    patch(searcher.Searcher, "run", lambda self, wanted, *_: usual(self, wanted, 1))


def stall_sweeps(patch):
    """Have every sweep last until it is canceled."""

    def stall(plan, clues, task, **_):
        while True:
            task.check()
            time.sleep(0.001)

    patch(attempt, "attempt_sweep", stall)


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


def run_out_of_time(patch, condition):
    """Let a day pass for a run once a condition holds of its count. Give it a limit of `AMPLE`."""

    def check_time(self, count, usual=run.Run.check_time):
        self._started -= 86_400 * bool(condition(count))
        return usual(self, count)

    patch(run.Run, "check_time", check_time)


def start_clocks_late(patch):
    """Have a count's time limit begin with the counting, and its stop wait for every task."""

    def resume_at(self, fraction, usual=run.Run.resume_at):
        self._started, self.has_begun = time.monotonic(), True
        usual(self, fraction)

    def check_time(self, count, usual=run.Run.check_time):
        return usual(self, count) if hasattr(self, "has_begun") else 0.0

    patch(run.Run, "resume_at", resume_at)
    patch(run.Run, "check_time", check_time)
    patch(dispatcher, "_PARTING_SECONDS", 120)


def ctrl_c_once_begun():
    """Make a progress callback that has Ctrl-C pressed soon after its first report."""
    timer = threading.Timer(0.01, signal.raise_signal, [signal.SIGINT])
    return lambda _: timer.ident or timer.start()


def command_after(*setup):
    """The command line, in a process that first runs these lines."""
    lines = [
        f"import os, sys; sys.path.insert(0, {str(ROOT / 'tests')!r})",
        "from support.pacing import *",
        "from support.processes import total_in",
        *setup,
        "from tilewright._cli import main; main()",
    ]
    return [sys.executable, "-c", "\n".join(lines)]
