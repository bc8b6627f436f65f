"""Describing kernels' data without importing Numba."""

from typing import Any

import numpy as np
import numpy.typing as npt

Ints = npt.NDArray[Any]
Records = npt.NDArray[Any]


def record_type(fields: type) -> np.dtype[np.void]:
    """Make an int64 field of each annotation of a class."""
    return np.dtype([(name, np.int64) for name in fields.__annotations__], align=True)
