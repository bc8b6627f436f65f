"""The names of a DLX file, where a kernel can look them up."""

from collections.abc import Sequence

import numpy as np

from tilewright._kernels import compiled
from tilewright._kernels.dlx.state import Names
from tilewright._kernels.layout import Ints

_FEWEST_SLOTS = 64


def encoded(lines: Sequence[str]) -> Ints:
    """Give the bytes of some lines, each with its line break."""
    return np.frombuffer("\n".join([*lines, ""]).encode(errors="surrogatepass"), np.uint8)


class NameTable:
    def __init__(self) -> None:
        self._count = 0
        self._allocate(np.zeros(0, np.uint8))

    def __len__(self) -> int:
        return self._count

    def extend(self, names: Sequence[str]) -> None:
        if not names:
            return
        letters, arrays, first = encoded(names), self.arrays, self._count
        used, self._count = arrays.starts[first], first + len(names)
        if used + len(letters) <= len(arrays.letters) and self._count < len(arrays.starts):
            arrays.letters[used : used + len(letters)] = letters
            compiled.enter_names(arrays, first, self._count)
        else:
            self._allocate(np.append(arrays.letters[:used], letters))

    def _allocate(self, letters: Ints) -> None:
        slots = max(_FEWEST_SLOTS, 2 << self._count.bit_length())
        room = np.append(letters, np.zeros_like(letters))
        starts = np.zeros(slots // 2, np.int64)
        self.arrays = Names(np.zeros(2 * slots, np.int64), room, starts, np.array([2 * slots - 2]))
        compiled.enter_names(self.arrays, 0, self._count)
