"""The two kinds of player in the strategy: a verb's plain search, and the techniques beside it."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright._engine.batch import Batch
from tilewright._engine.presolved import Presolved
from tilewright._engine.running.ledger import Task
from tilewright._model.tables import Tables

FEW = 1000  # solutions. A search that has found so many needs no help.


class Settles(enum.Flag):
    NONE = enum.auto()  # It can prove that there is no solution,
    SOME = enum.auto()  # find solutions,
    FEW = enum.auto()  # find them all if they are few,
    MANY = enum.auto()  # or however many they are,
    COUNT = enum.auto()  # shorten a count of any number,
    CHEAPEST = enum.auto()  # or prove which are the cheapest.


class Finding(NamedTuple):
    """What a turn gave. With `is_final`, every solution that matters has now been given."""

    batches: Iterable[Batch] = ()
    is_final: bool = False


class Technique(ABC):
    """Its turns depend on counted work alone, never on a clock or on another technique."""

    name: str
    settles: Settles
    share: float = 1.0  # of the work, for each unit that the plain search gets
    least = 0.0  # the work that its next turn needs, to be worth taking
    claim = 0.0  # the work that it has shown itself worth, in times the allowance of them all
    spent = 0.0
    gave_up = ""  # why, once it has
    is_done = False  # whether it has given all that it can
    takes_presolved = True  # whether its options are those of the presolved problem

    @abstractmethod
    def turn(self, work: float, task: Task) -> Finding:
        """Do about so much work, and add it to `spent`. Any thread may."""

    def close(self) -> None:  # noqa: B027
        """Free what it holds. Another thread may still be in a turn."""


class Lead(ABC):
    """The plain search of a verb. It settles any problem in the end."""

    name = "the search"
    tables: Tables
    wants: Settles  # whatever is known
    wants_first = Settles.NONE  # until a solution is known
    rivals_share = 0.2  # of its likely work: what the techniques get while it finds nothing
    found = 0
    spent = 0.0
    is_finished = False

    @abstractmethod
    def turn(self, work: float) -> Iterator[Batch]:
        """Search on the calling thread, or from it. Infinite work is the last turn."""

    @abstractmethod
    def guesses(self) -> Iterable[float]:
        """Guess all of its work, in as many ways as it has."""

    @abstractmethod
    def check(self) -> None:
        """Keep to the run's limits while a technique has its turn."""

    def wants_last_turn(self, likely_work: float) -> bool:
        """Given that the techniques have had all that is due to them, whether to go on alone."""
        return False

    def take_up(self, presolved: Presolved) -> Iterable[Finding]:
        """Make what use it can of the presolved problem."""
        return ()

    def own_techniques(self) -> list[Technique]:
        return []

    def early_techniques(self) -> list[Technique]:
        """Those of its own that are worth turns before presolve, until it finds a solution."""
        return []
