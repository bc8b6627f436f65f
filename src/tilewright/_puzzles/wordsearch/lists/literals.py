"""Word lists written as JSON, or as a Python list or dict."""

import ast
import re
import warnings
from typing import Any

from tilewright._errors import InputError, quote
from tilewright._files.documents import parse_json
from tilewright._puzzles.wordsearch.lists.entries import Entry, WordList
from tilewright._puzzles.wordsearch.lists.fields import tidy
from tilewright._puzzles.wordsearch.lists.headings import header_columns, names_words

# A check box, "[ ] ant", does not start like this.
_LITERAL = re.compile(r"""\s*(?:(?:\w+ )?\w+\s*=\s*)?((?:[\[{(]\s*)+["'].*|\[\s*\d+\s*,.*)""", re.S)
_NO_PART = re.compile(r"(?m)^[ \t]*(```|//|# ).*")  # comments, and fences of code
_LONGEST_PYTHON = 200_000  # characters
_TITLE_KEYS = ("title", "name", "topic", "theme")


def read_literal(text: str) -> WordList | None:
    if not (found := _LITERAL.fullmatch(_NO_PART.sub("", text))):
        return None
    value, result = _parsed(found[1].rstrip().removesuffix(";")), WordList()
    if isinstance(value, dict):
        value = _unwrapped(value, result)
    result.entries = [(word, clue) for word, clue in _entries(value, result) if word]
    return result


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except InputError as error:
        try:
            with warnings.catch_warnings(action="ignore"):  # of stray backslashes
                tree = ast.parse(text[:_LONGEST_PYTHON], mode="eval").body
            if isinstance(tree, ast.Set):  # Its order is kept.
                return list(map(ast.literal_eval, tree.elts))
            return ast.literal_eval(tree)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            raise InputError(f"this looks like JSON, but cannot be read: {error}") from None


def _unwrapped(table: dict[Any, Any], result: WordList) -> Any:
    """Take the words out of a table such as {"title": ..., "words": [...]}."""
    nested = [key for key, value in table.items() if isinstance(value, (list, tuple, dict))]
    named = [key for key in nested if names_words(str(key))]
    if not named and (len(nested) != 1 or (isinstance(table[nested[0]], dict) and len(table) > 2)):
        return table
    key = (named or nested)[0]
    titles = [k for k in table if str(k).lower() in _TITLE_KEYS and isinstance(table[k], str)]
    result.title = tidy(table[titles[0]]) if titles else ""
    words, others = table[key], [k for k in table if k != key and k not in titles[:1]]
    for other in others:
        clues = table[other]
        is_clues = header_columns(["word", str(other)]) == (0, 1) and isinstance(clues, list)
        if is_clues and isinstance(words, list) and len(clues) == len(words):
            words = [{"word": word, "clue": clue} for word, clue in zip(words, clues, strict=True)]
            others.remove(other)
            break
    result.leave_out(list(map(str, others)), "other keys")
    return words


def _entries(value: Any, result: WordList) -> list[Entry]:
    if isinstance(value, dict):
        if all(isinstance(part, (list, tuple)) for part in value.values()):
            result.leave_out(list(map(str, value)), "headings")
            return [entry for part in value.values() for entry in _entries(part, result)]
        return [(_text(word), _clue(word, clue)) for word, clue in value.items()]
    if not isinstance(value, (list, tuple)):
        return [(_text(value), "")]
    if all(isinstance(part, (list, tuple)) and len(part) == 2 for part in value):
        return [(_text(word), _text(clue)) for word, clue in value]
    return [
        entry
        for part in value
        for entry in ([_record(part)] if isinstance(part, dict) else _entries(part, result))
    ]


def _clue(word: Any, clue: Any) -> str:
    if isinstance(clue, dict):
        return _record({"word": word} | clue)[1]
    return tidy(clue) if isinstance(clue, str) else ""


def _record(record: dict[Any, Any]) -> Entry:
    """The keys serve as a header, or else the first text is the word."""
    keys, values = [str(key).capitalize() for key in record], list(record.values())
    texts = [number for number, value in enumerate(values) if isinstance(value, str)]
    word = next(iter([k for k, key in enumerate(keys) if names_words(key)] or texts), None)
    if word is None:
        raise InputError(f"{quote(record)} has no word")
    clues = (k for k in texts if header_columns(["word", keys[k].lower()]) == (0, 1))
    return _text(values[word]), next((_text(values[k]) for k in clues if k != word), "")


def _text(value: Any) -> str:
    if value is not None and (isinstance(value, bool) or not isinstance(value, (str, int, float))):
        raise InputError(f"{quote(value)} is neither a word nor a clue")
    return "" if value is None else tidy(str(value))
