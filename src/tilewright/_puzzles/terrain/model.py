"""A map to be laid, for the verbs."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from tilewright._engine.model import Listing, Model
from tilewright._engine.running.chance import SeededRandom, choose_seed
from tilewright._engine.running.run import Run
from tilewright._errors import InputError, quote
from tilewright._grids.seams import describe_missing, missing_pattern
from tilewright._grids.sizes import read_position, read_size
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.laying import OUTSIDE, UNLAID, Terrain
from tilewright._puzzles.terrain.tileset import SLOTS, Pattern, Tileset, Variant, tiles_of

MAX_SIDE = 1000

_EXPLAINED_REACH = 3  # cells around each pin, and from the corner, in which causes are sought


class MapModel(Model[TileMap]):
    """The arguments are those of `TileFill`."""

    noun = "map"

    def __init__(self, tileset: Tileset, size: Any, wangset: str | None, pins: Any) -> None:
        if not isinstance(tileset, Tileset):
            raise InputError(f"expected a Tileset, which `load` reads, not {quote(tileset)}")
        if pins is not None and not isinstance(pins, Mapping):
            raise InputError(f"pins are a dict of (row, col) -> GID, not {quote(pins)}")
        first = tiles_of(tileset)
        self._tiles, self._terrain = first.owner(wangset), first.set_named(wangset)
        self._shown = tileset if self._tiles is first else Tileset(self._tiles.name, self._tiles)
        self._size = read_size(size, MAX_SIDE)
        self._squares = self._tiles.layout.squares(self._size)
        self._pins = {
            read_position(cell, *self._size): self._tiles.pinned(self._terrain, gid)
            for cell, gid in (pins or {}).items()
        }
        self._variants: dict[Pattern, list[Variant]] = {}
        for variant in self._tiles.variants(self._terrain):
            self._variants.setdefault(variant.pattern, []).append(variant)

    @property
    def notes(self) -> list[str]:
        """A plain reason why there is no map, if one shows."""
        if not self._variants and len(self._pins) < self._size[0] * self._size[1]:
            return [f"{quote(self._terrain.name)} has no tile with a probability above 0"]
        reach = range(-_EXPLAINED_REACH, _EXPLAINED_REACH + 1)
        centers = [*self._pins, (_EXPLAINED_REACH, _EXPLAINED_REACH)]
        near = {(y + a, x + b) for y, x in centers for a, b in itertools.product(reach, reach)}
        steps = [SLOTS[slot] for slot in self._terrain.slots]
        rows, cols = self._squares
        seams = {
            (y, x): [(2 * rows.item(y, x) + a, 2 * cols.item(y, x) + b) for a, b in steps]
            for y, x in sorted(near)
            if 0 <= y < self._size[0] and 0 <= x < self._size[1]
        }
        pinned = {cell: variant.pattern for cell, variant in self._pins.items()}
        if not (missing := missing_pattern(seams, list(self._variants), pinned, {})):
            return []
        cell, needs = missing
        return [describe_missing(cell, self._terrain.named(needs), cell in self._pins)]

    def solve(self, run: Run) -> list[TileMap]:
        if run.settings.method == "cpsat":
            raise InputError("maps are not laid with the method cpsat")
        if self.notes:
            return []
        seed = choose_seed() if run.settings.seed is None else run.settings.seed
        chance = SeededRandom(seed, "fill")
        patterns = list(dict.fromkeys([*self._variants, *(v.pattern for v in self._pins.values())]))
        weights = [sum(v.weight for v in self._variants.get(pattern, ())) for pattern in patterns]
        pins = np.full(self._size, UNLAID)
        for cell, variant in self._pins.items():
            pins[cell] = patterns.index(variant.pattern)
        grid = np.full([each.max() + 1 for each in self._squares], OUTSIDE)
        grid[self._squares] = pins
        terrain = Terrain(np.array(patterns), np.array(weights), self._terrain.slots, grid, chance)
        if not terrain.lay(run):
            return []

        # Tiles of one pattern are interchangeable, so each cell draws its own.
        laid, gids = terrain.laid[self._squares], np.zeros(self._size, np.int64)
        for number, variants in enumerate(self._variants.values()):
            here, running = laid == number, np.cumsum([v.weight for v in variants])
            draws = chance.fractions(here.sum()) * running[-1]
            drawn = np.searchsorted(running[:-1], draws, "right")
            gids[here] = np.array([variant.gid for variant in variants])[drawn]
        for cell, variant in self._pins.items():
            gids[cell] = variant.gid
        return [TileMap(tuple(map(tuple, gids.tolist())), seed, self._shown)]

    def listing(self, run: Run, limit: int) -> Listing[TileMap]:
        raise InputError("maps are not listed or counted: `solve` lays another for each seed")
