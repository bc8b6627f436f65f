"""A word search for the verbs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tilewright._engine.model import Listing, Model
from tilewright._engine.running.chance import choose_seed
from tilewright._engine.running.run import Run
from tilewright._errors import InputError, Stopped
from tilewright._kernels.layout import Ints
from tilewright._puzzles.wordsearch.all_layouts import all_layouts, is_within_reach
from tilewright._puzzles.wordsearch.answer import WordGrid
from tilewright._puzzles.wordsearch.contents import PlacedWord
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.filler import fill_by_chance
from tilewright._puzzles.wordsearch.layout import Layout
from tilewright._puzzles.wordsearch.lexicon import Lexicon
from tilewright._puzzles.wordsearch.maker import Built, Maker
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

SMALLEST_SECONDS = 10
ADVICE_SECONDS = 10
_BLAME_SECONDS = 1


@dataclass(frozen=True)
class WordSearchModel(Model[WordGrid]):
    lexicon: Lexicon
    maker: Maker
    field: Field | None  # None if its size is to be chosen
    wants_smallest: bool
    title: str
    message: str
    clues: dict[str, str]  # by word
    allows_rude: bool
    findings: list[str]  # what solving has shown about why there is no puzzle

    noun = "puzzle"

    @cached_property
    def polite(self) -> "WordSearchModel":
        """The model that makes puzzles. Counting knows nothing of rude words."""
        if self.allows_rude or self.lexicon.rude:
            return self
        lexicon = self.lexicon.without_rude_words()
        return replace(self, lexicon=lexicon, maker=self.maker.with_lexicon(lexicon))

    def solve(self, run: Run) -> list[WordGrid]:
        meter, proved, maker = _meter(run), None, self.polite.maker
        if trouble := self.lexicon.message_trouble:
            run.advice = f"; {trouble}"
        if run.settings.method == "cpsat":
            built = next(self.polite._layouts(meter), None)
        elif self.wants_smallest:
            run.default_time_limit(SMALLEST_SECONDS)
            built, proved = maker.smallest(meter)
        elif self.field is None:
            built = maker.comfortable(meter)
        else:
            built = maker.settle(self.field, meter)
        if not built and not self.findings and self._only_rude_fit(run):
            self.findings.append("the words fit, but only if the grid may spell a rude word")
        return [self._finished(*built, meter.seed, proved)] if built else []

    def _only_rude_fit(self, run: Run) -> bool:
        """After a proof that there is no puzzle, tell whether the filter is to blame."""
        if self.allows_rude:
            return False
        with suppress(Stopped):
            meter = _meter(run.trial(_BLAME_SECONDS, seed=run.settings.seed))
            return bool(self.maker.settle(self.field or self.maker.comfortable_field(), meter))
        return False

    def listing(self, run: Run, limit: int) -> Listing[WordGrid]:
        meter = _meter(run)
        for built in self._layouts(meter):
            meter.found += 1
            yield 1, (self._listed(*one, meter) for one in [built])  # Counting never asks.
            if meter.found == limit:
                break

    def working_size(self, run: Run) -> tuple[int, int] | None:
        field = self.field or self.maker.comfortable_field()
        return self.polite.maker.working_size(field.rows, field.cols, _meter(run))

    def _layouts(self, meter: WorkMeter) -> Iterator[Built]:
        if self.field is None:
            raise InputError("to list or count word searches, or use cpsat, give a size or a mask")
        if not is_within_reach(self.lexicon, self.field):
            raise InputError("this word search is too large to list or count, or for cpsat")
        return filter(None, all_layouts(self.lexicon, self.field, meter))

    def _listed(self, layout: Layout, grid: Ints, meter: WorkMeter) -> WordGrid:
        """Every layout is listed, but its filler is drawn again if that spells something rude."""
        strict = Layout(self.polite.lexicon, layout.field, layout.places)
        if any(strict.stray_readings(grid)) and (blank := strict.with_message()) is not None:
            better = fill_by_chance(strict, blank, meter)
            grid = grid if better is None else better
        return self._finished(layout, grid, meter.seed, None)

    def _finished(self, layout: Layout, grid: Ints, seed: int, proved: bool | None) -> WordGrid:
        lexicon, field = layout.lexicon, layout.field
        numbers = grid.reshape(-1, field.width)[1:-2, 1:].tolist()
        rows = tuple(tuple(lexicon.letters[number] or None for number in row) for row in numbers)
        words = tuple(
            PlacedWord(typed, tuple(map(field.position, layout.cells[word])), self.clues.get(typed))
            for word, typed in enumerate(lexicon.typed)
        )
        message_cells = tuple(map(field.position, layout.message_cells().tolist()))
        return WordGrid(rows, words, self.title, self.message, message_cells, seed, proved)


def _meter(run: Run) -> WorkMeter:
    return WorkMeter(run, choose_seed() if run.settings.seed is None else run.settings.seed)
