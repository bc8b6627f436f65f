"""A part of a count, in the problem's own terms."""

import base64
import json
import math
import zlib
from array import array
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tilewright._engine.running.ledger import Part
from tilewright._engine.search.plan import Subproblem
from tilewright._model.tables import NO_OPTIONS, Int32s, Tables

Fork = tuple[int, int, float]
Case = tuple[int, bytes]  # a weight, and clues as int32, with each excluded option complemented

_MOST_BUNDLES = 128
_MOST_CASE_BYTES = 1 << 30


@dataclass(frozen=True, eq=False)
class CoverPart(Part):
    """The solutions that take all of `chosen` and none of `excluded`, each counted `weight` times.

    It also has, for each fork `(c, e, share)`, those that take `chosen[:c]` but neither
    `chosen[c]` nor any of `excluded[:e]`. So a search that is cut short at any depth leaves a
    single part. The problem's own clues are left out of both lists.

    A part with `cases` is a bundle, and is just their sum.
    """

    weight: int = 1
    chosen: Int32s = field(default_factory=lambda: NO_OPTIONS)
    excluded: Int32s = field(default_factory=lambda: NO_OPTIONS)
    forks: tuple[Fork, ...] = ()
    cases: tuple[Case, ...] = ()
    # Hints, which never change its count: whether to sweep it, or for how many seconds a run
    # should search before it tries a sweep instead.
    sweep: bool = False
    wait: float = 0.0
    is_reduced: bool = False  # whether symmetry has cut the term down to such parts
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

    def with_cases(self, cases: tuple[Case, ...], share: float) -> list["CoverPart"]:
        if len(cases) != 1:
            return [CoverPart(self.term, share, cases=cases, is_reduced=True)] * bool(cases)
        ((weight, clues),) = cases
        return [CoverPart(self.term, share, weight, *_sides(clues), is_reduced=True)]

    def dealt(self, count: int = _MOST_BUNDLES) -> list["CoverPart"]:
        """Deal a bundle's cases into so many parts."""
        hands = (self.cases[first::count] for first in range(min(count, len(self.cases))))
        each = self.share / max(1, len(self.cases))
        return [part for hand in hands for part in self.with_cases(hand, each * len(hand))]

    @cached_property
    def plain_data(self) -> dict[str, Any]:
        reduced = {"weight": hex(self.weight), "cases": _encoded_cases(self.cases), "reduced": True}
        return {
            "weight": self.weight,
            "chosen": _encoded(self.chosen),
            "excluded": _encoded(self.excluded),
            "forks": self.forks,
            "sweep": self.sweep,
            "wait": self.wait,
        } | (reduced if self.is_reduced else {})


def _sides(clues: bytes) -> tuple[Int32s, Int32s]:
    numbers = np.frombuffer(clues, np.int32)
    return numbers[numbers >= 0], ~numbers[numbers < 0]


def unpacked(clues: bytes, tables: Tables) -> Subproblem:
    """State a case's clues, and the problem's own, for a kernel."""
    return CoverPart(0, 0, 1, *_sides(clues)).clues(tables)


def read_part(term: int, share: float, fields: dict[str, Any], tables: Tables) -> CoverPart:
    chosen, excluded = (_decoded(fields[key], tables.options) for key in ("chosen", "excluded"))
    forks = tuple((int(c), int(e), float(part)) for c, e, part in fields["forks"])
    ends = np.array([(-1, 0), *(fork[:2] for fork in forks), (len(chosen), len(excluded))])
    is_reduced, wait = "reduced" in fields, float(fields["wait"])
    weight = int(fields["weight"], 16) if is_reduced else fields["weight"]
    cases = _decoded_cases(fields["cases"], tables) if is_reduced else ()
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
    hints = bool(fields["sweep"]), wait, is_reduced
    return CoverPart(term, share, weight, chosen, excluded, forks, cases, *hints)


def _are_distinct(*lists: Int32s) -> bool:
    return len(np.unique(np.concatenate(lists))) == sum(map(len, lists))


def _encoded(options: Int32s) -> str:
    return _packed(np.diff(options, prepend=0).astype("<i4").tobytes())


def _decoded(text: str, options: int) -> Int32s:
    numbers = np.cumsum(np.frombuffer(_opened(text, 4 * options + 4), "<i4"), dtype=np.int64)
    if ((numbers < 0) | (numbers >= options)).any():
        raise ValueError
    return numbers.astype(np.int32)


def _encoded_cases(cases: tuple[Case, ...]) -> str:
    rows = [[hex(weight), *memoryview(clues).cast("i")] for weight, clues in cases]
    return _packed(json.dumps(rows, separators=(",", ":")).encode())


def _decoded_cases(text: str, tables: Tables) -> tuple[Case, ...]:
    given, cases = {*tables.forced.tolist(), *tables.unusable.tolist()}, []
    for weight, *clues in json.loads(_opened(text, _MOST_CASE_BYTES)):
        options = {max(clue, ~clue) for clue in clues}
        is_safe = len(options - given) == len(clues) and max(options, default=-1) < tables.options
        if not is_safe or int(weight, 16) < 1:
            raise ValueError
        cases.append((int(weight, 16), array("i", clues).tobytes()))
    return tuple(cases)


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


def _opened(text: str, most: int) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.b64decode(text, validate=True), most)
    except zlib.error:
        raise ValueError from None
    if not unpacker.eof:
        raise ValueError
    return data
