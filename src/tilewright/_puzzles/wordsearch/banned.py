"""Finding any of thousands of words in the lines of a grid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

_START = 4  # letters
_HASH_BASE, _HASHES = 131, 1 << 18


class Banned:
    """Texts that must not be readable. A hash of their starts rules out most places at once."""

    def __init__(self, codes: Iterable[str]) -> None:
        self.codes = sorted(set(codes))
        self._by_start = defaultdict(list)
        for code in self.codes:
            self._by_start[code[:_START]].append(code)
        self._is_start = np.zeros((_START, _HASHES), dtype=bool)  # by length, and by hash
        for length in range(1, _START + 1):
            starts = "".join(start for start in self._by_start if len(start) == length)
            self._is_start[length - 1, _hashes(starts)[length - 1][::length]] = True

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and the end of each reading, in either direction."""
        if self.codes:
            yield from self.forward(text)
            yield from ((len(text) - b, len(text) - a) for a, b in self.forward(text[::-1]))

    def forward(self, text: str) -> Iterator[tuple[int, int]]:
        for length, hashes in enumerate(_hashes(text), 1):
            for at in self._is_start[length - 1].take(hashes).nonzero()[0].tolist():
                for code in self._by_start.get(text[at : at + length], ()):
                    if text.startswith(code, at):
                        yield at, at + len(code)


def _hashes(text: str) -> list[np.ndarray]:
    """For each length, hash the stretch that starts at each place."""
    letters = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.intp)
    found = [letters]
    for length in range(1, _START):
        found.append(found[-1][:-1] * _HASH_BASE + letters[length:])
    return [hashes & (_HASHES - 1) for hashes in found]


def occurrences(code: str, text: str) -> Iterator[int]:
    at = text.find(code)
    while at >= 0:
        yield at
        at = text.find(code, at + 1)
