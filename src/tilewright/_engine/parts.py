"""A part of a count, in the problem's own terms."""

import base64
import math
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tilewright._engine.running.ledger import Part
from tilewright._engine.search.plan import Subproblem
from tilewright._model.tables import NO_OPTIONS, Int32s, Tables

Fork = tuple[int, int, float]


@dataclass(frozen=True, eq=False)
class CoverPart(Part):
    """The solutions that take all of `chosen` and none of `excluded`, each counted `weight` times.

    It also has, for each fork `(c, e, share)`, those that take `chosen[:c]` but neither
    `chosen[c]` nor any of `excluded[:e]`. So a search that is cut short at any depth leaves a
    single part. The problem's own clues are left out of both lists.
    """

    weight: int = 1
    chosen: Int32s = field(default_factory=lambda: NO_OPTIONS)
    excluded: Int32s = field(default_factory=lambda: NO_OPTIONS)
    forks: tuple[Fork, ...] = ()
    # Hints, which never change its count: whether to sweep it, or for how many seconds a run
    # should search before it tries a sweep instead.
    sweep: bool = False
    wait: float = 0.0
    at_fork: bool = False  # whether it is some of the branches of one node, none of them begun
    # For a sweep on trial: the work that a search needs, and how far one has come.
    patience: float | None = None
    instead: tuple[int, list["CoverPart"]] | None = None

    @property
    def own_share(self) -> float:
        return max(0.0, self.share - sum(fork[2] for fork in self.forks))

    def clues(self, tables: Tables) -> Subproblem:
        """State the part without its forks for a kernel."""
        if not len(self.chosen) + len(self.excluded):
            return Subproblem(tables.forced, tables.unusable)
        chosen = np.append(tables.forced, self.chosen)
        return Subproblem(chosen, np.append(tables.unusable, self.excluded))

    def forks_only(self, count: int | None = None) -> list["CoverPart"]:
        """Make a part of the first so many forks, or of all."""
        if not (forks := self.forks[:count]):
            return []
        chosen, excluded, _ = forks[-1]
        return [
            replace(
                self,
                share=sum(fork[2] for fork in forks),
                chosen=self.chosen[:chosen],
                excluded=np.append(self.excluded[:excluded], self.chosen[chosen]),
                forks=forks[:-1],
                at_fork=True,
            )
        ]

    def without(self, options: Any, share: float) -> "CoverPart":
        excluded = np.append(self.excluded, options).astype(np.int32)
        return replace(self, share=share, excluded=excluded, patience=None, instead=None)

    def plain_data(self) -> dict[str, Any]:
        return {
            "weight": self.weight,
            "chosen": _encoded(self.chosen),
            "excluded": _encoded(self.excluded),
            "forks": self.forks,
            "sweep": self.sweep,
            "wait": self.wait,
        }


def read_part(term: int, share: float, fields: dict[str, Any], tables: Tables) -> CoverPart:
    chosen, excluded = (_decoded(fields[key], tables.options) for key in ("chosen", "excluded"))
    forks = tuple((int(c), int(e), float(part)) for c, e, part in fields["forks"])
    ends = np.array([(-1, 0), *(fork[:2] for fork in forks), (len(chosen), len(excluded))])
    weight, wait = fields["weight"], float(fields["wait"])
    if not (
        # The kernels have room for each option once.
        _are_distinct(tables.unusable, excluded, chosen)
        and _are_distinct(tables.forced, chosen)
        and (np.diff(ends, axis=0) >= (1, 0)).all()
        and all(0 <= fork[2] <= 2 for fork in forks)
        and isinstance(weight, int)
        and weight > 0
        and 0 <= wait < math.inf
    ):
        raise ValueError
    return CoverPart(term, share, weight, chosen, excluded, forks, bool(fields["sweep"]), wait)


def _are_distinct(*lists: Int32s) -> bool:
    return len(np.unique(np.concatenate(lists))) == sum(map(len, lists))


def _encoded(options: Int32s) -> str:
    steps = np.diff(options, prepend=0).astype("<i4")
    return base64.b64encode(zlib.compress(steps.tobytes())).decode()


def _decoded(text: str, options: int) -> Int32s:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.b64decode(text, validate=True), 4 * options + 4)
    except zlib.error:
        raise ValueError from None
    numbers = np.cumsum(np.frombuffer(data, "<i4"), dtype=np.int64)
    if not unpacker.eof or ((numbers < 0) | (numbers >= options)).any():
        raise ValueError
    return numbers.astype(np.int32)
