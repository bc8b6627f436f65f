"""Sizes as people write them."""

import pytest

import tilewright as tw


@pytest.mark.parametrize(
    "size", ["4*4", "4 × 4", "4 X 4", "4 by 4", "４ｘ４", "4\xa0x\xa04", (4, 4)]
)
def test_every_size_has_one_grammar(size):
    assert tw.count(tw.TilingPuzzle(size, "dominoes", count="any")) == 36
    assert len(tw.solve(tw.EdgePuzzle({"aaaa": "any"}, size)).edges) == 4
    assert len(tw.solve(tw.WordSearch(["cat"], size), seed=0).grid) == 4
