"""Writing a tiling puzzle as TOML, in the plainest form that reads back as the same cells."""

import json
import math
from collections.abc import Iterator

from tilewright._formats.tiling_plan import Rules, TilingPlan
from tilewright._grids.pictures import write_picture
from tilewright._tiling.pieces import ANY_NUMBER

_LARGEST_PICTURE = 100_000  # characters


def tiling_toml(plan: TilingPlan) -> Iterator[str]:
    yield f"grid = {_value(plan.grid.name)}"
    yield from _board(plan)
    if plan.sets:
        yield f"pieces = {_value(plan.sets if plan.sets[1:] else plan.sets[0])}"
    yield from _rules(plan.rules)
    for piece in plan.drawn:
        picture = write_picture(piece.cells, plan.grid).replace("\n", "/")
        yield from ("", "[[piece]]", f"name = {_value(piece.name)}", f"shape = {_value(picture)}")
        yield from _rules(piece.rules)
    for placed in plan.placed:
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


def _board(plan: TilingPlan) -> Iterator[str]:
    if size := board_size(plan):
        yield f"board = {_value(size)}"
    elif picture := _picture(plan):
        yield from ('board = """', picture, '"""')
    else:
        yield f"board = {_value(sorted(plan.board))}"
        if plan.optional:
            yield f"optional = {_value(sorted(plan.optional))}"


def board_size(plan: TilingPlan) -> str | None:
    """Give a size such as "6x10", if that says all about the board."""
    axes = list(zip(*plan.board, strict=True))[: plan.grid.dimensions]
    if not axes or plan.optional or any(min(axis) != 0 for axis in axes):
        return None
    sides = [max(axis) + 1 for axis in axes]
    is_full = math.prod(sides) * len(plan.grid.origins) == len(plan.board)
    return "x".join(map(str, sides)) if is_full else None


def _picture(plan: TilingPlan) -> str | None:
    """Draw the board from the origin, so that its cells keep their coordinates."""
    marks = {plan.grid.text_position(*c): "?" if c in plan.optional else "#" for c in plan.board}
    layers, lines, columns = (range(max(axis) + 1) for axis in zip(*marks, strict=True))
    if min(map(min, marks)) < 0 or len(layers) * len(lines) * len(columns) > _LARGEST_PICTURE:
        return None
    return "\n\n".join(
        "\n".join("".join(marks.get((z, y, x), ".") for x in columns) for y in lines)
        for z in layers
    )
