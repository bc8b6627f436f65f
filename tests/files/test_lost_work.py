"""No answer is mistaken for another, no input is written over, and limits hold."""

import json
import os
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from support import SAMPLES
from support.documents import TSX
from support.oracle import queens

import tilewright as tw

FOUR_TILES = ["aaaa", "bbbb", "cccc", "dddd"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (tw.EdgePuzzle({"abcd": "any"}, "1x1"), tw.EdgePuzzle(FOUR_TILES, "1x1")),
        # Only the order of the colors' names differs, and with it which image is kept.
        [tw.EdgePuzzle({t: "any"}, "2x2", pins={(0, 0): t}) for t in ("aaab", "bbba")],
    ],
)
def test_a_checkpoint_knows_what_its_filter_keeps(first, second, tmp_path):
    count = tw.count(first, up_to="rotation", checkpoint=tmp_path / "c.json")
    assert tw.count(first, up_to="rotation", checkpoint=tmp_path / "c.json") == count
    with pytest.raises(tw.InputError, match="another problem"):
        tw.count(second, up_to="rotation", checkpoint=tmp_path / "c.json")


@pytest.mark.parametrize("name", [0.0, False, Decimal(0), 0j])
def test_a_name_that_equals_a_position_is_taken(name):
    problem = tw.Problem(["a"])
    problem.add(["a"], cost=5)
    with pytest.raises(tw.InputError, match="same name"):
        problem.add(["a"], name=name, cost=7)
    problem.add(["a"], name=1.0, cost=7)
    problem.add(["a"], name=0.5, cost=9)
    found = [(solution.options, solution.cost) for solution in tw.solutions(problem)]
    assert found == [((0,), 5), ((1.0,), 7), ((0.5,), 9)]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("limit", [50, 30_000])
def test_progress_never_passes_the_limit(limit, threads):
    reports = []
    listed = tw.solutions(queens(13), limit=limit, threads=threads, progress=reports.append)
    assert len(list(listed)) == reports[-1].count == max(r.count for r in reports) == limit


def test_a_list_of_one_is_saved_like_its_member(tmp_path):
    (tmp_path / "t.tsx").write_text(TSX)
    laid = tw.solve(tw.TileFill(tw.load(tmp_path / "t.tsx"), "2x2"), seed=1)
    for answer, suffix in ((laid, "tmx"), (tw.TileMatch().repair("XXX/XXX/---"), "txt")):
        alone, listed = tmp_path / f"alone.{suffix}", tmp_path / f"listed.{suffix}"
        tw.save(answer, alone)
        tw.save([answer], listed)
        assert listed.read_bytes() == alone.read_bytes()
        with pytest.raises(tw.InputError, match="a file holds one"):
            tw.save([answer, answer], listed)


PAINTED = "<map>" + TSX.replace("<tileset ", '<tileset firstgid="1" ') + "<objectgroup/></map>"


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("in.txt", "a\na\n", "solve in.txt"),
        ("in.dlx", "| a comment\na\na\n", "export in.dlx"),
        ("in.txt", "##\n#.\n", "label in.txt"),
        ("in.txt", "otter\nnewt\n", "wordsearch in.txt"),
        ("in.txt", "otter\nnewt\n", "wordsearch --words cat --avoid in.txt"),
        ("in.txt", "###\n###\n", "wordsearch --words cat --mask in.txt"),
        ("in.json", "XX\nX-\n", "edges in.json"),
        ("in.tmx", PAINTED, "fill in.tmx --size 3x3"),
    ],
)
def test_no_command_writes_over_its_input(cli, name, text, command):
    Path(name).write_text(text)
    os.symlink(name, f"link-{name}")
    for output in (name, f"./link-{name}"):
        status, _, err = cli(*command.split(), "-o", output)
        assert (status, Path(name).read_text()) == (2, text)
        assert "it is an input" in err


def test_a_map_is_not_saved_over_its_sources(tmp_path):
    from PIL import Image

    Image.new("RGB", (16, 8)).save(tmp_path / "art.png")
    art = '<image source="art.png" width="16" height="8"/><transformations'
    (tmp_path / "in.tmx").write_text(PAINTED.replace("<transformations", art))
    laid = tw.solve(tw.TileFill(tw.load(tmp_path / "in.tmx"), "3x3"))
    for name in ("art.png", "in.tmx"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(tw.InputError, match="it is an input"):
            tw.save(laid, tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_tile_is_repaired_in_place(cli):
    Path("tile.txt").write_text("XXX\nXXX\n---\n")
    assert cli("edges", "tile.txt", "-o", "tile.txt")[0] == 0
    assert Path("tile.txt").read_text() == "---\n-X-\n---\n"


@pytest.mark.parametrize(
    "puzzle",
    [
        lambda: tw.TilingPuzzle("300x300", "pentominoes", count="any"),
        lambda: tw.EdgePuzzle(dict.fromkeys(["abcd", "abdc", "acbd"], "any"), "200x200", flip=True),
    ],
)
@pytest.mark.parametrize("verb", [tw.solve, tw.count])
def test_a_model_that_passes_the_memory_limit_is_not_built(puzzle, verb):
    with pytest.raises(tw.Stopped, match="more than the memory limit of 300M leaves"):
        verb(puzzle(), memory_limit="300M")


def test_a_sheet_is_refused_before_all_its_tilings_are_asked_for(tmp_path):
    tiling, asked = tw.solve(tw.TilingPuzzle("20x20", "dominoes", count="any")), []
    with pytest.raises(tw.InputError, match="100,000 cells"):
        tw.save((asked.append(k) or tiling for k in range(5000)), tmp_path / "sheet.pdf")
    assert len(asked) == 251


def test_an_earlier_checkpoint_of_an_edge_puzzle_goes_on(tmp_path, monkeypatch):
    """It was written by a release that looked at every solution, and is partly done."""
    monkeypatch.setattr("tilewright._engine.counting._RECOUNT_SECONDS", -1)
    monkeypatch.setattr("tilewright._engine.counting._OPENING_SECONDS", 0)
    puzzle = tw.EdgePuzzle(dict.fromkeys(["aaab", "aabb", "abab", "abbb"], "any"), "2x4")
    saved = shutil.copy(SAMPLES / "v1-checkpoint-edges.json", tmp_path)
    before = json.loads(Path(saved).read_text())
    truth = sum(1 for _ in tw.solutions(puzzle, up_to="symmetry"))
    assert 0 < int(before["totals"][0], 16) < truth
    assert tw.count(puzzle, up_to="symmetry", checkpoint=saved) == truth
    after = json.loads(Path(saved).read_text())
    assert (after["totals"], after["parts"]) == ([hex(truth)], [])
    assert tw.count(puzzle, up_to="symmetry", checkpoint=saved, time_limit=0) == truth


def test_an_earlier_checkpoint_of_other_tiles_misleads_no_count(tmp_path):
    """Its fingerprint is the same for these two puzzles."""
    saved = shutil.copy(SAMPLES / "v1-checkpoint-one-tile.json", tmp_path)
    for tiles, truth in ((FOUR_TILES, 4), ({"abcd": "any"}, 1)):
        assert tw.count(tw.EdgePuzzle(tiles, "1x1"), up_to="rotation", checkpoint=saved) == truth
