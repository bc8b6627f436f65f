"""Comparing a shape's orientations and writing its label, as `label_format` does in Python."""

from tilewright._kernels.bits import bit, lowest_bit, shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import Int64s, Ints, UInt32s
from tilewright._kernels.polyforms.state import AXES, FORMS, Canon

_SIGN_BIT = -(2**63)
_ZERO, _A, _TIMES, _DASH = b"0ax-"


@inline
def measure(canon: Canon, last: int) -> None:
    """Find the range of each form that slides, given those for the cells before the last."""
    for form in range(FORMS - 1):
        slot = last * FORMS + form
        low = high = canon.values[slot]
        if last:
            low, high = min(low, canon.lows[slot - FORMS]), max(high, canon.highs[slot - FORMS])
        canon.low[form] = canon.lows[slot] = low
        canon.high[form] = canon.highs[slot] = high


@inline
def _extent(canon: Canon, symmetry: int, axis: int) -> int:
    form = canon.axis_form[symmetry * AXES + axis]
    return canon.high[form] - canon.low[form] + 1


@inline
def box_key(canon: Canon, symmetry: int) -> int:
    """Pack the extents of an orientation into a number that sorts as they do."""
    return (_extent(canon, symmetry, 0) << 8 | _extent(canon, symmetry, 1)) << 8 | _extent(
        canon, symmetry, 2
    )


@inline
def bitmap_words(key: int) -> int:
    return ((key >> 16) * (key >> 8 & 255) * (key & 255) + 63) >> 6


@inline
def _term(canon: Canon, symmetry: int, axis: int, stride: int) -> tuple[int, int, int]:
    """An axis adds `factor * form + constant` to a cell's place."""
    form = canon.axis_form[symmetry * AXES + axis]
    if canon.axis_sign[symmetry * AXES + axis] > 0:
        return form, stride, -stride * canon.low[form]
    return form, -stride, stride * canon.high[form]


@routine
def draw(canon: Canon, symmetry: int, key: int, cells: int, start: int) -> None:
    """Write an orientation's bitmap, with place 0 in the top bit."""
    fast, middle = key & 255, key >> 8 & 255
    form0, factor0, constant0 = _term(canon, symmetry, 0, middle * fast)
    form1, factor1, constant1 = _term(canon, symmetry, 1, fast)
    form2, factor2, constant2 = _term(canon, symmetry, 2, 1)
    values, bitmaps = canon.values, canon.bitmaps
    for word in range(bitmap_words(key)):
        bitmaps[start + word] = 0
    for k in range(0, cells * FORMS, FORMS):
        place = factor0 * values[k + form0] + factor1 * values[k + form1]
        place += factor2 * values[k + form2] + constant0 + constant1 + constant2
        bitmaps[start + (place >> 6)] |= bit(~place)


@inline
def compare_to_rival(canon: Canon, words: int) -> int:
    """Return -1, 0 or 1 as the first bitmap's cells come before, with or after the second's."""
    for word in range(words):
        first, rival = canon.bitmaps[word] ^ _SIGN_BIT, canon.bitmaps[words + word] ^ _SIGN_BIT
        if first != rival:
            return -1 if first > rival else 1
    return 0


@routine
def write_label(canon: Canon, key: int, text: Ints, end: int) -> int:
    """Append the label of the first bitmap to a text, and return the text's new length."""
    for axis in range(canon.head[1]):
        text[end] = _TIMES if axis else canon.head[0]
        extent = key >> 8 * (AXES - 1 - axis) & 255
        if extent >= 10:
            end += 1
            text[end] = _ZERO + extent // 10
        text[end + 1] = _ZERO + extent % 10
        end += 2
    text[end] = _DASH
    digits = ((key >> 16) * (key >> 8 & 255) * (key & 255) + 3) >> 2
    for k in range(digits):
        digit = shift_down(canon.bitmaps[k >> 4], 60 - 4 * (k & 15)) & 15
        text[end + 1 + k] = _ZERO + digit if digit < 10 else _A + digit - 10
    return end + 1 + digits


@kernel
def label_masks(
    canon: Canon, symmetries: int, masks: Int64s, count: int, width: int, text: UInt32s, length: int
) -> None:
    """Write each nonzero mask's label to its own `length` letters.

    The first two forms must be the row and the column.
    """
    for index in range(count):
        rest, cells = masks[index], 0
        if rest == 0:
            continue
        while rest:
            row = lowest_bit(rest) // width
            canon.values[cells * FORMS] = row
            canon.values[cells * FORMS + 1] = lowest_bit(rest) - row * width
            rest &= rest - 1
            measure(canon, cells)
            cells += 1
        key = box_key(canon, 0)
        for symmetry in range(1, symmetries):
            key = min(key, box_key(canon, symmetry))
        words = bitmap_words(key)
        for word in range(words):
            canon.bitmaps[word] = 0
        for symmetry in range(symmetries):
            if box_key(canon, symmetry) == key:
                draw(canon, symmetry, key, cells, words)
                if compare_to_rival(canon, words) > 0:
                    for word in range(words):
                        canon.bitmaps[word] = canon.bitmaps[words + word]
        write_label(canon, key, text, index * length)
