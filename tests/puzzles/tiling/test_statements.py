"""Gaps, cards, wrapping, names, costs and colors."""

import copy
import dataclasses
import itertools
import pickle
import random
import tomllib
from collections import Counter

import numpy as np
import pytest
from support import tiling_oracle as oracle

import tilewright as tw
from tilewright._puzzles.tiling.notation import read_design
from tilewright._puzzles.tiling.picture import paints
from tilewright._puzzles.tiling.toml_writer import tiling_toml

Puzzle = tw.TilingPuzzle


def as_set(tiling):
    return frozenset((piece.name, frozenset(piece.cells)) for piece in tiling.pieces)


@pytest.mark.parametrize(
    ("board", "pieces", "settings", "count"),
    [
        ("8x8", "tetrominoes", {"count": "any"}, 19077209438),
        ("4x6", "dominoes", {"count": "any", "wrap": "horizontal"}, 725),
        ("6x4", "dominoes", {"count": "any", "wrap": "vertical"}, 725),
        ("4x4", "dominoes", {"count": "any", "wrap": True}, 272),
        ("3x7", "tetrominoes", {"gaps": 1}, 52),
        ("3x7", "tetrominoes", {"gaps": "fewest"}, 52),
        ("3x20", "pentominoes", {"card": "UUX/UXXX/UUX"}, 4),
        ("3x20", "pentominoes", {"card": "\r\n  u u x\r\n  u x x x\r\n  u u x\r\n  "}, 4),
        ("3x5", ["L", "Y", "T"], {}, 4),
        ("3x5", "LYT", {}, 4),
        ("3x5", "l, y, T pentomino", {}, 4),
        ("3x5", "LLLL.TTT.YYYY/L.....T...Y../......T", {}, 4),
        ("3x5", ["U", "X", "U"], {}, 1),
        ("3x5", "AABCC\nABBBC\nAABCC", {}, 2),
        ("3x5", ["AABCC", "ABBBC", "AABCC"], {}, 2),
        ("3x5", ["U", "X", "U"], {"card": "UU.UU/U...U/UU.UU"}, 1),
        ("3x3x3", [f"Soma {letter}" for letter in "VLTZABP"], {}, 11520),
        (np.ones((4, 4)), np.array([[1, 1, 1], [1, 0, 0]]), {"count": 4}, 10),
        (np.ones((4, 6), bool), [np.array([[1, 0], [1, 1]])], {"count": "any"}, 18),
        (np.ones((2, 2, 2), int), [np.ones((1, 2), bool)], {"count": 4}, 9),
        (np.argwhere(np.ones((1, 4, 4))), [np.array([[1, 1, 1], [0, 1, 0]])], {"count": 4}, 2),
    ],
)
def test_known_counts(board, pieces, settings, count):
    assert tw.count(Puzzle(board, pieces, **settings)) == count


def test_the_named_boxes():
    assert tw.count(Puzzle("3x4x5", "pentominoes"), up_to="symmetry") == 3940
    assert tw.count(tw.load("bedlam"), up_to="rotation") == 19186


def test_the_most_x_pentominoes():
    tiling = tw.solve(Puzzle("7x7", ["X"], count="any", gaps="fewest"))
    assert (len(tiling.pieces), len(tiling.empty)) == (6, 19)


def test_a_stop_before_the_best_fit_is_known_counts_nothing():
    with pytest.raises(tw.Stopped, match="before the fewest gaps") as stop:
        tw.count(Puzzle("40x40", ["X", "W"], count="any", gaps="fewest"), time_limit=0.2)
    assert stop.value.count == 0


def agrees(puzzle, given, truth):
    listed = list(map(as_set, tw.solutions(puzzle)))
    assert (tw.count(puzzle), len(listed), set(listed)) == (len(truth), len(truth), set(truth))
    assert tw.count(puzzle.problem()) == len(truth)
    class_of = oracle.classes(given, truth, True)
    assert tw.count(puzzle, up_to="symmetry") == len(set(class_of.values()))
    return class_of


@pytest.mark.parametrize("grid", oracle.GEOMETRY)
def test_gaps_and_costs_against_brute_force(grid):
    for seed in range(12):
        rng, given = random.Random(seed), oracle.random_puzzle(grid, seed)
        for piece in given["pieces"][: seed % 3]:
            piece["cost"] = rng.choice([-2, 0, 0.5, 3])
        every = oracle.tilings(given := given | {"optional": given["board"]})
        empty = {t: len(given["board"]) - sum(len(cells) for _, cells in t) for t in every}
        gaps = rng.choice([0, 1, 2, (1, 3), (2, 99), "fewest", "fewest", "fewest"])
        bounds = min(empty.values(), default=0) if gaps == "fewest" else gaps
        least, most = bounds if isinstance(bounds, tuple) else (bounds, bounds)
        truth = [tiling for tiling in every if least <= empty[tiling] <= most]
        puzzle = Puzzle(**given | {"optional": [], "gaps": gaps})
        class_of = agrees(puzzle, given, truth)
        costs = {piece["name"]: piece.get("cost", 1) for piece in given["pieces"]}
        cost = {t: sum(costs[name] for name, _ in t) for t in truth}
        assert [cost[as_set(t)] for t in tw.cheapest(puzzle, 3)] == sorted(cost.values())[:3]
        best = {class_of[t]: cost[t] for t in sorted(truth, key=cost.get, reverse=True)}
        found = list(map(as_set, tw.cheapest(puzzle, 3, up_to="symmetry")))
        assert [cost[t] for t in found] == sorted(best.values())[:3]
        assert len({class_of[t] for t in found}) == len(found)


@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
def test_wrapping_against_brute_force(grid, monkeypatch):
    def around(piece, board, grid):
        for image in oracle.images(piece["shape"], grid, piece["flip"]):
            for a, b in itertools.product(range(-9, 9), repeat=2):
                cells = {((x + a) % periods[0], (y + b) % periods[1], *h) for x, y, *h in image}
                if len(cells) == len(image) and cells <= set(board):
                    yield frozenset(cells)

    monkeypatch.setattr(oracle, "placements", lambda *given: set(around(*given)))
    for seed in range(12):
        sides = (2, 2) if grid == "triangle" else [(3, 3), (2, 4)][seed % 2]
        board = list(itertools.product(*map(range, sides + (2,) * (grid == "triangle"))))
        given = oracle.random_puzzle(grid, seed) | {"board": board, "optional": []}
        wrap = [True, "horizontal", "vertical"][seed % 3]
        straight = {True: None, "horizontal": grid != "square", "vertical": grid == "square"}[wrap]
        periods = [99 if axis == straight else side for axis, side in enumerate(sides)]
        truth, puzzle = oracle.tilings(given), Puzzle(**given, wrap=wrap)
        assert set(map(as_set, tw.solutions(puzzle))) == set(truth)
        assert tw.count(puzzle) == len(truth)
        classes = list(tw.solutions(puzzle, up_to="symmetry"))
        assert tw.count(puzzle, up_to="symmetry") == len(classes)
        # Around so small a board, mirror partners can share their cells, and are then not paired.
        if grid == "square" and wrap is True and given["pieces"][0]["flip"]:
            assert len(classes) == len(set(oracle.classes(given, truth, True).values()))


def test_boards_that_cannot_wrap():
    for board, pieces in [("3x3x3", "soma"), ("#.#/.#", "trihexes")]:
        with pytest.raises(tw.InputError, match="wrap"):
            Puzzle(board, pieces, wrap=True)


def test_the_cheapest_has_the_fewest_pieces():
    """Mrs. Perkins's quilt of side 5 has 8 squares."""
    puzzle = Puzzle("5x5", [f"{n}x{n}" for n in range(1, 5)], count="any")
    for settings in {}, {"forbid": [0]}, {"reject": lambda _: False}:
        assert len(tw.cheapest(puzzle, **settings)[0].pieces) == 8
    assert not any(option.cost for option in puzzle.problem().options.values())


def test_a_piece_keeps_its_color():
    pieces = ["tetrominoes", {"name": "domino", "color": "Gold"}]
    seen = set()
    for tiling in tw.solutions(Puzzle("3x4", pieces, count="any")):
        twin = pickle.loads(pickle.dumps(copy.deepcopy(tiling)))
        colors = paints(twin.pieces, tw.Picture()._grid)
        seen |= {(p.name, color) for p, color in zip(tiling.pieces, colors, strict=True)}
        assert twin == tiling and list(vars(twin.pieces[0])) == ["name", "cells"]
    assert len(seen) == len({color for _, color in seen}) == 6 and ("domino", "#ffd700") in seen
    assert list(dataclasses.asdict(tiling)) == ["pieces", "empty", "grid"]


@pytest.mark.parametrize(
    ("board", "sets", "size"),
    [
        ("9x9", ["tetrominoes", "one-sided tetrominoes"], 12),
        ("9x9", ["pentominoes", "one-sided pentominoes"], 30),
        ("9x9", ["trominoes", "hinged trominoes"], 7),
        ("3x3x3", ["soma", "tetrominoes"], 12),
        ("3x3x3", ["soma", "tricubes", "tetracubes", "pentacubes", "pentominoes"], 58),
    ],
)
def test_sets_combine(board, sets, size):
    assert len({piece.name for piece in read_design(board, sets, {}).pieces()}) == size


def test_polycubes_have_their_usual_names_and_answer_to_their_labels():
    pieces = read_design("5x5x5", "pentacubes", {}).pieces()
    assert Counter(len(piece.name) for piece in pieces) == {1: 14, 2: 15}
    label = tw.Shape("####", "cube").label("one-sided")
    placed = [{"name": label, "cells": [(0, 0, k) for k in range(4)]}]
    tiling = tw.solve(Puzzle("2x4x4", "tetracubes", placed=placed))
    assert sorted(piece.name for piece in tiling.pieces) == list("ABILOPST")


@pytest.mark.parametrize("gaps", [0, 2, [1, 3], "fewest"])
def test_it_reads_back_the_same(gaps, tmp_path):
    own = {"name": "X", "cost": 2.5, "color": "red", "group": 2}
    settings = {"gaps": gaps, "wrap": "vertical", "card": ".X/XXX/.X"}
    design = read_design("5x5", ["U", "U", own], settings)
    (path := tmp_path / "p.toml").write_text(text := "\n".join(tiling_toml(design)))
    table = tomllib.loads(text)
    assert read_design(table["board"], table["piece"], table) == design
    assert tw.count(tw.load(path)) == tw.count(Puzzle(design, ()))


@pytest.mark.parametrize(
    ("pieces", "settings", "message"),
    [
        ("pentominoes", {"gaps": "few"}, "gaps must be"),
        ("pentominoes", {"gaps": 16}, "from 0 to 15"),
        ("pentominoes", {"wrap": "both"}, "horizontal or vertical"),
        ("pentominoes", {"card": "QQ"}, "the card: there is no piece 'Q'"),
        ("pentominoes", {"card": "XXXXX"}, "not a way"),
        ("pentominoes", {"card": ".IIIII"}, "off the board"),
        ("DD/..", {"card": "DD/DD", "count": "any"}, "several ways"),
        (["O"], {}, "'O4'"),
        ("UUX", {}, "a picture or names"),
        ("pentominoes\ndominoes", {}, "in a list"),
        (["dominoes", "dominoes"], {}, "twice"),
        ([{"name": "X", "group": 0}], {}, "its group"),
        ([{"name": "X", "color": "gould"}], {}, "did you mean 'gold'"),
    ],
)
def test_bad_statements(pieces, settings, message):
    with pytest.raises(tw.InputError, match=message):
        Puzzle("3x5", pieces, **settings)
