"""A file without a telling suffix is known by what it holds."""

import pytest
from support.documents import TSJ, TSX

import tilewright as tw

FRAMED = "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n"
STRIP = "| bars\n" + " ".join(map(str, range(10, 22))) + "\n"
STRIP += "".join(f"{k} {k + 1} {k + 2} {k + 3}\n" for k in range(10, 19)) * 3


@pytest.mark.parametrize(
    ("text", "kind", "count"),
    [
        ('piece = [{shape = "##", count = "any"}]\nboard = "4x4"', tw.TilingPuzzle, 36),
        ('"board" = "4x4"\npieces = "dominoes"\ncount = 8', tw.TilingPuzzle, 36),
        ('tile = [{edges = "aaaa"}]\nboard = "1x1"', tw.EdgePuzzle, 1),
        ("x=1 x=2\nx=1\nx=2", tw.Problem, 1),
        ("0 1\n0\n1\n0 1", tw.Problem, 2),
        (STRIP, tw.Problem, 27),
        ("1 1 0 0\n0 0 1 1\n1 0 0 1\n0 1 1 0", tw.Problem, 2),
        (FRAMED, tw.EdgePuzzle, 4),
        ("Tiles\ntop;right;bottom;left\n" + FRAMED.replace(" ", ";"), tw.EdgePuzzle, 4),
        ("top bottom left right\n0 2 0 1\n0 3 1 0\n2 0 0 4\n3 0 4 0\n", tw.EdgePuzzle, 4),
    ],
)
def test_the_kind_shows_in_the_text(text, kind, count, tmp_path):
    (tmp_path / "file").write_text(text)
    puzzle = tw.load(tmp_path / "file")
    assert (type(puzzle), tw.count(puzzle)) == (kind, count)


def test_a_tileset_shows_in_the_text(tmp_path):
    for name, text in (("t.json", TSJ), ("t.xml", TSX)):
        (tmp_path / name).write_text(text)
        assert tw.load(tmp_path / name).wangsets == ("s",)
