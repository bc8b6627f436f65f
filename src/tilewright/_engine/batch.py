"""Solutions as the kernels give them: packed numbers of options."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints

_TUPLES_AT_ONCE = 256  # More would wake the garbage collector.
_END = b"\xff\xff\xff\xff"

_FUNCTIONS = (
    getattr(ctypes.pythonapi, name) for name in ("PyTuple_New", "Py_IncRef", "PyList_SetItem")
)
_PYTHON = np.array(
    [*(ctypes.cast(f, ctypes.c_void_p).value for f in _FUNCTIONS), tuple.__basicsize__]
)


class Batch(NamedTuple):
    """The solutions of one slice. If listed, each is its options and then -1, as int32."""

    found: int
    packed: bytes

    def unpack(self) -> list[bytes]:
        # An option's last byte is its top one and never 0xFF, so no match starts too early.
        return self.packed.split(_END)[:-1]

    def positions(self) -> Iterator[Sequence[int]]:
        return (memoryview(packed).cast("i") for packed in self.unpack())

    def named(self, names: tuple[Any, ...]) -> Iterator[list[Any]]:
        """Yield lists of solutions, each a tuple of names. Every option must have a name."""
        numbers, start = np.frombuffer(self.packed, np.int32), 0
        for done in range(0, self.found, _TUPLES_AT_ONCE):
            rows = [None] * min(_TUPLES_AT_ONCE, self.found - done)
            start = compiled.fill_with_tuples(
                _PYTHON, id(rows), len(rows), id(names), numbers, start
            )
            yield rows

    def first(self, count: int) -> "Batch":
        return self if self.found <= count else Batch.joined(self.unpack()[:count])

    @classmethod
    def joined(cls, solutions: Sequence[bytes]) -> "Batch":
        return cls(len(solutions), _END.join([*solutions, b""]))

    def rows(self) -> Ints:
        """Give each solution as a row of its options, padded in front with -1."""
        numbers = np.frombuffer(self.packed, np.int32)
        lengths = np.diff(np.flatnonzero(numbers < 0), prepend=-1) - 1
        width = max(1, lengths.max(initial=0))
        rows = np.full((len(lengths), width), -1)
        rows[np.arange(width) >= width - lengths[:, None]] = numbers[numbers >= 0]
        return rows

    @classmethod
    def of(cls, solutions: Sequence[Ints]) -> "Batch":
        """Pack lists of options, which may be unsorted and padded."""
        return cls.joined([np.sort(row[row >= 0]).astype(np.int32).tobytes() for row in solutions])

    @classmethod
    def of_rows(cls, rows: Ints) -> "Batch":
        """Do the same for the rows of one array, all at once."""
        ended = np.hstack([np.sort(rows), np.full((len(rows), 1), -1)])
        is_kept = np.hstack([ended[:, :-1] >= 0, np.ones((len(rows), 1), bool)])
        return cls(len(rows), ended[is_kept].astype(np.int32).tobytes())
