"""From text as it was typed to the graphemes that fill cells."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import regex

Spelling = tuple[str, ...]

_GRAPHEME = regex.compile(r"\X")
# Letters, digits and symbols, but not the accents and letters that are typed as apostrophes,
# nor Arabic's stretching stroke.
_TAKES_A_CELL = regex.compile(r"[[\p{L}\p{N}\p{S}]--[\p{Sk}\u02b9\u02bc\u0640]]", regex.V1)
_INVISIBLE = regex.compile(r"[\p{Cf}--[\u200c\u200d\U000e0020-\U000e007f]]", regex.V1)
_LIGATURE = regex.compile("[\ufb00-\ufb06]")
# In other scripts a combining mark is a vowel or a part of the letter, not an accent.
_HAS_ACCENTS = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}]")
_GEORGIAN = regex.compile(r"\p{Georgian}")

_MOST_LOOKALIKES = 1024
_FEW_LETTERS = 6
_EXTRA_LETTERS = 14


@dataclass(frozen=True)
class Speller:
    upper: bool
    strip_accents: bool
    turkish: bool  # Whether i pairs with İ, and ı with I.

    def __call__(self, text: str) -> Spelling:
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        if self.turkish:
            old, new = ("iı", "İI") if self.upper else ("İI", "iı")
            text = text.translate(str.maketrans(old, new))
        if not self.upper:
            text = text.lower()  # As a whole, since a Greek sigma depends on its place.
        graphemes = (g.rstrip("\u200c\u200d") for g in _GRAPHEME.findall(text))
        return tuple(self._cell(g) for g in graphemes if _TAKES_A_CELL.match(g))

    def lookalikes(self, text: str) -> Iterator[Spelling]:
        """Spell a text in each way that a reader would take for it: with either I, or sigma."""
        for speller in dict.fromkeys([self, replace(self, turkish=False)]):
            forms = (("σ", "ς") if letter in "σς" else (letter,) for letter in speller(text))
            yield from itertools.islice(itertools.product(*forms), _MOST_LOOKALIKES)

    def _cell(self, grapheme: str) -> str:
        if self.upper:
            grapheme = _capital(grapheme)
        if self.strip_accents and _HAS_ACCENTS.match(grapheme) and grapheme not in "йЙİ":
            grapheme = _bare(grapheme)
        return unicodedata.normalize("NFC", grapheme)


def _capital(grapheme: str) -> str:
    capital = grapheme.replace("ß", "ẞ").upper()
    # A cell is never lengthened, and Georgian is not written in its capitals.
    keep = len(_GRAPHEME.findall(capital)) > 1 or _GEORGIAN.match(grapheme)
    return grapheme if keep else capital


def _bare(grapheme: str) -> str:
    letter = unicodedata.normalize("NFD", grapheme)[0]
    name = unicodedata.name(letter, "")
    if name.startswith("LATIN"):  # The strokes of ł, ø and đ do not decompose.
        with suppress(KeyError):
            return unicodedata.lookup(name.partition(" WITH ")[0])
    return letter


def is_turkish(texts: Iterable[str]) -> bool:
    return any(c in "ıİ" for text in texts for c in unicodedata.normalize("NFC", text))


def reads_leftward(text: str) -> bool:
    kinds = Counter(unicodedata.bidirectional(character) for character in text)
    return kinds["R"] + kinds["AL"] > kinds["L"]


def filler_weights(words: Iterable[Spelling]) -> Counter[str]:
    """Weigh letters as the words do. Too few of them are joined by others of their script."""
    weights = Counter(letter for word in words for letter in word)
    if len(weights) < _FEW_LETTERS:
        model = unicodedata.normalize("NFD", weights.most_common(1)[0][0])[0]
        codes = range(max(0, ord(model) - 32), min(ord(model) + 33, 0x110000))
        nearby = map(chr, sorted(codes, key=lambda code: abs(code - ord(model))))
        kin = [c for c in nearby if _family(c) == _family(model) and c not in weights]
        weights.update(weights)
        weights.update(kin[:_EXTRA_LETTERS])
    return weights


def _family(character: str) -> tuple[str, str, str]:
    script = unicodedata.name(character, "").partition(" ")[0]
    return script, unicodedata.category(character), unicodedata.decomposition(character)
