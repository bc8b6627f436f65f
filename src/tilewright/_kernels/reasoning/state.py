"""The data of the reasoning kernels."""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import Bools, Bytes, Int32s, Int64s, Records, record_type
from tilewright._kernels.search.state import Matrix

RUNNING, DONE, TOO_WIDE = 0, 1, 2
MOST_MODULUS = 127  # The sum of two weights must fit in a byte.


class _Status:
    modulus: int  # a prime, or a power of one
    stride: int  # of the rows of `weights`
    width: int  # the columns in use
    met: int  # the items that have a row
    done: int  # of those, the ones whose options are all dealt with
    next_item: int  # where to look for one that has no row yet
    work: int


STATUS = record_type(_Status)


class Elimination(NamedTuple):
    """Each column is a weighting under which every option so far sums to 0, and together they
    generate all such. Items get their rows as they are met, so that few columns are open at once.
    """

    matrix: Matrix
    is_exact: Bools  # item -> whether it may have a weight
    row_of: Int32s  # item -> its row, or -1
    item_of: Int32s
    is_dealt: Bools  # by option
    weights: Bytes
    sums: Bytes  # column -> the current option's sum
    multiples: Bytes  # a row for each residue
    quotient: Bytes
    status: Annotated[Records, STATUS]


class Blocking(NamedTuple):
    matrix: Matrix
    is_exclusive: Bools  # item -> whether it is covered at most once, or in one color
    is_blocked: Bools  # by option
    suspects: Int32s
    listed_for: Int32s  # option -> the last item for which it was a suspect, plus 1
    held: Int32s  # item -> 0, or how the current holder has it: -1 if plain, else its color
    cursor: Int64s  # the next item, and the work so far
