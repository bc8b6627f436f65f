"""Reading Tiled's tilesets. XML is first put in the shape of Tiled's JSON."""

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._files.documents import parse_json, parse_xml
from tilewright._files.reading import decode, display_name, read_bytes, split_lines
from tilewright._puzzles.terrain import tiled_paths
from tilewright._puzzles.terrain.map_layout import ORIENTATIONS, RENDER_ORDERS, MapLayout
from tilewright._puzzles.terrain.tiled_forms import INLINE_IMAGE, to_json, whole
from tilewright._puzzles.terrain.tiled_text import without_tile_elements
from tilewright._puzzles.terrain.tileset import (
    ID_BITS,
    USED_SLOTS,
    Art,
    Look,
    MapFile,
    Node,
    Source,
    Tiles,
    WangSet,
)

# Gives a file's text by its name, as another file spells that. With one, the disk is not touched.
Given = Callable[[str], str]

_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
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


def read_tileset(path: str, lines: list[str] | None = None, given: Given | None = None) -> Tiles:
    """Read a tileset, or those of a map that have terrain sets. `lines` are the file's, if read."""
    tilesets = _read(path, lines, given, needs_terrain=True)
    return replace(tilesets[0], others=tuple(tilesets[1:]))


def read_tilesets(path: str, given: Given | None = None) -> list[Tiles]:
    """Read a tileset, or all of a map's, with terrain sets or without."""
    return _read(path, None, given, needs_terrain=False)


def with_text(file: MapFile, text: str) -> MapFile:
    """Take a map again after a change that leaves its tilesets as they are."""
    return file._replace(text=text, document=_parse(file.name, text))


def _read(
    path: str, lines: list[str] | None, given: Given | None, needs_terrain: bool
) -> list[Tiles]:
    text, encoding = _text(path, given) if lines is None else ("\n".join(lines), "utf-8")
    document = _parse(path, text)
    with _blaming(display_name(path)):
        if (members := _members(document)) is None:
            tileset = _tileset_of_file(path, document, {}, Path.cwd(), given, needs_terrain)
            if needs_terrain and not tileset.sets:
                raise InputError("the tileset has no terrain set")
            return [tileset]
        file = MapFile(display_name(path), text, encoding, document, Path(), {})
        tilesets, failures = _tilesets_of_map(path, file, members, given, needs_terrain)
        if usable := [tileset for tileset in tilesets if tileset.sets or not needs_terrain]:
            return usable
        lack = "no tileset of the map has a terrain set" if members else "the map has no tileset"
        raise InputError(failures[0] if failures else lack)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: this is not a whole Tiled tileset: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{place}: {error}") from None


def _text(path: str, given: Given | None) -> tuple[str, str]:
    """Give a file's text with its own line endings and byte-order mark, and its encoding."""
    if given is not None:
        return given(path), "utf-8"
    text = decode(data := read_bytes(path, _MAX_BYTES), display_name(path))
    for encoding, exact in itertools.product(_ENCODINGS, (text, f"\ufeff{text}")):
        if exact.encode(encoding, "replace") == data:
            return exact, encoding
    return text, "utf-8"


def _parse(path: str, text: str) -> Node:
    text = "\n".join(split_lines(text))
    bare = text.lstrip()
    with _blaming(display_name(path)):
        if bare.startswith("{"):
            return dict(parse_json(text))
        if not bare.startswith("<"):
            start = f"begins with {quote(bare.splitlines()[0])}" if bare else "is empty"
            raise InputError(f"a file of Tiled is XML or JSON, but this one {start}")
        root = parse_xml(without_tile_elements(bare))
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


def _tilesets_of_map(
    path: str, file: MapFile, members: list[Node], given: Given | None, needs_terrain: bool
) -> tuple[list[Tiles], list[str]]:
    """Give those that can be read, and the reasons for the others."""
    entries = [_data(member) for member in members]
    references = [to for data in entries for to in [data.get("source"), *_images(data)] if to]
    folder = Path() if given else tiled_paths.home(path, references).parent
    file, failures = file._replace(folder=folder), []
    tilesets = []
    for member, data in zip(members, entries, strict=True):
        first_gid = whole_number(whole(data.get("firstgid", 1)), "firstgid", 1, ID_BITS)
        file.tilesets.setdefault(first_gid)
        try:
            if "source" in data:
                name = data["source"] if given else str(tiled_paths.follow(folder, data["source"]))
                own = _parse(name, _text(name, given)[0])
                with _blaming(name):
                    tiles = _tileset_of_file(name, own, file.document, folder, given, needs_terrain)
            else:
                with _blaming(f"tileset {quote(data.get('name', ''))}"):
                    source = Source(file.document, folder, member)
                    tiles = _tileset(data, folder, source, needs_terrain)
            tilesets.append(replace(tiles, first_gid=first_gid, map=file))
        except InputError as error:
            failures.append(str(error))
    files = [Path(path).absolute(), *(tiled_paths.follow(folder, to) for to in references)]
    files += [each for tiles in tilesets for each in tiles.files]
    tilesets = [replace(each, map_files=tuple(files), unread=tuple(failures)) for each in tilesets]
    file.tilesets.update({each.first_gid: each for each in tilesets})
    return tilesets, failures


def _tileset_of_file(
    path: str, own: Node, model: Node, model_folder: Path, given: Given | None, needs_terrain: bool
) -> Tiles:
    data = _data(own)
    file = Path(path) if given else tiled_paths.home(path, _images(data))
    # Standard input and pipes cannot be referred to.
    source = Source(model, model_folder, file if given or file.is_file() else own)
    return _tileset(data, file.parent, source, needs_terrain)


def _images(data: dict[str, Any]) -> list[str]:
    holders = [data, *data.get("tiles", [])]
    images = (each.get("image") for each in holders if isinstance(each, dict))
    return [image for image in images if image and not image.startswith(INLINE_IMAGE)]


def _tileset(data: dict[str, Any], folder: Path, source: Source, needs_terrain: bool) -> Tiles:
    if needs_terrain and data.get("terrains") and not data.get("wangsets"):
        raise InputError(_TOO_OLD)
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
        sets=[_wang_set(each) for each in data.get("wangsets") or []],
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
        number, wangid = _number(tile, "tileid"), list(map(whole, tile["wangid"]))
        if len(wangid) != 8 or not all(color in range(len(colors)) for color in wangid):
            raise InputError(
                f"tile {number} of {quote(name)}: a wangid is eight colors from 0 to "
                f"{len(colors) - 1}, not {quote(wangid)}"
            )
        wangids[number] = tuple(wangid)
    if len(wangids) > _MAX_WANG_TILES or len(colors) > 255:
        raise InputError(f"the limit for a terrain set is {_MAX_WANG_TILES:,} tiles and 254 colors")
    swatches = ["", *(str(color.get("color", "")) for color in data["colors"])]
    return WangSet(name, slots, colors, wangids, swatches)


def _number(fields: dict[str, Any], key: str, default: int | None = None, least: int = 0) -> int:
    value = fields[key] if default is None else fields.get(key, default)
    return whole_number(whole(value), key, least, _MAX_NUMBER)


def _probability(fields: dict[str, Any]) -> float:
    given = fields.get("probability", 1)
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= float(given) <= 1e9:
            return float(given)
    raise InputError(f"a probability must be from 0 to 10^9, not {quote(given)}")
