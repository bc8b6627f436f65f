"""`WordSearch`: the words and settings from which a puzzle is made."""

import itertools
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from tilewright._engine.puzzle import Puzzle
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._errors import InputError, Stopped, blaming, choice, quote
from tilewright._grids.grid import SQUARE
from tilewright._grids.pictures import parse_picture
from tilewright._grids.sizes import read_size
from tilewright._kernels.layout import Ints
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem
from tilewright._puzzles.wordsearch.answer import WordGrid
from tilewright._puzzles.wordsearch.directions import read_directions
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.letters import Speller, is_turkish
from tilewright._puzzles.wordsearch.lexicon import MAX_AVOIDED, MAX_TEXT, Lexicon
from tilewright._puzzles.wordsearch.maker import MAX_SIDE, Maker
from tilewright._puzzles.wordsearch.model import ADVICE_SECONDS, WordSearchModel
from tilewright._puzzles.wordsearch.word_list import split_entries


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
        title, message = _text(title, "the title"), _text(message, "the message")
        if alphabet is not None:
            alphabet = _text(alphabet, "the alphabet")
        upper = choice(case, "the case", ("upper", "lower")) == "upper"
        spell = Speller(upper, bool(strip_accents), is_turkish(entries))
        lexicon = Lexicon(entries, avoided, alphabet, message, spell)
        if spell.turkish:
            lexicon.notes.append("letter case follows Turkish: i is İ, and ı is I")
        steps = read_directions(directions, lexicon.leftward)
        smallest, field = isinstance(size, str) and size.strip().lower() == "smallest", None
        if mask is not None:
            if size is not None:
                raise InputError("give a size or a mask, not both")
            field = Field(_read_mask(mask), steps)
        elif size is not None and not smallest:
            field = Field(np.ones(read_size(size, MAX_SIDE), dtype=bool), steps)
        maker = Maker(lexicon, steps)
        self.__model = WordSearchModel(lexicon, maker, field, smallest, title, message)

    @property
    def notes(self) -> list[str]:
        """Merged entries, words within words, and any plain reason why there is no puzzle."""
        model = self.__model
        obstacle = model.maker.plain_obstacle(model.field or model.maker.comfortable_field())
        return model.lexicon.notes + ([obstacle] if obstacle else [])

    def working_size(self, seed: int | None = None) -> tuple[int, int] | None:
        """Find `(rows, cols)`, near the size asked for, at which `solve` soon makes a puzzle.

        None if no such size turns up within about ten seconds.
        """
        with suppress(Stopped):
            return self.__model.working_size(Run(checked(time_limit=ADVICE_SECONDS, seed=seed)))
        return None

    def __repr__(self) -> str:
        return f"<WordSearch: {quote(', '.join(self.__model.lexicon.typed))}>"

    def problem(self) -> Problem:
        raise InputError("a word search is no single problem, since stray words must be ruled out")

    def _own_model_(self) -> WordSearchModel:
        return self.__model


def model_of_search(puzzle: WordSearch) -> WordSearchModel:
    return puzzle._own_model_()


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {quote(value)}")
    text = " ".join(value.split())
    if len(text) > MAX_TEXT:
        raise InputError(f"{what} has {len(text):,} characters, but the limit is {MAX_TEXT:,}")
    if stray := re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]", text):
        raise InputError(f"{what}, {quote(text)}, holds U+{ord(stray[0]):04X}, which is not text")
    return text


def _entries(given: Any, what: str) -> list[str]:
    values = split_entries(given) if isinstance(given, str) else in_order(given, f"each {what}")
    # Repeats merge, so only a generous multiple of the real limits is refused here.
    some = list(itertools.islice(values, MAX_AVOIDED + 1))
    if len(some) > MAX_AVOIDED:
        raise InputError(f"the limit for a list is {MAX_AVOIDED:,} entries")
    texts = (_text(value, f"{what} {number}") for number, value in enumerate(some, 1))
    return [text for text in texts if text]


def _read_mask(picture: Any) -> Ints:
    with blaming("the mask"):
        if not isinstance(picture, str):
            raise InputError(f"it must be a text picture, not {quote(picture)}")
        if not (cells := parse_picture(picture, SQUARE)):
            raise InputError("it has no filled cell")
        rows, cols = np.array(SQUARE.normalized(cells)).T
        usable = np.zeros(read_size((rows.max() + 1, cols.max() + 1), MAX_SIDE), dtype=bool)
    usable[rows, cols] = True
    return usable
