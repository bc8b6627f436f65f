"""A sweep goes on from its last saved layer, and from nothing that it cannot trust."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from support.oracle import dominoes, solved_cases

import tilewright as tw
from tilewright._engine import cover_job
from tilewright._engine.early_look import EarlyLook
from tilewright._engine.memo import schedule
from tilewright._engine.memo.sweep import Sweep
from tilewright._engine.running import side_files
from tilewright._engine.running.ledger import Task

DOMINOES_16 = 2444888770250892795802079170816
PENTOMINOES = tw.TilingPuzzle("6x10", "pentominoes").problem()


class Watch:
    """It notes the stages that sweeps begin, and presses Ctrl-C after so many."""

    def __init__(self, monkeypatch):
        self.stages, self._most, self._is_waiting = [], None, False
        advance = Sweep._advance

        def watched(sweep):
            self.stages.append(sweep.done)
            self._is_waiting = len(self.stages) - 1 == self._most
            while self._is_waiting:
                sweep._pause()
            advance(sweep)

        def check(run, *arguments, check=cover_job.Run.check):
            if self._is_waiting and not run.settings.progress:
                raise KeyboardInterrupt
            check(run, *arguments)

        monkeypatch.setattr(Sweep, "_advance", watched)
        monkeypatch.setattr(cover_job.Run, "check", check)

    def count(self, problem, stages=None, method="memo", **settings):
        self.stages, self._most, self._is_waiting = [], stages, False
        with suppress(KeyboardInterrupt):
            return tw.count(problem, method=method, checkpoint="c", **settings)


@pytest.fixture
def watch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Watch(monkeypatch)


@pytest.fixture
def slow_search(monkeypatch):
    """With it, `auto` always ends up sweeping, and makes no early trial that it may give up."""

    class Slow(cover_job.Searcher):
        def run(self, wanted, _):
            time.sleep(0.001)
            return super().run(wanted, 1)

    monkeypatch.setattr(cover_job, "Searcher", Slow)
    monkeypatch.setattr(EarlyLook, "favors_sweep", lambda *_: False)


def saved_file():
    (path,) = Path("c.sweeps").iterdir()
    return path


def test_a_sweep_of_any_problem_goes_on_from_any_stage(watch, monkeypatch):
    monkeypatch.setattr(schedule, "_LASTING", 0.4)  # so that counters and colors get into keys
    monkeypatch.setattr("tilewright._engine.running.dispatcher.POLL_SECONDS", 0.001)
    stops = 0
    for seed, case, truth in solved_cases(2):
        rng, reached = random.Random(seed), 0
        while (found := watch.count(case.problem(), rng.randint(1, 6), threads=1)) is None:
            assert watch.stages[0] == reached
            stops, reached = stops + 1, watch.stages[-1]
        assert found == len(truth) and os.listdir() == ["c"], seed
        os.unlink("c")
    assert stops > 20


@pytest.mark.parametrize("first", ["memo", "auto"])
@pytest.mark.parametrize("then", ["memo", "auto"])
def test_the_next_run_goes_straight_on(watch, slow_search, events, first, then):
    assert watch.count(dominoes(16, 16), 100, first, threads=1) is None
    reached = watch.stages[-1]
    events.clear()
    assert watch.count(dominoes(16, 16), None, then, threads=3, memory_limit="2G") == DOMINOES_16
    assert watch.stages[0] == reached > 0 and os.listdir() == ["c"]
    assert not any("in place of the search" in event for event in events)


@pytest.mark.parametrize(("memory", "goes_on"), [(100_000_000, True), (6_000_000, False)])
def test_less_memory_than_before(watch, monkeypatch, memory, goes_on):
    monkeypatch.setattr("tilewright._engine.memo.sweep._EARLY", 0)  # so that it keeps to stages
    watch.count(PENTOMINOES, 20)
    monkeypatch.setattr(cover_job, "table_budget", lambda _: memory)
    assert watch.count(PENTOMINOES, threads=2) == 9356
    assert (watch.stages[0] == 20 or not goes_on) and os.listdir() == ["c"]


def test_independent_parts_are_saved_too(watch, slow_search):
    problem = tw.TilingPuzzle("/".join(["#" * 16 + "." + "#" * 16] * 16), "dominoes", count="any")
    assert watch.count(problem.problem(), 350) is None
    assert watch.stages.count(0) == 2
    reached = watch.stages[-1]
    assert watch.count(problem.problem()) == DOMINOES_16**2
    assert watch.stages[0] == reached > 0 and os.listdir() == ["c"]


def test_a_damaged_or_foreign_file_is_passed_over(watch):
    watch.count(dominoes(8, 10), 30)
    foreign = saved_file().read_bytes()
    shutil.rmtree("c.sweeps")
    os.unlink("c")
    watch.count(dominoes(8, 8), 30)
    path, ledger = saved_file(), Path("c").read_bytes()
    whole = path.read_bytes()
    flipped = [whole[:k] + bytes([whole[k] ^ 1]) + whole[k + 1 :] for k in range(0, len(whole), 97)]
    for data in [whole, foreign, b"", whole[:-1], whole[:200], whole + b"x", *flipped]:
        Path("c").write_bytes(ledger)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        assert watch.count(dominoes(8, 8)) == 12988816
        assert watch.stages[0] == 30 * (data == whole)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        *((0, value) for value in (-1, 72)),  # the order
        *((2, value) for value in (-1, 2**40)),  # the starts
        *((3, value) for value in (-1, 2**32)),  # the lengths
        *((4, value) for value in (-1, 0, 2**20 - 1)),  # entries; the last has a counter too high
        *(("stage", value) for value in (-1, 1000, 2.0, None)),
        *(("limbs", value) for value in (0, 10**9)),
        ("most_key_bits", 0),
        ("factor", "-0x1"),
        ("work", 10**400),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_layer_that_is_unsafe_is_passed_over(watch, place, value):
    puzzle = tw.TilingPuzzle("4x10", "tetrominoes", count=2)
    truth = tw.count(puzzle.problem(), method="search")
    watch.count(puzzle.problem(), 15)
    fingerprint = json.loads(saved_file().read_bytes().split(b"\n")[1])["fingerprint"]
    file = side_files.SideFile(side_files.SideFiles("c"), fingerprint)
    fields, arrays = file.load(10**9, Task().check)
    assert len(arrays[2])
    if isinstance(place, str):
        fields[place] = value
    else:
        arrays[place][0] = np.int64(value)
    file.save(fields, arrays)
    assert watch.count(puzzle.problem()) == truth and watch.stages[0] == 0


def test_a_full_disk_is_told_and_the_count_goes_on(watch, monkeypatch, caplog):
    def full(path, replacing=side_files.replacing):
        if len(watch.stages) > 20:
            raise OSError(28, "No space left on device")
        return replacing(path)

    monkeypatch.setattr(side_files, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(side_files, "_LEAST_TIMES", 0)
    monkeypatch.setattr(side_files, "replacing", full)
    assert watch.count(dominoes(8, 8), 40) is None and watch.stages[-1] == 40
    assert len(caplog.messages) == 1 and "No space left on device; the count goes on" in caplog.text
    assert watch.count(dominoes(8, 8)) == 12988816 and watch.stages[0] == 19


def test_what_others_keep_there_is_left(watch, caplog):
    Path("c.sweeps").write_text("mine")
    watch.count(dominoes(8, 8), 30)
    assert "cannot write" in caplog.text and watch.count(dominoes(8, 8)) == 12988816
    os.unlink("c")
    os.renames("c.sweeps", "folder/notes")
    os.rename("folder", "c.sweeps")
    watch.count(dominoes(8, 8), 30)
    assert watch.count(dominoes(8, 8)) == 12988816 and watch.stages[0] == 30
    assert saved_file().read_text() == "mine"


KILLED_AT_A_STAGE = """
import os, signal, sys, time
from tilewright import _cli
from tilewright._engine import cover_job
from tilewright._engine.memo.sweep import Sweep
from tilewright._engine.running import side_files

class Slow(cover_job.Searcher):
    def run(self, wanted, _):
        time.sleep(0.001)
        return super().run(wanted, 1)

def advance(sweep, last=int(sys.argv.pop()), usual=Sweep._advance):
    print(sweep.done, file=sys.stderr, flush=True)
    if sweep.done == last:
        os.kill(os.getpid(), signal.SIGKILL)
    usual(sweep)

side_files._LEAST_SECONDS = side_files._LEAST_TIMES = 0
Sweep._advance, cover_job.Searcher = advance, Slow
_cli.main()
"""


@pytest.mark.skipif(os.name == "nt", reason="It has no SIGKILL.")
@pytest.mark.parametrize("method", ["memo", "auto"])
def test_a_sweep_survives_kills(tmp_path, method):
    tw.save(dominoes(16, 16), tmp_path / "d.dlx")
    command = [sys.executable, "-c", KILLED_AT_A_STAGE, "count", "d.dlx", "--method", method]
    for threads, first, last in ("1", 0, 100), ("2", 99, 170), ("3", 169, -1):
        arguments = ["--checkpoint", "c", "--threads", threads, str(last)]
        run = subprocess.run(command + arguments, cwd=tmp_path, capture_output=True, timeout=100)
        assert (int(run.stderr.split()[0]), run.returncode) == (first, -9 * (last > 0))
    assert int(run.stdout) == DOMINOES_16 and not (tmp_path / "c.sweeps").exists()
