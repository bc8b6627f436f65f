"""`up_to` for edge puzzles, against a plain backtracker whose layouts are sorted into classes."""

import random
from collections import Counter

import pytest

import tilewright as tw

MOST = 1500  # layouts


class TooManyError(Exception):
    pass


def turned(layout):
    return tuple(tuple(t[3] + t[:3] for t in row) for row in zip(*layout[::-1], strict=True))


def mirrored(layout):
    return tuple(tuple(t[0] + t[:0:-1] for t in row[::-1]) for row in layout)


def images(layout, turns, mirrors):
    found = {layout, mirrored(layout)} if mirrors else {layout}
    if mirrors and not turns:
        found |= {turned(turned(each)) for each in found}
    for _ in range(3 * turns):
        found |= set(map(turned, found))
    return frozenset(found)


def layouts(tiles, rows, cols, rotate, flip, border, wrap, match, pins):
    supply = Counter()
    for tile, copies in tiles.items():
        ways = frozenset(each[0][0] for each in images(((tile,),), rotate, flip))
        supply[ways] += 99 if copies == "any" else copies
    meets = str.swapcase if match == "complement" else str
    down, across = wrap in (True, "vertical"), wrap in (True, "horizontal")
    at, found = {}, set()

    def fits(r, c, side):
        y, x = r + (-1, 0, 1, 0)[side], c + (0, 1, 0, -1)[side]
        y, x = y % rows if down else y, x % cols if across else x
        if not (0 <= y < rows and 0 <= x < cols):
            return border is None or at[r, c][side] == border
        return (y, x) not in at or meets(at[y, x][side - 2]) == at[r, c][side]

    def lay(place):
        if place == rows * cols:
            found.add(tuple(tuple(at[r, c] for c in range(cols)) for r in range(rows)))
            if len(found) > MOST:
                raise TooManyError
            return
        cell = divmod(place, cols)
        for ways in +supply:
            supply[ways] -= 1
            for at[cell] in ways:
                if pins.get(cell, at[cell]) == at[cell] and all(fits(*cell, k) for k in range(4)):
                    lay(place + 1)
            del at[cell]
            supply[ways] += 1

    lay(0)
    return found


def random_puzzle(rng, feature):
    rows, cols = rng.choice([(1, 2), (1, 4), (2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (3, 3)])
    match = "complement" if feature == "complement" or rng.random() < 0.15 else "same"
    colors = rng.choice(["aA", "aAaAbB"] if match == "complement" else ["ab", "aab", "aaabc"])
    tiles = {"".join(rng.choices(colors, k=4)): rng.choice([1, 2, 3, 4, "any"]) for _ in range(3)}
    if feature == "exact supply":
        tiles = Counter(rng.choices(list(tiles), k=rows * cols))
    cell = rng.choice([(rows // 2, cols // 2), (rng.randrange(rows), rng.randrange(cols))])
    is_pinned = feature == "pins" or rng.random() < 0.1
    wraps = {"torus": [True], "one-way wrap": ["horizontal", "vertical"]}
    settings = {
        "rotate": feature != "no turns" and rng.random() < 0.9,
        "flip": feature == "flip" or rng.random() < 0.3,
        "border": "a" if feature == "border" else None,
        "wrap": rng.choice(wraps.get(feature, [False] * 5 + [True, "horizontal", "vertical"])),
        "match": match,
        "pins": {cell: next(iter(tiles))} if is_pinned else {},
    }
    return dict(tiles), rows, cols, settings


@pytest.mark.parametrize(
    "feature",
    ["exact supply", "flip", "no turns", "torus", "one-way wrap", "pins", "complement", "border"],
)
def test_classes_agree_with_brute_force(feature):
    merged = symmetric = 0
    for seed in range(60):
        tiles, rows, cols, settings = random_puzzle(random.Random(f"{feature} {seed}"), feature)
        try:
            truth = layouts(tiles, rows, cols, **settings)
        except TooManyError:
            continue
        puzzle = tw.EdgePuzzle(tiles, (rows, cols), **settings)
        assert tw.count(puzzle) == len(truth), seed
        for up_to, mirrors in (("rotation", False), ("symmetry", True)):
            class_of = {each: images(each, True, mirrors) for each in truth}
            classes = Counter(set(class_of.values()))
            for method in ("search", "memo"):
                assert tw.count(puzzle, up_to=up_to, method=method) == len(classes), seed
            listed = (t.edges for t in tw.solutions(puzzle, up_to=up_to))
            listed = (tuple(tuple(map("".join, row)) for row in edges) for edges in listed)
            assert Counter(map(class_of.get, listed)) == classes, seed
        merged += len(classes) < len(truth)
        symmetric += any(len(each) < 8 for each in classes)
    assert merged >= 5 and symmetric >= 3
