"""A sweep that counts its graph from both ends: its counts, its limits, and its saves."""

import itertools
import json
import math
import os
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from support.oracle import solved_cases

import tilewright as tw
from tilewright._engine import cover_job
from tilewright._engine.memo import attempt, both_ends, graph, next_nodes, schedule, sweep
from tilewright._engine.running import side_files
from tilewright._engine.running.ledger import Task
from tilewright._engine.search.plan import Plan
from tilewright._model.problem import tables_of

PENTOMINOES = tw.TilingPuzzle("4x15", "pentominoes").problem()
TILINGS = 4 * 368


@pytest.fixture
def outcomes(monkeypatch):
    """Make every sweep with keys try both ends after one stage. List how each try ends."""

    def count(ends, plan, _, *arguments, usual=both_ends.BothEnds.count):
        try:
            listed.append(usual(ends, plan, graph.Bound(0, 0), *arguments))
        except (MemoryError, OverflowError) as error:
            listed.append(type(error))
            raise
        return listed[-1]

    def try_ends(self, usual=sweep.Sweep._count_from_both_ends):
        return self.done > 0 and usual(self)

    listed = []
    monkeypatch.setattr(both_ends.BothEnds, "count", count)
    monkeypatch.setattr(sweep.Sweep, "_count_from_both_ends", try_ends)
    monkeypatch.setattr(sweep, "_DENSE_ENTRIES", 0)
    monkeypatch.setattr(sweep, "_DENSE_KEYS", 0)
    monkeypatch.setattr(both_ends, "_CHUNK_WORDS", 64)
    return listed


def swept(problem, memory=1 << 28, threads=2):
    plan = Plan(tables_of(problem), False, None)
    settings = {"memory": memory, "threads": threads, "patience": math.inf}
    return attempt.attempt_sweep(plan, plan.root, Task(), **settings)


def strip(seed):
    """Cover a row of cells with runs that may use pieces. Count that cell by cell, too."""
    rng = random.Random(seed)
    cells, bounds = rng.randint(6, 14), [(1, 1), (1, 1), (0, 1), (2, 2), (1, 3), (0, 2), (3, 4)]
    pieces = {f"p{k}": rng.choice(bounds) for k in range(rng.randint(3, 5))}
    problem = tw.Problem(dict.fromkeys(range(cells), (1, 1)) | pieces)
    ways = [Counter({(): 1}), *(Counter() for _ in range(cells))]
    for first, _ in itertools.product(range(cells), range(7)):
        stop, used = min(cells, first + rng.randint(1, 3)), rng.sample([*pieces], rng.randint(0, 2))
        problem.add([*range(first, stop), *used])
        for before, count in ways[first].items():
            if all(before.count(piece) < pieces[piece][1] for piece in used):
                ways[stop][tuple(sorted((*before, *used)))] += count
    return problem, sum(
        count
        for used, count in ways[-1].items()
        if all(used.count(piece) >= least for piece, (least, _) in pieces.items())
    )


def test_wherever_the_ends_meet_the_count_is_right(outcomes, monkeypatch):
    monkeypatch.setattr(schedule, "_LASTING", 0.5)
    monkeypatch.setattr(graph, "WATCHED_NODES", 0)
    cases = [(case.problem(), len(truth)) for _, case, truth in solved_cases(2)]
    for seed, (problem, truth) in enumerate([*cases, *map(strip, range(80))]):
        rng = random.Random(seed)
        monkeypatch.setattr(graph, "_BIAS", rng.choice([1e-9, 0.1, 1.0, 30.0, 1e9]))
        monkeypatch.setattr(graph, "_CHUNK_WORDS", rng.choice([8, 1000]))
        monkeypatch.setattr(graph, "_CHUNK_VERTICES", rng.choice([1, 1000]))
        monkeypatch.setattr(both_ends, "_CHUNK_READS", rng.choice([1, 1000]))
        monkeypatch.setattr(both_ends, "_FEWEST_VERTICES", 1)
        result = swept(problem, threads=rng.randint(1, 3))
        assert result.factors or result.count == truth, seed
    assert sum(count > 0 for count in outcomes) > 50


@pytest.mark.parametrize(("places", "fits"), [(14, True), (30, True), (48, True), (90, False)])
def test_counts_of_every_width(outcomes, places, fits):
    """Three places get a named dot each, and the others one of three plain ones."""
    options = [[place, *dot] for place in range(places) for dot in ("a", "b", "c", "", "", "")]
    truth = math.perm(places, 3) * 3 ** (places - 3)
    assert swept(tw.Problem.from_options(options)).count == truth
    assert outcomes == [truth if fits else OverflowError]


def test_a_large_sweep_turns_to_both_ends_by_itself(monkeypatch):
    made, usual = [], graph.Graph
    monkeypatch.setattr(both_ends, "Graph", lambda *a: made.append(usual(*a)) or made[-1])
    monkeypatch.setattr(next_nodes, "_RUN_SHARE", 40)  # so that threads share the stages
    problem = tw.TilingPuzzle("6x10", "pentominoes").problem()
    assert [swept(problem, 1 << 32, threads).count for threads in (1, 3)] == [9356, 9356]
    assert made[0].checksum == made[1].checksum


def test_with_any_memory_it_counts_or_gives_way(outcomes):
    for memory in range(1_800_000, 9_000_000, 600_000):
        result = swept(PENTOMINOES, memory)
        assert result.count == TILINGS or result.halves
    assert set(outcomes) == {MemoryError, TILINGS}


class Stops:
    """It presses Ctrl-C at the first pause at which a condition holds."""

    def __init__(self, monkeypatch):
        self.steps, self._is_waiting = [], False  # at each pause

        def count(ends, *arguments, usual=both_ends.BothEnds.count):
            *others, pause = arguments

            def watched():
                self.steps.append(ends.steps)
                self._is_waiting = self._when(ends)
                pause()
                while self._is_waiting:
                    pause()

            return usual(ends, *others, watched)

        def check(run, *arguments, usual=cover_job.Run.check):
            if self._is_waiting:
                raise KeyboardInterrupt
            usual(run, *arguments)

        monkeypatch.setattr(both_ends.BothEnds, "count", count)
        monkeypatch.setattr(cover_job.Run, "check", check)
        monkeypatch.setattr("tilewright._engine.running.dispatcher.POLL_SECONDS", 0.001)

    def count(self, when=lambda _: False, **settings):
        self.steps, self._when, self._is_waiting = [], when, False
        with suppress(KeyboardInterrupt):
            return tw.count(PENTOMINOES, method="memo", checkpoint="c", **settings)


@pytest.fixture
def stops(outcomes, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Stops(monkeypatch)


@pytest.mark.parametrize("amid_clearing", [False, True])
def test_it_goes_on_from_its_last_step(stops, amid_clearing):
    def is_time(ends):
        return ends.steps > reached + 8 and (ends._gap[0] < ends._gap[1]) == amid_clearing

    reached = runs = 0
    while (found := stops.count(is_time, threads=1 + runs % 3)) is None:
        assert min(stops.steps) == reached
        reached, runs = stops.steps[-1], runs + 1
    assert found == TILINGS and runs > 2 and os.listdir() == ["c"]


def test_runs_too_short_for_the_graph_go_on_by_stages(stops):
    stops.count(lambda ends: ends.steps == 20)
    assert [stops.count(lambda _: True) for _ in range(4)] == [None, None, None, TILINGS]


@pytest.mark.parametrize(
    ("place", "value"),
    [
        *((0, value) for value in (-1, 1 << 60, (1 << 23) - 1)),  # a head
        *((1, value) for value in (0, -1)),  # the entry of the end
        *(("steps", value) for value in (-1, 10**6, math.inf)),
        ("graph", 0),
        ("total", None),
    ],
)
def test_lists_that_are_unsafe_are_passed_over(stops, monkeypatch, place, value):
    monkeypatch.setattr(both_ends, "_CHUNK_WORDS", 1 << 20)  # The end's list stays the first.
    stops.count(lambda ends: ends.steps == 3)
    (path,) = Path("c.sweeps").iterdir()
    fingerprint = json.loads(path.read_bytes().split(b"\n")[1])["fingerprint"]
    file = side_files.SideFile(side_files.SideFiles("c"), fingerprint)
    fields, arrays = file.load(10**9, Task().check)
    (fields["ends"] if isinstance(place, str) else arrays[-1])[place] = value
    file.save(fields, arrays)
    assert stops.count() == TILINGS and 0 in stops.steps
