"""Limits hold for progress reports, and for models that are not yet built."""

import pytest
from support.oracle import queens

import tilewright as tw


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("limit", [50, 30_000])
def test_progress_never_passes_the_limit(limit, threads):
    reports = []
    listed = tw.solutions(queens(13), limit=limit, threads=threads, progress=reports.append)
    assert len(list(listed)) == reports[-1].count == max(r.count for r in reports) == limit


@pytest.mark.parametrize(
    "puzzle",
    [
        lambda: tw.TilingPuzzle("300x300", "pentominoes", count="any"),
        lambda: tw.EdgePuzzle(dict.fromkeys(["abcd", "abdc", "acbd"], "any"), "200x200", flip=True),
    ],
)
@pytest.mark.parametrize("verb", [tw.solve, tw.count])
def test_a_model_that_passes_the_memory_limit_is_not_built(puzzle, verb):
    with pytest.raises(tw.Stopped, match="more than the memory limit of 300M leaves"):
        verb(puzzle(), memory_limit="300M")
