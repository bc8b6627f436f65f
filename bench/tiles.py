"""Repairing a huge tile, and filling maps."""

import itertools
import json
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tilewright as tw
from bench import table
from bench.solvers import timed
from tilewright._puzzles.terrain.tileset import tiles_of

_SEEDS = 10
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


def _islands(path: Path) -> Path:
    """Write a corner set in which three terrains each border only on a fourth."""
    corners = {c for other in (2, 3, 4) for c in itertools.product((1, other), repeat=4)}
    kept = sorted(c for c in corners if c[:2] != c[2:] or c[0] == c[1])
    wangtiles = [
        {"tileid": k, "wangid": [slot for corner in c for slot in (0, corner)]}
        for k, c in enumerate(kept)
    ]
    wangset = {"name": "islands", "type": "corner", "colors": [{}] * 4, "wangtiles": wangtiles}
    path.write_text(json.dumps({"tilewidth": 8, "tileheight": 8, "wangsets": [wangset]}))
    return path


def _fill(tileset: Any, name: str, seed: int) -> float:
    start = time.perf_counter()
    laid = tw.solve(tw.TileFill(tileset, (100, 100), wangset=name), seed=seed)
    seconds = time.perf_counter() - start
    if laid is None or broken_seams(laid.tiles, tiles_of(tileset).set_named(name).wangids):
        raise SystemExit(f"{name}, seed {seed}: the map is wrong")
    return seconds


def run(folder: Path, tilesets: list[Path]) -> None:
    table.heading("Repairing a tile with one blank side", ["cells a side", "uncolored", "seconds"])
    for side in (512, 4096):
        timing = timed(partial(tw.TileMatch().uncolor, ["X" * side] * (side - 1) + ["-" * side]))
        table.row(
            side, table.checked("tile", [timing.count, 3 * side - 4]), f"{timing.seconds:.2f}"
        )

    table.heading(f"Filling 100x100, over {_SEEDS} seeds", ["terrain set", "worst, s"])
    for tileset in map(tw.load, tilesets or [_islands(folder / "islands.tsj")]):
        for name in tileset.wangsets:
            tw.solve(tw.TileFill(tileset, (1, 1), wangset=name))
            table.row(name, f"{max(_fill(tileset, name, seed) for seed in range(_SEEDS)):.2f}")
