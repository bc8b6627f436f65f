"""The eight directions, by name and by level."""

import re
from collections.abc import Iterable

from tilewright._errors import InputError, choice
from tilewright._model.ordering import in_order

# Each is a step down and a step to the right. The second four are the reverses of the first four.
NAMED = {
    "right": (0, 1),
    "down": (1, 0),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "left": (0, -1),
    "up": (-1, 0),
    "up-left": (-1, -1),
    "up-right": (-1, 1),
}
DIRECTIONS = list(NAMED.values())

LEVELS = {
    "easy": ["right", "down"],
    "medium": ["right", "down", "down-right", "up-right"],
    "hard": list(NAMED),
}
_COMPASS = dict(zip(["e", "s", "se", "sw", "w", "n", "nw", "ne"], NAMED, strict=True))


def read_directions(given: str | Iterable[str], leftward: bool) -> list[int]:
    """Return places in DIRECTIONS. A level is mirrored for a script that reads leftward."""
    names = re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given
    steps = set()
    for name in in_order(names, "the directions"):
        name = _COMPASS.get(name.lower(), name) if isinstance(name, str) else name
        name = choice(name, "a direction", [*LEVELS, *NAMED])
        if name in NAMED:
            steps.add(NAMED[name])
        else:
            level = (NAMED[member] for member in LEVELS[name])
            steps.update((down, -right if leftward else right) for down, right in level)
    if not steps:
        raise InputError("at least one direction must be allowed")
    return sorted(map(DIRECTIONS.index, steps))
