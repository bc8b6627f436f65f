"""`count_shapes`: the size of a family, without building its members.

By Burnside's lemma, the number of shapes is the mean, over the symmetries, of the number of
fixed shapes that each carries onto themselves. The identity's share is nearly all of the work.
"""

import itertools
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tilewright._engine.running.dispatcher import Dispatcher
from tilewright._engine.running.ledger import Job, Part, Task
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import ProgressCallback, checked
from tilewright._grids.symmetry import Symmetry, conjugacy_classes
from tilewright._kernels import compiled
from tilewright._kernels.polyforms import state
from tilewright._puzzles.shapes import board as boards
from tilewright._puzzles.shapes import listing
from tilewright._puzzles.shapes.families import FAMILIES, check_request
from tilewright._puzzles.shapes.listing import SLICE_WORK

_SMALLEST_COUNTED = 4  # The kernel counts the last three cells by a formula.
_FEWEST_HANDS, _MOST_HANDS = 256, 1 << 24
# With this many nodes each, hands have much the same weight. Each repeats the top of the walk, so
# their number grows only with the root of its size.
_NODES_PER_HAND, _NODES_PER_HAND_SQUARED = 40, 4000
_SYMMETRIC_SHARE = 0.01


def count_shapes(
    family: str,
    size: int,
    kind: str = "free",
    *,
    holes: bool = True,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: Any = None,
) -> int:
    """Count what `shapes` would yield. The keywords after `holes` are those of `count`."""
    found, size = check_request(family, size, kind)
    limits = checked("auto", threads, time_limit, None, None, None, progress, checkpoint, cluster)
    run = Run(limits, "shape")
    name = next(name for name, member in FAMILIES.items() if member is found)
    job = _ShapeJob(name, size, kind.lower(), bool(holes))
    dispatcher = Dispatcher(job, run)
    with dispatcher.opened():
        dispatcher.work()
    run.finish(dispatcher.count)
    return dispatcher.count


@dataclass(frozen=True, eq=False)
class _WalkRange(Part):
    """A range of the hands into which the walk from one root is dealt.

    For a class of symmetries other than the first, a hand is one of its axes or centers.
    Otherwise the nodes at `depth` are dealt in turn, in Redelmeier's order.
    """

    root: int
    symmetry: int
    first: int
    stop: int
    hands: int
    depth: int

    def cut(self, first: int, stop: int) -> "_WalkRange":
        share = self.share * (stop - first) / (self.stop - self.first)
        return replace(self, share=share, first=first, stop=stop)


class _ShapeJob(Job[_WalkRange]):
    def __init__(self, family: str, size: int, kind: str, holes: bool) -> None:
        self._request = family, size, kind, holes
        self._group = FAMILIES[family].grid.group(kind)
        # Holes show only in a finished shape, so then each free one is looked at.
        self._visits = not holes or size < _SMALLEST_COUNTED
        self.divisor = 1 if self._visits else len(self._group)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._request

    @cached_property
    def _board(self) -> boards.Board:
        return boards.Board(FAMILIES[self._request[0]], self._request[1])

    @cached_property
    def _classes(self) -> list[list[Symmetry]]:
        return conjugacy_classes(self._group)[: 1 if self._visits else None]

    def first_parts(self) -> list[_WalkRange]:
        board, classes = self._board, len(self._classes)
        levels = board.size - 3 * (not self._visits)
        # Each further cell multiplies the number of shapes by about this much.
        growth = 0.85 * board.degree
        hands = 1 << int(math.log2(growth**levels / _NODES_PER_HAND_SQUARED + 1) / 2)
        hands = min(max(hands, _FEWEST_HANDS), _MOST_HANDS)
        depth = math.ceil(math.log(_NODES_PER_HAND * hands, growth))
        hands, depth = boards.WHOLE[1:] if depth + 2 > levels else (hands, depth)
        parts = []
        for symmetry, root in itertools.product(range(classes), range(len(board.roots))):
            count = len(self._shifts(root, symmetry)) if symmetry else hands
            share = _SYMMETRIC_SHARE / classes if symmetry else 1 - _SYMMETRIC_SHARE
            parts.append(
                _WalkRange(0, share / len(board.roots), root, symmetry, 0, count, count, depth)
            )
        return [part for part in parts if part.stop]

    def divide(self, part: _WalkRange) -> list[_WalkRange]:
        middle = (part.first + part.stop) // 2
        if middle == part.first:
            return [part]
        return [part.cut(part.first, middle), part.cut(middle, part.stop)]

    def advance(self, part: _WalkRange, task: Task) -> tuple[int, list[_WalkRange]]:
        board, root, total = self._board, self._board.roots[part.root], 0
        if part.symmetry:
            shifts = self._shifts(part.root, part.symmetry)[part.first : part.stop]
            walks = _symmetric_walks(board, root, self._classes[part.symmetry], shifts)
        else:
            shares = (boards.Share(k, part.hands, part.depth) for k in range(part.first, part.stop))
            walks = (self._walk(root, share) for share in shares)
        for hand, walk in enumerate(walks, part.first):
            task.found, task.done = total, (hand - part.first) / (part.stop - part.first)
            for found in walk:
                if task.cancelled:
                    return total, [part.cut(hand, part.stop)]
                task.found += found
            total = task.found
            if hand + 1 < part.stop and task.is_over():
                return total, [part.cut(hand + 1, part.stop)]
        return total, []

    def _walk(self, root: int, share: boards.Share) -> Iterator[int]:
        board, holes = self._board, self._request[3]
        if self._visits:
            symmetries, kept = len(board.grid.symmetries), len(self._group)
            for found, _ in listing.visits(board, root, share, holes, symmetries, kept, 0):
                yield found
        else:
            growth = board.growth(root, share)
            while not boards.is_finished(growth):
                yield compiled.count_fixed(growth, SLICE_WORK)

    def _shifts(self, root: int, symmetry: int) -> list[int]:
        """Where the root is carried fixes the axis or center."""
        board, cell = self._board, self._board.roots[root]
        shifts = np.flatnonzero(board.usable[cell]) - board.image(self._classes[symmetry][0])[cell]
        return list(shifts[shifts % len(board.roots) == 0].tolist())

    def fingerprint(self) -> list[bytes]:
        return ["shapes: {} {} {}, holes: {}".format(*self._request).encode()]

    def describe(self, part: _WalkRange) -> dict[str, Any]:
        return dict(vars(part))

    def read(self, term: int, share: float, fields: dict[str, Any]) -> _WalkRange:
        numbers = [fields[key] for key in ("root", "symmetry", "first", "stop", "hands", "depth")]
        root, symmetry, first, stop, hands, depth = numbers
        if not (
            all(type(number) is int for number in numbers)
            and 0 <= root < len(self._board.roots)
            and 0 <= symmetry < len(self._classes)
            and 0 <= first < stop <= hands <= _MOST_HANDS
            and -1 <= depth <= self._board.size
            and (hands == len(self._shifts(root, symmetry)) if symmetry else hands.bit_count() == 1)
        ):
            raise ValueError
        return _WalkRange(term, share, *numbers)


def _symmetric_walks(
    board: boards.Board, root: int, alike: list[Symmetry], shifts: list[int]
) -> Iterator[Iterator[int]]:
    """Count for one symmetry of a class, about each of some axes or centers in turn."""
    orbits = state.Orbits(
        board.image(alike[0]), board.usable[root], np.zeros(board.cells, np.uint8)
    )
    growth = board.growth(root, boards.WHOLE)
    growth.fresh[root] = 1  # The kernel queues it along with its orbit.

    def walk(shift: int) -> Iterator[int]:
        growth.status[0]["depth"] = growth.levels[0]["cursor"] = 0  # This rewinds it.
        while not boards.is_finished(growth):
            found = compiled.count_symmetric(
                growth, orbits, board.cells, alike[0].order, shift, SLICE_WORK
            )
            yield len(alike) * found

    return map(walk, shifts)
