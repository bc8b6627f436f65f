"""A terrain set as a short list of what a cell may not show.

A **ban** has some colors for each slot, and no pattern takes all its colors from them. Whatever is
not a pattern falls under some ban. There are far fewer bans than labels of patterns.
"""

from collections.abc import Callable
from functools import reduce
from operator import and_, or_

import numpy as np

from tilewright._kernels.layout import Ints


def find_bans(patterns: Ints, colors: int, check: Callable[[], object]) -> Ints:
    """Give `bans[ban, slot, color]`. Each is widened until no color can be added."""
    slots, every = patterns.shape[1], (1 << len(patterns)) - 1
    # [slot][color] -> the patterns that have it there, as bits
    showing = [[_bits(column == color) for color in range(colors)] for column in patterns.T]
    bans: list[list[list[bool]]] = []
    banning = [[0] * colors for _ in range(slots)]  # likewise, the bans

    def add(start: list[int]) -> None:
        """Ban the first slots' having these colors."""
        within = [showing[slot][color] for slot, color in enumerate(start)]
        within += [every] * (slots - len(start))
        ban = [[True] * colors] * slots
        # Slots that do not matter are freed first, since they make a ban apply sooner.
        for is_freeing in (True, False):
            for slot in reversed(range(slots)):
                others = reduce(and_, within[:slot] + within[slot + 1 :])
                if not (is_freeing and others):
                    ban[slot] = [not others & its for its in showing[slot]]
                    within[slot] = reduce(or_, (s for s in showing[slot] if not others & s), 0)
        for slot, color in np.argwhere(ban).tolist():
            banning[slot][color] |= 1 << len(bans)
        bans.append(ban)

    starts: list[tuple[list[int], int]] = [([], every)]
    for slot in range(slots):
        longer = []
        for start, fitting in starts:
            check()
            for color, its in enumerate(showing[slot]):
                if fitting & its:
                    longer.append(([*start, color], fitting & its))
                # Shorter starts came first, so an earlier ban may hold only some of this one.
                elif not reduce(
                    and_,
                    [banning[k][each] for k, each in enumerate([*start, color])]
                    + [reduce(and_, later) for later in banning[slot + 1 :]],
                ):
                    add([*start, color])
        starts = longer
    return np.array(bans, bool).reshape(-1, slots, colors)


def _bits(flags: Ints) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
