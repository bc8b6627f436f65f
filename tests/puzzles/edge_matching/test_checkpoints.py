"""No count of an edge puzzle is mistaken for another's."""

import json
import shutil
from pathlib import Path

import pytest
from support import SAMPLES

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


def test_an_earlier_checkpoint_of_an_edge_puzzle_goes_on(tmp_path, monkeypatch):
    """It was written by a release that looked at every solution, and is partly done."""
    monkeypatch.setattr("tilewright._engine.counting._RECOUNT_SECONDS", -1)
    monkeypatch.setattr("tilewright._engine.strategy._OPENING_WORK", 1)
    monkeypatch.setattr("tilewright._engine.strategy._OPENING_WORK_PER_ENTRY", 0)
    puzzle = tw.EdgePuzzle(dict.fromkeys(["aaab", "aabb", "abab", "abbb"], "any"), "2x4")
    saved = shutil.copy(SAMPLES / "v1-checkpoint-edges.json", tmp_path)
    before = json.loads(Path(saved).read_text())
    truth = sum(1 for _ in tw.solutions(puzzle, up_to="symmetry"))
    assert 0 < int(before["totals"][0], 16) < truth
    assert tw.count(puzzle, up_to="symmetry", checkpoint=saved) == truth
    after = json.loads(Path(saved).read_text())
    assert (after["totals"], after["parts"]) == ([hex(truth)], [])
    assert tw.count(puzzle, up_to="symmetry", checkpoint=saved, time_limit=0) == truth


def test_an_earlier_checkpoint_of_other_tiles_misleads_no_count(tmp_path, monkeypatch):
    """Its fingerprint is the same for these two puzzles."""
    monkeypatch.setattr("tilewright._engine.counting._RECOUNT_SECONDS", 3600)
    saved = shutil.copy(SAMPLES / "v1-checkpoint-one-tile.json", tmp_path)
    for tiles, truth in ((FOUR_TILES, 4), ({"abcd": "any"}, 1)):
        assert tw.count(tw.EdgePuzzle(tiles, "1x1"), up_to="rotation", checkpoint=saved) == truth
