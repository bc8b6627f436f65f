"""`shapes`: every member of a family, streamed."""

from collections.abc import Iterator

from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._kernels import compiled
from tilewright._puzzles.shapes import board as boards
from tilewright._puzzles.shapes.families import Family, check_request
from tilewright._puzzles.shapes.label_format import ALWAYS_BITMAP, decode
from tilewright._puzzles.shapes.shape import Shape, listed_shape

SLICE_WORK = 2_000_000  # About 5 ms.


def visits(
    board: boards.Board,
    root: int,
    share: boards.Share,
    holes: bool,
    symmetries: int,
    kept: int,
    text_limit: int,
) -> Iterator[tuple[int, str]]:
    """Walk through the shapes in slices. Yield the number and the labels of the least ones."""
    growth, listing = board.growth(root, share), board.listing()
    arrays = growth, boards.canon(board.grid, board.size), listing
    sides = 0 if holes else len(board.grid.steps[board.grid.sides][0])
    while not boards.is_finished(growth):
        found, size = compiled.visit_shapes(
            *arrays, symmetries, kept, sides, text_limit, SLICE_WORK
        )
        yield found, listing.text[:size].tobytes().decode()


def shapes(family: str, size: int, kind: str = "free", *, holes: bool = True) -> Iterator[Shape]:
    """Yield each shape of a family and size once, in the orientation of its label of that kind.

    The families are "polyominoes", "hinged", "polyhexes", "polyiamonds" and "polycubes".
    `holes=False` leaves out the shapes that have holes. Memory stays flat.
    """
    found, size = check_request(family, size, kind)
    return listed_shapes(found, size, kind.lower(), holes, Settings())


def listed_shapes(
    family: Family, size: int, kind: str, holes: bool, settings: Settings
) -> Iterator[Shape]:
    run, listed = Run(settings, "shape"), 0
    for labels in _walk(family, size, kind, holes):
        for label in labels:
            if settings.time_limit is not None:  # A slow consumer can spend it on one batch.
                run.check_time(listed)
            listed += 1
            yield listed_shape(label, family.grid, kind)
        run.check_time(listed)


def _walk(family: Family, size: int, kind: str, holes: bool) -> Iterator[list[str]]:
    board, kept = boards.Board(family, size), len(family.grid.group(kind))
    for root in board.roots:
        for _, text in visits(board, root, boards.WHOLE, holes, kept, kept, boards.TEXT_LIMIT):
            yield [s if len(s) <= ALWAYS_BITMAP // 4 else _respell(s) for s in text.split()]


def _respell(label: str) -> str:
    """The kernel writes only bitmaps, but for a large box runs may be shorter."""
    grid, cells = decode(label)
    return Shape(cells, grid.name).label("fixed")
