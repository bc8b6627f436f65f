"""The beam search: against brute force, on packings that stall a plain search, and its limits."""

import contextlib
import functools
import gc
import itertools
import math
import os
import random
import weakref
from collections import Counter

import numpy as np
import pytest
from support.oracle import Case, TooHardError, brute_force, queens, solved_cases
from support.processes import wait_for

import tilewright as tw
from tilewright._engine import listing_lead
from tilewright._engine.beam import technique
from tilewright._engine.beam.board import Board
from tilewright._engine.beam.packing import read_packing
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._engine.search.shuffle import shuffled
from tilewright._model.problem import tables_of

ROUNDS = int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 4))
EXHAUSTED = "a wider beam would find no more"


def box(*sides):
    return list(itertools.product(*map(range, sides)))


def placements(sides, board):
    for turned in sorted(set(itertools.permutations(sides))):
        for corner in box(*(b - t + 1 for b, t in zip(board, turned, strict=True))):
            yield [tuple(map(sum, zip(corner, cell, strict=True))) for cell in box(*turned)]


def bricks(board, counts):
    problem = tw.Problem(dict.fromkeys(box(*board), 1) | {str(s): n for s, n in counts.items()})
    for sides in counts:
        for cells in placements(sides, board):
            problem.add([*cells, str(sides)])
    return problem


def partridge(order):
    side, sizes = order * (order + 1) // 2, range(1, order + 1)
    pieces = [{"name": f"s{k}", "shape": "\n".join(["#" * k] * k), "count": k} for k in sizes]
    return tw.TilingPuzzle(f"{side}x{side}", pieces)


def random_packing(seed):
    """Bricks with ranges, and perhaps optional cells, a quota for all bricks, and clues."""
    rng = random.Random(seed)
    board = rng.choice([(3, 4), (2, 7), (4, 4), (2, 2, 3)])
    optional = rng.sample(box(*board), rng.choice([0, 0, 2, 5]))
    bounds = {cell: (1, 1) for cell in box(*board) if cell not in optional}
    quota = ["quota"] * (rng.random() < 0.3)
    bounds |= dict.fromkeys(quota, (rng.randrange(4), rng.randint(3, 5)))
    options = []
    for name in "abcd":
        sides = [rng.randint(1, min(3, side)) for side in board]
        bounds[name] = rng.choice([(1, 1), (0, 1), (0, 2), (1, 3), (2, 2), (0, 4)])
        options += [dict.fromkeys([*cells, name, *quota]) for cells in placements(sides, board)]
    bounds = dict(rng.sample(list(bounds.items()), len(bounds))) if seed % 2 else bounds
    case = Case(bounds, optional, options)
    if rng.random() < 0.4:
        *case.forbidden, forced = rng.sample(range(len(options)), 3)
        case.forced = [forced]
    return case


@functools.cache
def solved_packings():
    solved = []
    for seed in range(8 * ROUNDS):
        with contextlib.suppress(TooHardError):
            solved.append((seed, case := random_packing(seed), brute_force(case, 200)))
    return solved


def first_turn(problem, work=math.inf, **settings):
    beam = technique.BeamSearch(tables_of(problem), Run(Settings(**settings)))
    finding = beam.turn(work, Task())
    assert not finding.is_final
    return beam, [tuple(row) for batch in finding.batches for row in batch.positions()]


@pytest.fixture(params=[0, 10**6], ids=["before presolve", "after it"])
def beam_first(only, monkeypatch, request):
    """Give the beam search its turns before the plain search has begun, on any problem."""
    only("BeamSearch")
    monkeypatch.setattr(listing_lead, "_LARGE_OPTION", request.param)
    monkeypatch.setattr(technique, "_LEAST_SIZE", 0)
    monkeypatch.setattr(technique, "_USUAL_SIZE", 1)


def test_it_finds_a_packing_just_where_there_is_one(monkeypatch):
    monkeypatch.setattr(technique, "_FIRST_WIDTH", 1)
    outcomes = Counter()
    for seed in range(25 * ROUNDS):
        problem = random_packing(seed).problem()
        beam, found = first_turn(problem, seed=seed)
        assert not any(tw.violations(problem, options) for options in found), seed
        if not found and beam.gave_up == EXHAUSTED:
            assert tw.solve(problem, method="search") is None, seed
        outcomes[bool(found), beam.gave_up] += 1
    assert outcomes[True, ""] > 15 and outcomes[False, EXHAUSTED] > 5


@pytest.mark.usefixtures("beam_first")
def test_the_verbs_agree_with_brute_force_on_any_problem(events):
    for seed, case, truth in solved_cases(ROUNDS)[::2] + solved_packings():
        problem = case.problem()
        found = tw.solve(problem, seed=seed % 2 or None)
        assert found.options in truth if truth else found is None, seed
        assert tw.is_unique(problem) == (len(truth) == 1), seed
        assert sorted(s.options for s in tw.solutions(problem)) == truth, seed
    assert sum(event.endswith("found by beam search") for event in events) > 5


@pytest.mark.usefixtures("beam_first")
def test_clues_and_a_rule_are_kept(events):
    problem = bricks((4, 6), {(2, 3): (0, 4), (2, 2): (0, 3), (1, 4): (0, 2)})
    every = [set(s.options) for s in tw.solutions(problem, method="search")]
    first, *_, last = tw.solve(problem).options
    for settings, is_kept in [
        ({"force": [first], "forbid": [last]}, lambda s: first in s and last not in s),
        ({"reject": lambda s: [first] * (first in s.options)}, lambda s: first not in s),
    ]:
        events.clear()
        found = [sorted(s.options) for s in tw.solutions(problem, **settings)]
        assert sorted(found) == sorted(sorted(s) for s in every if is_kept(s)) != []
        assert any(event.endswith("found by beam search") for event in events)


@pytest.mark.usefixtures("beam_first")
@pytest.mark.parametrize(("up_to", "count"), [(None, 8), ("symmetry", 2)])
def test_each_class_is_listed_once(events, up_to, count):
    found = list(tw.solutions(tw.TilingPuzzle("3x20", "pentominoes"), up_to=up_to))
    assert len(found) == len({frozenset(tiling.pieces) for tiling in found}) == count
    assert any(event.endswith("found by beam search") for event in events)


@pytest.mark.parametrize(
    ("board", "sizes"), [((9, 70), [(1, 1), (2, 2), (5, 5)]), ((6, 7, 8), [(1, 2, 3), (3, 3, 4)])]
)
def test_shuffled_cells_are_put_back_in_order(board, sizes):
    tables = tables_of(bricks(board, dict.fromkeys(sizes, (0, 1))))
    for seed in range(3):
        packing = read_packing(shuffled(tables, seed)[0])
        assert (len(packing.cells), len(packing.pieces)) == (math.prod(board), len(sizes))
        # In such an order a brick reaches a cell through a neighbor along one of the axes.
        assert np.diff(Board(packing, 1 << 28).arrays.guard_start).max() == len(board)


def test_the_partridge_puzzle(events):
    tiling = tw.solve(partridge(8), threads=1)
    assert [event.split(": ")[1] for event in events[1:]] == [
        "trying beam search",
        "found by beam search",
    ]
    assert sorted(cell for piece in tiling.pieces for cell in piece.cells) == box(36, 36)
    sides = Counter()
    for piece in tiling.pieces:
        (top, left), side = min(piece.cells), math.isqrt(len(piece.cells))
        assert sorted(piece.cells) == [(top + r, left + c) for r, c in box(side, side)]
        sides[side] += 1
    assert sides == {k: k for k in range(1, 9)}
    assert tw.solve(partridge(8), threads=3) == tiling


def test_a_listing_does_not_trust_the_search_with_large_pieces(monkeypatch):
    """Its guesses promise an early end, after which it would go on alone for minutes."""

    def turn(self, work, usual=listing_lead.ListingLead.turn):
        assert work < math.inf
        return usual(self, work)

    monkeypatch.setattr(listing_lead.ListingLead, "turn", turn)
    problem = partridge(8).problem()
    one, other = tw.solutions(problem, limit=2)
    assert one != other and not tw.violations(problem, one) and not tw.violations(problem, other)


def test_what_is_no_packing_is_given_up_at_once():
    beam, found = first_turn(queens(30))
    assert (found, beam.gave_up) == ([], "the problem is no packing")


def test_a_pass_keeps_to_its_memory(monkeypatch):
    def make(*arguments, make=technique.Pass):
        widths.append(arguments[-1])
        return make(*arguments)

    widths, problem = [], bricks((14, 14), {(1, 4): (0, 49), (3, 4): (0, 16)})
    monkeypatch.setattr(technique, "Pass", make)
    monkeypatch.setattr(technique, "_MOST_MEMORY", 200_000)
    beam, found = first_turn(problem, 10**8)
    assert (found, beam.gave_up) == ([], "")
    assert widths[-1] == widths[-2] < 200_000 / (8 * 49)


@pytest.mark.usefixtures("beam_first")
@pytest.mark.parametrize("ending", [KeyboardInterrupt, tw.Stopped])
def test_a_stop_ends_it_and_frees_its_memory(monkeypatch, ending):
    def make(*arguments, make=technique.Pass):
        made.append(weakref.ref(this := make(*arguments)))
        return this

    def end(_):
        if made:
            raise ending("enough")

    made = []
    monkeypatch.setattr(technique, "Pass", make)
    gc.disable()
    try:
        with pytest.raises(ending):  # No brick of 1x4 tiles a board whose sides are twice odd.
            tw.solve(bricks((30, 30), {(1, 4): (0, 225), (3, 4): (0, 75)}), progress=end)
        wait_for(lambda: not any(each() for each in made))
    finally:
        gc.enable()
