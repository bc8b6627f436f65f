import gzip
import os
from pathlib import Path

import pytest
from support.documents import COLORS, ONE_OF_EACH, PAIR, RANGES, xml

import tilewright as tw
from tilewright._puzzles.tiling.burr_reader import is_xmpuzzle

# The `examples` folder of BurrTools 0.7.1, whose files are not ours to include.
EXAMPLES = os.environ.get("TILEWRIGHT_BURRTOOLS_EXAMPLES")


@pytest.mark.parametrize(
    ("text", "raw", "classes"),
    [
        (xml(["#", "##", "#####"], RANGES), 8, 5),  # Fibonacci's number, with 2 palindromes
        (xml(["##", "+++"], '<shape id="0"/>'), 2, 1),
        (xml(["#", "+++"], '<shape id="0" min="0" max="3"/>', attributes='maxHoles="1"'), 4, 3),
        (xml(["#1", "##", "#2##1"], ONE_OF_EACH, PAIR), 1, 1),
        (xml(["#1", "##", "#1##1"], ONE_OF_EACH, PAIR), 0, 0),  # Equal colors need a pair too.
        (xml(["#", "#", "##"], ONE_OF_EACH), 2, 1),
        (xml(["#1", "##", "#1##1"], ONE_OF_EACH, head=COLORS), 0, 0),
        (xml(["#1", "##", "#1##1"], ONE_OF_EACH), 2, 1),  # No colors are defined, so all fit.
        (
            xml(["#", "##"], '<shape id="0" count="" min="1" max="2"/>', attributes='maxHoles=""'),
            1,
            1,
        ),
        (xml(["##", "+"], '<shape id="0" min="0" max="1"/>', attributes='maxHoles="0"'), 0, 0),
        (xml(["##", "+"], '<shape id="0" min="0" max="1"/>', attributes='maxHoles="1"'), 1, 1),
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
        (xml([], "", head='<!--é--><gridType type="3"/>').encode("latin-1"), [], "rhombic"),
        (b"", [], "the file is empty"),
        (PLAIN.encode(), ["--problem", 2], "from 1 to 1"),
        (PLAIN.replace('shape id="0"', 'shape id="7"').encode(), [], "shape 7"),
        (PLAIN.replace('x="1"', 'x="2"').encode(), [], "should be 2 of"),
        (gzip.compress(PLAIN.encode())[:-20], [], "ended before"),
        (gzip.compress(bytes(1 << 20)) * 1000, [], "limit of 64 MiB"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', [], "entities"),
        (xml(["#+", "#"], '<shape id="0"/>').encode(), [], "piece 'S1' (shape 0) has a variable"),
        (xml(["#", "#"], '<shape id="0" min="2" max="1"/>').encode(), [], "piece 'S1'"),
        (PLAIN.replace('type="0"', 'type="1"').encode(), [], "is of type 1"),
        (PLAIN.replace('version="2"', 'version="3"').encode(), [], "version 3"),
        (PLAIN.replace("puzzle", "map").encode(), [], "not '<map>'"),
        (PLAIN.replace("<result", '<result id="0"/><result').encode(), [], "more than one"),
        (gzip.compress(b"<puzzle>" + b"<a>" * 10**6), [], "limit of 64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(cli, data, flags, message):
    Path("p.xmpuzzle").write_bytes(data)
    status, out, err = cli("count", "p.xmpuzzle", *flags)
    assert (status, out) == (2, "")
    assert message in err


def load(tmp_path, text):
    (tmp_path / "p.xmpuzzle").write_text(text, encoding="utf-8")
    return tw.load(tmp_path / "p.xmpuzzle")


@pytest.mark.parametrize("mark", ["\1", "\x0c", "\x1b", "&#1;", "&#027;", "&#x1B;", "&#xb;"])
def test_control_characters_in_comments_and_names(tmp_path, mark):
    text = xml(["#", "#"], '<shape id="0"/>', head=f"<comment>a{mark}b</comment>")
    puzzle = load(tmp_path, text.replace("<voxel", f'<voxel name="&#x41;&#66;{mark}"'))
    assert [piece.name for piece in tw.solve(puzzle).pieces] == ["AB"]


def test_saved_solutions_are_outside_the_limit_of_nesting(tmp_path):
    saved = f"<solutions>{'<separation>' * 99}{'</separation>' * 99}</solutions>"
    head = "<!-- <solutions> --><comment><![CDATA[<solutions>]]></comment>"
    assert tw.count(load(tmp_path, xml(["#", "##", "#####"], RANGES, saved, head))) == 8


def test_half_a_range_is_noted(tmp_path):
    puzzle = load(tmp_path, xml(["#", "++"], '<shape id="0" max="2"/>'))
    assert tw.count(puzzle) == 2
    assert "piece 'S1' (shape 0) has the count 1" in puzzle.notes[1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("data", "is_one"),
    [
        (PLAIN.encode(), True),
        (PLAIN.encode("utf-16"), True),
        (("\r\n<!-- é -->\n<puzzle>" + "é" * 5000).encode("utf-8-sig"), True),
        (b'<?xml version="1.0"?><map><puzzle/></map>', False),
        (b"<puzzles/>", False),
        (b"| <puzzle>\na b\na b\n", False),
        (b"\x1f\x8b broken", False),
        (b"", False),
    ],
    ids=range(8),
)
def test_a_file_is_told_by_its_content(tmp_path, pack, data, is_one):
    (tmp_path / "file").write_bytes(pack(data))
    assert is_xmpuzzle(str(tmp_path / "file")) == is_one


SCREWS = {
    "right": [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)],
    "left": [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1)],
}


def screws_in_a_box(length, parts):
    """Tetracubes of either hand, with their least and most counts, in a box of variable cells."""
    voxels = "".join(
        '<voxel x="2" y="2" z="2" type="0">'
        + "".join("_#"[(k % 2, k // 2 % 2, k // 4) in SCREWS[hand]] for k in range(8))
        + "</voxel>"
        for hand, _, _ in parts
    )
    counts = "".join(f'<shape id="{k}" min="{p[1]}" max="{p[2]}"/>' for k, p in enumerate(parts))
    return (
        f'<puzzle version="2"><shapes>{voxels}<voxel x="{length}" y="2" z="2" type="0">'
        f"{'+' * 4 * length}</voxel></shapes><problems><problem><shapes>{counts}</shapes>"
        f'<result id="{len(parts)}"/></problem></problems></puzzle>'
    )


# The last number of each row is what BurrTools 0.7.1 prints.
@pytest.mark.parametrize(
    ("text", "classes", "assemblies"),
    [
        (screws_in_a_box(4, [("right", 2, 2), ("left", 2, 2)]), 7, 7),
        (screws_in_a_box(4, [("right", 1, 1), ("left", 1, 1)] * 2), 21, 21),
        (screws_in_a_box(3, [("right", 1, 1), ("left", 1, 1), ("left", 0, 1)]), 6, 6),
        (screws_in_a_box(3, [("right", 1, 1), ("left", 0, 1), ("left", 1, 1)]), 6, 10),
        (screws_in_a_box(4, [("right", 2, 2), ("left", 1, 1), ("left", 1, 1)]), 18, 12),
        (xml(["#", "##", "###"], ONE_OF_EACH + '<shape id="0" count="0"/>'), 1, 0),
    ],
    ids=["partners", "twins", "equal counts first", "equal counts last", "two for one", "none"],
)
def test_where_burrtools_agrees_and_differs(tmp_path, text, classes, assemblies):
    assert tw.count(load(tmp_path, text), up_to="symmetry") == classes


@pytest.mark.skipif(not EXAMPLES, reason="TILEWRIGHT_BURRTOOLS_EXAMPLES is not set")
@pytest.mark.parametrize(
    ("name", "problem", "assemblies"),
    [
        ("PelikanBurr", 1, 12),
        ("CubeInCage", 1, 96),
        ("DraculasDentalDesaster", 1, 84),
        ("DemoMirrorParadox", 1, 1),
        ("DemoMirrorParadox", 2, 1),
        ("DemoPieceGenerator", 1, 928),
        ("SolidSixPieceBurrs", 1, 588),
        ("Prisgon", 1, 1),
        ("Prisgon", 2, 1),
        ("Bermuda", 1, 1),
        ("BallRoom", 1, 2),
        ("BallRoom", 2, 1),
        ("BallRoom", 3, 3),
    ],
)
def test_the_counts_of_burrtools(name, problem, assemblies):
    puzzle = tw.load(Path(EXAMPLES, f"{name}.xmpuzzle"), problem=problem)
    assert tw.count(puzzle, up_to="symmetry") == assemblies
