"""Finding the weightings of the items under which every option sums to 0, modulo a number."""

import numpy as np

from tilewright._kernels.bits import gcd
from tilewright._kernels.jit import kernel, routine
from tilewright._kernels.layout import Bytes
from tilewright._kernels.reasoning.state import DONE, RUNNING, TOO_WIDE, Elimination


@routine
def _add(target: Bytes, at: int, source: Bytes, start: int, width: int, modulus: int) -> None:
    for k in range(width):
        total = np.uint8(target[at + k] + source[start + k])
        target[at + k] = min(total, np.uint8(total - np.uint8(modulus)))


@routine
def _meet(e: Elimination, item: int) -> bool:
    """Give an item a row, and a column in which it alone has weight."""
    status = e.status[0]
    if status.width == status.stride:
        return False
    e.row_of[item], e.item_of[status.met] = status.met, item
    e.weights[status.met * status.stride + status.width] = 1
    status.met += 1
    status.width += 1
    return True


@routine
def _eliminate(e: Elimination, pivot: int, factor: int) -> None:
    """Make every column's sum 0. The pivot's sum divides the others, and shares `factor` with
    the modulus."""
    status = e.status[0]
    modulus, width, stride = status.modulus, status.width, status.stride
    for times in range(modulus):
        e.quotient[times * e.sums[pivot] % modulus] = (modulus - times) % modulus
    for k in range(width):
        e.multiples[stride + k] = e.quotient[e.sums[k]] if e.sums[k] else 0
    # The pivot's own column is multiplied, by the least number that makes its sum 0.
    e.multiples[stride + pivot] = (modulus // factor - 1) % modulus
    for times in range(2, modulus):
        for k in range(width):
            e.multiples[times * stride + k] = e.multiples[stride + k]
        _add(e.multiples, times * stride, e.multiples, (times - 1) * stride, width, modulus)
    left, rows = 0, 0
    for row in range(status.met):
        weight = e.weights[row * stride + pivot]
        if weight:
            _add(e.weights, row * stride, e.multiples, weight * stride, width, modulus)
            left |= e.weights[row * stride + pivot]
            rows += 1
    status.work += 12 * status.met + (rows + 2 * modulus) * (30 + width // 8)
    if not left:
        status.width = last = width - 1
        for row in range(status.met):
            e.weights[row * stride + pivot] = e.weights[row * stride + last]
            e.weights[row * stride + last] = 0


@routine
def _deal(e: Elimination, option: int) -> bool:
    status, matrix = e.status[0], e.matrix
    first, end = matrix.option_start[option], matrix.option_start[option + 1]
    for entry in range(first, end):
        item = matrix.entry_item[entry]
        if e.is_exact[item] and e.row_of[item] < 0 and not _meet(e, item):
            return False
    for k in range(status.width):
        e.sums[k] = 0
    for entry in range(first, end):
        row = e.row_of[matrix.entry_item[entry]]
        if row >= 0:
            _add(e.sums, 0, e.weights, row * status.stride, status.width, status.modulus)
    status.work += (end - first) * (30 + status.width // 8) + status.width
    # The newest column has the fewest weights, so it is the cheapest pivot.
    pivot, factor = -1, status.modulus
    for k in range(status.width - 1, -1, -1):
        common = gcd(status.modulus, e.sums[k])
        if common < factor:
            pivot, factor = k, common
            if factor == 1:
                break
    if pivot >= 0:
        _eliminate(e, pivot, factor)
    return True


@kernel
def eliminate_slice(e: Elimination, items: int, work: int) -> int:
    """Deal with the options breadth first, for so much work."""
    status, matrix = e.status[0], e.matrix
    end = status.work + work
    while True:
        if status.done == status.met:
            while status.next_item < items and (
                not e.is_exact[status.next_item] or e.row_of[status.next_item] >= 0
            ):
                status.next_item += 1
            if status.next_item == items:
                return DONE
            if not _meet(e, status.next_item):
                return TOO_WIDE
        item = e.item_of[status.done]
        for place in range(matrix.item_start[item], matrix.item_start[item + 1]):
            option = matrix.entry_option[matrix.item_entries[place]]
            if not e.is_dealt[option]:
                if not _deal(e, option):
                    return TOO_WIDE
                e.is_dealt[option] = True
                if status.work > end:
                    return RUNNING
        status.done += 1
