"""`Assembly`: a tiling that comes apart, and the moves that do it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._kernels.sliding.state import FREE
from tilewright._puzzles.tiling.answer import Tiling

_FLAT_WAYS = ("up", "down"), ("left", "right")
_SOLID_WAYS = ("back", "forward"), ("left", "right"), ("down", "up")


class Slide(NamedTuple):
    """An entry of the kernel's log."""

    part: int
    pieces: int
    axis: int
    distance: int


@dataclass(frozen=True)
class Move:
    """Some `pieces`, by their places in the assembly's, slide together `by` so much on one axis.

    `among` are all the pieces that still hang together with them. If the move `separates`, it ends
    where no later move can make the two sets meet.
    """

    pieces: tuple[int, ...]
    by: Cell
    among: tuple[int, ...]
    separates: bool


@dataclass(frozen=True)
class Assembly(Tiling):
    """A tiling with the `moves` that take it apart.

    `level` has the number of moves up to each separation. Only the first is the least possible
    whichever way is taken. It leaves out the later parts that only ever need one move.
    """

    level: tuple[int, ...] = ()
    moves: tuple[Move, ...] = ()

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *move_lines(self)])


def level_text(assembly: Assembly) -> str:
    return "level " + ".".join(map(str, assembly.level))


def move_lines(assembly: Assembly) -> Iterator[str]:
    yield level_text(assembly)
    for number, move in enumerate(assembly.moves, 1):
        how = "out, " * move.separates + slide_text(move.by, not move.separates)
        yield f"{number:3}. {_names_of(assembly, move.pieces)}: {how}"


def _names_of(assembly: Assembly, pieces: Sequence[int]) -> str:
    """A copy is told from the others by the first cell that it has in the assembly."""
    names = [piece.name for piece in assembly.pieces]
    return ", ".join(
        names[k] + f" at {list(assembly.pieces[k].cells[0])}" * (names.count(names[k]) > 1)
        for k in pieces
    )


def slide_text(by: Cell, with_distance: bool) -> str:
    axis = next(k for k, value in enumerate(by) if value)
    ways = (_SOLID_WAYS if len(by) == 3 else _FLAT_WAYS)[axis]
    return f"{abs(by[axis])} " * with_distance + ways[by[axis] > 0]


def assembly_of(tiling: Tiling, slides: Sequence[Slide]) -> Assembly:
    ways: dict[int, list[Slide]] = {}
    for slide in reversed(slides):
        ways.setdefault(slide.part, []).extend([slide] * bool(slide.pieces))
    cells = [np.array(piece.cells) for piece in tiling.pieces]
    boxes = np.array([(own.min(axis=0), own.max(axis=0) + 1) for own in cells])
    sizes, part = list(map(len, cells)), (1 << len(cells)) - 1
    level, moves, _ = _way(part, ways, boxes, sizes)
    return Assembly(**vars(tiling), level=tuple(level), moves=tuple(moves))


def _way(
    part: int, ways: dict[int, list[Slide]], boxes: Ints, sizes: list[int]
) -> tuple[list[int], list[Move], Ints]:
    """Give a part's level and moves, and the box within which those keep. `boxes` is changed."""
    among, moves = tuple(bits(part)), list[Move]()
    swept = [_around(boxes[list(among)])]
    for _, pieces, axis, distance in ways.get(part, ()):
        # Either set could be the one to move, and the lighter does.
        if _weight(part ^ pieces, sizes) < _weight(pieces, sizes):
            pieces, distance = part ^ pieces, -distance
        moved, by, later = tuple(bits(pieces)), np.zeros(boxes.shape[2], int), []
        if is_last := abs(distance) == FREE:
            later = [_way(side, ways, boxes, sizes) for side in (part ^ pieces, pieces)]
            (left, drawn), end = (box[:, axis] for *_, box in later), int(distance > 0)
            by[axis] = np.sign(distance) * max(1, np.sign(distance) * (left[end] - drawn[1 - end]))
            swept += [later[0][2], later[1][2] + by]
        else:
            by[axis] = distance
            boxes[list(moved)] += by
            swept.append(_around(boxes[list(moved)]))
        moves.append(Move(moved, tuple(by.tolist()), among, is_last))
    level = [len(moves)] * bool(moves)
    for own_level, own_moves, _ in later if moves else ():
        level += own_level * (max(own_level, default=0) > 1)
        moves += own_moves
    return level, moves, _around(np.array(swept))


def bits(mask: int) -> Iterator[int]:
    return (k for k in range(mask.bit_length()) if mask >> k & 1)


def _weight(pieces: int, sizes: list[int]) -> int:
    return sum(sizes[k] for k in bits(pieces))


def _around(boxes: Ints) -> Ints:
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
