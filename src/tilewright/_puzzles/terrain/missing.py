"""The patterns for which a terrain set has no tile."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tilewright._puzzles.terrain.tileset import Pattern, Tiles, WangSet

_MOST_TRIED = 100_000  # patterns
_UNSET = 0


class Mix(NamedTuple):
    """Some terrains, and the tiles still to be drawn that have just those."""

    colors: tuple[int, ...]
    patterns: list[Pattern]  # Of those that the tileset can turn into each other, there is one.


@dataclass(frozen=True)
class Missing:
    possible: int  # patterns of the set's terrains
    present: int
    mixes: list[Mix]
    unlisted: int  # patterns that are neither present nor to be had from those in `mixes`
    never_laid: int  # of those present, the ones whose tiles all have a probability of 0

    @property
    def tiles(self) -> int:
        return sum(len(mix.patterns) for mix in self.mixes)


def find_missing(tiles: Tiles, terrain: WangSet, every_mix: bool) -> Missing:
    """Unless `every_mix`, keep to single terrains, and to those that some tile mixes already."""
    present, slots = tiles.patterns(terrain), len(terrain.slots)
    present.discard((_UNSET,) * slots)  # That is an empty cell.
    begun: dict[tuple[int, ...], list[Pattern]] = {}
    for pattern in present:
        begun.setdefault(tuple(sorted(set(pattern))), []).append(pattern)
    has_unset = any(_UNSET in colors for colors in begun)
    colors = range(0 if has_unset else 1, len(terrain.colors))
    wanted = sorted({*begun, *((color,) for color in colors if color)}, key=lambda c: (len(c), c))
    others = (c for n in range(2, slots + 1) for c in itertools.combinations(colors, n))

    covered, mixes, tried = set(present), [], 0
    for mix in itertools.chain(wanted, (c for c in others if c not in begun) if every_mix else ()):
        if (tried := tried + len(mix) ** slots) > _MOST_TRIED:
            break
        patterns = []
        for pattern in _candidates(mix, slots, [] if every_mix else begun.get(mix, [])):
            if pattern not in covered:
                patterns.append(pattern)
                covered |= tiles.turned(terrain, terrain.wangid(pattern))
        mixes += [Mix(mix, patterns)] * bool(patterns)
    possible = len(colors) ** slots - has_unset
    never_laid = present - {variant.pattern for variant in tiles.variants(terrain)}
    return Missing(possible, len(present), mixes, possible - len(covered), len(never_laid))


def _candidates(mix: tuple[int, ...], slots: int, drawn: list[Pattern]) -> Iterator[Pattern]:
    """List the patterns of just these colors. What has been drawn as a blob set goes on as one."""
    is_mixed = slots == 8 and len(mix) == 2
    blobs = [c for c in mix if is_mixed and drawn and all(_is_blob(each, c) for each in drawn)]
    for pattern in itertools.product(mix, repeat=slots):
        if len(set(pattern)) == len(mix) and (
            not blobs or any(_is_blob(pattern, c) for c in blobs)
        ):
            yield pattern


def _is_blob(pattern: Pattern, color: int) -> bool:
    """In a blob set, of 47 tiles, a corner has the terrain only if the edges beside it do."""
    corners = (slot for slot in range(1, 8, 2) if pattern[slot] == color)
    return all(pattern[slot - 1] == pattern[(slot + 1) % 8] == color for slot in corners)
