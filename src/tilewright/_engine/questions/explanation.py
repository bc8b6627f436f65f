"""`Explanation`: why there is no solution, and how that is put into words."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from tilewright._engine.words import Words
from tilewright._errors import plural

if TYPE_CHECKING:
    from tilewright._draw.picture import Picture

FEW_NAMED = 6
_MANY_NAMED = 40
_WIDTH = 100


class Explanation:
    """What `explain` gives. `print` shows it in the puzzle's own words.

    `items` are primary items that cannot all be covered, even if no other item needs a cover.
    `minimal` is True if none of them can be left out, and False if a limit came before that was
    known. `weights` (a dict of item -> int) and `modulus` are a counting proof, or else None.
    """

    __slots__ = ("_bounds", "_has_clues", "_words", "items", "minimal", "modulus", "weights")
    items: tuple[Any, ...]
    minimal: bool
    weights: dict[Any, int] | None
    modulus: int | None

    def __init__(
        self, _words: Words, _bounds: Mapping[Any, tuple[int, int]], _has_clues: bool
    ) -> None:
        self._words, self._bounds, self._has_clues = _words, _bounds, _has_clues
        self.items, self.minimal, self.weights, self.modulus = (), False, None, None

    def picture(self) -> "Picture":
        """Draw a tiling puzzle's board with the weights, or without any, with `items` marked."""
        return self._words.picture(self.items, self.weights)

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def __repr__(self) -> str:
        proof = "no counting proof" if self.weights is None else f"modulus {self.modulus}"
        return f"<Explanation: {plural(len(self.items), 'item')}, minimal={self.minimal}, {proof}>"

    def _lines(self) -> Iterator[str]:
        verdict = "Without any one of them, the rest can." if self.items[1:] else ""
        if not self.minimal:
            verdict = "Fewer may be to blame; a longer time limit could show that."
        yield from _paragraph(f"{self._failure(_MANY_NAMED)}. {verdict}")
        if self.weights and len(self.weights) > 1:  # A weight on one item would only repeat that.
            yield ""
            yield from _paragraph(f"give the {self._words.items} these weights, and others 0:")
            yield from (f"  {line}" for line in self._words.weighing(self.weights, _MANY_NAMED))
            yield from _paragraph(f"then {self._sums()}.")

    def _failure(self, most: int) -> str:
        words = self._words
        if not self.items:
            return f"{words.clues} clash"
        return f"given {words.clues}, " * self._has_clues + words.failure(self.items, most)

    def _sums(self) -> str:
        assert self.weights is not None
        bounds = (self._bounds.get(item, (0, 1)) for item in self.weights)
        total = sum(
            min(weight * least, weight * most)
            for weight, (least, most) in zip(self.weights.values(), bounds, strict=True)
        )
        each, whole = f"each {self._words.option} weighs", "but a whole solution would weigh"
        if not self.modulus:
            return f"{each} 0 or less, {whole} at least {total:,}"
        multiple = "an even number" if self.modulus == 2 else f"a multiple of {self.modulus}"
        return f"{each} {multiple}, {whole} {total:,}"


def short_form(why: Explanation) -> str | None:
    """Give the reason in a line, if it fits in one."""
    if len(why.items) <= FEW_NAMED and why.minimal:
        return why._failure(FEW_NAMED)
    if why.weights is not None:
        return f"the {why._words.items} can be given weights so that {why._sums()}"
    return None


def _paragraph(text: str) -> list[str]:
    # No line ends within a cell such as [2, 1]. A quoted name never holds a NUL.
    text = re.sub(r"(?<=\d,) (?=-?\d+[],)])", "\0", text[0].upper() + text[1:])
    lines = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]
