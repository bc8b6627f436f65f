"""Several different puzzles from the same words, or else a size that works, on one clock."""

import itertools
import math
import time
from contextlib import suppress
from typing import Any

from tilewright._errors import InputError, Stopped, plural
from tilewright._running.control import Control, Progress
from tilewright._solve import restarts
from tilewright._solve.verbs import solve
from tilewright._wordsearch.answer import WordGrid
from tilewright._wordsearch.puzzle import SMALLEST_SECONDS, SUGGESTING_SECONDS, WordSearch

_USUAL_SECONDS = 30
_SHORT_SECONDS = 0.25  # enough to find a roomy size for most lists
_MOST_REPEATS = 200  # in a row


class Book:
    """`time_limit` is for all the work together. Without one, each step has a limit of its own."""

    def __init__(
        self, puzzle: WordSearch, seed: int, time_limit: float | None, **settings: Any
    ) -> None:
        Control(1, time_limit, None)  # It checks the limit.
        restarts.warm_up()  # Compiling is off the clock.
        self._puzzle, self._seed, self._settings = puzzle, seed, settings
        self._limit = math.inf if time_limit is None else time_limit
        self._has_limit = time_limit is not None
        self._started = time.monotonic()
        self._size: tuple[int, int] | None = None
        self._has_looked = False

    def puzzles(self, copies: int) -> list[WordGrid]:
        """Try one seed after another, and keep the puzzles whose words lie differently.

        The list is empty if there is provably no puzzle.
        """
        if (first := self._first(copies)) is None:
            return []
        puzzle, usual = self._puzzle, _USUAL_SECONDS
        if first.proved_smallest is not None:
            # The other copies take this size, at which a puzzle can be very hard to find.
            puzzle, usual = puzzle._at_size(len(first.grid)), SMALLEST_SECONDS
        made, seeds, repeats = {first.words: first}, itertools.count(self._seed + 1), 0
        while len(made) < copies:
            seconds = self._left() if self._has_limit else usual
            try:
                found = solve(puzzle, seed=next(seeds), time_limit=seconds, **self._settings)
            except Stopped:
                limit = f"of {self._limit:g} s" if self._has_limit else "for one puzzle"
                message = f"stopped at the time limit {limit}, after making {len(made):,}"
                raise Stopped(message, len(made), time.monotonic() - self._started) from None
            if found is None:
                return []
            repeats = repeats + 1 if found.words in made else 0
            made.setdefault(found.words, found)
            if repeats > _MOST_REPEATS:
                raise InputError(
                    f"only {plural(len(made), 'different puzzle')} turned up, not {copies:,}: "
                    "allow a larger grid or more directions"
                )
        return list(made.values())

    def working_size(self) -> tuple[int, int] | None:
        """Find a size that works in the time that is left, or raise `Stopped`."""
        seconds = min(self._left(), SUGGESTING_SECONDS)
        return self._size or self._puzzle._working_size(self._seed, seconds)

    def _left(self) -> float:
        return max(0.0, self._limit - (time.monotonic() - self._started))

    def _first(self, copies: int) -> WordGrid | None:
        puzzle, settings = self._puzzle, {"seed": self._seed, **self._settings}
        if not self._has_limit:
            usual = None if puzzle._wants_smallest else _USUAL_SECONDS
            return solve(puzzle, time_limit=usual, **settings)
        if not puzzle._wants_smallest:
            return solve(puzzle, time_limit=self._limit, progress=self._look_aside, **settings)
        # Shrinking takes all the time that it is given, so it gets only one copy's share.
        share = self._limit / copies
        while True:
            try:
                return solve(puzzle, time_limit=min(share, self._left()), **settings)
            except Stopped as stop:
                if not self._left():
                    message = f"stopped at the time limit of {self._limit:g} s, with no puzzle yet"
                    raise Stopped(message, 0, stop.seconds) from None
                share *= 2

    def _look_aside(self, progress: Progress) -> None:
        """Pause a search that is half out of time to find a size, as none will be left after it."""
        is_due = progress.fraction < 1 and self._left() < self._limit / 2
        if is_due and not self._has_looked and self._puzzle._field is not None:
            self._has_looked = True
            seconds = min(max(self._limit / 4, _SHORT_SECONDS), self._left(), SUGGESTING_SECONDS)
            with suppress(Stopped):
                self._size = self._puzzle._working_size(self._seed, seconds)
