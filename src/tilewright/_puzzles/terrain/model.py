"""A map to be laid, for the verbs."""

from collections.abc import Mapping
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from tilewright._engine.model import Check, Listing, Model
from tilewright._engine.running.chance import SeededRandom, choose_seed
from tilewright._engine.running.run import Run
from tilewright._errors import InputError, Stopped, listed, plural, quote, suggestion, whole_number
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.conflict_text import Conflict, describe, name_cells
from tilewright._puzzles.terrain.conflicts import MOST_CONFLICTS, Core, CoreFinder
from tilewright._puzzles.terrain.drafting import Preference
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.laying import Laying
from tilewright._puzzles.terrain.learning import Learner
from tilewright._puzzles.terrain.narrowing import Narrowing
from tilewright._puzzles.terrain.painting import MAX_SIDE, Cell, Painting
from tilewright._puzzles.terrain.patches import Steering
from tilewright._puzzles.terrain.regions import Regions
from tilewright._puzzles.terrain.seams import BadSeams
from tilewright._puzzles.terrain.tileset import (
    USED_SLOTS,
    Pattern,
    Tileset,
    Variant,
    WangSet,
    called,
)
from tilewright._puzzles.terrain.windows import NoRoom

_SHARE_TOLERANCE = 0.03  # A share that is further off gets a note.


class MapModel(Model[TileMap]):
    """The settings are those of `TileFill`. Once `solve` finds no map, `conflicts` tell why."""

    noun = "map"

    def __init__(
        self, painting: Painting, tileset: Tileset, shares: Any, patch: Any, wrap: Any
    ) -> None:
        self._tileset = tileset
        self.painting, self._terrain = painting, painting.terrain
        self._shares = _read_shares(shares or {}, painting.terrain)
        self._patch = None if patch is None else whole_number(patch, "the patch size", 1, MAX_SIDE)
        self.lattice = Lattice(painting.layout, painting.box[2:], self._terrain.slots, wrap)
        self._labels, self._is_painted = painting.labels()
        self._is_empty = painting.gids.ravel() == 0
        self._variants: dict[Pattern, list[Variant]] = {}
        for variant in painting.tiles.variants(self._terrain):
            self._variants.setdefault(variant.pattern, []).append(variant)
        self._patterns = np.array(list(self._variants), int).reshape(-1, len(self._terrain.slots))
        self.conflicts: list[Conflict] | None = None  # None until it is known whether there are any
        self._blamed = np.zeros(0, int)  # the painted cells of those

    @property
    def notes(self) -> list[str]:
        """The reasons why there is no map, as far as they show without a search."""
        if self.conflicts is None:
            self._narrow(int, MOST_CONFLICTS)
        return [conflict.text for conflict in self.conflicts or []]

    def in_the_way(self) -> list[Cell]:
        """List the painted cells of the conflicts, but for pins."""
        return list(map(self.painting.cell, np.setdiff1d(self._blamed, self.painting.pins)))

    def solve(self, run: Run) -> list[TileMap]:
        return self.complete(run, MOST_CONFLICTS)

    def complete(self, run: Run, most_conflicts: int) -> list[TileMap]:
        if run.settings.method == "cpsat":
            raise InputError("maps are not laid with the method cpsat")
        if (narrowing := self._narrow(run.check, most_conflicts)) is None:
            return []
        seed = choose_seed() if run.settings.seed is None else run.settings.seed
        chance, gids = SeededRandom(seed, "fill"), self.painting.gids.ravel().copy()
        labels, stop = self._labels.copy(), None
        if self._is_empty.any():
            try:
                laid, stop = self._lay(narrowing, seed, chance, run)
            except NoRoom as failure:
                finder = CoreFinder(narrowing, self._is_empty, self._is_painted, run.check)
                self._explain(finder.within(failure.cells, failure.center))
                return []
            gids[self._is_empty] = self._drawn(laid, chance)
            labels[self._is_empty] = self._patterns[laid]
        rows = tuple(map(tuple, gids.reshape(self.lattice.size).tolist()))
        has_labels = self._is_empty | self._is_painted
        notes = self._painting_notes() + self._seam_notes(labels, has_labels)
        notes += self._share_notes(labels[has_labels], stop)
        found = [TileMap(rows, seed, self._tileset, tuple(notes), self.painting)]
        if stop is not None:  # A faster machine would have gone on, so this is not the answer.
            stop.best = found
            raise stop
        return found

    def listing(self, run: Run, limit: int) -> Listing[TileMap]:
        raise InputError("maps are not listed or counted: `solve` lays another for each seed")

    @cached_property
    def _old_seams(self) -> BadSeams:
        return BadSeams(self.painting, self.lattice, self._labels, self._is_painted)

    def _narrow(self, check: Check, most_conflicts: int) -> Narrowing | None:
        """Draw what follows from the painting. Return None if that is a conflict."""
        if not self._variants and self._is_empty.any():
            lack = f"{quote(self._terrain.name)} has no tile with a probability above 0"
            self.conflicts = [Conflict([], [], lack)]
            return None
        # A bad seam is the artist's own, and stays, unless it is a pin or the wrap that makes it.
        pairs = self._old_seams.pairs
        if self.painting.layer is not None:
            is_pinned = np.isin(pairs, self.painting.pins).any(axis=1)
            pairs = pairs[is_pinned | self.lattice.are_apart(pairs)]
        if len(pairs):
            self._explain([Core(pair, pair[:0]) for pair in pairs[:most_conflicts]])
            return None
        narrowing = Narrowing(self.lattice, self._patterns, self._labels, self._old_seams.leeway())
        empty, painted = np.flatnonzero(self._is_empty), np.flatnonzero(self._is_painted)
        if len(dead := narrowing.narrow(empty, painted, check)):
            finder = CoreFinder(narrowing, self._is_empty, self._is_painted, check)
            self._explain(finder.around_dead(dead, most_conflicts))
            return None
        self.conflicts = self.conflicts or []
        return narrowing

    def _lay(
        self, narrowing: Narrowing, seed: int, chance: SeededRandom, run: Run
    ) -> tuple[Ints, Stopped | None]:
        """Give the patterns, and what cut short the search for better shares."""
        learner, bands = Learner(narrowing), self.lattice.bands(self._is_painted)

        def lay(preference: Preference, check: Check = int) -> Ints:
            def report(done: float) -> None:
                run.check(0, lambda: done)
                check()

            return Laying(narrowing, learner, self._is_empty, preference, chance).lay(bands, report)

        weights = np.array([sum(v.weight for v in each) for each in self._variants.values()])
        # Painted ground comes in patches. Edge sets are roads and walls, which do not.
        is_ground = self.painting.layer is not None and self._terrain.slots != USED_SLOTS["edge"]
        if not (self._shares or self._patch or is_ground):
            return lay(Regions(narrowing, weights, chance)), None
        odds = np.array([probability for _, probability in self._terrain.colors])
        weights /= odds[self._patterns].prod(axis=1)
        given = self._is_empty, self._is_painted, weights, odds, self._shares, seed
        steering = Steering(narrowing, *given)
        return steering.best(lay, self._patch, run.check), steering.stop

    def _drawn(self, laid: Ints, chance: SeededRandom) -> Ints:
        """Tiles of one pattern are interchangeable, so each cell draws its own."""
        gids, order = np.zeros(len(laid), np.int64), np.argsort(laid, kind="stable")
        groups = np.split(order, np.cumsum(np.bincount(laid, minlength=len(self._variants)))[:-1])
        for cells, variants in zip(groups, self._variants.values(), strict=True):
            running = np.cumsum([variant.weight for variant in variants])
            drawn = np.searchsorted(
                running[:-1], chance.fractions(len(cells)) * running[-1], "right"
            )
            gids[cells] = np.array([variant.gid for variant in variants])[drawn]
        return gids + self.painting.first_gid - 1

    def _painting_notes(self) -> list[str]:
        notes, name = [], quote(self._terrain.name)
        if self.painting.layer and not self._is_empty.any():
            notes.append(f"the layer {quote(self.painting.layer.path)} has no empty cell")
            if self.painting.layer.chunks is not None:
                notes[-1] += " within its painted bounds; a --clear rectangle can widen them"
        elif others := int((~self._is_empty & ~self._is_painted).sum()):
            notes.append(
                f"kept {plural(others, 'tile')} without labels in {name}, which fit anything"
            )
        return notes

    def _seam_notes(self, labels: Ints, has_labels: Ints) -> list[str]:
        if not (old := len(self._old_seams)):
            return []
        first = next(iter(self._old_seams)).describe(self.painting)
        notes = [f"kept {plural(old, 'bad seam')} between painted tiles: {first}"]
        notes[0] += "; `tilewright seams` lists the rest" * (old > 1)
        pairs = BadSeams(self.painting, self.lattice, labels, has_labels).pairs
        if len(cells := np.unique(pairs[self._is_empty[pairs]])):
            names = name_cells(list(map(self.painting.cell, cells)))
            notes.append(
                f"no tile can fit both sides where a bad seam ends, so it goes on at {names}; "
                "`tilewright fill --mend` replaces the painted tiles at fault"
            )
        return notes

    def _share_notes(self, labels: Ints, stop: Stopped | None) -> list[str]:
        counts = np.bincount(labels.ravel(), minlength=len(self._terrain.colors))
        got = counts / max(1, counts.sum())
        causes = ["these tiles", *["the painting"] * bool(self._is_painted.any())]
        causes += ["this patch size"] * (self._patch is not None)
        how = f"with {listed(causes)}" if stop is None else "before the search stopped at a limit"
        return [
            f"the share of {quote(self._terrain.colors[color][0])} is {got[color]:.2f}, "
            f"the nearest to {share:g} that was found {how}"
            + "; no tile of it has a probability above 0"
            * (color not in self._patterns)
            for color, share in self._shares.items()
            if abs(got[color] - share) > _SHARE_TOLERANCE or stop is not None
        ]

    def _explain(self, cores: list[Core]) -> None:
        given = self.painting, self.lattice, self._labels, list(self._variants)
        self.conflicts = [describe(core, *given) for core in cores]
        self._blamed = np.array([cell for core in cores for cell in core.painted], int)


def _read_shares(shares: Any, terrain: WangSet) -> dict[int, float]:
    if not isinstance(shares, Mapping):
        raise InputError(f"shares are a dict of terrain -> share, not {quote(shares)}")
    names = [name for name, _ in terrain.colors]
    found: dict[int, float] = {}
    for name, share in shares.items():
        colors = called(name, [(each, color) for color, each in enumerate(names)])
        if not colors:
            hint = suggestion(name, names) or f"; it has {', '.join(map(quote, names[1:]))}"
            raise InputError(f"{quote(terrain.name)} has no terrain {quote(name)}{hint}")
        if len(colors := [color for color in colors if color] or colors) > 1:
            raise InputError(f"{quote(terrain.name)} has several terrains called {quote(name)}")
        if not isinstance(share, Real) or not 0 <= float(share) <= 1:
            raise InputError(f"the share of {quote(name)} must be from 0 to 1, not {quote(share)}")
        if colors[0] in found:
            raise InputError(f"the share of {quote(name)} is given twice")
        found[colors[0]] = float(share)
    if (total := sum(found.values())) > 1.02:  # Thirds and sixths may be rounded up.
        raise InputError(f"the shares add up to {total:g}, which is more than 1")
    return dict(sorted(found.items()))
