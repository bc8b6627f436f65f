"""What `save` and `-o` take, and what they never write over."""

import os
from pathlib import Path

import pytest
from support.documents import TSX

import tilewright as tw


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


def test_a_sheet_is_refused_before_all_its_tilings_are_asked_for(tmp_path):
    tiling, asked = tw.solve(tw.TilingPuzzle("20x20", "dominoes", count="any")), []
    with pytest.raises(tw.InputError, match="100,000 cells"):
        tw.save((asked.append(k) or tiling for k in range(5000)), tmp_path / "sheet.pdf")
    assert len(asked) == 251
