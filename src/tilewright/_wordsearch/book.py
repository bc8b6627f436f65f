"""Several different puzzles from the same words."""

import itertools
from typing import Any

from tilewright._errors import InputError, Stopped, plural
from tilewright._solve.verbs import solve
from tilewright._wordsearch.answer import WordGrid
from tilewright._wordsearch.puzzle import SMALLEST_SECONDS, WordSearch

_MOST_REPEATS = 200  # in a row


def different_puzzles(
    puzzle: WordSearch,
    copies: int,
    first_seed: int,
    **settings: Any,
) -> list[WordGrid]:
    """Try one seed after another, and keep the puzzles whose words lie differently.

    The list is empty if there is provably no puzzle.
    """
    made: dict[object, WordGrid] = {}
    seeds, repeats = itertools.count(first_seed), 0
    while len(made) < copies:
        try:
            found = solve(puzzle, seed=next(seeds), **settings)
        except Stopped as stop:
            if not made:
                raise
            message = f"stopped at the time limit for one puzzle, after making {len(made):,}"
            raise Stopped(message, len(made), stop.seconds) from None
        if found is None:
            return []
        if found.proved_smallest is not None:
            # The other copies take this size, at which a puzzle can be very hard to find.
            puzzle = puzzle._at_size(len(found.grid))
            if settings.get("time_limit") is None:
                settings["time_limit"] = SMALLEST_SECONDS
        repeats = repeats + 1 if found.words in made else 0
        made.setdefault(found.words, found)
        if repeats > _MOST_REPEATS:
            raise InputError(
                f"only {plural(len(made), 'different puzzle')} turned up, not {copies:,}: "
                "allow a larger grid or more directions"
            )
    return list(made.values())
