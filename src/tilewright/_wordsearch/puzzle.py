"""`WordSearch`: the words and settings from which a puzzle is made."""

import copy
import itertools
import re
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from tilewright._cover.ordering import in_order
from tilewright._errors import InputError, Stopped, choice, quote
from tilewright._grids.grid import SQUARE
from tilewright._grids.pictures import parse_picture
from tilewright._grids.sizes import read_size
from tilewright._kernels.layout import Ints
from tilewright._running.control import Control
from tilewright._running.dice import choose_seed
from tilewright._solve import restarts
from tilewright._solve.puzzle import Puzzle
from tilewright._wordsearch.answer import WordGrid, finished
from tilewright._wordsearch.census import census, is_within_reach
from tilewright._wordsearch.directions import read_directions
from tilewright._wordsearch.effort import Effort
from tilewright._wordsearch.field import Field
from tilewright._wordsearch.letters import Speller, is_turkish
from tilewright._wordsearch.lexicon import MAX_AVOIDED, MAX_TEXT, Lexicon
from tilewright._wordsearch.maker import MAX_SIDE, Maker
from tilewright._wordsearch.word_list import split_entries

SMALLEST_SECONDS = 10
SUGGESTING_SECONDS = 10


class WordSearch(Puzzle[WordGrid]):
    """A word search to be made. `solve` makes it, and returns a `WordGrid`.

    Every word is placed, and can be read in exactly one set of cells, apart from readings
    within another listed word. No word of `avoid` can be read at all.

    words, avoid: lists of entries, or texts with line breaks, commas, semicolons or tabs.
    size: a side, `(rows, cols)`, "12x15" or "smallest". By default, a comfortable square.
    mask: a text picture of the cells to use, in place of a size.
    directions: "easy", "medium" or "hard", or names such as "right" and "up-left".
    alphabet: the filler's letters. By default, those of the words.
    message: a text for the first unused cells to spell.
    case: "upper" or "lower".
    """

    def __init__(
        self,
        words: Iterable[str] | str,
        size: int | tuple[int, int] | str | None = None,
        *,
        mask: str | None = None,
        directions: Iterable[str] | str = "hard",
        avoid: Iterable[str] | str = (),
        alphabet: str | None = None,
        message: str = "",
        title: str = "",
        case: str = "upper",
        strip_accents: bool = False,
    ) -> None:
        entries, avoided = _entries(words, "word"), _entries(avoid, "word to avoid")
        self._title = _text(title, "the title", MAX_TEXT)
        self._message = _text(message, "the message", MAX_TEXT)
        if alphabet is not None:
            alphabet = _text(alphabet, "the alphabet", MAX_TEXT)
        upper = choice(case, "the case", ("upper", "lower")) == "upper"
        spell = Speller(upper, bool(strip_accents), is_turkish(entries))
        self._lexicon = Lexicon(entries, avoided, alphabet, self._message, spell)
        if spell.turkish:
            self._lexicon.notes.append("letter case follows Turkish: i is İ, and ı is I")

        steps = read_directions(directions, self._lexicon.leftward)
        self._maker = Maker(self._lexicon, steps)
        self._wants_smallest = isinstance(size, str) and size.strip().lower() == "smallest"
        self._field: Field | None = None
        if mask is not None:
            if size is not None:
                raise InputError("give a size or a mask, not both")
            self._field = Field(_read_mask(mask), steps)
        elif size is not None and not self._wants_smallest:
            self._field = Field(np.ones(read_size(size, MAX_SIDE), dtype=bool), steps)

    @property
    def notes(self) -> list[str]:
        """Merged entries, words within words, and any plain reason why there is no puzzle."""
        obstacle = self._maker.plain_obstacle(self._field or self._maker.comfortable_field())
        return self._lexicon.notes + ([obstacle] if obstacle else [])

    def working_size(self, seed: int | None = None) -> tuple[int, int] | None:
        """Find `(rows, cols)`, near the size asked for, at which `solve` soon makes a puzzle.

        None if no such size turns up within about ten seconds.
        """
        with suppress(Stopped):
            return self._working_size(seed, SUGGESTING_SECONDS)
        return None

    def _working_size(self, seed: int | None, seconds: float) -> tuple[int, int] | None:
        field = self._field or self._maker.comfortable_field()
        effort = _begin(Control(1, seconds, None), seed)
        return self._maker.working_size(field.rows, field.cols, effort)

    def __repr__(self) -> str:
        return f"<WordSearch: {quote(', '.join(self._lexicon.typed))}>"

    @property
    def _size_text(self) -> str:
        if self._field is None:
            return "a generous size"
        is_full = len(self._field.cells) == self._field.rows * self._field.cols
        return f"{self._field.rows}x{self._field.cols}" if is_full else "this shape"

    def _at_size(self, side: int) -> "WordSearch":
        twin = copy.copy(self)
        twin._field, twin._wants_smallest = self._maker.square(side), False
        return twin

    def _solve(self, control: Control, seed: int | None) -> WordGrid | None:
        if control.method == "cpsat":
            return super()._solve(control, seed)
        control.noun = "puzzle"
        if trouble := self._lexicon.message_trouble:
            control.advice = f"; {trouble}"
        if self._wants_smallest:
            control.default_time_limit(SMALLEST_SECONDS)
        effort, proved = _begin(control, seed), None
        if self._wants_smallest:
            built, proved = self._maker.smallest(effort) or (None, None)
        elif self._field is None:
            built = self._maker.comfortable(effort)
        else:
            built = self._maker.settle(self._field, effort)
        control.finish(int(built is not None))
        return built and finished(*built, self._title, self._message, effort.seed, proved)

    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[WordGrid, None, None]:
        if self._field is None:
            raise InputError("to list or count word searches, or use cpsat, give a size or a mask")
        if not is_within_reach(self._lexicon, self._field):
            raise InputError("this word search is too large to list or count, or for cpsat")
        control.noun = "puzzle"
        effort = _begin(control, seed)
        for built in filter(None, census(self._lexicon, self._field, effort)):
            effort.found += 1
            yield finished(*built, self._title, self._message, effort.seed)
            if effort.found == limit:
                break
        control.finish(effort.found)


def _begin(control: Control, seed: int | None) -> Effort:
    restarts.warm_up()
    control.start()
    return Effort(control, choose_seed() if seed is None else seed)


def _text(value: Any, what: str, longest: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {quote(value)}")
    text = " ".join(value.split())
    if len(text) > longest:
        raise InputError(f"{what} has {len(text):,} characters, but the limit is {longest:,}")
    if stray := re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]", text):
        raise InputError(f"{what}, {quote(text)}, holds U+{ord(stray[0]):04X}, which is not text")
    return text


def _entries(given: Any, what: str) -> list[str]:
    values = split_entries(given) if isinstance(given, str) else in_order(given, f"each {what}")
    # Repeats merge, so only a generous multiple of the real limits is refused here.
    some = list(itertools.islice(values, MAX_AVOIDED + 1))
    if len(some) > MAX_AVOIDED:
        raise InputError(f"the limit for a list is {MAX_AVOIDED:,} entries")
    texts = (_text(value, f"{what} {number}", MAX_TEXT) for number, value in enumerate(some, 1))
    return [text for text in texts if text]


def _read_mask(picture: Any) -> Ints:
    try:
        if not isinstance(picture, str):
            raise InputError(f"it must be a text picture, not {quote(picture)}")
        if not (cells := parse_picture(picture, SQUARE)):
            raise InputError("it has no filled cell")
        rows, cols = np.array(SQUARE.normalized(cells)).T
        usable = np.zeros(read_size((rows.max() + 1, cols.max() + 1), MAX_SIDE), dtype=bool)
    except InputError as error:
        raise InputError(f"the mask: {error}") from None
    usable[rows, cols] = True
    return usable
