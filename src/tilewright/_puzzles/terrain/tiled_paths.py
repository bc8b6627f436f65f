"""The paths inside Tiled's files.

Tiled takes `..` off a path as it is spelled, while the system first follows symbolic links. So a
relative path can lead to two places.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

_XML_PATHS = {"image": "source", "object": "template", "tileset": "source", "export": "target"}
_JSON_PATHS = ("image", "template", "source", "target")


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


def moved(path: str, folder: Path, output: str) -> str:
    """Change a path of a file in `folder`, so that it holds in `output`."""
    # An absolute path, a URL and a resource of Tiled's own hold anywhere.
    if not path or os.path.isabs(path) or re.match(r"\w+:/|:/|ext:", path):
        return path
    return reference(follow(folder, path), output)


def move_references(node: Any, folder: Path, output: str) -> None:
    """Change the paths in a part of a file in `folder`, so that they hold in `output`."""
    change = partial(moved, folder=folder, output=output)
    if isinstance(node, Element):
        for element in node.iter():
            if key := xml_path_key(element.tag, element.attrib):
                element.set(key, change(element.attrib[key]))
    else:
        _move_in_json(node, change)


def xml_path_key(tag: str, attributes: Mapping[str, str]) -> str | None:
    """Name the attribute that holds a path, if an element has one."""
    key = "value" if attributes.get("type") == "file" else None
    key = _XML_PATHS.get(tag, key)
    return key if key in attributes else None


def json_path_keys(node: dict[str, Any]) -> list[str] | None:
    """Name the keys that hold paths. None is for a class, whose members have no known types."""
    if node.get("type") == "class" and "value" in node:
        return None
    keys = [*_JSON_PATHS, *["value"] * (node.get("type") == "file")]
    return [key for key in keys if isinstance(node.get(key), str)]


def _move_in_json(node: Any, change: Callable[[str], str]) -> None:
    if isinstance(node, list):
        for entry in node:
            _move_in_json(entry, change)
    elif isinstance(node, dict) and (keys := json_path_keys(node)) is not None:
        node.update({key: change(node[key]) for key in keys})
        _move_in_json(list(node.values()), change)
