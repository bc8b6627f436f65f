"""Taking assemblies apart, against a cell-by-cell checker, brute force and BurrTools' figures."""

import itertools
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from support import SAMPLES
from support.sliding import first_level, replay

import tilewright as tw
from tilewright._puzzles.tiling import apart, sliding

BURRS = [json.loads(line) for line in (SAMPLES / "burrs.jsonl").read_text().splitlines()]


def lettered(picture, **settings):
    """A puzzle whose only assembly is the one drawn."""
    cells = {}
    for r, row in enumerate(picture.split("/")):
        for c, letter in enumerate(row):
            cells.setdefault(letter, []).append((r, c))
    cells.pop(".", None)
    return fixed(cells, **settings)


def fixed(cells, groups=""):
    pieces = [
        {"name": name, "shape": own} | ({"group": 1} if name in groups else {})
        for name, own in cells.items()
    ]
    placed = [{"name": name, "cells": own} for name, own in cells.items()]
    grid = "cube" if len(placed[0]["cells"][0]) == 3 else "square"
    board = [cell for own in cells.values() for cell in own]
    return tw.TilingPuzzle(board, pieces, placed=placed, grid=grid, rotate=False, flip=False)


@pytest.mark.parametrize("burr", BURRS, ids=lambda burr: burr["name"])
def test_six_piece_burrs(burr):
    puzzle = tw.TilingPuzzle(burr["puzzle"]["board"], burr["puzzle"]["piece"], grid="cube")
    one, three = (list(tw.solutions(puzzle.apart(), up_to="symmetry", threads=t)) for t in (1, 3))
    assert one == three and not any(map(replay, one))
    assert sorted(assembly.level[0] for assembly in one) == burr["first_levels"]
    assert tw.count(puzzle, up_to="symmetry") == burr["assemblies"]
    assert tw.count(puzzle.apart(), up_to="symmetry") == burr["apart"]
    assert tw.count(puzzle.apart()) == len(list(tw.solutions(puzzle.apart())))


def scattered(rng, sides, count):
    """Pieces that need not hang together interlock often."""
    cells = list(itertools.product(*map(range, sides)))
    rng.shuffle(cells)
    cells = cells[: int(len(cells) * rng.uniform(0.3, 0.65))]
    return {
        name: [tuple(v + 2 for v in cell) for cell in cells[k::count]]
        for k, name in enumerate("ABCDE"[:count])
    }


@pytest.mark.parametrize("sides", [(6, 6), (3, 4, 4)], ids=["square", "cube"])
def test_random_assemblies_agree_with_brute_force(sides, monkeypatch):
    monkeypatch.setattr(sliding, "_FIRST_CAPACITY", 2)
    monkeypatch.setattr(sliding, "_PAIRS", 4)
    monkeypatch.setattr(sliding, "SLICE_WORK", 100)
    levels = Counter()
    for seed in range(200):
        cells = scattered(random.Random(seed), sides, 2 + seed % 3)
        found = tw.solve(fixed(cells).apart())
        level = first_level(list(map(frozenset, cells.values())), 30)
        assert (found and found.level[0]) == level, seed
        assert not found or not replay(found), seed
        levels[level and min(level, 3)] += 1
    assert min(levels[level] for level in (None, 1, 2, 3)) > 1


LATCH = "AAAAA/ABB.A/AB..A/AA..A"
CAGE = "AAAAC/AB.AC/AAAAC"


def test_a_flat_puzzle_slides_only_in_its_plane():
    found = tw.solve(lettered(LATCH).apart())
    assert (found.level, [move.by for move in found.moves]) == ((2,), [(0, 1), (3, 0)])
    assert tw.count(lettered(CAGE).apart()) == 0


def test_a_group_may_stay_together():
    assert replay(tw.solve(lettered(CAGE, groups="AB").apart())) == [["A", "B"]]
    assert tw.count(lettered(CAGE, groups="AC").apart()) == 0


def test_something_must_come_off():
    assert tw.count(lettered("AAA/ABA/AAA", groups="AB").apart()) == 0
    assert tw.count(tw.TilingPuzzle("???", "1x1", count="any").apart()) == 4


@pytest.mark.parametrize(
    ("ring", "core", "count"),
    [([(1, 2)], [(1, 2)], 1), ([(1, 1)], [(1, 2)], 0), ([(1, 1), (2, 1)], [(1, 1), (2, 1)], 1),
     ([(1, 1), (2, 1)], [(1, 2)], 0), ([(1, 1), (2, 2)], [(1, 1), (2, 2)], 1), ([(1, 2)], [], 0)],
)  # fmt: skip
def test_groups_of_burrtools_hold_only_so_many_copies(tmp_path, ring, core, count):
    """Two closed boxes, each with a cube inside."""
    shell = "#" * 13 + "_" + "#" * 13
    shapes = [(3, 3, 3, shell), (1, 1, 1, "#"), (3, 3, 6, "#" * 54)]
    voxels = "".join(f'<voxel x="{x}" y="{y}" z="{z}">{text}</voxel>' for x, y, z, text in shapes)
    parts = "".join(
        f'<shape id="{k}" count="2">'
        + "".join(f'<group group="{group}" count="{n}"/>' for group, n in groups)
        + "</shape>"
        for k, groups in enumerate([ring, core])
    )
    problem = f'<problem><shapes>{parts}</shapes><result id="2"/></problem>'
    text = f"<puzzle><shapes>{voxels}</shapes><problems>{problem}</problems></puzzle>"
    (tmp_path / "p.xmpuzzle").write_text(text)
    puzzle = tw.load(tmp_path / "p.xmpuzzle")
    assert (tw.count(puzzle), tw.count(puzzle.apart())) == (1, count)


def rattle(loose):
    """A closed frame around loose cells, which can lie in a vast number of ways."""
    frame = [cell for cell in itertools.product(range(14), repeat=2) if {0, 13} & set(cell)]
    return fixed({"frame": frame} | {f"p{k}": [(k + 1, k + 1)] for k in range(loose)})


def test_the_limits_stop_one_long_search(monkeypatch):
    with pytest.raises(tw.Stopped, match=r"time limit.*no solution yet"):
        tw.count(rattle(6).apart(), time_limit=0.2)
    monkeypatch.setattr(apart, "table_budget", lambda _: 1 << 20)
    with pytest.raises(tw.Stopped, match="memory"):
        tw.solve(rattle(6).apart())


def test_the_other_verbs():
    puzzle = tw.TilingPuzzle(
        "3x3", [{"shape": "###/#.#/###", "count": [0, 1]}, {"shape": "#", "count": "any"}]
    )
    assert (tw.count(puzzle), tw.count(puzzle.apart())) == (2, 1)
    assert tw.is_unique(puzzle.apart())
    assert len(tw.sample(puzzle.apart(), 1, seed=1)[0].pieces) == 9
    assert [len(each.pieces) for each in tw.cheapest(puzzle.apart(), 2)] == [9]
    bars = tw.TilingPuzzle("1x4", [{"shape": "#"}, {"shape": "##"}], count="any")
    assert [len(each.pieces) for each in tw.cheapest(bars.apart(), 4)] == [2, 3, 3, 3]


class Narrower(tw.TilingPuzzle):
    def problem(self):
        return super().problem()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: tw.load("tetrahexes").apart(), "cube and square grids"),
        (lambda: tw.TilingPuzzle("2x2", "dominoes", count=2, wrap=True).apart(), "wrapped"),
        (lambda: tw.solve(tw.TilingPuzzle("1x63", "1x1", count="any").apart()), "62 pieces"),
        (lambda: tw.TilingPuzzle("1x20000", "1x1", count="any").apart(), "along a side"),
        (lambda: tw.count(tw.load("soma").apart(), forbid=[0]), "no part of"),
        (lambda: tw.explain(tw.load("soma").apart()), "no part of"),
        (lambda: tw.estimate(tw.load("soma").apart()), "no estimate"),
        (lambda: tw.count(tw.load("soma").apart(), checkpoint="never"), "checkpoint"),
        (lambda: Narrower("2x2", "2x2").apart(), "subclass"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(tw.InputError, match=message):
        ask()


def test_the_commands(cli, ample_hints):
    from pypdf import PdfReader

    status, out, _ = cli("solve", "burr", "--apart", "--json", "-o", "steps.pdf")
    answer = json.loads(out)
    assert status == 0 and set(answer["moves"][0]) == {"pieces", "by", "among", "separates"}
    assert [move["separates"] for move in answer["moves"]].index(True) + 1 == answer["level"][0]
    text = "".join(page.extract_text() for page in PdfReader("steps.pdf").pages)
    assert f"Step {len(answer['moves'])}" in text
    assert f"level {answer['level'][0]}" in cli("solve", "burr", "--apart")[1]
    assert cli("count", "queens", "--apart")[0] == 2
    Path("p.toml").write_text(
        'board = "3x3"\n[[piece]]\nshape = "###/#.#/###"\n[[piece]]\nshape = "#"'
    )
    status, _, err = cli("solve", "p.toml", "--apart")
    assert status == 1 and "cannot be slid apart" in err
