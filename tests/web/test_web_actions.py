"""What the page's actions answer, against the library called directly."""

import copy
import gzip
import itertools
import json
import random
import tomllib

import numpy as np
import pytest
from support import SAMPLES
from support.documents import RANGES, xml
from support.maps import write_coast
from support.web import upload

import tilewright as tw
from tilewright._files.source import Source
from tilewright._front import limits
from tilewright._grids.grid import GRIDS
from tilewright._puzzles.tile_match import picture
from tilewright._puzzles.tiling import view_form
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.examples import EXAMPLES
from tilewright._puzzles.tiling.files import design_in
from tilewright._puzzles.tiling.pieces import DrawnPiece
from tilewright._web import app

pytest_plugins = ["support.web"]

SAMPLE = (SAMPLES / "v1-tiling.toml").read_text("utf-8")
WORDS = {"words": "otter,badger", "title": "", "size": "", "level": "hard", "seed": 1}


def meaning(path):
    """All that a file says, as the solver holds it."""
    design = design_in(EXAMPLES[path].source(path) if path in EXAMPLES else Source(str(path)))
    pieces = design.pieces()
    rules = [(p.name, tw.Shape(p.cells, design.grid.name), p.least, p.most) for p in pieces]
    moves = [(p.rotate, p.flip) for p in pieces]
    rest = design.placed, design.gaps, design.wrap, [(p.cost, p.paint, p.groups) for p in pieces]
    return design.grid, design.board, design.optional, rules, moves, rest


def reopened(client, tmp_path, data, name="p.toml"):
    """Open a file in the page and save it. Return both files, and the page's notes."""
    before, after = tmp_path / name, tmp_path / "saved.toml"
    before.write_bytes(data)
    opened = client.result("tiling/open", **upload(data, name))
    after.write_bytes(client.file("tiling/save", puzzle=opened["puzzle"]))
    return before, after, opened["notes"]


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        'board = "2x3x4"\npieces = ["tricubes", "one-sided tetrominoes"]\ncount = "any"',
        'board = "3x3"\npieces = "fixed trihexes"\ncount = [0, 999999999999999999]',
        'board = [[-4, 7], [-4, 8]]\noptional = [[-3, 7]]\npieces = [[[0, 0]], "dominoes"]',
        'board = "2x2"\npieces = [{shape = "#/#", count = 2, name = "a \\"é\\" \\\\ <b>"}]',
        'board = "1x2x2"\n[[piece]]\nshape = [[0, 0], [0, 1]]\n[[piece]]\nshape = "#//.//#"',
        'grid = "hex"\nboard = ".#.#/?.#"\nrotate = false\n[[piece]]\nshape = "#/.#"',
        'board = "2x3"\ngaps = [1, 2]\nwrap = "vertical"\npieces = "trominoes"\ncount = [0, 1]',
        'board = "2x2"\npiece = [{shape = "##", count = 2, cost = 1.5, color = "red", group = 3}]',
    ],
    ids=range(9),
)
def test_a_file_keeps_its_meaning(page_client, tmp_path, text):
    before, after, notes = reopened(page_client, tmp_path, text.encode())
    assert meaning(after) == meaning(before)
    assert bool(notes) == (text == SAMPLE)  # Only that one has a comment.


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_any_painted_board_is_saved_as_it_is(page_client, tmp_path, grid):
    chance, path = random.Random(grid.name), tmp_path / "p.toml"

    def cells(low, most):
        sides = [range(low, low + 3)] * grid.dimensions + [range(2)] * (len(grid.origins) - 1)
        return chance.sample(list(itertools.product(*sides)), chance.randint(1, most))

    for low in [-2, 0, 0, 1, 2] * 4:
        first, *others = board = cells(low, 9)
        optional, shape = others[: chance.randint(0, 2)], cells(low, 4)
        drawn = [("dot", [first]), ("odd", shape)]
        puzzle = {"grid": grid.name, "board": board, "optional": optional, "sets": [], "count": ""}
        puzzle["drawn"] = [{"name": name, "cells": its, "count": "any"} for name, its in drawn]
        puzzle["placed"] = [{"name": "dot", "cells": [first]}]
        path.write_bytes(page_client.file("tiling/save", puzzle=puzzle))
        _, saved, may_be_empty, rules, *_ = meaning(path)
        assert (saved, may_be_empty) == (set(board), set(optional))
        assert rules[1][1] == tw.Shape(shape, grid.name)
        count = tw.count(tw.load(path))

        path.write_bytes(page_client.file("tiling/save", puzzle=puzzle | {"repainted": True}))
        assert isinstance(tomllib.loads(path.read_text())["board"], str)
        assert tw.Shape(meaning(path)[1], grid.name) == tw.Shape(board, grid.name)
        assert tw.count(tw.load(path)) == count


def test_every_example_and_every_offered_set(page_client, tmp_path):
    choices = page_client.result("tiling/choices")
    assert len(choices["examples"]) >= 7
    for name in (example["name"] for example in choices["examples"]):
        path = tmp_path / "p.toml"
        path.write_bytes(page_client.file("tiling/save", puzzle=page_client.example(name)))
        assert meaning(path) == meaning(name)
    for grid, names in choices["sets"].items():
        blank = page_client.example("soma") | {"grid": grid, "board": []}
        for name in names:
            assert page_client.result("tiling/check", puzzle=blank | {"sets": [name]})["sets"][0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings(page_client, tmp_path, encoding):
    data = SAMPLE.replace("\n", "\r\n").replace("dot", "point é").encode(encoding)
    before, after, _ = reopened(page_client, tmp_path, data)
    assert meaning(after) == meaning(before)


def test_a_burrtools_file(page_client, tmp_path):
    data = gzip.compress(xml(["#", "##", "####+"], RANGES).encode())
    before, after, notes = reopened(page_client, tmp_path, data, "p.xmpuzzle")
    assert meaning(after) == meaning(before)
    assert "no check that they come apart" in notes[0]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("p.toml", 'board = "2x2\n', "line 1, column 13"),
        ("p.toml", 'board = "2x2"\npeices = "soma"', "did you mean 'pieces'"),
        ("p.toml", 'board = "300x300"\npieces = "dominoes"', "limit is 2,500 cells, not 90,000"),
        ("p.toml", 'board = "1x200"\npieces = "dominoes"', "limit is 100 cells a side"),
        ("p.toml", 'board = "2x2"\npieces = "polyominoes 40"', "limit is 500 pieces"),
        ("p.toml", 'board = "2x2"\npieces = "nonominoes"', "limit is 500 pieces"),
        ("p.toml", 'board = "1x1"\ntiles = ["aaaa"]', "not a tiling puzzle"),
        ("p.toml", b"board = '\x81'", "line 1: this is not UTF-8"),
        ("p.toml", b"\0" * 9, "not a text file"),
        ("p.dlx", "a b\na b\n", "not a tiling puzzle"),
        ("p.xmpuzzle", "<puzzle", "line 1"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_opened(page_client, name, data, message):
    failure = page_client.failure("tiling/open", **upload(data, name))
    assert failure["message"].startswith(name)
    assert failure["message"].count(name) == 1
    assert message in failure["message"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('board = "10x10x10"\npieces = "pentacubes"', "past the page's limit"),
        ('board = "##/#."', "there are no pieces"),
        ('board = "2x2"\npiece = [{shape = "#", name = "A"}, {shape = "##", name = "A"}]', "named"),
        ('board = "3x3x3"\npieces = "soma"\nplaced = [{name = "Q", cells = [[0, 0, 0]]}]', "'Q'"),
    ],
    ids=range(4),
)
def test_a_drawing_that_cannot_be_solved_is_saved_and_opened(page_client, text, problem):
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    assert problem in page_client.failure("tiling/solve", puzzle=puzzle, number=1)["message"]
    saved = page_client.result("tiling/save", puzzle=puzzle)
    assert problem in saved["notes"][0]
    assert page_client.result("tiling/open", name="p.toml", data=saved["data"])["puzzle"] == puzzle


def test_a_board_painted_past_the_limits_is_saved(page_client):
    board = list(itertools.product(range(120), range(30)))
    puzzle = page_client.example("pentominoes-6x10") | {"board": board}
    assert "limit is 2,500 cells" in page_client.failure("tiling/check", puzzle=puzzle)["message"]
    saved = tomllib.loads(page_client.file("tiling/save", puzzle=puzzle).decode())
    assert (saved["board"], saved["pieces"]) == ("120x30", "pentominoes")


@pytest.mark.parametrize(
    ("gaps", "wrap"), [((1, 3), True), ((0, 0), False), ("fewest", "vertical")]
)
def test_the_form_holds_all_that_a_design_says(gaps, wrap):
    piece = DrawnPiece("A", ((0, 0),), cost=2.5, paint="#123456", groups={1: 2, 7: 1})
    design = Design(GRIDS["square"], {(0, 0), (0, 1)}, drawn=[piece], gaps=gaps, wrap=wrap)
    assert view_form.read_design(json.loads(json.dumps(view_form.design_form(design)))) == design


def test_long_pieces_have_few_places_and_so_are_within_the_limit(page_client):
    text = 'board = "8x8x8"\npiece = [{shape = "8x8x3"}, {shape = "8x8x5"}]'
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    assert page_client.result("tiling/count", puzzle=puzzle, apart=True)["count"] == "6"


def test_pictures_keep_a_pieces_color_and_its_wrapped_parts(page_client, tmp_path):
    text = 'board = "1x5"\ngaps = 1\nwrap = true\n'
    text += 'piece = [{shape = "##", count = 2, color = "red"}]'
    (path := tmp_path / "p.toml").write_text(text)
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    tilings = page_client.result("tiling/solve", puzzle=puzzle, number=1)["tilings"]
    assert len(tilings) == 5
    for tiling, ours in zip(tilings, tw.solutions(tw.load(path)), strict=True):
        tw.save(ours, svg := tmp_path / "ours.svg")
        assert page_client.file("tiling/picture", tiling=tiling, format="svg") == svg.read_bytes()


def test_no_solution_comes_with_a_hint_at_flips(page_client, ample_hints):
    text = 'board = "##./.##"\nflip = false\n[[piece]]\nshape = ".##/##."'
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    answer = page_client.result("tiling/solve", puzzle=puzzle, number=1)
    assert (answer["tilings"], answer["total"]) == ([], 0)
    assert "could be flipped" in answer["reasons"][-1]


def test_a_name_is_never_a_path(page_client, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(SAMPLE)
    assert "must be" in page_client.failure("tiling/example", name=str(path))["message"]
    assert "lacks" in page_client.failure("tiling/open", **upload("", str(path)))["message"]
    assert path.read_text() == SAMPLE


def test_a_set_means_the_same_as_its_pieces(page_client):
    text = 'board = "3x4"\npieces = ["one-sided tetrominoes", "fixed dominoes"]\ncount = [0, 2]'
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    sets = page_client.result("tiling/check", puzzle=puzzle)["sets"]
    unpacked = puzzle | {"sets": [], "drawn": [each["piece"] for each in itertools.chain(*sets)]}
    count = tw.count(tw.TilingPuzzle("3x4", tomllib.loads(text)["pieces"], count=(0, 2)))
    assert page_client.result("tiling/count", puzzle=unpacked)["count"] == f"{count:,}"


@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_solution_has_one_number_however_it_is_reached(page_client, up_to, monkeypatch):
    monkeypatch.setattr("tilewright._puzzles.tiling.view_solving._AHEAD_SECONDS", 3600)
    puzzle, listed = page_client.example("soma"), list(tw.solutions(tw.load("soma"), up_to=up_to))
    for number in (1, 100, len(listed), len(listed) + 5):
        answer = page_client.result("tiling/solve", puzzle=puzzle, upTo=up_to, number=number)
        assert 0 <= min(number, len(listed)) - answer["first"] < len(answer["tilings"])
        assert answer["total"] == (len(listed) if number >= len(listed) else None)
        for tiling, ours in zip(answer["tilings"], listed[answer["first"] - 1 :], strict=False):
            cells = [tuple(map(tuple, piece["cells"])) for piece in tiling["pieces"]]
            assert cells == [piece.cells for piece in ours.pieces]


@pytest.mark.parametrize(
    ("family", "size", "kind"),
    [("hinged", 4, "free"), ("polyiamonds", 5, "one-sided"), ("polyhexes", 3, "fixed")]
    + [("polycubes", 4, kind) for kind in ("free", "one-sided")],
)
def test_a_family_becomes_a_puzzle_of_its_own_area(page_client, tmp_path, family, size, kind):
    puzzle = page_client.result("shapes/puzzle", family=family, size=size, kind=kind)["puzzle"]
    (tmp_path / "p.toml").write_bytes(page_client.file("tiling/save", puzzle=puzzle))
    _, board, _, pieces, moves, _ = meaning(tmp_path / "p.toml")
    labels = sorted(shape.label(kind) for shape in tw.shapes(family, size, kind))
    assert sorted(piece[1].label(kind) for piece in pieces) == labels
    assert set(moves) == {(kind != "fixed", kind == "free")}
    assert len(board) == size * len(labels)


@pytest.mark.parametrize("flip", [False, True])
def test_a_picture_of_why_shows_the_cell_touching_nothing(flip):
    chance, seen = random.Random(1), 0
    for size in [2, 3, 4, 5, 7] * 10:
        rows = ["".join(chance.choices("XX-", k=size)) for _ in range(size)]
        repair = tw.TileMatch(flip=flip).repair(rows)
        for removal in repair.removals:
            near = {}
            for step, tile in picture.laid_tiles(repair, removal).items():
                for place, state in np.ndenumerate(tile):
                    if max(abs(np.multiply(step, size) + place - removal.cell)) <= 1:
                        near[step, place] = state
            assert len(near) == 9
            others = {state for (step, _), state in near.items() if step != (0, 0)}
            assert picture.COLORED not in others
            seen += 1
    assert seen > 100


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"words": "!"}, "words", "there are no words"),
        ({"words": "ab," * 301}, "words", "limit is 300 words"),
        ({"words": "a" * 61}, "words", "limit is 60 cells a side"),
        ({"size": "61"}, "size", "from 1 to 60"),
        ({"title": "a\a"}, "title", "U+0007"),
    ],
    ids=range(5),
)
def test_a_word_search_names_the_field_at_fault(page_client, change, field, message):
    failure = page_client.failure("words/make", **WORDS | change)
    assert failure["field"] == field
    assert message in failure["message"]


def test_a_label_of_a_vast_shape_is_refused(page_client):
    failure = page_client.failure("shapes/from-label", label="s2000x2000_0_4000000")
    assert f"{limits.BOX:,} cells in a bounding box" in failure["message"]


def spoiled(request):
    """Yield copies of a request, each with one wrong value, at any depth."""
    keys = request if isinstance(request, dict) else range(min(1, len(request)))
    for key in keys:
        inner = spoiled(request[key]) if isinstance(request[key], (dict, list)) else ()
        for value in (None, -1, "", "\ud800", [], [[]], {}, *inner):
            twin = copy.copy(request)
            twin[key] = value
            yield twin


def test_no_wrong_request_is_an_internal_error(page_client, tmp_path):
    write_coast(tmp_path)
    files = {path.name: upload(path.read_bytes())["data"] for path in tmp_path.iterdir()}
    coast = {"files": files, "name": "coast.tsx", "wangset": "Coast", "size": "1x2"}
    wishes = {"paint": {"0": 1}, "shares": {"1": "50"}, "patch": "", "wrap": "", "seed": 1}
    puzzle = page_client.result("tiling/open", **upload(SAMPLE))["puzzle"]
    tiling = page_client.result("tiling/solve", puzzle=puzzle, number=1)["tilings"][0]
    text = 'board = "2x2"\npieces = "dominoes"\ncount = 2'
    small = page_client.result("tiling/open", **upload(text))["puzzle"]
    tile = {"rows": ["XX", "--"], "flip": False, "seed": 0}
    family = {"family": "hinged", "size": 2, "kind": "free"}
    made = page_client.result("words/make", **WORDS | {"words": "ab"})["puzzle"]
    requests = {
        "tiling/choices": {},
        "tiling/example": {"name": "soma"},
        "tiling/open": upload(SAMPLE),
        "tiling/save": {"puzzle": puzzle | {"repainted": True}},
        "tiling/board": {"grid": "hex", "size": "2x2"},
        "tiling/check": {"puzzle": puzzle},
        "tiling/solve": {"puzzle": puzzle, "number": 1, "upTo": "rotation"},
        "tiling/count": {"puzzle": puzzle},
        "tiling/export": {"puzzle": small, "format": "stl", "paper": "a4", "cell": 9, "gap": 0},
        "tiling/lay": {"puzzle": small, "cells": [[0, 0], [0, 1]]},
        "tiling/hint": {"puzzle": small},
        "tiling/challenges": {"puzzle": small, "copies": 1, "seed": 1, "paper": "a4"},
        "tiling/draw": {"tiling": tiling},
        "tiling/picture": {"tiling": tiling, "format": "svg"},
        "words/choices": {},
        "words/open": upload("1. ab\n2. cd", "w.txt") | {"encoding": "cp1250"},
        "words/outline": upload(b"P1 2 2 1 0 0 0"),
        "words/make": WORDS | {"shape": "image", "outline": "#/#", "alphabet": "xy", "avoid": "z"},
        "words/size": {"words": "ab", "level": "easy"},
        "words/copies": {"words": "ab", "level": "easy", "copies": 2},
        "words/pdf": {"puzzle": made, "paper": "a4", "sheet": {"labels": {"key": "K"}}},
        "map/open": coast,
        "map/draw": coast | {"tiles": [1, 0]},
        "map/fill": coast | wishes | {"tiles": [1, 0]},
        "map/file": coast | {"tiles": [1, 0], "format": "tmx"},
        "edges/judge": tile | {"explain": [0, 0]},
        "edges/file": tile | {"show": "tile", "format": "txt"},
        "shapes/describe": {"grid": "square", "cells": [[0, 0]]},
        "shapes/from-label": {"label": "s1x4-f"},
        "shapes/family": family,
        "shapes/sheet": family | {"format": "svg"},
        "shapes/puzzle": family,
    }
    assert requests.keys() == {name for view in app.VIEWS for name in view.ACTIONS}
    for action, request in requests.items():
        page_client.result(action, **request)
        for wrong in spoiled(request):
            failure = page_client.outcome(action, **wrong).get("failure", {"kind": "input"})
            assert failure["kind"] == "input", (action, wrong, failure)
