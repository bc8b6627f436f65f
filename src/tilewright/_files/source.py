"""`Source`: a file to be read, before it is known what kind of puzzle it holds."""

import itertools
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from tilewright._errors import InputError, blaming, whole_number
from tilewright._files.reading import decode, display_name, read_bytes, split_lines
from tilewright._files.writing import suffix_of

_SAMPLE_LINES = 2000
_KEPT_BYTE = re.compile("[\udc80-\udcff]")


class Source:
    """It is read once, however many kinds look at it. `problem` chooses among several, from 1."""

    def __init__(self, path: str, problem: int | None = None, lines: list[str] | None = None):
        self.path, self.name, self.suffix = path, display_name(path), suffix_of(path)
        self._problem, self.is_chosen = problem, problem is None
        self._read: list[str] | InputError | None = lines

    @property
    def raw_lines(self) -> list[str]:
        """A byte that is not UTF-8 is kept here, as a character of its own."""
        if self._read is None:
            try:
                self._read = split_lines(decode(read_bytes(self.path), self.name, keep_bytes=True))
            except InputError as error:
                self._read = error
        if isinstance(self._read, InputError):
            raise self._read
        return self._read

    @cached_property
    def lines(self) -> list[str]:
        if not any(map(_KEPT_BYTE.search, itertools.filterfalse(str.isascii, self.raw_lines))):
            return self.raw_lines
        data = "\n".join(self.raw_lines).encode(errors="surrogateescape")
        return split_lines(decode(data, self.name))

    @cached_property
    def start(self) -> list[str]:
        """The first lines, or none if it cannot be read as text."""
        try:
            return self.raw_lines[:_SAMPLE_LINES]
        except InputError:
            return []

    @cached_property
    def table(self) -> dict[str, Any]:
        """Its contents as TOML."""
        from tilewright._files.documents import parse_toml

        text = "\n".join(self.lines)
        with blaming(self.name):
            return parse_toml(text)

    def choose(self, problems: int) -> int | None:
        """Give the index of the problem that is asked for, if one is."""
        self.is_chosen = True
        if self._problem is None:
            return None
        return whole_number(self._problem, "the problem", 1, problems) - 1


class Example(NamedTuple):
    """A built-in file. `suffix` tells its format, and `comment` how a comment starts there."""

    summary: str
    body: Callable[[], Iterable[str]]
    suffix: str = ".toml"
    comment: str = "#"

    def lines(self) -> list[str]:
        return [f"{self.comment} {self.summary}", *self.body()]

    def source(self, name: str, problem: int | None = None) -> Source:
        source = Source(name, problem, self.lines())
        source.suffix = self.suffix
        return source
