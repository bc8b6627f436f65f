"""Parsing TOML, JSON and XML, within limits that keep a small file from taking much memory.

The messages give the line and the cause. The caller adds the file's name.
"""

import itertools
import json
import re
import sys
import tomllib
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException, ElementTree

from tilewright._errors import InputError, quote

MAX_NESTING = 64
MAX_XML_NODES = 1_000_000

_TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING} levels"
_TOO_MANY = f"there are more elements and attributes than the limit of {MAX_XML_NODES:,}"

# A closing quote is optional, so that a string without one is scanned only once.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_TOML_TEXT = "|".join(
    [
        r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}',
        r"'''(?:[^']++|'(?!''))*+'{0,5}",
        _STRING,
        r"'[^'\n]*+'?",
        r"#.*",
    ]
)
_LONG_KEY = rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_NESTING}}}"


def parse_toml(text: str) -> dict[str, Any]:
    bare = _blank(_TOML_TEXT, text)
    _check_brackets(bare)
    if key := re.search(_LONG_KEY, bare):  # tomllib's memory grows with the square of its parts.
        raise _error_at(bare, key.start(), _TOO_DEEP)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The line itself shows what the eye misses, such as a no-break space.
        places = re.findall(r"at line ([0-9]+), column", str(error))
        lines = text.split("\n")
        shown = "".join(f", in {quote(lines[int(line) - 1])}" for line in places[-1:])
        raise InputError(f"{error}{shown}") from None
    except ValueError:
        raise _long_number(bare) from None
    _check_depth(table)
    return table


def parse_json(text: str) -> Any:
    bare = _blank(_STRING, text)
    _check_brackets(bare)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(str(error)) from None
    except ValueError:
        raise _long_number(bare) from None


def parse_xml(text: str) -> Element:
    # Expat gathers all of an element's attributes before the builder can count them.
    attributes = re.finditer(r"""=\s*+["']""", text)
    if extra := next(itertools.islice(attributes, MAX_XML_NODES, None), None):
        raise _error_at(text, extra.start(), _TOO_MANY)
    parser: Any = ElementTree.XMLParser(target=_BoundedBuilder())
    expat = parser.parser
    try:
        parser.feed(text)
        root: Element = parser.close()
    except ElementTree.ParseError as error:
        line, column = error.position
        raise InputError(f"line {line}, column {column + 1}: {ErrorString(error.code)}") from None
    except DefusedXmlException:
        raise InputError(f"line {expat.CurrentLineNumber}: entities cannot be declared") from None
    except ValueError as error:
        raise InputError(f"line {expat.CurrentLineNumber}: {error}") from None
    return root


class _BoundedBuilder(TreeBuilder):
    depth = nodes = 0

    def start(self, tag: Any, attrs: dict[Any, Any], /) -> Element:
        self.depth += 1
        self.nodes += 1 + len(attrs)
        if self.depth > MAX_NESTING:
            raise InputError(_TOO_DEEP)
        if self.nodes > MAX_XML_NODES:
            raise InputError(_TOO_MANY)
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def _blank(pattern: str, text: str) -> str:
    """Put one letter in place of each string or comment, and keep the numbers of the lines."""
    return re.sub(pattern, lambda found: "s" + "\n" * found[0].count("\n"), text)


def _check_brackets(bare: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[][{}]", bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            raise _error_at(bare, bracket.start(), _TOO_DEEP)


def _check_depth(table: dict[str, Any]) -> None:
    """Headers, dotted keys and brackets add up, though each is within the limit."""
    for key, value in table.items():
        level = [value]
        for _ in range(MAX_NESTING):
            nested = (v for v in level if isinstance(v, dict | list))
            inner = (v.values() if isinstance(v, dict) else v for v in nested)
            level = list(itertools.chain.from_iterable(inner))
        if level:
            raise InputError(f"under {quote(key)}, {_TOO_DEEP}")


def _long_number(bare: str) -> InputError:
    most = sys.get_int_max_str_digits()
    numbers = re.finditer("[0-9_]+", bare)
    start = next((number.start() for number in numbers if len(number[0]) > most), 0)
    return _error_at(bare, start, f"a number has more than {most:,} digits")


def _error_at(text: str, position: int, cause: str) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"line {line}: {cause}")
