"""`labels`: the labels of many bit masks at once."""

from functools import lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt

from tilewright._errors import InputError, quote, whole_number
from tilewright._grids.grid import SQUARE
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._puzzles.shapes.board import canon

_BITS = 64
_TABLE_BITS = 16
_SLICE = 1 << 14  # masks between chances for Ctrl-C


def labels(masks: npt.ArrayLike, width: int = 4, kind: str = "free") -> npt.NDArray[np.str_]:
    """Return `Shape.from_mask(mask, width).label(kind)` for each mask of up to 64 bits.

    The result is an array of strings, with the shape of `masks`.
    """
    width = whole_number(width, "the width", 1, _BITS)
    symmetries = len(SQUARE.group(kind))
    numbers = _checked(masks)
    bits = int(numbers.max(initial=1)).bit_length()
    if bits <= _TABLE_BITS and numbers.size >= _SLICE:
        return _table(width, symmetries).take(numbers)
    return _compute(numbers.ravel(), bits, width, symmetries).reshape(numbers.shape)


@lru_cache(4)
def _table(width: int, symmetries: int) -> npt.NDArray[np.str_]:
    return _compute(np.arange(1 << _TABLE_BITS), _TABLE_BITS, width, symmetries)


def _compute(numbers: Ints, bits: int, width: int, symmetries: int) -> npt.NDArray[np.str_]:
    rows = -(-bits // width)
    length = len(f"s{rows}x{width}-") + (rows * width + 3) // 4
    text, tables = np.zeros(len(numbers), f"U{length}"), canon(SQUARE, _BITS)
    for start in range(0, len(numbers), _SLICE):
        words = numbers[start : start + _SLICE].astype(np.int64)
        letters = text[start : start + _SLICE].view(np.uint32)
        compiled.label_masks(tables, symmetries, words, len(words), width, letters, length)
    return text


def _checked(masks: Any) -> Ints:
    try:
        numbers = np.asarray(masks)
    except ValueError:
        raise InputError("the rows of the masks differ in length") from None
    if numbers.dtype.kind not in "iu":
        # NumPy makes floats of a list that has both small integers and ones of 64 bits.
        values = np.asarray(masks, dtype=object)
        for place, value in np.ndenumerate(values):
            whole_number(value, f"mask {list(place)}", 0, 2**_BITS - 1)
        numbers = values.astype(np.uint64)
    if numbers.size and numbers.min() <= 0:
        place = np.unravel_index(np.argmax(numbers <= 0), numbers.shape)
        value = numbers[place].item()
        cause = "a mask is never negative" if value else "a shape needs at least one cell"
        raise InputError(f"mask {list(map(int, place))} is {quote(value)}, but {cause}")
    return numbers
