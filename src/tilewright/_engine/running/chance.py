"""Random numbers that a seed makes the same on every machine and with every NumPy."""

import numpy as np
import numpy.typing as npt


def choose_seed(limit: int = 10**6) -> int:
    """Pick a seed. By default it is short enough to write down."""
    import secrets

    return secrets.randbelow(limit)


class SeededRandom:
    """NumPy promises a stable stream only for raw bits, so everything is made from those."""

    def __init__(self, seed: int, purpose: str) -> None:
        import hashlib

        digest = hashlib.sha256(f"{purpose} {seed:x}".encode()).digest()
        self._source = np.random.PCG64(int.from_bytes(digest))

    def below(self, limit: int) -> int:
        return int(self._source.random_raw()) % limit

    def uniform_below(self, limit: int) -> int:
        """Draw exactly uniformly, below a limit of any size."""
        bits = (limit - 1).bit_length()
        while True:
            words = self._source.random_raw(bits // 64 + 1).astype("<u8")
            if (number := int.from_bytes(words.tobytes(), "little") & (1 << bits) - 1) < limit:
                return number

    def fractions(self, size: int) -> npt.NDArray[np.float64]:
        return (self._source.random_raw(size) >> np.uint64(11)) * 2.0**-53

    def permutation(self, size: int) -> npt.NDArray[np.int32]:
        return np.argsort(self._source.random_raw(size), kind="stable").astype(np.int32)
