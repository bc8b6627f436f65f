"""What the verbs need of a puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Generic, TypeVar

from tilewright._running.control import Control
from tilewright._solve.search import UNLIMITED

Answer = TypeVar("Answer", covariant=True)


class Puzzle(ABC, Generic[Answer]):
    """Turns itself into exact-cover problems, and their solutions into its own answers."""

    _has_symmetry = False  # Whether it takes `up_to`.

    @abstractmethod
    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Answer, None, None]:
        """Yield every answer, up to a limit."""

    def _solve(self, control: Control, seed: int | None) -> Answer | None:
        """Return an answer, or None if it is proved that there is none."""
        found = list(self._solutions(control, seed, 1, None))
        return found[0] if found else None

    def _count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        return sum(1 for _ in self._solutions(control, seed, UNLIMITED, up_to))
