"""A word search for the verbs."""

from dataclasses import dataclass

from tilewright._engine.model import Listing, Model
from tilewright._engine.running.chance import choose_seed
from tilewright._engine.running.run import Run
from tilewright._errors import InputError
from tilewright._puzzles.wordsearch.all_layouts import all_layouts, is_within_reach
from tilewright._puzzles.wordsearch.answer import WordGrid, finished
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.lexicon import Lexicon
from tilewright._puzzles.wordsearch.maker import Maker
from tilewright._puzzles.wordsearch.work_meter import WorkMeter

SMALLEST_SECONDS = 10
ADVICE_SECONDS = 10


@dataclass(frozen=True)
class WordSearchModel(Model[WordGrid]):
    lexicon: Lexicon
    maker: Maker
    field: Field | None  # None if its size is to be chosen
    wants_smallest: bool
    title: str
    message: str

    noun = "puzzle"

    def solve(self, run: Run) -> list[WordGrid]:
        if run.settings.method == "cpsat":
            return super().solve(run)
        if trouble := self.lexicon.message_trouble:
            run.advice = f"; {trouble}"
        meter, proved = _meter(run), None
        if self.wants_smallest:
            run.default_time_limit(SMALLEST_SECONDS)
            built, proved = self.maker.smallest(meter)
        elif self.field is None:
            built = self.maker.comfortable(meter)
        else:
            built = self.maker.settle(self.field, meter)
        return [finished(*built, self.title, self.message, meter.seed, proved)] if built else []

    def listing(self, run: Run, limit: int) -> Listing[WordGrid]:
        if self.field is None:
            raise InputError("to list or count word searches, or use cpsat, give a size or a mask")
        if not is_within_reach(self.lexicon, self.field):
            raise InputError("this word search is too large to list or count, or for cpsat")
        meter = _meter(run)
        for built in filter(None, all_layouts(self.lexicon, self.field, meter)):
            meter.found += 1
            yield 1, [finished(*built, self.title, self.message, meter.seed)]
            if meter.found == limit:
                break

    def working_size(self, run: Run) -> tuple[int, int] | None:
        field = self.field or self.maker.comfortable_field()
        return self.maker.working_size(field.rows, field.cols, _meter(run))


def _meter(run: Run) -> WorkMeter:
    return WorkMeter(run, choose_seed() if run.settings.seed is None else run.settings.seed)
