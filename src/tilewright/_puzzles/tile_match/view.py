"""The tile edges view's actions."""

from dataclasses import asdict, replace

import tilewright as tw
from tilewright._draw.marks import Line, Mark, Page, Polygon
from tilewright._errors import choice, whole_number
from tilewright._front import transfer
from tilewright._front.drawings import page_drawing
from tilewright._front.fields import Json, check_at_most, get
from tilewright._front.jobs import Action, Job, Tab
from tilewright._puzzles.tile_match.files import save_pixels, save_repair
from tilewright._puzzles.tile_match.picture import floor_page, stranding_page

_LONGEST_SIDE = 32
_LARGEST_SCALE = 64
_FORMATS = {"floor": transfer.PICTURE_FORMATS, "tile": ("png", "txt")}


def _repair_and_seed(request: Json) -> tuple[tw.TileRepair, int]:
    rows = get(request, "rows", list)
    check_at_most(len(rows), _LONGEST_SIDE, "cells a side")
    repair = tw.TileMatch(flip=get(request, "flip", bool)).repair(rows)
    return repair, whole_number(request.get("seed"), "the seed", 0, 2**53)


def _judge(job: Job) -> Json:
    """Explain the cell that is asked about, or if that one is not stranded, the first that is."""
    repair, seed = _repair_and_seed(job.request)
    asked = [each for each in repair.removals if list(each.cell) == job.request.get("explain")]
    answer = {
        "removals": list(map(asdict, repair.removals)),
        "repaired": repair.after[0],
        "floor": page_drawing(_without_captions(floor_page(repair, seed))),
        "explained": None,
    }
    for removal in (asked or repair.removals)[:1]:
        picture = page_drawing(stranding_page(repair, removal))
        answer["explained"] = asdict(removal) | {"picture": picture}
    return answer


def _without_captions(page: Page) -> Page:
    """Crop to the floors, whose captions would be too small to read on a screen."""
    cells = sorted((m for m in page.marks if isinstance(m, Polygon)), key=lambda cell: cell.fill)
    marks: list[Polygon | Line] = [*cells, *(mark for mark in page.marks if isinstance(mark, Line))]
    xs, ys = zip(*(point for mark in marks for point in mark.points), strict=True)
    left, top = min(xs) - 1, min(ys) - 1
    moved: list[Mark] = [
        replace(mark, points=[(x - left, y - top) for x, y in mark.points]) for mark in marks
    ]
    return Page(max(xs) + 1 - left, max(ys) + 1 - top, moved)


def _file(job: Job) -> Json:
    repair, seed = _repair_and_seed(job.request)
    show = choice(job.request.get("show"), "what to show", _FORMATS)
    suffix = transfer.get_format(job.request, _FORMATS[show])
    if (show, suffix) == ("tile", "png"):
        scale = whole_number(job.request.get("scale", 1), "the scale", 1, _LARGEST_SCALE)
        return transfer.written(suffix, lambda path: save_pixels(repair.after[0], path, scale))
    return transfer.written(suffix, lambda path: save_repair(repair, path, show, seed))


TAB = Tab("edges", "Tile edges")
ACTIONS = {"edges/judge": Action(_judge), "edges/file": Action(_file)}
