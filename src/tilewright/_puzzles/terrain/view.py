"""The map view's actions. Each request brings the map's files, and cells are numbered by rows."""

import io
import re
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import Element

import numpy as np

import tilewright as tw
from tilewright._draw.marks import PALETTE
from tilewright._engine.puzzle import model_of
from tilewright._errors import InputError, plural, quote, whole_number
from tilewright._front import transfer
from tilewright._front.fields import Json, check_at_most, get, get_or_none
from tilewright._front.jobs import Action, Job, Tab
from tilewright._puzzles.terrain import tiled_writer
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.model import MapModel
from tilewright._puzzles.terrain.painting import Painting, blank, painted
from tilewright._puzzles.terrain.picture import draw_map
from tilewright._puzzles.terrain.tiled_layers import Layer, tile_layers
from tilewright._puzzles.terrain.tileset import Tiles
from tilewright._puzzles.terrain.view_files import FILE_BYTES, Lacking, Uploads

REQUEST_BYTES = 2 * FILE_BYTES

_SECONDS = 60.0
_MOST_CELLS = 20_000
_MOST_PIXELS = 1 << 27
_SHOWN_SIDE = 2500  # pixels, above which the picture for the screen is reduced
_MOST_RINGS = 4  # of tiles around the paint that may be replaced


def _start(request: Json) -> tuple[Uploads, Tiles, Painting]:
    uploads = Uploads(request)
    tiles, wangset = uploads.tileset(), get_or_none(request, "wangset", str)
    if tiles.map is None:
        start = blank(tiles, get(request, "size", str), wangset)
    else:
        start = painted(tiles, get_or_none(request, "layer", str), wangset)
    check_at_most(start.gids.size, _MOST_CELLS, "cells in a map")
    width, height = start.layout.pixels((start.box.rows, start.box.cols))[2]
    check_at_most(width * height, _MOST_PIXELS, "pixels in a map's picture")
    if start.layout.orientation == "oblique":
        raise InputError("the page cannot draw an oblique map, but the command line fills it")
    if min(start.layout.cell_size) < 1:
        raise InputError(f"{uploads.name}: its cells have no size")
    return uploads, tiles, start


def _work(request: Json) -> tuple[Uploads, Painting]:
    uploads, _, start = _start(request)
    gids = [whole_number(gid, "a GID", 0, 2**32 - 1) for gid in get(request, "tiles", list)]
    if len(gids) != start.gids.size:
        raise InputError(f"the map has {plural(start.gids.size, 'cell')}, not {len(gids):,}")
    return uploads, replace(start, gids=np.array(gids, np.int64).reshape(start.gids.shape))


def _open(job: Job) -> Json:
    """Describe a map, or list the files that it still lacks."""
    try:
        uploads, tiles, start = _start(job.request)
        layers = tile_layers(tiles.map) if tiles.map else []
        shown = [each.cells(start.box) for each in layers if each.look()[0] > 0]
        owners = {tiles.map.owner(g) for g in np.unique(shown).tolist() if g and tiles.map}
        uploads.require({start.tiles, *owners})
        if None in owners:
            raise InputError(next(iter(tiles.unread), f"{uploads.name}: a tile has no tileset"))
    except Lacking as lack:
        return {"name": Uploads(job.request).name, "missing": lack.names}
    names = _layer_names(layers)
    own = (
        name for name, each in names.items() if start.layer and each.content == start.layer.content
    )
    return _geometry(start) | {
        "name": uploads.name,
        "isNew": start.layer is None,
        "formats": _formats(start),
        "layers": list(names),
        "layer": next(own, None),
        "wangsets": tiles.wangsets,
        "wangset": start.terrain.name,
        "terrains": _terrains(start),
        "tiles": start.gids.ravel().tolist(),
        "notes": [f"skipped a tileset: {reason}" for reason in tiles.unread],
    }


def _layer_names(layers: list[Layer]) -> dict[str, Layer]:
    paths = [each.path for each in layers]
    return {
        each.path if paths.count(each.path) == 1 else f"#{each.lineage[-1].get('id')}": each
        for each in layers
    }


def _terrains(start: Painting) -> list[Json]:
    swatches = (re.fullmatch(r"#(?:\w\w)?([0-9a-fA-F]{6})", s) for s in start.terrain.swatches)
    return [
        {"name": name, "color": f"#{swatch[1]}" if swatch else PALETTE[k % len(PALETTE)]}
        for k, ((name, _), swatch) in enumerate(zip(start.terrain.colors, swatches, strict=True))
    ]


def _geometry(start: Painting) -> Json:
    layout, shape = start.layout, (start.box.rows, start.box.cols)
    (left, bottom, size), (width, height) = layout.pixels(shape), layout.cell_size
    _, right, down = start.layer.look() if start.layer else (1, 0, 0)
    centers = np.stack([left + width / 2 + right, bottom - height / 2 + down], axis=-1)
    return {
        "box": start.box._asdict(),
        "size": size,
        "cell": layout.cell_size,
        "centers": centers.reshape(-1, 2).tolist(),
        "squares": np.stack(layout.squares(shape), axis=-1).reshape(-1, 2).tolist(),
        "outline": _outline(layout),
    }


def _outline(layout: MapLayout) -> list[tuple[float, float]]:
    """Go around a cell, from its center. A rectangle, a diamond and a hexagon are all octagons."""
    x, y = (side / 2 for side in layout.cell_size)
    flat = layout.hex_side / 2 if layout.orientation == "hexagonal" else 0
    flat_x, flat_y = (flat, 0.0) if layout.stagger_axis == "x" else (0.0, flat)
    if not layout.is_slanted:
        flat_x, flat_y = x, y
    half = [(flat_x, -y), (x, -flat_y), (x, flat_y), (flat_x, y)]
    return list(dict.fromkeys(half + [(-across, -down) for across, down in half]))


def _draw(job: Job) -> Json:
    image = draw_map(_work(job.request)[1])
    return _png(image.reduce(-(-max(image.size) // _SHOWN_SIDE)), compress_level=1)


def _png(image: Any, **settings: int) -> Json:
    image.save(file := io.BytesIO(), "png", **settings)
    return transfer.download(file.getvalue())


def _fill(job: Job) -> Json:
    """Fill the empty cells. Where the paint needs room, tiles near it give way."""
    request, (_, start) = job.request, _work(job.request)
    paint = _numbered(get(request, "paint", dict), "a cell", 0, start.gids.size - 1)
    colors = {cell: whole_number(c, "a terrain's number", 0, 255) for cell, c in paint.items()}
    start.gids.flat[list(colors)] = 0
    demands = {start.cell(cell): color for cell, color in colors.items() if color}
    seed, wishes = whole_number(request.get("seed"), "the seed", 0, 2**53), _wishes(request, start)
    rings = _rings(start, [cell for cell, color in colors.items() if color]).ravel()
    may_go = (rings <= _MOST_RINGS) & start.labels()[1]
    work, deadline = replace(start, gids=start.gids.copy()), time.monotonic() + _SECONDS
    while True:
        puzzle = tw.TileFill(work.demanding(demands), **wishes)
        seconds = max(0.001, deadline - time.monotonic())
        try:
            laid = tw.solve(puzzle, seed=seed, progress=job.report, time_limit=seconds)
        except tw.Stopped as stop:
            if not stop.best:
                raise
            laid = stop.best[0]  # Its notes say how near its shares came.
        if laid:
            gids = np.array(laid.tiles)
            changed = int(((gids != start.gids) & (start.gids != 0)).sum())
            room = [f"replaced {plural(changed, 'tile')} around the paint"] * bool(changed)
            return {"tiles": gids.ravel().tolist(), "notes": [*room, *laid.notes]}
        job.check()
        conflicts = _conflicts(cast(MapModel, model_of(puzzle)))
        # First go all that touch the paint, and after those only the ones that conflict.
        going = np.flatnonzero(may_go & (rings == 1)).tolist()
        going = going or [cell for each in conflicts for cell in each["cells"] if may_go[cell]]
        if not going:
            return {"conflicts": conflicts}
        work.gids.flat[going], may_go[going] = 0, False


def _conflicts(model: MapModel) -> list[Json]:
    top, left, _, cols = model.painting.box
    conflicts = [
        {"text": text, "cells": [(row - top) * cols + col - left for row, col in painted + empty]}
        for painted, empty, text in model.conflicts or []
    ]
    return conflicts or [{"text": "no such map exists", "cells": []}]


def _rings(start: Painting, cells: list[int]) -> np.ndarray:
    """Give each cell's steps from the nearest of some, as far as they matter."""
    rows, cols = start.layout.squares((start.box.rows, start.box.cols))
    is_near = np.zeros((rows.max() + 1, cols.max() + 1), bool)
    is_near[rows.flat[cells], cols.flat[cells]] = True
    rings = np.zeros(rows.shape, int)
    for _ in range(_MOST_RINGS + 1):
        rings += ~is_near[rows, cols]
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(is_near, 1), (3, 3))
        is_near = np.asarray(windows.any(axis=(2, 3)))
    return rings


def _wishes(request: Json, start: Painting) -> dict[str, Any]:
    names, shares = [name for name, _ in start.terrain.colors], {}
    typed = _numbered(get(request, "shares", dict), "a terrain's number", 1, len(names) - 1)
    for color, text in typed.items():
        what = f"the share of {quote(names[color])}"
        if (percent := _typed_number(text, what, "a percentage from 0 to 100", 100)) is not None:
            shares[names[color]] = percent / 100
    if (total := 100 * sum(shares.values())) > 102:
        raise InputError(f"the shares add up to {total:g}%, which is more than 100%")
    patch = _typed_number(request.get("patch"), "the patch size", "a number of cells", 1000)
    wrap = get(request, "wrap", str)
    return {
        "shares": shares,
        "patch": None if patch is None else round(patch),
        "wrap": wrap == "both" or wrap or False,
    }


def _typed_number(text: object, what: str, kind: str, most: int) -> float | None:
    if not (bare := str(text).strip().removesuffix("%").replace(",", ".")):
        return None
    with suppress(ValueError):
        if 0 <= float(bare) <= most:
            return float(bare)
    raise InputError(f"{what} must be {kind}, not {quote(text)}")


def _numbered(table: Json, what: str, least: int, most: int) -> dict[int, Any]:
    """The keys of a JSON object are texts."""
    keys = (int(key) if re.fullmatch("[0-9]{1,9}", key) else key for key in table)
    numbers = (whole_number(key, what, least, most) for key in keys)
    return dict(zip(numbers, table.values(), strict=True))


def _formats(start: Painting) -> list[str]:
    """A map that was opened keeps its own form."""
    if start.layer is None:
        return ["tmx", "tmj", "png"]
    return ["tmx" if isinstance(start.layer.file.document, Element) else "tmj", "png"]


def _file(job: Job) -> Json:
    uploads, work = _work(job.request)
    suffix = transfer.get_format(job.request, _formats(work))
    if suffix == "png":
        return _png(draw_map(work))
    if work.layer is not None:
        return transfer.download(tiled_writer.filled_text(work).encode())

    def write(path: str) -> None:
        """A new map refers to its tileset as to a file beside it."""
        source = work.tiles.source._replace(tileset=Path(path).parent / uploads.name)
        tileset = tw.Tileset(work.tiles.name, replace(work.tiles, source=source))
        tw.save(tw.TileMap(tuple(map(tuple, work.gids.tolist())), 0, tileset), path)

    return transfer.written(suffix, write)


TAB = Tab("map", "Map")
ACTIONS = {
    "map/open": Action(_open),
    "map/draw": Action(_draw),
    "map/fill": Action(_fill, is_search=True),
    "map/file": Action(_file),
}
