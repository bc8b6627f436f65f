"""Puzzles saved as TOML and for BurrTools, and drawn unsolved."""

import gzip
import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from support import SAMPLES
from support.documents import ONE_OF_EACH, PAIR, xml

import tilewright as tw
from tilewright._puzzles.tiling.notation import read_design

# The program `burrTxt` of BurrTools 0.7.1.
BURRTXT = os.environ.get("TILEWRIGHT_BURRTXT")
CASES = [json.loads(line) for line in (SAMPLES / "tilings.jsonl").read_text().splitlines()]
SMALL = [case for case in CASES if case["raw"] < 10_000]
SCREW = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]


def puzzle_of(board, pieces=(), piece=(), **settings):
    return tw.TilingPuzzle(
        board, [*([pieces] if isinstance(pieces, str) else pieces), *piece], **settings
    )


def options_of(puzzle):
    return sorted(sorted(map(repr, o.items)) for o in puzzle.problem().options.values())


def assemblies(path):
    done = subprocess.run([BURRTXT, "-q", path], capture_output=True, text=True, check=True)
    found = re.search(r"(\d+) assemblies|too many|too few|nowhere", done.stdout)
    return int(found[1] or 0)


@pytest.mark.parametrize("case", SMALL, ids=lambda case: case["name"])
def test_toml_reads_back(tmp_path, case):
    tw.save(puzzle := puzzle_of(**case["puzzle"]), tmp_path / "p.toml")
    again = tw.load(tmp_path / "p.toml")
    assert options_of(again) == options_of(puzzle)
    assert again.problem().primary == puzzle.problem().primary


BURRS = [
    (lambda: tw.load("soma"), 11520, 240),
    (lambda: tw.TilingPuzzle("3x20", "pentominoes"), 8, 2),
    (lambda: tw.TilingPuzzle("3x7", "tetrominoes", gaps=1), 52, 13),
    (lambda: tw.TilingPuzzle("1x5", "dominoes", count="any", gaps=(0, 3)), 7, 4),
    (lambda: tw.TilingPuzzle("1x5", "dominoes", count=(0, 2), gaps=1), 3, 2),
    (lambda: tw.load("calendar"), 36, 36),
    (lambda: tw.TilingPuzzle("2x5", "dominoes", count="any"), 8, 5),
    (lambda: tw.TilingPuzzle("2x2x2", [{"shape": SCREW, "count": 2, "name": '<é & ">'}]), 6, 1),
    (lambda: tw.TilingPuzzle("?##?", "dominoes", count=(1, 2)), 2, 2),
    (
        lambda: tw.TilingPuzzle(
            "1x3", [{"shape": "#"}, {"shape": "##"}, {"shape": "#", "count": 0}]
        ),
        2,
        1,
    ),
    (lambda: tw.TilingPuzzle("2x2", [{"shape": "##/##"}], rotate=False, flip=False), 1, 1),
    (lambda: tw.TilingPuzzle("2x3", [{"shape": "##/#."}], flip=False, count=2), 2, 1),
    (lambda: tw.TilingPuzzle([(-5, 900), (-5, 901)], "dominoes"), 1, 1),
]


@pytest.mark.parametrize(("make", "raw", "classes"), BURRS)
def test_burr_files_read_back(tmp_path, make, raw, classes):
    tw.save(puzzle := make(), path := tmp_path / "p.xmpuzzle")
    for each in (puzzle, tw.load(path)):
        assert (tw.count(each), tw.count(each, up_to="symmetry")) == (raw, classes)
    assert {p.name for p in tw.solve(each).pieces} == {p.name for p in tw.solve(puzzle).pieces}
    assert not BURRTXT or assemblies(path) == classes


def test_a_burr_file_keeps_cells_and_hands(tmp_path):
    tw.save(puzzle := tw.load("bedlam"), tmp_path / "p.xmpuzzle")
    tw.save(tw.load(tmp_path / "p.xmpuzzle"), tmp_path / "p.toml")
    assert options_of(tw.load(tmp_path / "p.toml")) == options_of(puzzle)


@pytest.mark.parametrize(
    ("text", "raw", "lost"),
    [
        (xml(["#1", "##", "#2##1"], ONE_OF_EACH, PAIR), 1, "colors of cells"),
        (xml(["#1", "##", "#1##1"], ONE_OF_EACH, PAIR), 0, "colors of cells"),
        (
            xml(["#", "#++"], '<shape id="0" min="0" max="3"/>', attributes='maxHoles="1"'),
            3,
            "maxHoles",
        ),
    ],
)
def test_what_only_burrtools_says_is_kept_there_and_refused_in_toml(cli, text, raw, lost):
    Path("old.xmpuzzle").write_text(text)
    assert cli("export", "old.xmpuzzle", "-o", "new.xmpuzzle")[0] == 0
    assert cli("count", "new.xmpuzzle")[1] == f"{raw}\n"
    status, _, err = cli("export", "old.xmpuzzle", "-o", "p.toml")
    assert status == 2 and f"no place for the {lost}" in err and not Path("p.toml").exists()


def test_gaps_and_whole_groups_come_back_from_burrtools(tmp_path):
    pieces = [{"shape": "##", "count": "any", "group": 2}]
    tw.save(tw.TilingPuzzle("1x5", pieces, gaps=(0, 3)), path := tmp_path / "p.xmpuzzle")
    assert b'<group group="2" count="2"' in gzip.decompress(path.read_bytes())
    tw.save(tw.load(path), path := tmp_path / "p.toml")
    assert "gaps = [0, 3]" in path.read_text() and tw.count(tw.load(path)) == 7


def test_toml_keeps_what_burrtools_cannot(tmp_path):
    pieces = [{"name": "D", "shape": "##", "count": "any", "cost": 2.5, "color": "red", "group": 1}]
    puzzle = tw.TilingPuzzle("3x3", pieces, gaps=1, wrap="horizontal", card="DD", rotate=False)
    tw.save(puzzle, path := tmp_path / "p.toml")
    assert options_of(again := tw.load(path)) == options_of(puzzle)
    assert again.problem().forced == puzzle.problem().forced
    assert {"cost = 2.5", 'color = "#ff0000"', "group = 1"} < set(path.read_text().splitlines())


def test_a_piece_is_drawn_in_the_color_of_its_solutions(tmp_path):
    def fills(what):
        tw.save(what, tmp_path / "p.svg")
        return Counter(re.findall("fill: (#\\w+); stroke", (tmp_path / "p.svg").read_text()))

    pieces = [{"shape": "#"}, {"shape": "##", "color": "#123456"}, {"shape": "###"}]
    puzzle = tw.TilingPuzzle("1x6", pieces)
    assert fills(tw.solve(puzzle)) < fills(puzzle) and fills(puzzle)["#123456"] == 2


def test_groups_are_written(tmp_path):
    design = read_design("1x3", [{"shape": "#", "count": 3}], {})
    puzzle = tw.TilingPuzzle(
        replace(design, drawn=[replace(design.drawn[0], groups={1: 2, 4: 1})]), ()
    )
    tw.save(puzzle, path := tmp_path / "p.xmpuzzle")
    groups = ElementTree.fromstring(gzip.decompress(path.read_bytes())).iter("group")
    assert [g.attrib for g in groups] == [
        {"group": "1", "count": "2"},
        {"group": "4", "count": "1"},
    ]
    with pytest.raises(tw.InputError, match="only some copies of piece '1'"):
        tw.save(puzzle, tmp_path / "p.toml")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"board": "4x7", "pieces": "one-sided tetrominoes"}, "piece 'L' may not flip"),
        ({"board": "2x2", "pieces": "dominoes", "rotate": False}, "may not turn"),
        ({"board": "2x2x2", "pieces": [SCREW], "flip": True}, "mirrors no piece"),
        ({"board": "2x4", "pieces": "dominoes", "wrap": True}, "board that wraps"),
        ({"board": "1x5", "pieces": "dominoes", "gaps": "fewest"}, "fewest"),
        ({"board": "1x5", "pieces": "dominoes", "count": "any", "gaps": 3}, "no such `gaps`"),
        ({"board": "1x1", "pieces": [{"shape": "#", "cost": 2}]}, "`cost` of piece '1'"),
        ({"board": "1x1", "pieces": [{"shape": "#", "color": "red"}]}, "`color` of piece '1'"),
        ({"board": "7x4", "pieces": "tetrahexes", "flip": False}, "may not flip"),
        ({"board": "1x2", "pieces": "dominoes", "count": 0}, "count is above 0"),
        (
            {
                "board": "1x1",
                "pieces": [{"shape": "#"}],
                "placed": [{"name": "1", "cells": [(0, 0)]}],
            },
            "placed in advance",
        ),
    ],
)
def test_what_burrtools_cannot_say_is_refused(tmp_path, settings, message):
    with pytest.raises(tw.InputError, match=message):
        tw.save(puzzle_of(**settings), tmp_path / "p.xmpuzzle")
    assert not list(tmp_path.iterdir())


def test_the_rules_of_a_subclass_are_not_lost(tmp_path):
    class Stricter(tw.TilingPuzzle):
        def problem(self):
            return super().problem()

    with pytest.raises(tw.InputError, match="Stricter has rules"):
        tw.save(Stricter("1x2", "dominoes"), tmp_path / "p.toml")


def test_the_drawing_names_each_piece_with_its_rules(tmp_path):
    pieces = [{"name": "$a$ <b>", "shape": "##", "count": (0, 2), "rotate": False}, "trominoes"]
    tw.save(tw.TilingPuzzle("###?/####", pieces), tmp_path / "p.svg")
    texts = [node.text for node in ElementTree.parse(tmp_path / "p.svg").iterfind(".//{*}text")]
    assert len(texts) == 5 and {"?", "board", "$a$ <b> × 0 to 2, no turning"} < set(texts)


def test_many_pieces_go_on_over_several_pages(tmp_path):
    tw.save(tw.TilingPuzzle("2x2", "heptominoes"), tmp_path / "p.pdf")
    pages = PdfReader(tmp_path / "p.pdf").pages
    words = [word for page in pages for word in page.extract_text().split()]
    assert len(pages) > 1 and len(set(words)) == len(words) == 1 + 108


@pytest.mark.parametrize("command", ["export soma", "solve soma", "solve calendar --limit 3"])
@pytest.mark.parametrize(("flags", "size"), [("", (595, 842)), ("--paper Letter", (612, 792))])
def test_paper(cli, command, flags, size):
    assert cli(*command.split(), *flags.split(), "-o", "p.pdf")[0] == 0
    assert {tuple(map(round, page.mediabox[2:])) for page in PdfReader("p.pdf").pages} == {size}


def test_unknown_paper_is_refused(tmp_path):
    for what in (puzzle := tw.load("soma"), tw.solve(puzzle)):
        with pytest.raises(tw.InputError, match="a4 or letter"):
            tw.save(what, tmp_path / "p.pdf", paper="a3")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("soma -o p.gif", "saved as .dlx, .toml, .xmpuzzle"),
        ("soma -o p.toml --knuth", "only a .dlx file"),
        ("soma -o p.pdf --cell 9", "are for a puzzle's parts"),
        ("soma -o p.dlx --gap 0", "are for a puzzle's parts"),
        ("soma --cell 9", "are for a puzzle's parts"),
        ("sudoku-9x9 -o p.stl", "saved as .dlx"),
    ],
)
def test_flags_that_do_not_fit_the_format(cli, line, message):
    status, out, err = cli("export", *line.split())
    assert (status, out) == (2, "") and message in err and not os.listdir()


def test_the_command_spares_its_input_and_speaks_json(cli):
    assert cli("export", "soma", "-o", "P.TOML", "--json") == (0, '{"file": "P.TOML"}\n', "")
    assert "it is an input" in cli("export", "P.TOML", "-o", "P.TOML")[2]
