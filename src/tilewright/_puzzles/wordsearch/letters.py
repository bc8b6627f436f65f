"""From text as it was typed to the graphemes that fill cells."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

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
_GREEK = regex.compile(r"\p{Greek}")
_GEORGIAN = regex.compile(r"\p{Georgian}")

# Letters of their own in every alphabet that has them, and in some alphabets.
_OWN_LETTERS, _NORDIC, _TURKISH = "ñåøйїўѓќİ", "äö", "çğöşü"
_NORDIC_SIGNS = regex.compile("å|ää|öö|yö|äy|öy", regex.IGNORECASE)

_LONGEST_LETTER = 3  # graphemes, as in the Hungarian dzs
_MOST_LOOKALIKES = 1024
_FEW_LETTERS = 6
_EXTRA_LETTERS = 14


@dataclass(frozen=True)
class Speller:
    upper: bool
    strip_accents: bool
    turkish: bool  # Whether i pairs with İ, and ı with I.
    kept: frozenset[str] = frozenset()  # letters that keep their marks
    joined: frozenset[Spelling] = frozenset()  # letters of several graphemes

    @classmethod
    def of(
        cls, words: Sequence[str], alphabet: Sequence[str], upper: bool, strip_accents: bool
    ) -> "Speller":
        """Take the rules of a language from its words, and from the letters of its alphabet."""
        text = unicodedata.normalize("NFC", "\n".join(words))
        plain = cls(upper, False, "ı" in text or "İ" in text)
        own = _OWN_LETTERS + _NORDIC * bool(_NORDIC_SIGNS.search(text)) + _TURKISH * plain.turkish
        kept = frozenset(plain(" ".join([own, *alphabet])))
        speller = cls(upper, strip_accents, plain.turkish, kept)
        spelled = map(speller._graphemes, alphabet)
        return replace(speller, joined=frozenset(parts for parts in spelled if parts[1:]))

    def __call__(self, text: str) -> Spelling:
        graphemes = self._graphemes(text)
        return tuple(
            filter(_TAKES_A_CELL.match, self._join(graphemes) if self.joined else graphemes)
        )

    def _join(self, graphemes: Spelling) -> Iterator[str]:
        """The longest letter wins. A space or a hyphen keeps two letters apart."""
        at, longest = 0, max(map(len, self.joined))
        while at < len(graphemes):
            ahead = (graphemes[at : at + length] for length in range(longest, 1, -1))
            parts = next((parts for parts in ahead if parts in self.joined), graphemes[at : at + 1])
            yield "".join(parts)
            at += len(parts)

    def _graphemes(self, text: str) -> Spelling:
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).replace("’", "'"))
        if self.turkish:
            old, new = ("iı", "İI") if self.upper else ("İI", "iı")
            text = text.translate(str.maketrans(old, new))
        if not self.upper:
            text = text.lower()  # As a whole, since a Greek sigma depends on its place.
        graphemes = (g.rstrip("\u200c\u200d") for g in _GRAPHEME.findall(text))
        return tuple(map(self._cell, filter(None, graphemes)))

    def lookalikes(self, text: str) -> Iterator[Spelling]:
        """Spell a text in each way that a reader would take for it: with either I, or sigma."""
        for speller in dict.fromkeys([self, replace(self, turkish=False)]):
            forms = (("σ", "ς") if letter in "σς" else (letter,) for letter in speller(text))
            yield from itertools.islice(itertools.product(*forms), _MOST_LOOKALIKES)

    def _cell(self, grapheme: str) -> str:
        if self.upper:
            grapheme = _capital(grapheme)
        grapheme = unicodedata.normalize("NFC", grapheme)
        return bare(grapheme) if self.strip_accents and grapheme not in self.kept else grapheme


@lru_cache(4096)
def _capital(grapheme: str) -> str:
    if _GREEK.match(grapheme):  # Greek in capitals has no accents, but keeps its diaeresis.
        parts = unicodedata.normalize("NFD", grapheme)
        grapheme = parts[0] + "\u0308" * ("\u0308" in parts)
    capital = grapheme.replace("ß", "ẞ").upper()
    # A cell is never lengthened, and Georgian is not written in its capitals.
    keep = len(_GRAPHEME.findall(capital)) > 1 or _GEORGIAN.match(grapheme)
    return grapheme if keep else capital


@lru_cache(4096)
def bare(letter: str) -> str:
    """Take the accents off a letter."""
    if not _HAS_ACCENTS.match(letter):
        return letter
    return "".join(_bare(grapheme) for grapheme in _GRAPHEME.findall(letter))


def _bare(grapheme: str) -> str:
    letter = unicodedata.normalize("NFD", grapheme)[0]
    name = unicodedata.name(letter, "")
    if name.startswith("LATIN"):  # The strokes of ł, ø and đ do not decompose.
        with suppress(KeyError):
            return unicodedata.lookup(name.partition(" WITH ")[0])
    return letter


def letters_in(alphabet: str) -> list[str]:
    """Split "abc" or "a b c ch". Longer runs, as in "aeiou bcd", are only groups of letters."""
    parts = regex.findall(r"[^\s,;]+", alphabet)
    lengths = [len(_GRAPHEME.findall(part)) for part in parts]
    if parts[1:] and max(lengths) <= _LONGEST_LETTER and min(lengths) < _LONGEST_LETTER:
        return parts
    return _GRAPHEME.findall(alphabet)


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
