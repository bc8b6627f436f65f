"""The texts of a word search, spelled in numbered letters."""

import copy
from collections import Counter
from collections.abc import Sequence

from tilewright._errors import InputError, check_limit, quote, some_of
from tilewright._puzzles.wordsearch.banned import Banned
from tilewright._puzzles.wordsearch.letters import Speller, bare, filler_weights, reads_leftward
from tilewright._puzzles.wordsearch.rude import RudeWords

MAX_WORDS = 2000
MAX_AVOIDED = 100_000
MAX_LETTERS = 50_000  # different ones

# In a grid, and in the strings that are searched, a cell is one of these or a letter's number.
BLANK = 0
WALL = 1


class Lexicon:
    """A *code* is a string with one character, a letter's number, for each cell."""

    def __init__(
        self,
        words: Sequence[str],
        avoid: Sequence[str],
        alphabet: Sequence[str] | None,
        message: str,
        spell: Speller,
    ) -> None:
        self.letters = ["", ""]
        self._numbers: dict[str, str] = {}
        self.notes: list[str] = []
        self._spell = spell

        typed: dict[str, str] = {}
        for word in words:
            if not (code := self._encode(spell(word))):
                self.notes.append(f"{quote(word)} has no letters, and is left out")
            elif code in typed:
                first = typed[code]
                same = "is listed again" if word == first else f"is spelled like {quote(first)}"
                self.notes.append(f"{quote(word)} {same}; they are one entry")
            else:
                typed[code] = word
        if not typed:
            raise InputError("there are no words")
        if len(typed) > MAX_WORDS:
            raise InputError(f"there are {len(typed):,} words, but the limit is {MAX_WORDS:,}")
        self.words, self.typed = list(typed), list(typed.values())
        self.leftward = reads_leftward("".join(self.typed))
        self.message = self._encode(spell(message))
        if message and not self.message:
            raise InputError(f"the message {quote(message)} has no letters")

        weights = Counter(spell(" ".join(alphabet or ())))
        if alphabet is not None and not weights:
            raise InputError(f"the alphabet {quote(''.join(alphabet))} has no letters")
        joined = sorted(map("".join, spell.joined))
        if set(weights) <= set(joined):  # An alphabet may name only its letters of several parts.
            weights = filler_weights(map(spell, self.typed))
        self.filler = {ord(self._encode([letter])): weight for letter, weight in weights.items()}
        avoided = self._read_avoided(avoid, spell)
        self.avoided = Banned(avoided)
        self.rude: RudeWords | None = None
        # The entries, as typed, that the message spells unless something breaks it up.
        self.in_message = {
            code: word
            for code, word in (typed | avoided).items()
            if code in self.message or code[::-1] in self.message
        }

        # For each word, the (other word, offset) pairs that can be read inside it.
        self.guests: list[list[tuple[int, int]]] = [[] for _ in self.words]
        self._find_guests()
        self.notes += filter(None, [self.message_trouble])
        if joined:
            self.notes.append(f"each of these letters takes one cell: {', '.join(joined)}")
        if spell.strip_accents and (kept := [c for c in self.letters[2:] if bare(c) != c]):
            self.notes.append(f"these are letters of their own, and stay: {', '.join(kept)}")
        if spell.turkish:
            self.notes.append("letter case follows Turkish: i is İ, and ı is I")
        self.notes = list(dict.fromkeys(self.notes))

    def without_rude_words(self) -> "Lexicon":
        polite, (first, *others) = copy.copy(self), self.filler
        polite.rude = RudeWords(self.letters, self._spell, None if others else chr(first))
        return polite

    @property
    def message_trouble(self) -> str:
        """Say why the message makes the puzzle hard, if it does."""
        if not self.in_message:
            return ""
        spells = f"the message spells {some_of([*self.in_message.values()], 5)}"
        return f"{spells}, which must not be readable there, so the puzzle may be hard to make"

    def _encode(self, spelling: Sequence[str]) -> str:
        for letter in spelling:
            if letter not in self._numbers:
                check_limit(len(self.letters), MAX_LETTERS, "different letters")
                self._numbers[letter] = chr(len(self.letters))
                self.letters.append(letter)
        return "".join([self._numbers[letter] for letter in spelling])

    def _read_avoided(self, avoid: Sequence[str], spell: Speller) -> dict[str, str]:
        check_limit(len(avoid), MAX_AVOIDED, "words to avoid")
        codes: dict[str, str] = {}
        for word in avoid:
            for spelling in spell.lookalikes(word):
                # One with a letter that no cell can hold needs no watching.
                if spelling and all(letter in self._numbers for letter in spelling):
                    codes[self._encode(spelling)] = word
        listed = chr(WALL).join(self.words)
        for code, word in codes.items():
            if (place := max(listed.find(code), listed.find(code[::-1]))) >= 0:
                host = self.typed[listed.count(chr(WALL), 0, place)]
                self.notes.append(
                    f"{quote(word)} is to be avoided, and can be read only within a listed word, "
                    f"such as {quote(host)}"
                )
        return codes

    def _find_guests(self) -> None:
        for guest, code in enumerate(self.words):
            reverse, hosts = code[::-1], []
            for host, other in enumerate(self.words):
                if host != guest and (code in other or reverse in other):
                    offsets = [k for k in range(len(other)) if other.startswith((code, reverse), k)]
                    self.guests[host] += [(guest, offset) for offset in offsets]
                    hosts.append(self.typed[host])
            if hosts:
                self.notes.append(
                    f"{quote(self.typed[guest])} can also be read inside "
                    f"{some_of(hosts, 5)}; it has a place of its own too"
                )
