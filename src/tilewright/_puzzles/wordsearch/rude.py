"""The rude words that no puzzle may spell by chance."""

import importlib.util
import itertools
import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from tilewright._puzzles.wordsearch.banned import Banned
from tilewright._puzzles.wordsearch.letters import Speller, bare

# Mild words and hate terms that the maintained list lacks in English.
_OURS = """arse bum crap damn fart fck fuc hell nob pee piss poo prick shat slag turd whore
chink dago dyke fag gook hitler homo jap kkk lez nazi nig retard spaz tard wog wop yid"""
# Then taunts, and common obscenities that it lacks in other languages.
_OURS += """ abo gay gyp jew klan minge muff perv thot
caca joder pene puto teta zorra fesse nique pédé buceta kanker neuk бля пизд сука"""
# Two Latin letters, such as "am" or "it", are rude only in a sentence.
_SHORTEST_LATIN, _LAST_LATIN = 3, "\u024f"
_TURKISH_LETTERS = frozenset("çğıöşü")
_MOST_SPELLINGS = 100  # of a word, among letters that differ only in their accents
_JOINED = str.maketrans("", "", " -'")


class RudeWords:
    """Finds rude words in a text of codes. It reads letters as they are, and without accents.

    `letters` has the letter for each number. With a `sole_filler`, a run of it is no fault:
    whoever fills with X alone has chosen XXX.
    """

    def __init__(self, letters: Sequence[str], spell: Speller, sole_filler: str | None) -> None:
        ways: list[Callable[[str], str]] = [_folded, _plain, *[_dotless] * spell.turkish]
        # A blank or a wall reads as a space.
        readings = (tuple(way(letter) or " " for letter in letters) for way in ways)
        self._readings, self._sole_filler = list(dict.fromkeys(readings)), sole_filler
        is_turkish = spell.turkish or not _TURKISH_LETTERS.isdisjoint(self._readings[0])
        self._words = _words(is_turkish, spell.kept if spell.strip_accents else None)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and the end of each reading, in either direction."""
        yield from self._forward(text)
        yield from ((len(text) - b, len(text) - a) for a, b in self._forward(text[::-1]))

    def _forward(self, text: str) -> Iterator[tuple[int, int]]:
        for reading in self._readings:
            written = text.translate(reading)
            cells: Sequence[int] = range(len(text))  # for each character that is written
            if len(written) > len(text):
                cells = [at for at, code in enumerate(text) for _ in reading[ord(code)]]
            for start, end in self._words.forward(written):
                first, last = cells[start], cells[end - 1]
                if set(text[first : last + 1]) != {self._sole_filler}:
                    yield first, last + 1

    def codes(self) -> list[str]:
        """Spell the words that have a cell for each character. `find` may see still others."""
        found = set[str]()
        for reading in self._readings:
            cells = defaultdict(list)
            for number, text in enumerate(reading):
                cells[text].append(chr(number))
            for word in filter(set(cells).issuperset, self._words.codes):
                spellings = itertools.product(*[cells[character] for character in word])
                found.update(map("".join, itertools.islice(spellings, _MOST_SPELLINGS)))
        return sorted(code for code in found if set(code) != {self._sole_filler})


@lru_cache(16)
def _words(is_turkish: bool, kept: frozenset[str] | None) -> Banned:
    """With `kept`, the grid has lost the accents of all other letters, so the words do too."""
    words = _OURS.split()
    for language, listed in _maintained().items():
        # The Turkish list has dozens of everyday syllables, which only Turkish puzzles avoid.
        shortest = _SHORTEST_LATIN + (language == "turkish" and not is_turkish)
        text = _folded("\n".join(listed)).translate(_JOINED).replace("ё", "е")
        text = text if is_turkish else text.replace("ı", "i")
        words += [word for word in text.split() if len(word) >= shortest or max(word) > _LAST_LATIN]
    if kept is not None:
        text, own = "\n".join(words), set(map(_folded, kept))
        words += text.translate({ord(c): bare(c) for c in set(text) - own}).split()
    return Banned(words)


@cache
def _maintained() -> dict[str, list[str]]:
    """Read the lists of glin-profanity. To import it would take longer than to make a puzzle."""
    package = importlib.util.find_spec("glin_profanity")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("the package glin-profanity is not installed")
    folder, lists = Path(package.origin).parent / "data" / "dictionaries", {}
    for path in sorted(folder.iterdir()):
        table = json.loads(path.read_bytes())
        lists[path.stem] = table if isinstance(table, list) else table.get("words", [])
    return lists


@lru_cache(4096)
def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("İ", "i").casefold())


def _plain(letter: str) -> str:
    return _folded(bare(letter)).replace("ı", "i")


def _dotless(letter: str) -> str:
    return _folded(letter.replace("I", "ı"))
