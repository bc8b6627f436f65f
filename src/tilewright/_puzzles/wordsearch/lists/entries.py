"""A word list as it was understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tilewright._errors import quote, some_of

_MOST_NAMED = 3

Entry = tuple[str, str]  # a word, and its clue or ""


@dataclass
class WordList:
    """`notes` has a line for each decision that was made in reading it."""

    entries: list[Entry] = field(default_factory=list)
    title: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [word for word, _ in self.entries]

    def for_puzzle(self) -> list[str] | dict[str, str]:
        """A word that is listed twice has both its clues."""
        if not any(clue for _, clue in self.entries):
            return self.words
        clues: dict[str, list[str]] = {}
        for word, clue in self.entries:
            if word in clues:
                self.notes.append(f"{quote(word)} is listed again; they are one entry")
            clues.setdefault(word, []).append(clue)
        return {word: "; ".join(filter(None, dict.fromkeys(its))) for word, its in clues.items()}

    def leave_out(self, texts: Sequence[str], cause: str) -> None:
        if texts:
            shown = some_of(texts, _MOST_NAMED, lambda text: quote(text.replace("\t", " ")))
            self.notes.append(f"left out as {cause}: {shown}")
