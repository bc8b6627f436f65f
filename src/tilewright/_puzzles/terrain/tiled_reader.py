"""Reading Tiled's tilesets. XML is first put in the shape of Tiled's JSON."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._files.documents import parse_json, parse_xml
from tilewright._files.reading import display_name, read_lines
from tilewright._puzzles.terrain import tiled_paths
from tilewright._puzzles.terrain.map_layout import ORIENTATIONS, RENDER_ORDERS, MapLayout
from tilewright._puzzles.terrain.tiled_forms import INLINE_IMAGE, to_json
from tilewright._puzzles.terrain.tileset import USED_SLOTS, Art, Look, Node, Source, Tiles, WangSet

_MAX_BYTES = 256 << 20
_MAX_WANG_TILES = 20_000
_MAX_NUMBER = 1 << 24
_TRANSFORMATIONS = ("hflip", "vflip", "rotate", "preferuntransformed")
_TOO_OLD = "its terrains are in the format of Tiled before 1.5; save it again with a newer Tiled"
_XML_ROOT = re.compile(r"(?:<\?[^>]*>|<!--.*?-->|<![^>]*>|\s)*+<(?:map|tileset)[\s/>]", re.DOTALL)


def is_tiled(lines: list[str]) -> bool:
    """Tell a map or a tileset by its content, without parsing it."""
    start = "\n".join(itertools.islice(filter(str.strip, lines), 100)).lstrip()
    if start.startswith("{"):
        # Tiled sorts the keys, so this one comes after all of a map's layers.
        return any(re.search(r'"tilewidth"\s*:', line) for line in reversed(lines))
    return _XML_ROOT.match(start) is not None


def read_tileset(path: str, lines: list[str] | None = None) -> Tiles:
    """Read a tileset, or those of a map that have terrain sets. `lines` are the file's, if read."""
    document = _parse(path, lines)
    with _blaming(display_name(path)):
        if (members := _members(document)) is not None:
            return _tilesets_of_map(path, document, members)
        if tileset := _tileset_of_file(path, document, {}, Path.cwd()):
            return tileset
        raise InputError("the tileset has no terrain set")


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: this is not a whole Tiled tileset: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{place}: {error}") from None


def _parse(path: str, lines: list[str] | None = None) -> Node:
    text = "\n".join(read_lines(path, _MAX_BYTES) if lines is None else lines)
    bare = text.lstrip()
    with _blaming(display_name(path)):
        if bare.startswith("{"):
            return dict(parse_json(text))
        if not bare.startswith("<"):
            start = f"begins with {quote(bare.splitlines()[0])}" if bare else "is empty"
            raise InputError(f"a file of Tiled is XML or JSON, but this one {start}")
        root = parse_xml(bare)
        if root.tag not in ("map", "tileset"):
            raise InputError(f"expected Tiled's <map> or <tileset>, not {quote(f'<{root.tag}>')}")
        return root


def _members(document: Node) -> list[Node] | None:
    """List a map's tilesets. Anything else has None."""
    if isinstance(document, Element):
        return list(document.iterfind("tileset")) if document.tag == "map" else None
    return document.get("tilesets")


def _data(node: Node) -> dict[str, Any]:
    return to_json(node) if isinstance(node, Element) else node


def _tilesets_of_map(path: str, document: Node, members: list[Node]) -> Tiles:
    entries = [_data(member) for member in members]
    references = [to for data in entries for to in [data.get("source"), *_images(data)] if to]
    folder = tiled_paths.home(path, references).parent
    tilesets, failures = [], []
    for member, data in zip(members, entries, strict=True):
        try:
            if "source" in data:
                file = str(tiled_paths.follow(folder, data["source"]))
                own = _parse(file)
                with _blaming(file):
                    tilesets.append(_tileset_of_file(file, own, document, folder))
            else:
                with _blaming(f"tileset {quote(data.get('name', ''))}"):
                    tilesets.append(_tileset(data, folder, Source(document, folder, member)))
        except InputError as error:
            failures.append(str(error))
    if not (usable := [tileset for tileset in tilesets if tileset]):
        lack = "no tileset of the map has a terrain set" if members else "the map has no tileset"
        raise InputError(failures[0] if failures else lack)
    files = (Path(path).absolute(), *(tiled_paths.follow(folder, to) for to in references))
    usable = [replace(tileset, map_files=files) for tileset in usable]
    return replace(usable[0], others=tuple(usable[1:]), unread=tuple(failures))


def _tileset_of_file(path: str, own: Node, model: Node, model_folder: Path) -> Tiles | None:
    data = _data(own)
    file = tiled_paths.home(path, _images(data))
    # Standard input and pipes cannot be referred to.
    source = Source(model, model_folder, file if file.is_file() else own)
    return _tileset(data, file.parent, source)


def _images(data: dict[str, Any]) -> list[str]:
    holders = [data, *data.get("tiles", [])]
    images = (each.get("image") for each in holders if isinstance(each, dict))
    return [image for image in images if image and not image.startswith(INLINE_IMAGE)]


def _tileset(data: dict[str, Any], folder: Path, source: Source) -> Tiles | None:
    if not data.get("wangsets"):
        if data.get("terrains"):
            raise InputError(_TOO_OLD)
        return None
    tiles = {_number(tile, "id"): tile for tile in data.get("tiles", [])}
    size = _number(data, "tilewidth"), _number(data, "tileheight")
    allowed = data.get("transformations", {})
    return Tiles(
        name=str(data.get("name", "")),
        source=source,
        layout=_layout(source.map, data.get("grid", {}), size),
        tile_size=size,
        look=_look(data, tiles, folder),
        probabilities={number: _probability(tile) for number, tile in tiles.items()},
        sets=[_wang_set(each) for each in data["wangsets"]],
        transformations=frozenset(name for name in _TRANSFORMATIONS if allowed.get(name)),
    )


def _layout(model: Node, grid: dict[str, Any], size: tuple[int, int]) -> MapLayout:
    """Take the map's layout. A tileset on its own has only its grid to tell."""
    fields = model.attrib if isinstance(model, Element) else model

    def word(key: str, choices: tuple[str, ...], default: str | None = None) -> str:
        return choice(fields.get(key) or default or choices[0], f"the map's {key}", choices)

    given = grid.get("orientation", "orthogonal")
    slant = choice(given, "the grid's orientation", ORIENTATIONS[:2])
    if slant == "isometric":  # Otherwise Tiled makes no use of the grid's size.
        size = _number(grid, "width", size[0]), _number(grid, "height", size[1])
    return MapLayout(
        orientation=word("orientation", ORIENTATIONS, slant),
        cell_size=(_number(fields, "tilewidth", size[0]), _number(fields, "tileheight", size[1])),
        render_order=word("renderorder", RENDER_ORDERS),
        stagger_axis=word("staggeraxis", ("y", "x")),
        stagger_index=word("staggerindex", ("odd", "even")),
        hex_side=_number(fields, "hexsidelength", 0),
    )


def _look(data: dict[str, Any], tiles: dict[int, dict[str, Any]], folder: Path) -> Look:
    def image(fields: dict[str, Any]) -> Path | str:
        given: str = fields["image"]
        is_inline = given.startswith(INLINE_IMAGE)
        return given.removeprefix(INLINE_IMAGE) if is_inline else tiled_paths.follow(folder, given)

    def art(tile: dict[str, Any]) -> Art:
        left, top, width, height = (_number(tile, key, 0) for key in ("x", "y", "width", "height"))
        return Art(image(tile), (left, top, left + width, top + height) if width else None)

    offset, key = data.get("tileoffset", {}), (data.get("transparentcolor") or "").lstrip("#")
    if not re.fullmatch(r"([0-9a-fA-F]{2})?[0-9a-fA-F]{6}|", key):
        raise InputError(f"the transparent color must be like ff00ff, not {quote(key)}")
    x, y = (_number(offset, axis, 0, -_MAX_NUMBER) for axis in "xy")
    return Look(
        sheet=image(data) if data.get("image") else None,
        margin=_number(data, "margin", 0),
        spacing=_number(data, "spacing", 0),
        color_key=bytes.fromhex(key)[-3:],
        images={number: art(tile) for number, tile in tiles.items() if tile.get("image")},
        first_frames={
            number: _number(tile["animation"][0], "tileid")
            for number, tile in tiles.items()
            if tile.get("animation")
        },
        offset=(x, y),
        fits_cell=data.get("tilerendersize") == "grid",
        keeps_aspect=data.get("fillmode") == "preserve-aspect-fit",
    )


def _wang_set(data: dict[str, Any]) -> WangSet:
    name = str(data.get("name", ""))
    spelled = (str(tile["wangid"]) for tile in data.get("wangtiles", []))
    if "edgecolors" in data or any("0x" in wangid for wangid in spelled):
        raise InputError(_TOO_OLD)
    slots = USED_SLOTS[choice(data.get("type", "mixed"), f"the type of {quote(name)}", USED_SLOTS)]
    colors = [("unset", 1.0)]
    colors += [(str(c.get("name") or k), _probability(c)) for k, c in enumerate(data["colors"], 1)]
    wangids = {}
    for tile in data.get("wangtiles", []):
        number, wangid = _number(tile, "tileid"), list(map(_whole, tile["wangid"]))
        if len(wangid) != 8 or not all(color in range(len(colors)) for color in wangid):
            raise InputError(
                f"tile {number} of {quote(name)}: a wangid is eight colors from 0 to "
                f"{len(colors) - 1}, not {quote(wangid)}"
            )
        wangids[number] = tuple(wangid)
    if len(wangids) > _MAX_WANG_TILES or len(colors) > 255:
        raise InputError(f"the limit for a terrain set is {_MAX_WANG_TILES:,} tiles and 254 colors")
    return WangSet(name, slots, colors, wangids)


def _number(fields: dict[str, Any], key: str, default: int | None = None, least: int = 0) -> int:
    value = fields[key] if default is None else fields.get(key, default)
    return whole_number(_whole(value), key, least, _MAX_NUMBER)


def _whole(value: Any) -> Any:
    """Some exporters write 16 as "16" or 16.0, and Tiled takes both."""
    spelled = re.fullmatch(r"\s*(-?[0-9]{1,20})(\.0*)?\s*", str(value))
    return int(spelled[1]) if spelled else value


def _probability(fields: dict[str, Any]) -> float:
    given = fields.get("probability", 1)
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= float(given) <= 1e9:
            return float(given)
    raise InputError(f"a probability must be from 0 to 10^9, not {quote(given)}")
