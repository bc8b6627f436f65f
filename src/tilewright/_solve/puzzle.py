"""What the verbs need of a puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Generic, TypeVar

from tilewright._running.control import Control

Answer = TypeVar("Answer", covariant=True)


class Puzzle(ABC, Generic[Answer]):
    """Turns itself into exact-cover problems, and their solutions into its own answers."""

    @abstractmethod
    def _solve(self, control: Control, seed: int | None) -> Answer | None:
        """Return an answer, or None if it is proved that there is none."""

    @abstractmethod
    def _solutions(
        self, control: Control, seed: int | None, limit: int
    ) -> Generator[Answer, None, None]:
        """Yield every answer, up to a limit."""
