"""TileMatch, against published examples and a brute force that lays the neighbors."""

import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SAMPLES

import tilewright as tw

STEPS = {"above": (-1, 0), "right": (0, 1), "below": (1, 0), "left": (0, -1)}
STEPS |= {
    f"{a} {b}": (STEPS[a][0], STEPS[b][1]) for a in ("above", "below") for b in ("left", "right")
}


def cells_of(rows):
    return {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "X"}


def laid(cells, size, degrees, mirrored, step):
    cells = {(r, size - 1 - c) for r, c in cells} if mirrored else cells
    for _ in range(degrees // 90):
        cells = {(c, size - 1 - r) for r, c in cells}
    return {(r + size * step[0], c + size * step[1]) for r, c in cells}


def around(cell):
    return {(cell[0] + a, cell[1] + b) for a, b in STEPS.values()}


def brute_force(patterns, flip):
    """Return (tile, cell, round) triples. Each neighbor is turned apart from the others."""
    size, tiles, removed = len(patterns[0]), list(map(cells_of, patterns)), set()
    ways = list(itertools.product((0, 90, 180, 270), (False, True)[: 1 + flip]))
    for round_number in itertools.count(1):
        neighbors = [
            [laid(t, size, *w, step) for t in tiles for w in ways] for step in STEPS.values()
        ]
        stranded = {
            (number, cell, round_number)
            for number, cells in enumerate(tiles)
            for cell in cells
            if {0, size - 1} & set(cell)
            and all(any(not around(cell) & way for way in one) for one in neighbors)
        }
        if not stranded:
            return removed
        removed |= stranded
        for number, cell, _ in stranded:
            tiles[number].remove(cell)


def check(patterns, flip):
    repair = tw.TileMatch(flip=flip).repair(*patterns)
    assert {(r.tile, r.cell, r.round) for r in repair.removals} == brute_force(patterns, flip)
    assert len(repair.removals) == sum(
        len(cells_of(b) - cells_of(a)) for b, a in zip(patterns, repair.after, strict=True)
    )
    size = len(patterns[0])
    for removal in repair.removals:
        assert len(removal.neighbors) == (3 if set(removal.cell) <= {0, size - 1} else 1)
        for n in removal.neighbors:
            gone = {r.cell for r in repair.removals if r.tile == n.tile and r.round < removal.round}
            there = laid(
                cells_of(patterns[n.tile]) - gone, size, n.degrees, n.mirrored, STEPS[n.position]
            )
            assert not there & around(removal.cell)


def test_published_examples():
    # TopCoder's seven, and five that catch mistakes which those let through.
    for line in (SAMPLES / "tile-match.jsonl").read_text().splitlines():
        case = json.loads(line)
        assert tw.TileMatch().uncolor(case["pattern"]) == case["uncolor"]


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("size", [2, 3, 4])
def test_every_border(size, flip):
    rim = [cell for cell in itertools.product(range(size), repeat=2) if {0, size - 1} & set(cell)]
    for marks in itertools.product("X-", repeat=len(rim)):
        at = dict(zip(rim, marks, strict=True))
        check([["".join(at.get((r, c), "X") for c in range(size)) for r in range(size)]], flip)


def test_larger_tiles_and_sets():
    for seed in range(200):
        rng = random.Random(seed)
        size, weights = rng.randint(3, 12), (rng.randint(2, 9), 1)
        patterns = [
            ["".join(rng.choices("X-", weights, k=size)) for _ in range(size)]
            for _ in range(rng.randint(1, 3))
        ]
        check(patterns, flip=seed % 2 == 1)


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ([["XX", "X"]], "line 2 has 1 cells"),
        ([["XXX", "XXX"]], "2x3, but it must be square"),
        ([["X"]], "at least 2x2"),
        ([[]], "at least 2x2"),
        ([["XX", " XO"]], "line 2, column 3: 'O'"),
        (["XX/XX", "XXX/XXX/XXX"], "tile 2: it has 3 rows"),
    ],
)
def test_bad_patterns(patterns, message):
    with pytest.raises(tw.InputError, match=message):
        tw.TileMatch().uncolor(*patterns)


def test_the_command(cli):
    result = json.loads(cli("edges", "XXX/XXX/---", "--json")[1])
    assert (result["uncolor"], result["pattern"], len(result["cells"])) == (
        5,
        ["---", "-X-", "---"],
        5,
    )
    assert cli("edges", "XXX/XXX/---", "--check") == (1, "", "")
    Path("set.txt").write_bytes("xx \r\n--\r\n\r\nXX\r\nXX\r\n".encode("utf-16"))
    assert cli("edges", "set.txt", "-o", "fixed.txt")[1].startswith("6 cells to uncolor")
    assert cli("edges", "fixed.txt", "--check") == (0, "", "")
    assert cli("edges", "set.txt", "-o", "floor.svg")[0] == 0
    assert "#e0382e" in Path("floor.svg").read_text()
    assert "no such file" in cli("edges", "x.txt")[2]


@pytest.mark.parametrize(
    ("rule", "colored", "blank", "dtype"),
    [
        ("dark", (9, 9, 90), (255, 255, 255), np.uint8),
        ("dark", 20_000, 65_535, np.uint16),
        ("opaque", (255, 250, 0, 255), (0, 0, 0, 0), np.uint8),
    ],
)
def test_a_png_says_its_rule_and_keeps_its_art(cli, rule, colored, blank, dtype):
    Image.fromarray(np.array([[colored] * 3] * 2 + [[blank] * 3], dtype)).save("t.png")
    status, out, err = cli("edges", "t.png", "-o", "fixed.png")
    assert (status, out[:7], rule in err) == (0, "5 cells", True)
    assert json.loads(cli("edges", "fixed.png", "--json")[1])["pattern"] == ["---", "-X-", "---"]
    if dtype == np.uint8:
        with Image.open("fixed.png") as image:
            assert image.getpixel((1, 1))[:3] == colored[:3]
