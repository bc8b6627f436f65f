"""The shapes view's actions."""

import itertools
import math
import re

import tilewright as tw
from tilewright._draw.marks import PALETTE
from tilewright._errors import InputError, whole_number
from tilewright._front import fields, limits, transfer
from tilewright._front.drawings import thumbnails
from tilewright._front.fields import Json, about, check_at_most, get
from tilewright._front.jobs import Action, Job, Tab
from tilewright._grids.grid import KINDS, grid_named
from tilewright._puzzles.shapes.families import check_request, describe
from tilewright._puzzles.shapes.files import tidied, write_sheet

MOST_SHAPES = 500  # in a family, or as the pieces of a puzzle
LARGEST_FAMILY = 10  # Past this many cells, every family has more members than that.
_MOST_CELLS_TO_TURN = 60  # Larger shapes are not drawn in each of their orientations.


def _describe(job: Job) -> Json:
    grid = fields.get_grid(job.request)
    shape = tw.Shape(fields.get_cells(job.request, "cells", grid), grid.name)
    orientations, symmetries = shape.orientations(), shape.symmetries
    drawn = orientations if len(shape) <= _MOST_CELLS_TO_TURN else orientations[:1]
    return {
        "labels": {kind: shape.label(kind) for kind in KINDS},
        "name": shape.name,
        "number": shape.number,
        "cells": len(shape),
        "connectedBy": shape.connected_by,
        "holes": len(shape.holes),
        "rotations": sum(not each.mirror for each in symmetries),
        "mirrors": sum(each.mirror for each in symmetries),
        "orientations": len(orientations),
        "pictures": thumbnails(grid, [each.cells for each in drawn], PALETTE[:1]),
    }


def _from_label(job: Job) -> Json:
    label = get(job.request, "label", str)
    # A short label can stand for millions of cells, so its box is judged before it is read.
    if box := re.match(r"\s*[a-z]([0-9]{1,9}(?:x[0-9]{1,9}){1,2})", label, re.IGNORECASE):
        cells = math.prod(map(int, re.findall("[0-9]+", box[1])))
        check_at_most(cells, limits.BOX, "cells in a bounding box")
    shape = tw.Shape.from_label(label)
    fields.check_cells(shape.cells, grid_named(shape.grid))
    return {"grid": shape.grid, "cells": shape.cells}


def family_members(request: Json) -> tuple[list[tw.Shape], str, str]:
    """List a family, and give its kind and its title too."""
    name, kind = get(request, "family", str), get(request, "kind", str)
    with about("size"):
        size = whole_number(request.get("size"), "the number of cells", 1, LARGEST_FAMILY)
        title = describe(*check_request(name, size, kind), kind, holes=True)
        shapes = list(itertools.islice(tw.shapes(name, size, kind), MOST_SHAPES + 1))
        if len(shapes) > MOST_SHAPES:
            raise InputError(
                f"there are more than {MOST_SHAPES} of these, which is the page's limit; "
                "“tilewright shapes” lists any number"
            )
    return list(tidied(shapes)), kind, title


def _family(job: Job) -> Json:
    shapes, kind, title = family_members(job.request)
    pictures = thumbnails(grid_named(shapes[0].grid), [shape.cells for shape in shapes], PALETTE)
    members = [
        {"label": s.label(kind), "name": s.name, "number": s.number, "cells": s.cells, "picture": p}
        for s, p in zip(shapes, pictures, strict=True)
    ]
    return {"title": title, "grid": shapes[0].grid, "members": members}


def _sheet(job: Job) -> Json:
    shapes, kind, title = family_members(job.request)
    suffix = transfer.get_format(job.request)
    file = transfer.written(suffix, lambda path: write_sheet(shapes, path, kind, title))
    return file | {"title": title.lower()}


TAB = Tab("shapes", "Shapes")
ACTIONS = {
    "shapes/describe": Action(_describe),
    "shapes/from-label": Action(_from_label),
    "shapes/family": Action(_family),
    "shapes/sheet": Action(_sheet),
}
