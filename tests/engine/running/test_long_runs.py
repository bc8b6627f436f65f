"""Parts, checkpoints and clusters."""

import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from support import SAMPLES
from support.oracle import QUEENS_15, dominoes, queens, solved_cases
from support.pacing import (
    AMPLE,
    command_after,
    run_out_of_time,
    shorten_tasks,
    stall_sweeps,
    start_clocks_late,
)
from support.processes import closed_port, running, total_in, wait_for

import tilewright as tw
from tilewright._engine import cover_job
from tilewright._engine.counting import count_formula
from tilewright._engine.cover_job import CoverJob
from tilewright._engine.running import checkpoint
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._engine.search import searcher
from tilewright._engine.terms import Formula, Term
from tilewright._kernels.search.state import ALWAYS_THIN
from tilewright._model.problem import tables_of

COMMAND = [sys.executable, "-m", "tilewright"]


def test_any_splitting_adds_up_to_the_whole(monkeypatch):
    usual, splits = searcher.Searcher.run, 0
    for seed, case, truth in solved_cases(8):
        rng, run = random.Random(seed), Run(Settings())
        monkeypatch.setattr(
            searcher.Searcher,
            "run",
            lambda self, wanted, _=0, rng=rng: usual(self, wanted, rng.choice([1, 300, 9000])),
        )
        job = CoverJob(Formula([Term(tables_of(case.problem()))]), run, count_formula)
        parts, total = job.first_parts(), 0
        while parts:
            part = parts.pop(rng.randrange(len(parts)))
            fields = json.loads(json.dumps(job.describe(part)))
            if rng.random() < 0.1 and not part.forks:
                fields["sweep"] = True
                job._method = "memo"
            part = job.read(part.term, part.share, fields)
            if rng.random() < 0.3:
                parts += job.divide(part)
                continue
            task = Task()
            task.cancelled = not part.sweep and rng.random() < 0.8
            found, rest = job.advance(part, task)
            total, splits = total + found, splits + len(rest)
            parts += rest
        assert total == len(truth), seed
    assert splits > 150


def test_a_count_that_learns_its_order_can_be_cut_anywhere(monkeypatch):
    """The Latin squares of order 6 with a fixed first row and column, in thin frames."""
    span, rng, run = range(6), random.Random(0), searcher.Searcher.run
    cells = [(r, c, d) for r in span for c in span for d in span if r * c or d == r + c]
    problem = tw.Problem.from_options([[(0, r, c), (1, r, d), (2, c, d)] for r, c, d in cells])
    monkeypatch.setattr(
        searcher.Searcher, "run", lambda s, n, _=0: run(s, n, rng.randrange(1, 10**5))
    )
    monkeypatch.setattr(cover_job, "Plan", partial(cover_job.Plan, policy=ALWAYS_THIN))
    job = CoverJob(Formula([Term(tables_of(problem))]), Run(Settings()), count_formula)
    parts, counts, task = job.first_parts(), [], Task()
    task.cancelled = True
    while parts:
        found, rest = job.advance(parts.pop(), task)
        counts.append(found)
        parts += [piece for part in rest for piece in job.divide(part)]
    assert sum(counts) == 9408 and len(counts) > 50


@pytest.mark.parametrize("divided", [0, 0.2])
def test_a_searcher_goes_on_with_just_what_it_has_left(monkeypatch, divided):
    rng, run, start = random.Random(0), searcher.Searcher.run, searcher.Searcher.start
    starts = []
    monkeypatch.setattr(searcher.Searcher, "run", lambda s, n, _=0: run(s, n, 10**5))
    monkeypatch.setattr(searcher.Searcher, "start", lambda s, at: starts.append(start(s, at)))
    job = CoverJob(Formula([Term(tables_of(queens(12)))]), Run(Settings()), count_formula)
    parts, counts, task = job.first_parts(), [], Task()
    task.cancelled = True
    while parts:
        found, rest = job.advance(parts.pop(rng.randrange(len(parts))), task)
        counts.append(found)
        parts += job.divide(rest[0]) if rest and rng.random() < divided else rest
    assert sum(counts) == 14200 and len(counts) > 10
    assert len(starts) > 1 if divided else len(starts) == 1


def share_left(path):
    return sum(part["share"] for part in json.loads(path.read_text())["parts"])


def in_stretches(count, path, seconds):
    """Run to one time limit after another, on changing threads."""
    bounds, shares = [], []
    for run in itertools.count():
        try:
            return count(checkpoint=path, time_limit=seconds, threads=1 + run % 3), bounds
        except tw.Stopped as stop:
            bounds.append(stop.count)
        shares.append(share_left(path))
        assert shares.count(shares[-1]) < 300, "the count makes no headway"


@pytest.mark.parametrize(
    ("count", "truth"),
    [
        (lambda **k: tw.count(queens(15), **k), QUEENS_15),
        (lambda **k: tw.count(tw.TilingPuzzle("2x5x6", "pentominoes"), up_to="symmetry", **k), 264),
        (lambda **k: tw.count(tw.load("number-words"), **k), 352),
        (lambda method=None, **k: tw.count_shapes("polyominoes", 16, **k), 13079255),
        (lambda method=None, **k: tw.count_shapes("polyominoes", 13, holes=False, **k), 217117),
    ],
    ids=["problem", "up to symmetry", "colors", "shapes", "no holes"],
)  # fmt: skip
def test_a_count_goes_on_from_its_time_limit(tmp_path, monkeypatch, count, truth):
    with pytest.raises(tw.Stopped) as stop, monkeypatch.context() as patch:
        shorten_tasks(patch.setattr)
        run_out_of_time(patch.setattr, lambda found: found > 0)
        # A sweep would find everything at once.
        count(checkpoint=tmp_path / "c.json", time_limit=AMPLE, method="search")
    assert share_left(tmp_path / "c.json") > 0
    start_clocks_late(monkeypatch.setattr)
    found, bounds = in_stretches(count, tmp_path / "c.json", 0.03)
    assert 0 < max([stop.value.count, *bounds]) <= found == truth
    assert count(checkpoint=tmp_path / "c.json", time_limit=0) == truth


@pytest.mark.parametrize("first", [{"time_limit": 0}, {"time_limit": 0.1, "method": "search"}])
@pytest.mark.parametrize("method", ["auto", "memo"])
def test_a_saved_search_can_still_give_way_to_a_sweep(tmp_path, monkeypatch, first, method):
    with pytest.raises(tw.Stopped), monkeypatch.context() as patch:
        stall_sweeps(patch.setattr)
        tw.count(dominoes(12, 12), checkpoint=tmp_path / "c", **first)
    found = tw.count(dominoes(12, 12), checkpoint=tmp_path / "c", method=method)
    assert found == 53060477521960000


def test_the_halves_of_a_sweep_are_saved(tmp_path, monkeypatch, short_tasks):
    def stop_once_something_is_saved(_):
        if total_in(tmp_path / "c"):
            raise KeyboardInterrupt

    monkeypatch.setattr(cover_job, "table_budget", lambda _: 4_000_000)
    problem = tw.TilingPuzzle("6x10", "pentominoes").problem()
    settings = {"method": "memo", "checkpoint": tmp_path / "c"}
    with pytest.raises(KeyboardInterrupt):
        tw.count(problem, threads=1, progress=stop_once_something_is_saved, **settings)
    assert 0 < total_in(tmp_path / "c") < tw.count(problem, **settings) == 9356


def test_a_piece_placed_on_an_axis(tmp_path, monkeypatch):
    placed = [{"name": "X", "cells": [(2, 3), (3, 2), (3, 3), (3, 4), (4, 3)]}]
    board = "?#####?/" + "#######/" * 5 + "?#####?"
    puzzle = tw.TilingPuzzle(board, "pentominoes", count="any", placed=placed)
    with pytest.raises(tw.Stopped), monkeypatch.context() as patch:
        shorten_tasks(patch.setattr)
        tw.count(puzzle, checkpoint=tmp_path / "c", method="search", time_limit=0)
    assert tw.count(puzzle, checkpoint=tmp_path / "c") == tw.count(puzzle.problem())


def test_a_count_survives_signals(tmp_path):
    rng, saved = random.Random(1), tmp_path / "c.json"
    tw.save(queens(15), tmp_path / "q.dlx")
    arguments = ["count", tmp_path / "q.dlx", "--method", "search", "--checkpoint", saved]
    endings = {signal.SIGKILL: -9, signal.SIGTERM: -15, signal.SIGINT: 130}
    for number in [signal.SIGKILL] * 4 + list(endings):
        before = total_in(saved)
        command = command_after(
            "shorten_tasks(setattr)",
            f"hold_while(setattr, lambda: total_in({str(saved)!r}) > {before + QUEENS_15 // 20})",
        )
        with running([*command, *arguments, "--threads", str(rng.randint(1, 3))]) as process:
            wait_for(lambda: total_in(saved) > before, process)  # noqa: B023
            if number == signal.SIGINT:
                with pytest.raises(tw.InputError, match="another run is using"):
                    tw.count(tw.load(tmp_path / "q.dlx"), checkpoint=saved)
            time.sleep(0.05 * rng.random())
            process.send_signal(number)
            assert process.wait() == endings[number]
        assert saved.stat().st_size < 10_000
    assert subprocess.check_output([*COMMAND, *arguments]) == b"%d\n" % QUEENS_15


def test_a_stop_saves_what_was_found(tmp_path, monkeypatch, short_tasks):
    def count_past(least, **settings):
        with pytest.raises(tw.Stopped) as stop, monkeypatch.context() as patch:
            run_out_of_time(patch.setattr, lambda found: found > least)
            tw.count(queens(17), method="search", checkpoint=saved, time_limit=AMPLE, **settings)
        return stop.value.count

    saved, reports = tmp_path / "c", []
    found = count_past(0)
    assert total_in(saved) >= found > 0
    done = 1 - share_left(saved)
    count_past(total_in(saved) + 50_000, progress=reports.append)
    first, last = reports[0], reports[-1]
    assert found <= first.count < last.count
    assert 0 < done <= first.fraction + 1e-9 < last.fraction < 1
    pace = (last.fraction - done) / last.seconds  # of this run alone
    assert last.seconds_left == pytest.approx((1 - last.fraction) / pace)


@pytest.mark.parametrize(
    ("name", "arguments", "truth"),
    [
        ("problem", ["count", "number-words"], 352),
        ("tiling", ["count", "pentominoes-6x10", "--up-to", "symmetry"], 2339),
        ("filtered", ["count", SAMPLES / "unequal-partners.toml", "--up-to", "symmetry"], 2124260),
        ("shapes", ["shapes", "polyiamonds", 20, "--count"], 14448984),
    ],
)
def test_the_first_format_version(cli, name, arguments, truth):
    shutil.copy(SAMPLES / f"v1-checkpoint-{name}.json", "c.json")
    assert total_in("c.json") and json.loads(Path("c.json").read_text())["parts"]
    assert cli(*arguments, "--checkpoint", "c.json") == (0, f"{truth}\n", "")


def forged(text, **changes):
    body = json.loads(text)
    del body["checksum"]
    body["parts"][0] |= changes
    return json.dumps(body | {"checksum": checkpoint._checksum(body)})


@pytest.mark.parametrize(
    ("spoil", "example", "message"),
    [
        (str, "queens", "another problem"),
        (lambda text: text[:-20], "number-words", "damaged"),
        (lambda text: "", "number-words", "damaged"),
        (lambda text: "my notes", "number-words", "not a checkpoint"),
        (lambda text: text.replace('"0x', '"0x1'), "number-words", "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "number-words", "later"),
        (lambda text: forged(text, forks=[[999, 0, 0.1]]), "number-words", "do not fit"),
        (lambda text: forged(text, chosen="AAAA"), "number-words", "do not fit"),
    ],
)
def test_a_wrong_file_is_refused_and_left(cli, spoil, example, message):
    text = spoil((SAMPLES / "v1-checkpoint-problem.json").read_text())
    Path("c.json").write_text(text)
    status, out, err = cli("count", example, "--checkpoint", "c.json")
    assert (status, out, Path("c.json").read_text()) == (2, "", text)
    assert message in err


def test_other_settings_are_refused(cli):
    puzzle = tw.EdgePuzzle({"aaab": "any", "aabb": "any"}, "2x2")
    tw.count(puzzle, up_to="rotation", checkpoint="e.json")
    with pytest.raises(tw.InputError, match="other settings"):
        tw.count(puzzle, up_to="symmetry", checkpoint="e.json")
    assert cli("count", "soma", "--checkpoint", "c.json")[1] == "11520\n"
    assert (
        "other settings" in cli("count", "soma", "--up-to", "rotation", "--checkpoint", "c.json")[2]
    )


def test_an_earlier_fingerprint_is_accepted_but_not_written(tmp_path, monkeypatch, short_tasks):
    def count(fingerprint, earlier, **settings):
        monkeypatch.setattr(CoverJob, "fingerprint", lambda _: [fingerprint])
        monkeypatch.setattr(CoverJob, "earlier_fingerprints", lambda _: [[e] for e in earlier])
        return tw.count(queens(12), method="search", checkpoint=tmp_path / "c", **settings)

    with pytest.raises(tw.Stopped):
        count(b"old", [], time_limit=0)
    with pytest.raises(tw.InputError, match="another problem"):
        count(b"new", [b"other"])
    assert count(b"new", [b"other", b"old"]) == count(b"new", [], time_limit=0) == 14200


@pytest.mark.parametrize("make", [os.symlink, os.link, shutil.copy])
def test_what_lies_in_the_place_of_the_lock_is_left(cli, make):
    Path("notes").write_text("mine")
    make("notes", "c.json.lock")
    status, out, err = cli("count", "queens", "--checkpoint", "c.json")
    assert (status, out) == (2, "") and "c.json.lock is in the way" in err
    assert Path("notes").read_text() == Path("c.json.lock").read_text() == "mine"


def test_a_link_that_appears_as_the_lock_is_taken_is_not_followed(cli, monkeypatch):
    def late(lock, acquire=checkpoint.filelock.FileLock.acquire, **settings):
        os.symlink("notes", "c.json.lock")
        return acquire(lock, **settings)

    Path("notes").write_text("mine")
    monkeypatch.setattr(checkpoint.filelock.FileLock, "acquire", late)
    status, _, err = cli("count", "queens", "--checkpoint", "c.json")
    assert (status, Path("notes").read_text()) == (2, "mine") and "cannot lock" in err


def test_a_full_disk_leaves_the_last_checkpoint(cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    shutil.copy(SAMPLES / "v1-checkpoint-problem.json", "c.json")
    before = Path("c.json").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    status, out, err = cli("count", "number-words", "--checkpoint", "c.json")
    assert (status, out, Path("c.json").read_bytes()) == (2, "", before)
    assert "No space left on device; the last good checkpoint is whole" in err
    assert "does not exist" in cli("count", "queens", "--checkpoint", "missing/c.json")[2]


def test_a_file_that_cannot_grow_leaves_the_last_checkpoint(tmp_path):
    resource = pytest.importorskip("resource")
    saved = Path(shutil.copy(SAMPLES / "v1-checkpoint-problem.json", tmp_path))
    before = saved.read_bytes()
    arguments = ["count", "number-words", "--method", "search", "--checkpoint", saved]
    run = subprocess.run(
        [sys.executable, "-Bm", "tilewright", *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (run.returncode, run.stdout, saved.read_bytes()) == (2, "", before)
    assert "File too large; the last good checkpoint is whole" in run.stderr
    assert list(tmp_path.iterdir()) == [saved]


def test_a_stop_names_a_lost_sweep(tmp_path, monkeypatch, short_tasks):
    stall_sweeps(monkeypatch.setattr)
    with pytest.raises(tw.Stopped, match="a sweep was cut short"):
        tw.count(queens(15), checkpoint=tmp_path / "memo.json", method="memo", time_limit=0)
    with pytest.raises(tw.Stopped) as stop:
        tw.count(queens(15), checkpoint=tmp_path / "search.json", method="search", time_limit=0)
    assert "sweep" not in str(stop.value)


def test_a_client_and_a_local_cluster(python):
    script = """
import logging, tilewright as tw
from distributed import Client
from tilewright._engine.running import cluster
cluster._CONNECT_SECONDS = 100
local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
local["silence_logs"] = logging.CRITICAL  # On a busy machine Dask warns of its own delays.
with Client(n_workers=1, threads_per_worker=1, **local) as client:
    try:  # A sweep that went on after the stop would keep the worker from the rest.
        endless = tw.TilingPuzzle("40x40", "dominoes", count="any")
        tw.count(endless, cluster=client, method="memo", time_limit=3, memory_limit="1G")
    except tw.Stopped:
        print("stopped")
    print(tw.count(tw.load("soma"), up_to="symmetry", cluster=client))
    print(tw.count(tw.TilingPuzzle("8x8", "tetrominoes", count="any"), cluster=client))
    print(tw.count_shapes("polyhexes", 10, cluster=client), client.status)
print(tw.count(tw.load("queens"), cluster="local"))
"""
    assert python(script).split() == ["stopped", "240", "19077209438", "30490", "running", "92"]


@pytest.mark.parametrize("port", [None, "typo"])
def test_an_unreachable_scheduler(port):
    with closed_port() as closed:
        command = [*COMMAND, "count", "queens", "--cluster", f"127.0.0.1:{port or closed}"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("tilewright: error: cannot reach a Dask scheduler")
    assert result.stderr.count("\n") == 1
