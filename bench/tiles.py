"""Repairing a huge tile, and filling maps."""

import itertools
import json
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import tilewright as tw
from bench import table
from bench.solvers import timed
from tilewright._puzzles.terrain.tileset import tiles_of

_SEEDS = 10
_SEEDS_BY_SIDE = {100: _SEEDS, 300: 5, 1000: 1}
_REPEATS = 5
_PAINTED = (0.5, 0.25, 0.05, 0.02)  # parts of a map, in random cells
_SHARES = (0.1, 0.4, 0.8)
_BORDERS = {
    "islands": [(1, 2), (1, 3), (1, 4)],
    "pairs": list(itertools.combinations((1, 2, 3, 4), 2)),
    "rectangles": [(1, 2)],
    "nested": [(1, 2), (2, 3), (3, 4)],
}
# Slots are numbered clockwise from the top edge.
_MIRROR_SLOTS = {0x20000000: 6, 0x80000000: 8, 0x40000000: 4}


def laid_wangid(wangid: Sequence[int], gid: int) -> list[int]:
    """Apply a GID's flips, in Tiled's order. This shares no code with the product."""
    slots = list(wangid)
    for bit, pivot in _MIRROR_SLOTS.items():
        slots = [slots[(pivot - k) % 8] for k in range(8)] if gid & bit else slots
    return slots


def broken_seams(tiles: Sequence[Sequence[int]], wangids: dict[int, tuple[int, ...]]) -> int:
    laid = [[laid_wangid(wangids[(gid & 0xFFFFFFF) - 1], gid) for gid in row] for row in tiles]
    across = (pair for row in laid for pair in itertools.pairwise(row))
    down = (pair for col in zip(*laid, strict=True) for pair in itertools.pairwise(col))
    return sum(a[1:4] != b[7:4:-1] for a, b in across) + sum(
        a[5:2:-1] != [b[7], b[0], b[1]] for a, b in down
    )


def corner_set(folder: Path, name: str) -> Path:
    """Write a set with a tile for each border. Rectangles have no inner corners."""
    has_inner_corners = name in ("islands", "pairs")
    kept = {
        c
        for outer, inner in _BORDERS[name]
        for c in itertools.product((outer, inner), repeat=4)
        if (c[:2] != c[2:] or c[0] == c[1]) and (has_inner_corners or c.count(outer) != 1)
    }
    return _write_set(folder, name, sorted(kept))


def _random_set(folder: Path) -> Path:
    """Write a set of three terrains with a random half of the tiles, which takes a real search."""
    chance, every = np.random.default_rng(1), itertools.product((1, 2, 3), repeat=4)
    kept = [c for c in every if len(set(c)) == 1 or chance.random() < 0.5]
    return _write_set(folder, "random", kept)


def _pipes(folder: Path) -> Path:
    """Write a set in which a pipe crosses exactly two edges of each tile."""
    kept = [e for e in itertools.product((1, 2), repeat=4) if e.count(2) == 2]
    return _write_set(folder, "pipes", kept, "edge")


def _write_set(folder: Path, name: str, kept: list[tuple[int, ...]], kind: str = "corner") -> Path:
    wangids = np.zeros((len(kept), 8), int)
    wangids[:, int(kind == "corner") :: 2] = kept
    wangtiles = [{"tileid": k, "wangid": its} for k, its in enumerate(wangids.tolist())]
    colors = [{"name": f"terrain {k}"} for k in range(1, 1 + max(kept[-1]))]
    wangset = {"name": name, "type": kind, "colors": colors, "wangtiles": wangtiles}
    path = folder / f"{name}.tsj"
    path.write_text(json.dumps({"tilewidth": 8, "tileheight": 8, "wangsets": [wangset]}))
    return path


def _fill(tileset: Any, name: str, seed: int) -> float:
    start = time.process_time()
    laid = tw.solve(tw.TileFill(tileset, (100, 100), wangset=name), seed=seed)
    seconds = time.process_time() - start
    if laid is None or broken_seams(laid.tiles, tiles_of(tileset).set_named(name).wangids):
        raise SystemExit(f"{name}, seed {seed}: the map is wrong")
    return seconds


def _timed_fill(source: Path, target: Path, seed: int, size: str | None = None) -> float:
    start = time.process_time()
    tw.save(tw.solve(tw.TileFill(tw.load(source), size), seed=seed), target)
    return time.process_time() - start


def _gids(path: Path) -> Any:
    layer = json.loads(path.read_text())["layers"][0]
    return np.reshape(layer["data"], (layer["height"], layer["width"]))


def _paintings(folder: Path, path: Path, side: int, seed: int) -> tuple[float, list[float]]:
    """Lay a new map, erase parts of it, and complete each. Give its seconds, and their ratios."""
    source, target = folder / "painted.tmj", folder / "filled.tmj"
    new = partial(_timed_fill, path, target, seed, f"{side}x{side}")
    blanks, whole, terrain = [new()], _gids(target), tiles_of(tw.load(path)).sets[0]
    tilesets = [{"firstgid": 1, "source": str(path.absolute())}]
    chance, ratios = np.random.default_rng(seed).random((side, side)), []
    for is_kept in (np.indices(whole.shape)[1] < side // 2, *(chance < its for its in _PAINTED)):
        layer = {"type": "tilelayer", "width": side, "height": side}
        layer["data"] = (whole * is_kept).ravel().tolist()
        source.write_text(json.dumps({"tilesets": tilesets, "layers": [layer]}))
        # In turn, so that a slow spell of the machine falls on both.
        pairs = [(new(), _timed_fill(source, target, seed + 1)) for _ in range(_REPEATS)]
        laid = _gids(target)
        if (laid != whole)[is_kept].any() or broken_seams(laid.tolist(), terrain.wangids):
            raise SystemExit(f"{terrain.name}, {side}x{side}: the map is wrong")
        blanks += [blank for blank, _ in pairs]
        ratios.append(float(np.median([painted / blank for blank, painted in pairs])))
    return float(np.median(blanks)), ratios


def _share(tileset: Any, name: str, color: int, share: float) -> tuple[float, float]:
    """Give how far a share is off, and the seconds."""
    terrain, start = tiles_of(tileset).set_named(name), time.process_time()
    shares = {terrain.colors[color][0]: share}
    laid = tw.solve(tw.TileFill(tileset, (100, 100), wangset=name, shares=shares), seed=1)
    seconds = time.process_time() - start
    assert laid is not None
    gids = itertools.chain(*laid.tiles)
    labels = np.array([laid_wangid(terrain.wangids[(gid & 0xFFFFFFF) - 1], gid) for gid in gids])
    return abs((labels[:, terrain.slots] == color).mean() - share), seconds


def run(folder: Path, tilesets: list[Path]) -> None:
    table.heading("Repairing a tile with one blank side", ["cells a side", "uncolored", "seconds"])
    for side in (512, 4096):
        timing = timed(partial(tw.TileMatch().uncolor, ["X" * side] * (side - 1) + ["-" * side]))
        table.row(
            side, table.checked("tile", [timing.count, 3 * side - 4]), f"{timing.seconds:.2f}"
        )

    table.heading(f"Filling 100x100, over {_SEEDS} seeds", ["terrain set", "worst, s"])
    tilesets = [*(tilesets or [corner_set(folder, "islands")]), corner_set(folder, "rectangles")]
    for tileset in map(tw.load, tilesets):
        for name in tileset.wangsets:
            tw.solve(tw.TileFill(tileset, (1, 1), wangset=name))
            table.row(name, f"{max(_fill(tileset, name, seed) for seed in range(_SEEDS)):.2f}")

    columns = ["terrain set", "cells a side", "blank, s", "µs a cell"]
    columns += ["left half painted", *(f"random {part:.0%}" for part in _PAINTED)]
    title = "Filling around a painting, in times a blank map's time: median (worst) over seeds"
    table.heading(title, columns)
    easy = [*tilesets, corner_set(folder, "nested")]
    hard = [_random_set(folder), _pipes(folder), corner_set(folder, "pairs")]
    cases = itertools.product(easy, _SEEDS_BY_SIDE.items())
    for path, (side, seeds) in [*cases, *((path, (100, _SEEDS)) for path in hard)]:
        runs = [_paintings(folder, path, side, 1 + seed) for seed in range(seeds)]
        blank, ratios = np.median([run[0] for run in runs]), np.array([run[1] for run in runs])
        figures = (f"{np.median(its):.2f} ({its.max():.2f})" for its in ratios.T)
        table.row(path.stem, side, f"{blank:.3f}", f"{blank / side**2 * 1e6:.1f}", *figures)

    title = f"Each terrain at shares of {', '.join(map(str, _SHARES))}, on 100x100"
    table.heading(title, ["terrain set", "worst miss, points", "worst, s"])
    for tileset in map(tw.load, tilesets):
        for terrain in tiles_of(tileset).sets:
            wishes = itertools.product(range(1, len(terrain.colors)), _SHARES)
            off, seconds = np.max([_share(tileset, terrain.name, *wish) for wish in wishes], axis=0)
            table.row(terrain.name, f"{100 * off:.1f}", f"{seconds:.2f}")
