"""The paths inside Tiled's files.

Tiled takes `..` off a path as it is spelled, while the system first follows symbolic links. So a
relative path can lead to two places.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element


def follow(folder: Path, reference: str) -> Path:
    return Path(os.path.normpath(folder / reference))


def home(path: str, references: list[str]) -> Path:
    """Spell a file's path so that its references lead somewhere: as it is given, if they do."""
    given, real = Path(os.path.abspath(path)), Path(os.path.realpath(path))
    spellings = [given, Path(os.path.realpath(os.path.dirname(path))) / given.name, real]
    return max(
        (each for each in spellings if os.path.realpath(each) == str(real)),
        key=lambda each: sum(os.path.exists(follow(each.parent, to)) for to in references),
    )


def reference(target: Path, output: str, its_files: Iterable[Path] = ()) -> str:
    """Give a path that leads from `output` to `target`, and on to the files that it refers to.

    It is relative if that holds both through the output's links and from where it really is.
    """
    given = Path(os.path.abspath(output)).parent
    folders = [given, Path(os.path.realpath(given)), Path(os.path.realpath(output)).parent]
    with suppress(ValueError):  # It is on another drive.
        onward = {".", *(os.path.relpath(file, target) for file in its_files)}

        def ends(start: Path) -> list[str]:
            return [os.path.realpath(follow(start, step)) for step in onward]

        for relative in (os.path.relpath(target, folder) for folder in folders):
            if all(ends(follow(folder, relative)) == ends(target) for folder in set(folders)):
                return Path(relative).as_posix()
    return target.as_posix()


def move_references(node: Any, folder: Path, output: str) -> None:
    """Change the paths in a part of a file in `folder`, so that they hold in `output`."""

    def moved(path: str) -> str:
        # An absolute path, a URL and a resource of Tiled's own hold anywhere.
        if not path or os.path.isabs(path) or re.match(r"\w+:/|:/|ext:", path):
            return path
        return reference(follow(folder, path), output)

    if isinstance(node, Element):
        for element in node.iter():
            key = {"image": "source", "object": "template"}.get(element.tag, "value")
            if key in element.attrib and (key != "value" or element.get("type") == "file"):
                element.set(key, moved(element.attrib[key]))
    else:
        _move_in_json(node, moved)


def _move_in_json(node: Any, moved: Callable[[str], str]) -> None:
    if isinstance(node, list):
        for entry in node:
            _move_in_json(entry, moved)
    elif isinstance(node, dict) and not (node.get("type") == "class" and "value" in node):
        paths = ("image", "template", "value" if node.get("type") == "file" else None)
        for key, value in node.items():
            if key in paths and isinstance(value, str):
                node[key] = moved(value)
            else:
                _move_in_json(value, moved)
