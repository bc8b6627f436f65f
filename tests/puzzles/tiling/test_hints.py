"""Hints, against the brute-force oracle."""

import random

import pytest
from support import tiling_oracle as oracle
from support.pacing import shorten_slices

import tilewright as tw
from tilewright._engine.puzzle import model_of
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._puzzles.tiling.positions import hint


def hint_for(puzzle, **limits):
    return hint(model_of(puzzle), Run(checked(**limits)))


@pytest.mark.parametrize("grid", oracle.GEOMETRY)
def test_hints_agree_with_brute_force(grid):
    verdicts = set()
    for seed in range(60):
        puzzle, rng = oracle.random_puzzle(grid, seed), random.Random(seed)
        every = oracle.tilings(puzzle)
        piece = rng.choice(puzzle["pieces"])
        anywhere = [(piece["name"], c) for c in oracle.placements(piece, puzzle["board"], grid)]
        source = rng.choice(every) if every and seed % 4 else anywhere[:1]
        source = sorted(source, key=lambda laid: sorted(laid[1]))
        position = set(rng.sample(source, rng.randint(0, len(source))))
        placed = [{"name": name, "cells": sorted(cells)} for name, cells in position]
        found = hint_for(tw.TilingPuzzle(**puzzle, placed=placed))
        ends = [tiling - position for tiling in every if position <= tiling]
        if not ends:
            assert found is None
        elif not all(ends):
            assert found.piece is None
        else:
            forced = frozenset.intersection(*ends)
            assert found.is_forced == bool(forced)
            laid = found.piece.name, frozenset(found.piece.cells)
            assert laid in (forced or frozenset.union(*ends))
        verdicts.add(found and (found.piece is None, found.is_forced))
    assert len(verdicts) == 4


def test_a_stop_is_no_verdict(monkeypatch):
    shorten_slices(monkeypatch.setattr)
    with pytest.raises(tw.Stopped):
        hint_for(tw.load("bedlam"), time_limit=0)
