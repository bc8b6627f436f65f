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


class Visitor:
    """One thread's walk through the shapes, listing or counting the least orientations."""

    def __init__(self, board: boards.Board, root: int, share: boards.Share, holes: bool) -> None:
        self.growth = board.growth(root, share)
        self._canon = boards.canon(board.grid, board.size)
        self._listing = board.listing()
        self._sides = 0 if holes else len(board.grid.steps[board.grid.sides][0])

    def run(self, symmetries: int, kept: int, text_limit: int) -> tuple[int, str]:
        arrays = self.growth, self._canon, self._listing
        found, length = compiled.visit_shapes(
            *arrays, symmetries, kept, self._sides, text_limit, SLICE_WORK
        )
        return found, self._listing.text[:length].tobytes().decode()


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
    board, symmetries = boards.Board(family, size), len(family.grid.group(kind))
    for root in board.roots:
        visitor = Visitor(board, root, boards.WHOLE, holes)
        while not boards.is_finished(visitor.growth):
            labels = visitor.run(symmetries, symmetries, boards.TEXT_LIMIT)[1].split()
            yield [
                label if len(label) <= ALWAYS_BITMAP // 4 else _respell(label) for label in labels
            ]


def _respell(label: str) -> str:
    """The kernel writes only bitmaps, but for a large box runs may be shorter."""
    grid, cells = decode(label)
    return Shape(cells, grid.name).label("fixed")
