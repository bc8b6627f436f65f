"""Colors as people write them meet as they were meant to."""

import pytest

import tilewright as tw

NINE = ["AbDC", "ABdc", "adcb", "ABDc", "CDba", "AcdB", "DdCB", "AacD", "ABcb"]


@pytest.mark.parametrize(
    ("upper", "lower"),
    [("{}-head", "{}-tail"), ("{}_top", "{}_bottom"), ("Head{}", "Tail{}"), ("{}+", "{}-")],
)
def test_named_halves_meet(upper, lower):
    animals = dict(zip("abcd", ["owl", "fox", "bee", "eel"], strict=True))
    tiles = [
        [(upper if c.isupper() else lower).format(animals[c.lower()]) for c in t] for t in NINE
    ]
    puzzle = tw.EdgePuzzle(tiles, "3x3", match="complement")
    assert (tw.count(puzzle), puzzle.notes) == (4, [])
    assert 'set match = "complement"' in tw.EdgePuzzle(tiles, "3x3").notes[0]


def test_colors_without_complements_get_a_note():
    puzzle = tw.EdgePuzzle(["red blue red red"] * 2, "1x2", match="complement")
    assert "no color has a complement" in puzzle.notes[0]
