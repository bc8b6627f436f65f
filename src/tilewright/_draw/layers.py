"""A solid, cut into layers that are seen from above."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from tilewright._draw.marks import PAPER
from tilewright._draw.pieces import Look, Pieces, View
from tilewright._draw.sheet import Panel, check_sheet
from tilewright._grids.grid import CUBE, SQUARE, Grid, in_layer
from tilewright._grids.symmetry import Cell

# Its unit is half a ball, by which each layer of balls is shifted against the last.
_DISCS = replace(SQUARE, projection=((0, 0.5), (0.5, 0)), is_round=True)


def layer_panels(
    grid: Grid, pieces: Pieces, looks: Mapping[Cell, Look], shadow: str | None = None
) -> Iterator[tuple[int, Panel]]:
    """Yield each layer's number and picture, from the lowest. It lies where it does in the whole.

    With the color of a `shadow`, the places that only other layers fill are drawn too. Balls are
    always drawn on the faint layer that bears them.
    """
    assert grid.flat is not None
    flat = _DISCS if grid.is_round else grid.flat

    def from_above(cell: Cell) -> Cell:
        return (2 * cell[0] + cell[2], 2 * cell[1] + cell[2]) if grid.is_round else in_layer(cell)

    layers = defaultdict[int, dict[Cell, Look]](dict)
    for cell, look in looks.items():
        layers[cell[2]][from_above(cell)] = look
    cuts = defaultdict[int, dict[int, list[Cell]]](dict)
    for number, piece in enumerate(pieces):
        for cell in piece:
            cuts[cell[2]].setdefault(number, []).append(from_above(cell))
    floor = sorted(set(map(from_above, looks)))
    frame = tuple(_outermost(floor, flat))
    under = dict.fromkeys(floor, Look(shadow, "")) if shadow and not grid.is_round else {}
    check_sheet(1, len(under) * len(layers))
    for z in sorted(layers):
        if grid.is_round:
            under = dict.fromkeys(layers.get(z - 1, ()), Look(PAPER, ""))
        yield z, Panel(flat, [*cuts[z].values()], "", f"layer {z}", under | layers[z], frame)


def is_plainer_flat(grid: Grid, cells: Collection[Cell]) -> bool:
    """One layer of balls or prisms is easier to make out from above than in perspective."""
    return grid.flat is not None and grid is not CUBE and len({cell[2] for cell in cells}) == 1


def shape_view(grid: Grid, cells: Collection[Cell]) -> View:
    if is_plainer_flat(grid, cells):
        ((_, panel),) = layer_panels(grid, [cells], dict.fromkeys(cells, Look(None, "")))
        return View(panel.grid, panel.pieces)
    return View(grid, [cells])


def _outermost(cells: list[Cell], grid: Grid) -> Iterator[Cell]:
    for axis in (1, 2) if cells else ():
        for end in (min, max):
            yield end(cells, key=lambda cell, k=axis: grid.text_position(*cell)[k])  # type: ignore[misc]
