"""Deciding whether there is a puzzle of a size, and which size to take."""

import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np

from tilewright._errors import Stopped, plural, quote
from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.all_layouts import all_layouts, is_within_reach
from tilewright._puzzles.wordsearch.builder import STYLES, Builder
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import Lexicon
from tilewright._puzzles.wordsearch.masks import Outline
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

MAX_SIDE = 200

# Letters of words to a cell: a long list is packed closer, to keep its grid printable.
_DENSITY, _LONG_LIST_DENSITY, _LONG_LIST = 0.52, 0.66, 60
_COVERED_SHARE = 0.9  # cells to a letter of the words, once they cross as they usually do
_MESSAGE_ATTEMPTS, _MESSAGE_WORK = 60, 1_500_000_000
_SMALLEST_COMFORTABLE = 8
_SMALLEST_SHAPED = 15  # Below this a star or a tree is hard to recognize.
_GROWTHS = 5
_ATTEMPTS_BEFORE_PROOF = 5

Built = tuple[Layout, Ints]


class Maker:
    def __init__(self, lexicon: Lexicon, directions: list[int], outline: Outline | None) -> None:
        self._lexicon, self._directions, self._outline = lexicon, directions, outline
        self._letters = sum(map(len, lexicon.words))

    def with_lexicon(self, lexicon: Lexicon) -> "Maker":
        return Maker(lexicon, self._directions, self._outline)

    def field(self, rows: int, cols: int) -> Field:
        outline = self._outline
        usable = outline.cells(rows, cols) if outline else np.ones((rows, cols), dtype=bool)
        return Field(usable, self._directions)

    def square(self, side: int) -> Field:
        return self.field(side, side)

    def plain_obstacle(self, field: Field) -> str | None:
        """Give a simple reason why there is no puzzle, if there is one."""
        lexicon = self._lexicon
        code, typed = max(zip(lexicon.words, lexicon.typed, strict=True), key=lambda p: len(p[0]))
        if len(code) > field.longest:
            return (
                f"{quote(typed)} has {len(code)} letters, but the longest line "
                f"in the allowed directions has {plural(field.longest, 'cell')}"
            )
        for code, typed in lexicon.in_message.items():
            if len(code) == 1:
                return f"the message has the letter {quote(typed)}, which must not stand there"
        letters: Counter[str] = Counter()
        for word in lexicon.words:
            letters |= Counter(word)
        needed = letters.total() + len(lexicon.message)
        if needed > len(field.cells):
            return (
                f"the words{' and the message' if lexicon.message else ''} need at least "
                f"{needed:,} cells, however they cross, but there are {len(field.cells):,}"
            )
        return None

    def settle(self, field: Field, meter: WorkMeter) -> Built | None:
        """Find a puzzle, or prove that there is none. Both are tried in turns, with equal work."""
        if self.plain_obstacle(field):
            return None
        if self._lexicon.message and (built := self._with_whole_message(field, meter)):
            return built
        layouts = all_layouts(self._lexicon, field, meter)
        can_prove = is_within_reach(self._lexicon, field)
        for attempt in itertools.count():
            before = meter.work
            if built := self._attempt(field, attempt, meter):
                return built
            turn_ends = 2 * meter.work - before
            while can_prove and attempt >= _ATTEMPTS_BEFORE_PROOF and meter.work < turn_ends:
                try:
                    if built := next(layouts):
                        return built
                except StopIteration:
                    return None
        raise AssertionError

    def comfortable_field(self) -> Field:
        return self.square(self._comfortable_side())

    def _comfortable_side(self) -> int:
        lexicon = self._lexicon
        density = _DENSITY if len(lexicon.words) < _LONG_LIST else _LONG_LIST_DENSITY
        cells = self._letters / density + len(lexicon.message)
        longest = max(map(len, lexicon.words))
        side = max(math.ceil(math.sqrt(cells)), _SMALLEST_COMFORTABLE, longest)
        if self._outline:
            sides = range(max(side, _SMALLEST_SHAPED) | 1, MAX_SIDE, 2)  # odd, for a sharp tip
            fields = ((side, self.square(side)) for side in sides)
            roomy = (s for s, its in fields if len(its.cells) >= cells and its.longest >= longest)
            side = next(roomy, MAX_SIDE)
        return min(side, MAX_SIDE)

    def comfortable(self, meter: WorkMeter) -> Built | None:
        """Find a puzzle with room to spare. None means that even a far larger grid has none."""
        can_be_snug = self._lexicon.message and not self._outline
        if can_be_snug and (built := self._with_whole_message(self._snug_field(), meter)):
            return built
        *roomier, last = self._growing(self._comfortable_side())
        for field in map(self.square, roomier):
            if built := self._try_briefly(field, meter):
                return built
        return self.settle(self.square(last), meter)

    def smallest(self, meter: WorkMeter) -> tuple[Built | None, bool]:
        """Try ever smaller squares until the time is up, and tell whether all were settled."""
        best = self.comfortable(meter)
        if best is None:
            return None, True
        try:
            # With a tiny alphabet a smaller grid can work where a larger cannot, so go on.
            for side in range(self._side(best[0].field) - 1, 0, -1):
                best = self.settle(self.square(side), meter) or best
        except Stopped:
            return best, False
        return best, True

    def _side(self, field: Field) -> int:
        return int(max(field.rows, field.cols) if self._outline else field.rows)

    def working_size(self, rows: int, cols: int, meter: WorkMeter) -> tuple[int, int] | None:
        """Look for a grid, not much larger than one that failed, in which a puzzle comes easily.

        A roomy one is quick to find, so that comes first, and stands if the time runs out.
        """
        longest, comfortable = max(map(len, self._lexicon.words)), self._comfortable_side()
        nearby = [(rows + 1, cols), (rows, cols + 1), (rows + 1, cols + 1), (rows + 2, cols + 2)]
        nearby += [(side, side) for side in (max(rows, longest), *self._growing(comfortable))]
        sizes = sorted(set(nearby) - {(rows, cols)}, key=lambda size: (math.prod(size), size))
        tight = [size for size in sizes if math.prod(size) < comfortable**2]

        def works(size: tuple[int, int]) -> bool:
            meter.spend()
            field = self.field(*size)
            return max(size) <= MAX_SIDE and bool(self._try_briefly(field, meter.afresh()))

        roomy = next(filter(works, sizes[len(tight) :]), None)
        try:
            return next(filter(works, tight), roomy)
        except Stopped:
            if roomy is None:
                raise
            return roomy

    def _snug_field(self) -> Field:
        """Choose a near square in which the words are likely to leave just the message."""
        cells = _COVERED_SHARE * self._letters + len(self._lexicon.message)
        sizes = [(rows, rows + more) for rows in range(1, MAX_SIDE - 2) for more in range(3)]
        size = min(sizes, key=lambda size: abs(math.prod(size) - cells))
        return self.field(*size)

    def _with_whole_message(self, field: Field, meter: WorkMeter) -> Built | None:
        """Try for a while to leave no cell for filler, and return the puzzle that comes closest."""
        to_cover = len(field.cells) - len(self._lexicon.message)
        if to_cover > 1.1 * self._letters or self.plain_obstacle(field):
            return None
        best, covered, closing = None, 0, 500
        deadline = meter.work + _MESSAGE_WORK
        for _ in range(_MESSAGE_ATTEMPTS):
            style = replace(STYLES[2], prices=STYLES[2].prices._replace(closing=closing))
            built = Builder(self._lexicon, field, style, meter).build()
            if built and (its := len(built[0].used_cells)) > covered:
                best, covered = built, its
            if covered == to_cover or meter.work > deadline:
                break
            # Fewer crossings cover more cells, but may leave too few for the message.
            closing += -150 if built else 150
        return best

    def _growing(self, side: int) -> list[int]:
        return sorted({min(side + k * (1 + side // 10), MAX_SIDE) for k in range(_GROWTHS)})

    def _try_briefly(self, field: Field, meter: WorkMeter) -> Built | None:
        if self.plain_obstacle(field):
            return None
        attempts = (self._attempt(field, number, meter) for number in range(len(STYLES)))
        return next(filter(None, attempts), None)

    def _attempt(self, field: Field, number: int, meter: WorkMeter) -> Built | None:
        # After the last style come rounds of the tighter ones again.
        style = STYLES[number if number < len(STYLES) else -1 - number % 2]
        return Builder(self._lexicon, field, style, meter).build()
