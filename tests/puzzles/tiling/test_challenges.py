"""Challenges, against the brute-force oracle."""

import itertools
import json
import re
from pathlib import Path

import pytest
from support import tiling_oracle as oracle
from support.pacing import shorten_slices

import tilewright as tw
from tilewright._draw.papers import PAPERS
from tilewright._engine.puzzle import model_of
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._puzzles.tiling.cards import card_pages
from tilewright._puzzles.tiling.challenges import Deck


def laid(pieces):
    return frozenset((p["name"], frozenset(map(tuple, p["cells"]))) for p in pieces)


def every_start(tilings, given=frozenset()):
    """Try each part of each tiling."""
    tilings = [tiling for tiling in tilings if given <= tiling]

    def is_unique(start):
        return sum(start <= tiling for tiling in tilings) == 1

    return {
        start: tiling
        for tiling in tilings
        for size in range(len(tiling - given))
        for start in map(given.union, itertools.combinations(tiling - given, size))
        if is_unique(start) and not any(is_unique(start - {piece}) for piece in start - given)
    }


def dealt(puzzle, size, seed):
    (deck := Deck(model_of(puzzle), Run(checked(seed=seed)), size)).fill()
    made = deck.challenges()
    starts = {laid(map(vars, c.placed)): laid(map(vars, c.solution.pieces)) for c in made}
    assert len(starts) == len(made)
    return starts, deck.images


@pytest.mark.parametrize("grid", oracle.GEOMETRY)
def test_all_the_challenges_of_small_puzzles(grid):
    sizes = []
    for seed in range(24):
        puzzle = oracle.random_puzzle(grid, seed)
        if len(tilings := oracle.tilings(puzzle)) > 25:
            continue
        given = []
        if tilings and seed % 3 == 0:
            given = sorted(tilings[0], key=lambda piece: sorted(piece[1]))[:1]
        placed = [{"name": name, "cells": sorted(cells)} for name, cells in given]
        truth = every_start(tilings, frozenset(given))
        classes = oracle.classes(puzzle, truth, mirrors=True)
        different = len(set(classes.values()))
        own = tw.TilingPuzzle(**puzzle, placed=placed)
        assert dealt(own, len(truth) + 1, seed) == (truth, len(truth) - different)
        if truth:
            starts, images = dealt(own, different, seed)
            assert (len({classes[start] for start in starts}), images) == (different, 0)
        sizes.append(len(truth))
    assert min(sizes) == 0
    assert max(sizes) > 10


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_six_pentomino_challenges(cli):
    command = "challenges", "pentominoes-6x10", "--copies", 6, "--seed", 1, "--json"
    status, out, err = cli(*command, "--threads", 1)
    assert (status, err) == (0, "")
    assert cli(*command, "--threads", 3)[1] == out
    made = records(out)
    assert len({laid(each["solution"]) for each in made}) == 6
    assert [each["difficulty"] for each in made] == sorted(each["difficulty"] for each in made)
    for each in made:
        placed = each["placed"]
        (answer,) = tw.solutions(tw.TilingPuzzle("6x10", "pentominoes", placed=placed))
        assert laid(map(vars, answer.pieces)) == laid(each["solution"])
        for fewer in itertools.combinations(placed, len(placed) - 1):
            assert not tw.is_unique(tw.TilingPuzzle("6x10", "pentominoes", placed=fewer))


def nodes(items, options):
    """Count the positions of a plain search, in which a forced move makes no new one."""
    while items:
        choices = min(([o for o in options if item in o] for item in items), key=len)
        after = [
            ([item for item in items if item not in c], [o for o in options if o.isdisjoint(c)])
            for c in choices
        ]
        if len(after) != 1:
            return 1 + sum(nodes(*each) for each in after)
        ((items, options),) = after
    return 1


def test_difficulty_is_the_size_of_a_plain_search(cli):
    made = records(cli("challenges", "soma", "--copies", 8, "--seed", 2, "--json")[1])
    problem = tw.load("soma").problem()
    for each in made:
        used = {item for name, cells in laid(each["placed"]) for item in (name, *cells)}
        options = [set(o.items) for o in problem.options.values() if used.isdisjoint(o.items)]
        assert each["difficulty"] == nodes([i for i in problem.primary if i not in used], options)
        assert each["grade"] == ["easy", "medium", "hard"][len(str(each["difficulty"])) - 1]
    assert made[0]["grade"] != made[-1]["grade"]


@pytest.mark.parametrize(
    ("rules", "copies", "status", "made", "message"),
    [
        ('board = "2x2"\ncount = 2', 2, 0, 2, "only 1 challenge; the rest are images"),
        ('board = "2x2"\ncount = 2', 5, 1, 4, "has only 4 challenges, not 5"),
        ('board = "1x4"\ncount = 2', 2, 1, 1, "has only 1 challenge, not 2"),
        ('board = "3x3"\ncount = "any"', 1, 1, 0, "no solution"),
        (f'board = "{"/".join(["?" * 9] * 9)}"\ncount = "any"', 1, 1, 0, "no challenge: "),
    ],
)
def test_too_few_are_told(cli, rules, copies, status, made, message):
    Path("p.toml").write_text(f'pieces = "dominoes"\n{rules}')
    result = cli("challenges", "p.toml", "--copies", copies, "--json")
    assert (result[0], len(records(result[1]))) == (status, made)
    assert message in result[2]


def test_a_stop_keeps_what_was_made(cli, monkeypatch):
    def check_time(run, count):
        if count == 2:
            raise tw.Stopped("stopped")
        return 0

    with monkeypatch.context() as patch:
        shorten_slices(patch.setattr)
        assert cli("challenges", "bedlam", "--time-limit", 0, "-o", "c.pdf")[:2] == (3, "")
    assert not Path("c.pdf").exists()
    monkeypatch.setattr(Run, "check_time", check_time)
    status, out, _ = cli("challenges", "soma", "--json")
    assert (status, len(records(out))) == (3, 2)


def test_the_text_has_the_answers_last(cli):
    Path("p.toml").write_text('board = "2x3"\npieces = "dominoes"\ncount = 3\nflip = false')
    status, out, err = cli("challenges", "p.toml", "--copies", 2)
    assert re.findall(r"^\w+ \d", out, re.MULTILINE) == [
        f"{word} {number}" for word in ("Challenge", "Answer") for number in (1, 2)
    ]
    assert "(2 of them)\nDo not flip the pieces." in out
    seed = re.search(r"the seed is (\d+)", err)[1]
    assert (
        cli("challenges", "p.toml", "--copies", 2, "--seed", seed, "-o", "c.txt")[0] == status == 0
    )
    assert Path("c.txt").read_text() == out


def test_a_puzzle_with_one_solution_is_its_own_challenge(cli):
    Path("p.toml").write_text('board = "##?"\n[[piece]]\nname = "D"\nshape = "##"')
    card = "Challenge 1: easy (1)\n. . ?\nPlace: D\nCells marked ? may stay empty.\n"
    assert cli("challenges", "p.toml", "--copies", 1)[:2] == (0, f"{card}\nAnswer 1\nD D .\n")


@pytest.mark.parametrize(("paper", "size"), [("A4", b"595.28 841.89"), ("letter", b"612 792")])
def test_cards_fill_pages_of_the_paper(cli, paper, size):
    status, out, _ = cli(
        "challenges", "soma", "--copies", 7, "--paper", paper, "-o", "c.pdf", "--json"
    )
    assert (status, len(records(out))) == (0, 7)
    assert Path("c.pdf").read_bytes().count(b"/MediaBox [ 0 0 " + size) == 3


@pytest.mark.parametrize("paper", PAPERS)
def test_cards_keep_clear_of_the_edge_of_the_paper(paper):
    model = model_of(tw.TilingPuzzle("2x8", "dominoes", count="any"))
    (deck := Deck(model, Run(checked(seed=1)), 12)).fill()
    for page in card_pages(deck.challenges(), model.design, paper):
        points = [point for mark in page.marks for point in getattr(mark, "points", ())]
        assert min(min(x, y, page.width - x, page.height - y) for x, y in points) >= 72 / 4


def test_a_printed_challenge_can_be_pasted_as_a_card(cli):
    text = cli("challenges", "burr", "--copies", 1, "--seed", 1)[1]
    card = text.split("\n", 1)[1].split("Place:")[0]
    Path("p.toml").write_text(f'card = """\n{card}"""\n' + cli("examples", "burr")[1])
    assert "?" in card and tw.count(tw.load("p.toml")) == 1


@pytest.mark.parametrize("name", ["calendar", "hexiamonds", "tetrahexes", "hinged"])
def test_a_card_on_each_grid(cli, name):
    assert cli("challenges", name, "--copies", 1, "--seed", 1, "-o", "c.svg")[0] == 0
    assert {"Challenge 1", "Answer 1"} <= set(re.findall(">([^<]+)<", Path("c.svg").read_text()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["queens"], "only a tiling puzzle"),
        (["soma", "--copies", 0], "the number of copies"),
        (["soma", "--copies", 1001], "the number of copies"),
        (["soma", "-o", "cards.doc"], "challenges are saved as"),
        (["soma", "-o", "nowhere/cards.pdf"], "nowhere"),
    ],
)
def test_bad_requests(cli, arguments, message):
    status, out, err = cli("challenges", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    "rules",
    [
        'board = "3x7"\npieces = "tetrominoes"\ngaps = 1',
        'board = "3x7"\npieces = "tetrominoes"\ngaps = "fewest"',
        'board = "3x5"\npieces = "L, Y, T"\nwrap = "horizontal"',
        'board = "pyramid 3"\npieces = ["L3", "I3", "O4", "L4"]',
    ],
    ids=["gaps", "fewest gaps", "wrap", "spheres"],
)
def test_other_rules_leave_one_solution_and_no_needless_piece(cli, tmp_path, rules):
    (tmp_path / "p.toml").write_text(rules)
    every = [set(tiling.pieces) for tiling in tw.solutions(tw.load(tmp_path / "p.toml"))]
    status, printed, _ = cli("challenges", "p.toml", "--copies", 2, "--seed", 1, "--json")
    assert (status, len(printed.splitlines())) == (0, 2)
    for line in printed.splitlines():
        given = json.loads(line)["placed"]
        placed = {tw.PlacedPiece(p["name"], tuple(map(tuple, p["cells"]))) for p in given}
        assert sum(placed <= pieces for pieces in every) == 1
        assert all(sum(placed - {one} <= pieces for pieces in every) > 1 for one in placed)
