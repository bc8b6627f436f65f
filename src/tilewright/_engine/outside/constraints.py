"""A problem as the outside solvers take it: bounds on sums of variables that are 0 or 1."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Outcome:
    """What CP-SAT reports: on its way a SOLUTION or a BOUND, and in the end one of the others."""

    SOLUTION, BOUND, PROVED, NO_MORE, UNFINISHED = "solution", "bound", "proved", "none", "cut"


class Constraints(NamedTuple):
    """The first variables are the options. Each of the others is one color of one item."""

    options: int
    variables: int
    start: Sequence[int]  # item -> its first place in `members`; one extra at the end
    members: Sequence[int]
    lower: Sequence[int]
    upper: Sequence[int]
    colored: Sequence[int]  # an option, for each entry with a color
    colors: Sequence[int]  # the variable that this option then needs
    forced: Sequence[int]
    unusable: Sequence[int]
    loose: Sequence[int]  # the options that hold no item with equal bounds

    def sums(self) -> Iterator[tuple[list[int], int, int]]:
        """Yield each item's variables, and the least and the most of them that may be 1."""
        for item, (least, most) in enumerate(zip(self.lower, self.upper, strict=True)):
            yield list(self.members[self.start[item] : self.start[item + 1]]), least, most

    def unlike(self, chosen: list[int]) -> list[int]:
        """Make the clause that rules out one solution alone. In it, `~v` says that v is 0.

        Only a loose option can be added to a solution to give another.
        """
        return [~option for option in chosen] + sorted(set(self.loose).difference(chosen))
