"""Describing kernels' data without importing Numba."""

from typing import Annotated, Any

import numpy as np
import numpy.typing as npt

LANES = 8  # words in a vector

Ints = npt.NDArray[Any]
Records = npt.NDArray[Any]

# An entry point is compiled for the element types that its annotations give, and checks them.
Int16s = Annotated[Ints, np.dtype(np.int16)]
Int32s = Annotated[Ints, np.dtype(np.int32)]
Int64s = Annotated[Ints, np.dtype(np.int64)]
Bytes = Annotated[Ints, np.dtype(np.uint8)]
UInt32s = Annotated[Ints, np.dtype(np.uint32)]
Float32s = Annotated[Ints, np.dtype(np.float32)]
Float64s = Annotated[Ints, np.dtype(np.float64)]
Bools = Annotated[Ints, np.dtype(np.bool)]


def record_type(fields: type) -> np.dtype[np.void]:
    """Make an int64 field of each annotation of a class."""
    return np.dtype([(name, np.int64) for name in fields.__annotations__], align=True)
