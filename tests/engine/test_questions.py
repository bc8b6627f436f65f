"""Explanations and backbones against brute force, and in each puzzle's words."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from support.oracle import (
    Case,
    all_pairs,
    brute_force,
    dominoes,
    endless,
    queens,
    random_clauses,
    solved_cases,
)
from support.pacing import AMPLE, run_out_of_time
from support.proofs import accepts

import tilewright as tw
from tilewright._engine.questions import explaining

MUTILATED = "\n".join([".#####", *["######"] * 4, "#####."])


def small_case(seed):
    rng = random.Random(seed)
    choices = [(1, 1)] * 5 + [(2, 2), (1, 2), (0, 1), (2, 10**18)] * (seed % 2)
    bounds = {f"p{k}": rng.choice(choices) for k in range(rng.randint(3, 7))}
    options = [
        dict.fromkeys(rng.sample(list(bounds), rng.randint(1 + seed % 3 // 2, 3)))
        | {
            s: rng.choice([None, 1, 2][: 1 + 2 * (s == "t")])
            for s in rng.sample("st", rng.randrange(2))
        }
        for _ in range(rng.randint(4, 11))
    ]
    clues = [rng.sample(range(4), rng.choice([0, 0, 0, 1, 2])) for _ in "ab"]
    return Case(bounds, ["s", "t"], options, *clues)


def can_cover(case, items):
    bounds = {item: (least * (item in items), most) for item, (least, most) in case.bounds.items()}
    return bool(brute_force(replace(case, bounds=bounds)))


def test_explanations_agree_with_brute_force():
    moduli, sizes = set(), set()
    for seed in range(400):
        case = small_case(seed)
        why = tw.explain(problem := case.problem())
        assert (why is None) == can_cover(case, case.bounds), seed
        if why is not None:
            assert why.minimal and not can_cover(case, why.items), seed
            assert all(can_cover(case, set(why.items) - {item}) for item in why.items), seed
            assert why.weights is None or accepts(problem, why.weights, why.modulus), seed
            assert (why.weights is None) == (why.modulus is None) and str(why), seed
            moduli.add(why.modulus), sizes.add(len(why.items))
    assert moduli >= {None, 0, 2} and sizes >= {0, 1, 2, 3, 4}


def test_the_checker_refuses_false_proofs():
    ones = dict.fromkeys(range(4), 1)
    assert accepts(all_pairs(3), {0: 1, 1: 1, 2: 1}, 2)
    assert not accepts(all_pairs(4), ones, 2) and not accepts(all_pairs(4), ones, 0)


def test_the_coloring_argument_is_found_and_drawn(tmp_path):
    puzzle = tw.TilingPuzzle(MUTILATED, "dominoes", count="any")
    why = tw.explain(puzzle)
    assert why.modulus == 0 and accepts(puzzle.problem(), why.weights, 0)
    assert all(weight == (1 if sum(cell) % 2 else -1) for cell, weight in why.weights.items())
    assert why.minimal and len(why.items) == 17
    assert " 1 -1  1 -1  1 -1" in str(why)
    tw.save(why, tmp_path / "why.svg")
    assert (tmp_path / "why.svg").read_text().count(">-1<") == 16


def test_sixty_one_cannot_pair_up():
    why = tw.explain(all_pairs(61))
    assert (len(why.items), why.minimal, why.modulus) == (61, True, 2)
    assert "an even number, but a whole solution would weigh 61" in " ".join(str(why).split())


def test_a_limit_cuts_the_shrinking_short_and_says_so(monkeypatch):
    monkeypatch.setattr(explaining, "_SHRINKING_WORK", 10**8)
    why, again = (tw.explain(random_clauses(100), threads=threads) for threads in (1, 3))
    assert not why.minimal and "Fewer may be to blame" in " ".join(str(why).split())
    assert why.items == again.items
    puzzle = tw.TilingPuzzle("22x26", [{"shape": "###\n#..", "count": "any"}])
    begun, shrink = [], explaining.Core.shrink
    monkeypatch.setattr(explaining.Core, "shrink", lambda *a: begun.append(1) or shrink(*a))
    run_out_of_time(monkeypatch.setattr, lambda _: begun)
    assert not tw.explain(puzzle, time_limit=AMPLE).minimal
    with pytest.raises(tw.Stopped):
        tw.explain(endless(), time_limit=0.1)


def test_each_puzzle_uses_its_own_words():
    sudoku = tw.Sudoku("12.. .... ..3. ..4.".replace(" ", "\n"))
    assert not sudoku.notes[1:] and "the clues leave no room for" in str(tw.explain(sudoku)).lower()
    edges = tw.EdgePuzzle(["aaaa", "bbbb"], "1x2")
    assert "no way to use" in str(tw.explain(edges))
    with pytest.raises(tw.InputError, match="no single problem"):
        tw.explain(tw.WordSearch(["cat"], 3))
    with pytest.raises(tw.InputError, match="tiling"):
        tw.explain(edges).picture()


def test_why_on_the_command_line(cli, ample_hints):
    Path("p.dlx").write_text("a b c \x1b[1m\na b\nb c\na c\n\x1b[1m\n")
    status, out, _ = cli("why", "p.dlx")
    assert status == 1 and "'a', 'b' and 'c'" in out and "\x1b" not in out
    fields = json.loads(cli("why", "p.dlx", "--json")[1])
    assert (fields["items"], fields["minimal"], fields["modulus"]) == (["a", "b", "c"], True, 2)
    assert dict(fields["weights"]) == {"a": 1, "b": 1, "c": 1}
    assert "cannot all be covered: 'a', 'b' and 'c'" in cli("solve", "p.dlx")[2]
    assert cli("why", "queens", "--json")[:2] == (0, '{"solvable": true}\n')
    assert cli("why", "p.dlx", "-o", "why.svg")[0] == 2
    assert cli("why", "p.dlx", "-o", "why.txt")[0] == 1 and Path("why.txt").read_text() == out
    tw.save(all_pairs(21), "q.dlx")
    assert "each option weighs an even number" in cli("solve", "q.dlx")[2]


def test_backbones_agree_with_brute_force():
    for seed, case, truth in solved_cases(4):
        bone, every = tw.backbone(case.problem()), range(len(case.options))
        assert bone.always == tuple(k for k in every if truth and all(k in s for s in truth)), seed
        assert bone.never == tuple(k for k in every if not any(k in s for s in truth)), seed


def test_a_backbone_needs_no_listing():
    """The two halves of the board have even areas, so no domino crosses the bridge."""
    halves = [[(side, cell) for cell in pair] for side in "ab" for pair in dominoes(12, 12).options]
    problem = tw.Problem.from_options([*halves, [("a", (0, 0)), ("b", (0, 1))], ["alone"]])
    assert tw.backbone(problem) == tw.Backbone((len(halves) + 1,), (len(halves),))
    assert (
        tw.backbone(queens(6), force=[(0, 1)]).always == tw.solve(queens(6), force=[(0, 1)]).options
    )
