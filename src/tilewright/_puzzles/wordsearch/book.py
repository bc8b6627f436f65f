"""Several different puzzles from the same words, or else a size that works, on one clock."""

import itertools
from contextlib import suppress
from dataclasses import replace

from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Progress
from tilewright._errors import InputError, Stopped, plural
from tilewright._puzzles.wordsearch.answer import WordGrid
from tilewright._puzzles.wordsearch.model import ADVICE_SECONDS, SMALLEST_SECONDS, WordSearchModel

_USUAL_SECONDS = 30
_SHORT_SECONDS = 0.25  # enough to find a roomy size for most lists
_MOST_REPEATS = 200  # in a row


class Book:
    """A time limit is for all the work together. Without one, each step has a limit of its own."""

    def __init__(self, model: WordSearchModel, run: Run, seed: int) -> None:
        self._model, self._run, self._limit = model, run, run.settings.time_limit
        self._seed = seed
        self._size: tuple[int, int] | None = None
        self._has_sought = False

    def puzzles(self, copies: int, to_make: int) -> list[WordGrid]:
        """Try one seed after another, and keep the puzzles whose words lie differently.

        `to_make` counts these and all that follow on this clock. The list is empty if there
        is provably no puzzle.
        """
        if not (found := self._first(to_make)):
            return []
        model, usual, first = self._model, _USUAL_SECONDS, found[0]
        if first.proved_smallest is not None:
            # The other copies take this size, at which a puzzle can be very hard to find.
            side = max(len(first.grid), len(first.grid[0]))
            field, usual = model.maker.square(side), SMALLEST_SECONDS
            model = replace(model, field=field, wants_smallest=False)
        made, seeds, repeats = {first.words: first}, itertools.count(first.seed + 1), 0
        while len(made) < copies:
            seconds = usual if self._limit is None else self._limit
            try:
                if not (found := model.solve(self._trial(seconds, next(seeds)))):
                    return []
            except Stopped:
                limit = "for one puzzle" if self._limit is None else f"of {self._limit:g} s"
                message = f"stopped at the time limit {limit}, after making {len(made):,}"
                raise Stopped(message, len(made), self._run.seconds) from None
            repeats = repeats + 1 if found[0].words in made else 0
            made.setdefault(found[0].words, found[0])
            if repeats > _MOST_REPEATS:
                raise InputError(
                    f"only {plural(len(made), 'different puzzle')} turned up, not {copies:,}: "
                    "allow a larger grid or more directions"
                )
        return list(made.values())

    def working_size(self, seconds: float = ADVICE_SECONDS) -> tuple[int, int] | None:
        """Find a size that works in the time that is left, or raise `Stopped`."""
        return self._size or self._model.working_size(self._trial(seconds, self._seed))

    def _trial(self, seconds: float, seed: int) -> Run:
        return self._run.trial(seconds, seed=seed, progress=self._run.settings.progress)

    def _first(self, to_make: int) -> list[WordGrid]:
        model, run = self._model, self._run
        if self._limit is None:
            # The smallest size has a limit of its own, which is also when its search ends.
            if model.wants_smallest:
                return model.solve(Run(run.settings._replace(seed=self._seed), run.noun))
            return model.solve(self._trial(_USUAL_SECONDS, self._seed))
        # Shrinking takes all the time that it is given, so it gets only one copy's share.
        share = (run.seconds_left or 0) / to_make if model.wants_smallest else self._limit
        while True:
            try:
                return model.solve(
                    run.trial(share, seed=self._seed, progress=self._seek_size_at_half_time)
                )
            except Stopped as stop:
                if not run.seconds_left:
                    advice = "".join(str(stop).partition(";")[1:])
                    message = f"stopped at the time limit of {self._limit:g} s, with no puzzle yet"
                    raise Stopped(message + advice, 0, run.seconds) from None
                share *= 2

    def _seek_size_at_half_time(self, _: Progress) -> None:
        """Pause a search that is half out of time to find a size, as none will be left after it."""
        limit = self._limit or 0
        if self._run.seconds > limit / 2 and not self._has_sought and self._model.field is not None:
            self._has_sought = True
            with suppress(Stopped):
                self._size = self.working_size(min(max(limit / 4, _SHORT_SECONDS), ADVICE_SECONDS))
