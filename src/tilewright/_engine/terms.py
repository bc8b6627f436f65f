"""What a puzzle hands the engines: the problems whose solutions are its answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tilewright._engine.batch import Batch
from tilewright._kernels.layout import Ints
from tilewright._model.tables import NO_OPTIONS, Int32s, Tables


class Marks(NamedTuple):
    """Numbers from 0 for items and options. A symmetry of the whole problem keeps them."""

    items: Int32s
    options: Int32s


@dataclass(frozen=True, eq=False)
class Term:
    """A problem, of whose solutions perhaps only some count.

    `keep` takes rows of options, padded in front with -1, and returns those that do. If it keeps
    one of each class, `stand_in` may turn any rows into the kept ones of their classes. `cases` say
    how a search can count with less effort: each is some options to exclude, and how many times
    the solutions without them count. `rule` gives all else on which `keep` depends, for a
    checkpoint's fingerprint. `weigh` says how much some solutions count, which is the same for
    their images under the symmetries that keep the `marks`. `uncut` is the problem with the
    options that symmetry has left out, where any one solution of that will do. All must survive
    pickling.
    """

    tables: Tables
    keep: Callable[[Ints], Ints] | None = None
    stand_in: Callable[[Ints], Ints] | None = None
    cases: Sequence[tuple[Int32s, int]] = ((NO_OPTIONS, 1),)
    rule: Callable[[], Iterable[bytes]] = tuple
    weigh: Callable[[Batch, Callable[[], object]], int] | None = None
    marks: Marks | None = None
    uncut: Tables | None = None

    @property
    def is_listed(self) -> bool:
        """Whether a count has to look at each solution."""
        return bool(self.keep or self.weigh)

    def count_of(self, batch: Batch, check: Callable[[], object] = int) -> int:
        if self.weigh:
            return self.weigh(batch, check)
        return len(self.keep(batch.rows())) if self.keep and batch.found else batch.found


@dataclass(frozen=True)
class Formula:
    """A count as the sum of some terms' counts, divided. The first term is most of the work.

    `earlier` is the same count as an earlier release worked it out, for its checkpoints.
    """

    terms: Sequence[Term]
    divisor: int = 1
    up_to: str | None = None
    earlier: "Formula | None" = None
