"""`WordSearch`: the words and settings from which a puzzle is made."""

import itertools
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from tilewright._engine.puzzle import Puzzle
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._errors import InputError, Stopped, blaming, check_limit, choice, quote
from tilewright._grids.sizes import read_size
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem
from tilewright._puzzles.wordsearch.answer import WordGrid
from tilewright._puzzles.wordsearch.directions import read_directions
from tilewright._puzzles.wordsearch.field import Field
from tilewright._puzzles.wordsearch.letters import Speller, letters_in
from tilewright._puzzles.wordsearch.lexicon import MAX_AVOIDED, Lexicon
from tilewright._puzzles.wordsearch.lists.fields import split_typed
from tilewright._puzzles.wordsearch.maker import MAX_SIDE, Maker
from tilewright._puzzles.wordsearch.masks import Outline, read_mask
from tilewright._puzzles.wordsearch.model import ADVICE_SECONDS, WordSearchModel
from tilewright._puzzles.wordsearch.sheet import checked_text


class WordSearch(Puzzle[WordGrid]):
    """A word search to be made. `solve` makes it, and returns a `WordGrid`.

    Every word is placed, and can be read in exactly one set of cells, apart from readings
    within another listed word. Nor can a word of `avoid`, or a rude one, be read elsewhere.

    words, avoid: lists of entries, or texts with line breaks, commas, semicolons or tabs.
        The words may also be a dict from each word to its clue.
    size: a side, `(rows, cols)`, "12x15" or "smallest". By default, a comfortable square.
    mask: a shape's name such as "heart", an image's path, or a text picture of the cells to use.
    directions: "easy", "medium" or "hard", or names such as "right" and "up-left".
    alphabet: the filler's letters. By default, those of the words. In a list, or with spaces
        between, a letter may have several characters, which then take one cell in the words too.
    message: a text for the first unused cells to spell.
    case: "upper" or "lower".
    allow_rude: do not keep rude words out.
    """

    def __init__(
        self,
        words: Iterable[str] | str,
        size: int | tuple[int, int] | str | None = None,
        *,
        mask: str | os.PathLike[str] | None = None,
        directions: Iterable[str] | str = "hard",
        avoid: Iterable[str] | str = (),
        alphabet: Iterable[str] | str | None = None,
        message: str = "",
        title: str = "",
        case: str = "upper",
        strip_accents: bool = False,
        allow_rude: bool = False,
    ) -> None:
        entries, avoided = _entries(words, "word"), _entries(avoid, "word to avoid")
        title, message = checked_text(title, "the title"), checked_text(message, "the message")
        letters = _letters(alphabet)
        upper = choice(case, "the case", ("upper", "lower")) == "upper"
        spell = Speller.of(entries, letters or (), upper, bool(strip_accents))
        lexicon = Lexicon(entries, avoided, letters, message, spell)
        steps = read_directions(directions, lexicon.leftward)
        smallest, field = isinstance(size, str) and size.strip().lower() == "smallest", None
        with blaming("the mask"):
            shape = None if mask is None else read_mask(mask, MAX_SIDE)
        maker = Maker(lexicon, steps, shape if isinstance(shape, Outline) else None)
        if shape is not None and not isinstance(shape, Outline):
            if size is not None:
                raise InputError("give a size or a mask that is a text picture, not both")
            field = Field(shape, steps)
        elif size is not None and not smallest:
            field = maker.field(*read_size(size, MAX_SIDE))
        texts = (title, message, _clues(words))
        self.__model = WordSearchModel(
            lexicon, maker, field, smallest, *texts, bool(allow_rude), []
        )

    @property
    def notes(self) -> list[str]:
        """Merged entries, words within words, and any plain reason why there is no puzzle."""
        model = self.__model
        obstacle = model.maker.plain_obstacle(model.field or model.maker.comfortable_field())
        return model.lexicon.notes + ([obstacle] if obstacle else model.findings)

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


def _entries(given: Any, what: str) -> list[str]:
    values = split_typed(given) if isinstance(given, str) else in_order(given, f"each {what}")
    # Repeats merge, so only a generous multiple of the real limits is refused here.
    some = list(itertools.islice(values, MAX_AVOIDED + 1))
    check_limit(len(some), MAX_AVOIDED, "entries", "a list")
    texts = (checked_text(value, f"{what} {number}") for number, value in enumerate(some, 1))
    return [text for text in texts if text]


def _clues(words: Any) -> dict[str, str]:
    """A dict whose values are no texts, such as a `Counter`, has only words."""
    pairs = words.items() if isinstance(words, Mapping) else ()
    return {
        checked_text(word, "a word"): checked_text(clue, f"the clue of {quote(word)}")
        for word, clue in pairs
        if isinstance(clue, str) and clue.strip()
    }


def _letters(alphabet: Any) -> list[str] | None:
    if alphabet is None:
        return None
    if isinstance(alphabet, str):
        return letters_in(checked_text(alphabet, "the alphabet"))
    return _entries(alphabet, "letter of the alphabet")
