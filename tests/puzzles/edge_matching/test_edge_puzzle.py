"""Edge-matching puzzles, against known counts and brute force."""

import itertools
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import SAMPLES

import tilewright as tw

FIVE = dict.fromkeys(["aaaa", "abaa", "aaab", "aaba", "baaa"], "any")
NINE = ["AbDC", "ABdc", "adcb", "ABDc", "CDba", "AcdB", "DdCB", "AacD", "ABcb"]


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [
        (tw.EdgePuzzle(FIVE, "2x2", rotate=False), 119),
        (tw.EdgePuzzle({"abaa": "any"}, "1x2", rotate=False), 0),
        (tw.EdgePuzzle({"abaa": "any"}, "1x2"), 10),
        (
            tw.EdgePuzzle(dict(list(FIVE.items())[:3]), "1x3", rotate=False, pins={(0, 0): "abaa"}),
            2,
        ),
        (tw.EdgePuzzle(NINE, "3x3", match="complement"), 4),
        (tw.load("macmahon"), 8 * 13328),
        # The pin settles the top row, and the tiles that are left make four bottom rows.
        (tw.load(SAMPLES / "v1-edges.toml"), 4),
    ],
)
def test_known_counts(puzzle, count):
    assert tw.count(puzzle) == count


def test_up_to_rotation():
    assert tw.is_unique(tw.EdgePuzzle(NINE, "3x3", match="complement"), up_to="rotation")
    with pytest.raises(tw.InputError, match="only a tiling or"):
        tw.count(tw.Problem(), up_to="rotation")


@pytest.mark.parametrize("pair", ["+1 -1", "-1 +1", "01 -01", "-01 01"])
def test_numbers_meet_their_complements_however_written(pair):
    right, left = pair.split()
    tiles = [f"a {right} a a", f"a a a {left}"]
    assert tw.count(tw.EdgePuzzle(tiles, "1x2", rotate=False, match="complement")) == 1


def test_the_missing_tile_is_named():
    puzzle = tw.EdgePuzzle(FIVE, "2x2", rotate=False, pins={(0, 1): "aaba", (1, 0): "abaa"})
    assert tw.solve(puzzle) is None
    assert puzzle.notes == ["cell [1, 1] needs a tile with top b, left b, and there is none"]


def brute_force(tiles, rows, cols, rotate, flip, border, wrap, match, pins):
    def ways(t):
        found = {t} | ({t[0] + t[:0:-1], t[2::-1] + t[3], t[2:] + t[:2]} if flip else set())
        return frozenset(w[k:] + w[:k] for w in found for k in range(4 if rotate else 1))

    supply = Counter()
    for tile, copies in tiles.items():
        supply[ways(tile)] += 99 if copies == "any" else copies
    kind_of = {way: kind for kind in supply for way in kind}
    meets = str.swapcase if match == "complement" else str
    cells = list(itertools.product(range(rows), range(cols)))
    for choice in itertools.product(sorted(kind_of), repeat=len(cells)):
        at = dict(zip(cells, choice, strict=True))
        fine = Counter(map(kind_of.get, choice)) <= supply and pins.items() <= at.items()
        for (r, c), side in itertools.product(cells if fine else (), range(4)):
            y, x = r + (-1, 0, 1, 0)[side], c + (0, 1, 0, -1)[side]
            near = (
                y % rows if wrap in (True, "vertical") else y,
                x % cols if wrap in (True, "horizontal") else x,
            )
            wanted = meets(at[near][side - 2]) if near in at else border
            fine &= wanted in (None, at[r, c][side])
        if fine:
            yield frozenset(at.items())


def orbit(layout, rows, cols, mirrors):
    found = {layout}
    if mirrors:
        found.add(frozenset(((r, cols - 1 - c), t[0] + t[:0:-1]) for (r, c), t in layout))
    for _ in range(3):
        for each in list(found):
            height = 1 + max(r for (r, _), _ in each)
            found.add(frozenset(((c, height - 1 - r), t[3] + t[:3]) for (r, c), t in each))
    return found


def test_random_puzzles_agree_with_brute_force():
    solvable = 0
    for seed in range(150):
        rng = random.Random(seed)
        rows, cols = rng.choice([(1, 1), (1, 3), (2, 1), (2, 2), (2, 2)])
        match = rng.choice(["same", "same", "complement"])
        colors = "aab" if match == "same" else "aA"
        tiles = {"".join(rng.choices(colors, k=4)): rng.choice([1, 2, 2, "any"]) for _ in range(3)}
        settings = {
            "rotate": rng.random() < 0.6,
            "flip": rng.random() < 0.3,
            "border": rng.choice([None, None, "a"]),
            "wrap": rng.choice([False, False, True, "horizontal", "vertical"]),
            "match": match,
            "pins": {(0, 0): next(iter(tiles))} if rng.random() < 0.2 else {},
        }
        truth = set(brute_force(tiles, rows, cols, **settings))
        puzzle = tw.EdgePuzzle(tiles, (rows, cols), **settings)
        listed = [
            frozenset(
                ((r, c), "".join(e)) for r, row in enumerate(t.edges) for c, e in enumerate(row)
            )
            for t in tw.solutions(puzzle)
        ]
        assert (set(listed), len(listed), tw.count(puzzle)) == (truth, len(truth), len(truth)), seed
        assert not (truth and puzzle.notes), seed
        for up_to in ("rotation", "symmetry"):
            orbits = {frozenset(orbit(each, rows, cols, up_to == "symmetry")) for each in truth}
            assert tw.count(puzzle, up_to=up_to) == len(orbits), seed
        solvable += len(truth) > 1
    assert solvable > 50


def framed_list(size, colors, seed):
    rng = random.Random(seed)

    def seams():
        return [[0, *rng.choices(range(1, colors + 1), k=size - 1), 0] for _ in range(size)]

    across, down = seams(), seams()
    cells = itertools.product(range(size), repeat=2)
    tiles = [f"{down[c][r]} {across[r][c + 1]} {down[c][r + 1]} {across[r][c]}" for r, c in cells]
    return "\n".join(sorted(tiles))


def test_a_plain_list_is_solved_and_drawn(cli):
    Path("tiles.txt").write_text(framed_list(4, 6, 1))
    edges = json.loads(cli("solve", "tiles.txt", "--json")[1])["edges"]
    assert [tile[0] for tile in edges[0]] == ["0"] * 4
    assert cli("solve", "tiles.txt", "--all", "--up-to", "rotation", "-o", "t.svg")[0] == 0
    assert Path("t.svg").read_text().count("<text") % 64 == 0


def test_a_hard_list_stops(cli):
    Path("tiles.txt").write_text(framed_list(12, 14, 1))
    assert cli("solve", "tiles.txt", "--time-limit", 0.2)[:2] == (3, "")


def test_a_stopped_count_up_to_symmetry_reports_only_what_it_kept():
    seen = []
    with pytest.raises(tw.Stopped) as stop:
        seen.extend(tw.solutions(tw.EdgePuzzle(FIVE, "9x9"), up_to="symmetry", time_limit=0.2))
    assert stop.value.count == len(seen)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('board = "2x2"\ntiles = ["aaaa"]\nrotat = true', "did you mean 'rotate'"),
        ('tiles = ["aaaa"]', "lacks `board`"),
        ('board = "2x2"\ntiles = ["aaaa", "aaa"]', "tile 1: 'aaa' is not four colors"),
        ('board = "2x2"\n[[tile]]\nedges = "aaaa"\ncount = 0', "its count"),
        ('board = "2x2"\ntiles = ["aaaa"]\n[[pin]]\ncell = [2, 0]\nedges = "aaaa"', "from 0 to 1"),
        (
            'board = "2x2"\ntiles = ["aaaa"]\n[[pin]]\ncell = [0, 0]\nedges = "aaab"',
            "no tile can lie",
        ),
        ('board = "2x2\n', "line 1"),
    ],
)
def test_bad_files(cli, text, message):
    Path("p.toml").write_text(text)
    status, _, err = cli("count", "p.toml")
    assert (status, "p.toml: " in err, message in err) == (2, True, True)


def test_solutions_fill_pages_of_the_chosen_paper(tmp_path):
    wide = tw.solve(tw.EdgePuzzle(["aaaa"] * 120, (6, 20)))
    tw.save([wide] * 5, tmp_path / "a.pdf", paper="letter")
    pages = PdfReader(tmp_path / "a.pdf").pages
    assert [page.mediabox[2:] for page in pages] == [[612, 792]] * 2
    assert sum(page.extract_text().count("a") for page in pages) == 5 * 6 * 20 * 4
