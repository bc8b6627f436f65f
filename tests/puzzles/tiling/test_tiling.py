import itertools
import json
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import SAMPLES
from support import tiling_oracle as oracle
from support.pacing import AMPLE, run_out_of_time

import tilewright as tw
from tilewright._engine import listing

# The counts of the named puzzles are those published with Polyform Puzzler.
CASES = [json.loads(line) for line in (SAMPLES / "tilings.jsonl").read_text().splitlines()]
UP_TO = (None, "rotation", "symmetry")


def as_set(tiling):
    return frozenset((piece.name, frozenset(piece.cells)) for piece in tiling.pieces)


def from_table(table):
    settings = dict(table)
    sets = settings.pop("pieces", [])
    pieces = [*(sets if isinstance(sets, list) else [sets]), *settings.pop("piece", [])]
    return tw.TilingPuzzle(pieces=pieces, **settings)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_counts(case):
    puzzle = from_table(case["puzzle"])
    expected = [case["raw"], case["rotation"], case["symmetry"]]
    assert [tw.count(puzzle, up_to=up_to) for up_to in UP_TO] == expected
    assert sum(1 for _ in tw.solutions(puzzle, up_to="symmetry")) == case["symmetry"]


@pytest.mark.parametrize("grid", oracle.GEOMETRY)
def test_random_puzzles_against_brute_force(grid, monkeypatch):
    monkeypatch.setattr(listing, "_REMEMBERED", 3)
    merged = 0
    for seed in range(60):
        given = oracle.random_puzzle(grid, seed)
        puzzle, truth = tw.TilingPuzzle(**given), oracle.tilings(given)
        listed = list(map(as_set, tw.solutions(puzzle)))
        assert (tw.count(puzzle), len(listed), set(listed)) == (len(truth), len(truth), set(truth))
        first = tw.solve(puzzle)
        assert as_set(first) in truth if truth else first is None, seed
        for up_to in UP_TO[1:]:
            class_of = oracle.classes(given, truth, up_to == "symmetry")
            wanted = set(class_of.values())
            shown = [class_of[as_set(tiling)] for tiling in tw.solutions(puzzle, up_to=up_to)]
            assert (len(shown), set(shown)) == (len(wanted), wanted), (seed, up_to)
            assert tw.count(puzzle, up_to=up_to) == len(wanted), (seed, up_to)
        merged += 1 < len(wanted) < len(truth)
    assert merged >= 10


@pytest.mark.parametrize(("month", "day", "ways"), [(5, 21, 36), (1, 1, 64), (10, 6, 7)])
def test_the_calendar(month, day, ways):
    dates = [(row, col) for row, n in enumerate([6, 6, 7, 7, 7, 7, 3]) for col in range(n)]
    board = set(dates) - {dates[month - 1], dates[11 + day]}
    shapes = "####/# ###/..## ###/## ###/#.# ###/#/# ####/.# ##/.#/.## ###/###".split()  # noqa: SIM905
    assert tw.count(tw.TilingPuzzle(board, [{"shape": shape} for shape in shapes])) == ways


@pytest.mark.parametrize(
    ("example", "count"),
    [
        ("pentominoes-6x10", 2339),
        ("soma", 240),
        ("calendar", 36),
        ("hexiamonds", 156),
        ("tetrahexes", 9),
    ],
)
def test_examples(example, count):
    assert tw.count(tw.load(example), up_to="symmetry") == count


@pytest.mark.parametrize(
    ("example", "pieces", "cells", "kind"),
    [("hinged", 22, 88, "free"), ("bedlam", 13, 64, "one-sided")],
)
def test_the_hard_examples_have_a_solution(example, pieces, cells, kind):
    tiling = tw.solve(tw.load(example))
    assert len({tw.Shape(p.cells, tiling.grid).label(kind) for p in tiling.pieces}) == pieces
    assert len({cell for piece in tiling.pieces for cell in piece.cells}) == cells


@pytest.mark.parametrize(
    ("name", "size"),
    [("One-sided pentominoes", 18), ("fixed trominoes", 6), ("tetracubes", 8), ("polyhexes 5", 22)],
)
def test_named_sets(name, size):
    assert f": {size} pieces " in repr(tw.TilingPuzzle("2x2x2" if "cube" in name else "2x2", name))


def test_flat_pieces_in_a_box():
    assert tw.count(tw.TilingPuzzle("2x3x10", "pentominoes"), up_to="symmetry") == 12


def test_a_piece_that_may_not_turn():
    assert tw.count(tw.TilingPuzzle("4x4", "dominoes", count="any")) == 36
    upright = tw.TilingPuzzle("4x4", [{"shape": "#/#", "count": 8, "rotate": False}])
    assert [tw.count(upright, up_to=up_to) for up_to in UP_TO] == [1, 1, 1]


def test_twins_find_their_partners_in_any_order():
    pieces = [{"shape": "###/#.."}, {"shape": "###/..#"}, {"shape": "###/..#", "count": (0, 1)}]
    for order in itertools.permutations(pieces):
        puzzle = tw.TilingPuzzle("???.???/???.???", order, flip=False)
        assert [tw.count(puzzle, up_to=up_to) for up_to in UP_TO] == [8, 4, 3]


def test_a_piece_stays_itself_where_it_can():
    flipping = {"shape": "###/#..", "rotate": False, "flip": True}
    twin = {"shape": "###/#..", "flip": False, "count": (0, 1)}
    assert tw.count(tw.TilingPuzzle("???/???/???", [flipping, twin]), up_to="symmetry") == 3


def test_a_lone_placement_without_an_image():
    puzzle = tw.TilingPuzzle("???/..?/..?", [{"shape": "###/..#", "count": (0, 1)}], flip=False)
    assert [tw.count(puzzle, up_to=up_to) for up_to in UP_TO] == [2, 2, 2]


def test_classes_come_at_once_from_a_shuffled_search():
    puzzle = tw.TilingPuzzle("12x12", "tetrominoes", count="any")
    assert len(set(tw.solutions(puzzle, limit=50, seed=1, up_to="symmetry"))) == 50


def test_placed_pieces_split_the_tilings():
    everything = list(map(as_set, tw.solutions(tw.TilingPuzzle("3x20", "pentominoes"))))
    name, cells = next(piece for piece in everything[0] if piece[0] == "X")
    puzzle = tw.TilingPuzzle("3x20", "pentominoes", placed=[{"name": name, "cells": sorted(cells)}])
    expected = {tiling for tiling in everything if (name, cells) in tiling}
    assert set(map(as_set, tw.solutions(puzzle))) == expected
    assert [tw.count(puzzle, up_to=up_to) for up_to in UP_TO] == [4, 4, 2]


def test_the_first_format_version():
    given = {
        "grid": "square",
        "board": [(0, 0), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (2, 3)],
        "optional": [(0, 0), (2, 3)],
        "pieces": [
            {"name": "2", "shape": [(0, 0), (0, 1)], "count": (0, 2), "flip": False},
            {"name": "1", "shape": [(0, 0)], "count": (0, 9), "flip": False},
        ],
    }
    assert tw.count(tw.load(SAMPLES / "v1-tiling.toml")) == len(oracle.tilings(given)) > 20


@pytest.mark.parametrize(
    ("board", "pieces", "reason"),
    [
        ("6x9", "pentominoes", "the pieces have 60 cells, and the board has 54"),
        ("3x3", [{"shape": "##", "count": "any"}], "no choice of the pieces adds up to 9"),
        ("2x30", "pentominoes", "piece 'F' fits nowhere"),
        ("###.#", [{"shape": "##", "count": 2}], "no piece can cover cell [0, 4]"),
        ("4x5", "tetrominoes", "checkerboard parity"),
        (".###/####/####/###.", [{"shape": "##", "count": 7}], "checkerboard parity"),
        (
            ".#" + "#" * 98 + f"/{'#' * 100}" * 98 + "/" + "#" * 99,
            [{"shape": "##", "count": "any"}],
            "parity",
        ),
    ],
    ids=range(7),
)
def test_reasons_for_no_solution(board, pieces, reason):
    puzzle = tw.TilingPuzzle(board, pieces)
    assert reason in puzzle.notes[0]
    assert (tw.solve(puzzle), tw.count(puzzle)) == (None, 0)


def test_a_hint_at_flips(cli, ample_hints):
    Path("p.toml").write_text('board = "##./.##"\nflip = false\n[[piece]]\nshape = ".##/##."')
    status, out, err = cli("solve", "p.toml")
    assert (status, out) == (1, "")
    assert "would work if the pieces could be flipped" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('bord = "6x10"', "did you mean 'board'"),
        ('board = "6x10"', "no pieces"),
        ('board = "6x10"\npieces = "pentaminoes"', "did you mean 'pentominoes'"),
        ('board = "2x2"\n[[piece]]\nshape = "#"\ncuont = 4', "did you mean 'count'"),
        ('board = "2x2"\n[[piece]]\nshape = "#"\ncount = [3, 2]', "least count"),
        ('board = "2x2"\n[[piece]]\nname = "A"\nshape = "#o"', "piece 'A'"),
        ('board = "1000000x1000000"\npieces = "dominoes"', "the limit is 100,000 cells"),
        ('board = "2x2"\ngrid = "square"\npieces = "soma"', "of the cube grid"),
        (
            'board = "1x2"\npieces = "dominoes"\n[[placed]]\nname = "x"\ncells = [[0, 0]]',
            "no piece 'x'",
        ),
        ('board = "2x2x2"\npieces = "polycubes 30"', "the limit is 5,000 pieces"),
        ('board = "2x2\npieces = 1', "line 1"),
    ],
)
def test_bad_files(cli, text, message):
    Path("p.toml").write_text(text)
    status, out, err = cli("solve", "p.toml")
    assert (status, out) == (2, "")
    assert "p.toml" in err and message in err


def test_text_and_json(cli):
    Path("p.toml").write_text('board = [[5, 7], [5, 8]]\n[[piece]]\nname = "D"\nshape = "##"')
    assert cli("solve", "p.toml") == (0, "D D\n", "")
    pieces = json.loads(cli("solve", "p.toml", "--json")[1])["pieces"]
    assert pieces == [{"name": "D", "cells": [[5, 7], [5, 8]]}]


@pytest.mark.parametrize("example", ["calendar", "tetrahexes", "hexiamonds", "soma"])
def test_pictures_and_export(cli, example):
    for suffix, start in [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]:
        assert cli("solve", example, "--limit", 3, "-o", f"p.{suffix}") == (0, "", "")
        assert Path(f"p.{suffix}").read_bytes().startswith(start)
    cli("export", example, "-o", "p.dlx")
    assert cli("count", "p.dlx") == cli("count", example)


def test_a_stopped_count_is_a_lower_bound(monkeypatch, short_tasks):
    run_out_of_time(monkeypatch.setattr, lambda found: found > 1000)
    with pytest.raises(tw.Stopped) as stop:
        tw.count(tw.load("pentominoes-6x10"), up_to="symmetry", method="search", time_limit=AMPLE)
    assert 1000 < stop.value.count < 2339


@pytest.mark.parametrize(
    "verb", [tw.count, tw.sample, lambda *puzzle, **given: list(tw.solutions(*puzzle, **given))]
)
def test_the_time_limit_holds_for_building_a_model_and_its_symmetries(verb, monkeypatch):
    hours = []  # The time runs out only once the symmetries are being found.
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 3600 * len(hours))

    def endless(self, check):
        hours.append(1)
        while True:
            check()
            time.sleep(0.001)

    puzzle = tw.TilingPuzzle("3x20", "pentominoes")
    with monkeypatch.context() as patch, pytest.raises(tw.Stopped):
        patch.setattr("tilewright._engine.model.LARGE_ENTRIES", 0)
        patch.setattr("tilewright._puzzles.tiling.placements.Placements.moves", endless)
        patch.setattr("tilewright._engine.running.run.time", clock)
        verb(puzzle, up_to="symmetry", time_limit=3000)
    assert tw.count(puzzle, up_to="symmetry") == 2
