"""Reading a matrix of 0s and 1s."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tilewright._errors import InputError, quote


def matrix_rows(matrix: Any) -> tuple[int, Iterator[list[int]]]:
    """Return the number of columns, and for each row the columns that hold a 1."""
    if hasattr(matrix, "tocsr"):
        return _sparse_rows(matrix)
    try:
        table = np.asarray(matrix)
    except ValueError:
        raise InputError(_raggedness(matrix)) from None
    if table.shape == (0,):
        table = table.reshape(0, 0)
    if table.ndim != 2:
        raise InputError(f"a matrix has 2 dimensions, but this has {table.ndim}")
    wrong = (table != 0) & (table != 1)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise _not_binary(row, column, table[row].tolist()[column])
    return table.shape[1], (np.flatnonzero(row).tolist() for row in table)


def _sparse_rows(matrix: Any) -> tuple[int, Iterator[list[int]]]:
    if matrix.ndim != 2:
        raise InputError(f"a matrix has 2 dimensions, but this has {matrix.ndim}")
    table = matrix.tocsr(copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    for entry in np.flatnonzero(table.data != 1)[:1]:
        row = np.searchsorted(table.indptr, entry, "right") - 1
        raise _not_binary(row, table.indices[entry], table.data[entry].item())
    rows = itertools.pairwise(table.indptr.tolist())
    return table.shape[1], (table.indices[start:end].tolist() for start, end in rows)


def _not_binary(row: Any, column: Any, value: object) -> InputError:
    return InputError(f"row {row}, column {column} of the matrix is {quote(value)}, not 0 or 1")


def _raggedness(rows: Any) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for number, length in enumerate(lengths):
        if length != lengths[0]:
            return f"row {number} of the matrix has length {length}, but row 0 has {lengths[0]}"
    return "the matrix must hold only 0s and 1s"
