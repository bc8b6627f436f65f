import gzip
import os
from pathlib import Path

import pytest

import tilewright as tw

# The `examples` folder of BurrTools 0.7.1, whose files are not ours to include.
EXAMPLES = os.environ.get("TILEWRIGHT_BURRTOOLS_EXAMPLES")


def xml(shapes, parts, extra="", head="", attributes=""):
    """The last shape is the result. Each is a row of cells."""
    voxels = "".join(
        f'<voxel x="{sum(map(row.count, "#+_"))}" y="1" z="1" type="0">{row}</voxel>'
        for row in shapes
    )
    problem = f'<shapes>{parts}</shapes><result id="{len(shapes) - 1}"/>{extra}'
    return (
        f'<?xml version="1.0"?><puzzle version="2">{head}<shapes>{voxels}</shapes>'
        f"<problems><problem {attributes}>{problem}</problem></problems></puzzle>"
    )


RANGES = '<shape id="0" min="0" max="9"/><shape id="1" min="0" max="9"/>'
PAIR = '<bitmap><pair piece="0" result="1"/></bitmap>'
ONE_OF_EACH = '<shape id="0"/><shape id="1" count="1"/>'


@pytest.mark.parametrize(
    ("text", "raw", "classes"),
    [
        (xml(["#", "##", "#####"], RANGES), 8, 5),  # Fibonacci's number, with 2 palindromes
        (xml(["##", "+++"], '<shape id="0"/>'), 2, 1),
        (xml(["#", "+++"], '<shape id="0" min="0" max="3"/>', attributes='maxHoles="1"'), 4, 3),
        (xml(["#1", "##", "#2##1"], ONE_OF_EACH, PAIR), 1, 1),
        (xml(["#1", "##", "#1##1"], ONE_OF_EACH, PAIR), 0, 0),  # Equal colors need a pair too.
        (xml(["#", "#", "##"], ONE_OF_EACH), 2, 1),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_counts(tmp_path, text, raw, classes, pack):
    (tmp_path / "p.xmpuzzle").write_bytes(pack(text.encode()))
    puzzle = tw.load(tmp_path / "p.xmpuzzle")
    assert (tw.count(puzzle), tw.count(puzzle, up_to="symmetry")) == (raw, classes)
    assert "no check that they come apart" in puzzle.notes[0]


PLAIN = xml(["#", "#"], '<shape id="0"/>')


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (xml([], "", head='<!--é--><gridType type="1"/>').encode("latin-1"), [], "prism"),
        (b"", [], "the file is empty"),
        (PLAIN.encode(), ["--problem", 2], "from 1 to 1"),
        (PLAIN.replace('shape id="0"', 'shape id="7"').encode(), [], "shape 7"),
        (PLAIN.replace('x="1"', 'x="2"').encode(), [], "should be 2 of"),
        (gzip.compress(PLAIN.encode())[:-20], [], "ended before"),
        (gzip.compress(bytes(1 << 20)) * 1000, [], "limit of 64 MiB"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', [], "Entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(cli, data, flags, message):
    Path("p.xmpuzzle").write_bytes(data)
    status, out, err = cli("count", "p.xmpuzzle", *flags)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.skipif(not EXAMPLES, reason="TILEWRIGHT_BURRTOOLS_EXAMPLES is not set")
@pytest.mark.parametrize(
    ("name", "problem", "assemblies"),
    [
        ("PelikanBurr", 1, 12),
        ("CubeInCage", 1, 96),
        ("DraculasDentalDesaster", 1, 84),
        ("DemoMirrorParadox", 1, 1),
        ("DemoMirrorParadox", 2, 1),
        ("SolidSixPieceBurrs", 1, 588),
    ],
)
def test_the_counts_of_burrtools(name, problem, assemblies):
    puzzle = tw.load(Path(EXAMPLES, f"{name}.xmpuzzle"), problem=problem)
    assert tw.count(puzzle, up_to="symmetry") == assemblies
