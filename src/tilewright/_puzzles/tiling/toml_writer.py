"""Writing a tiling puzzle as TOML, in the plainest form that reads back as the same cells."""

import json
import math
from collections.abc import Iterator

from tilewright._grids.grid import SPHERE
from tilewright._grids.pictures import write_picture
from tilewright._grids.piles import pile_of
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, Rules

_LARGEST_PICTURE = 100_000  # characters


def tiling_toml(design: Design) -> Iterator[str]:
    yield f"grid = {_value(design.grid.name)}"
    yield from _board(design)
    if design.sets:
        yield f"pieces = {_value(design.sets if design.sets[1:] else design.sets[0])}"
    yield from _rules(design.rules)
    if gaps := design.gaps:
        yield f"gaps = {_value(gaps[0] if len(set(gaps)) == 1 else gaps)}"
    if design.wrap:
        yield f"wrap = {_value(design.wrap)}"
    for piece in design.drawn:
        picture = write_picture(piece.cells, design.grid).replace("\n", "/")
        yield from ("", "[[piece]]", f"name = {_value(piece.name)}", f"shape = {_value(picture)}")
        yield from _rules(piece.rules)
        own = {"cost": piece.cost, "color": piece.paint, "group": min(piece.groups, default=None)}
        yield from (f"{key} = {_value(value)}" for key, value in own.items() if value is not None)
    for placed in design.placed:
        yield from ("", "[[placed]]", f"name = {_value(placed.name)}")
        yield f"cells = {_value(placed.cells)}"


def _value(value: object) -> str:
    """For printable texts, numbers, switches and lists, JSON is TOML too."""
    return json.dumps(value, ensure_ascii=False)


def _rules(rules: Rules) -> Iterator[str]:
    given = rules.given()
    if rules.count == (0, ANY_NUMBER):
        given["count"] = "any"
    elif rules.count and rules.count[0] == rules.count[1]:
        given["count"] = rules.count[0]
    return (f"{key} = {_value(value)}" for key, value in given.items())


def _board(design: Design) -> Iterator[str]:
    if size := board_size(design):
        yield f"board = {_value(size)}"
    elif picture := _picture(design):
        yield from ('board = """', picture, '"""')
    else:
        yield f"board = {_value(sorted(design.board))}"
        if design.optional:
            yield f"optional = {_value(sorted(design.optional))}"


def board_size(design: Design) -> str | None:
    """Give a size such as "6x10" or "pyramid 5", if that says all about the board."""
    if not design.board or design.optional:
        return None
    if design.grid is SPHERE and (pile := pile_of(design.board)):
        return str(pile)
    axes = list(zip(*design.board, strict=True))[: design.grid.dimensions]
    if any(min(axis) != 0 for axis in axes):
        return None
    sides = [max(axis) + 1 for axis in axes]
    is_full = math.prod(sides) * len(design.grid.origins) == len(design.board)
    return "x".join(map(str, sides)) if is_full else None


def _picture(design: Design) -> str | None:
    """Draw the board from the origin, so that its cells keep their coordinates."""
    place = design.grid.text_position
    marks = {place(*cell): "?" if cell in design.optional else "#" for cell in design.board}
    layers, lines, columns = (range(max(axis) + 1) for axis in zip(*marks, strict=True))
    if min(map(min, marks)) < 0 or len(layers) * len(lines) * len(columns) > _LARGEST_PICTURE:
        return None
    return "\n\n".join(
        "\n".join("".join(marks.get((z, y, x), ".") for x in columns) for y in lines)
        for z in layers
    )
