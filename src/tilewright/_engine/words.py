"""How a puzzle speaks of its problem's items and options."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tilewright._errors import InputError, listed, quote

if TYPE_CHECKING:
    from tilewright._draw.picture import Picture


class Words:
    """These suit any problem. A built-in puzzle gives a subclass through `Puzzle._own_words_`."""

    option, items, clues = "option", "items", "the forced and forbidden options"
    has_plain_reason = False  # whether the puzzle's notes already say why it has no solution

    def option_name(self, given: Any) -> Any:
        """Turn what a user may write for an option into its name."""
        return given

    def item(self, item: Any) -> str:
        return quote(item)

    def listed(self, items: Sequence[Any], most: int) -> str:
        names = [self.item(item) for item in items[: most + (len(items) == most + 1)]]
        if len(names) < len(items):
            names.append(f"{len(items) - len(names):,} more")
        return listed(names)

    def failure(self, items: Sequence[Any], most: int) -> str:
        """Say that these cannot all be covered, naming only so many."""
        if items[1:]:
            return f"these {len(items):,} items cannot all be covered: {self.listed(items, most)}"
        return f"item {self.listed(items, most)} cannot be covered as it must"

    def weighing(self, weights: Mapping[Any, int], most: int) -> Iterator[str]:
        """Show a proof's weights, a line at a time."""
        groups: dict[int, list[Any]] = {}
        for item, weight in weights.items():
            groups.setdefault(weight, []).append(item)
        for weight in sorted(groups, reverse=True):
            yield f"{weight}: {self.listed(groups[weight], most)}"

    def picture(self, items: Sequence[Any], weights: Mapping[Any, int] | None) -> "Picture":
        raise InputError("only the explanation of a tiling puzzle has a picture")
