"""Reading Tiled's tilesets. XML is first put in the shape of Tiled's JSON."""

import itertools
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from defusedxml import ElementTree

from tilewright._edges.tileset import USED_SLOTS, Art, Tileset, WangSet
from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._formats.reading import read_lines

SUFFIXES = (".tsx", ".tsj", ".tmx", ".tmj")

_MAX_BYTES = 256 << 20
_MAX_WANG_TILES = 20_000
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


def read_tileset(path: str, follow: bool = True) -> Tileset:
    """Read a tileset, or the first of a map's tilesets that has a terrain set."""
    text = "\n".join(read_lines(path, _MAX_BYTES)).lstrip()
    folder = Path(path).absolute().parent
    try:
        if not text.startswith(("{", "<")):
            start = f"begins with {quote(text.splitlines()[0])}" if text else "is empty"
            raise InputError(f"a file of Tiled is XML or JSON, but this one {start}")
        data = json.loads(text) if text.startswith("{") else _from_xml(ElementTree.fromstring(text))
        if "tilesets" not in data:
            return _tileset(data, folder, Path(path).absolute())
        failures = []
        for member in data["tilesets"] if follow else []:
            try:
                if "source" in member:
                    return read_tileset(str(folder / member["source"]), follow=False)
                return _tileset(member, folder, None)
            except InputError as error:
                failures.append(error)
        raise failures[0] if failures else InputError("the map has no tileset")
    except KeyError as error:
        raise InputError(f"{path}: this is not a whole Tiled tileset: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError, SyntaxError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def _from_xml(element: Any) -> dict[str, Any]:
    if element.tag == "map":
        return {"tilesets": [_from_xml(member) for member in element.iterfind("tileset")]}

    def with_image(node: Any) -> dict[str, Any]:
        fields, image = dict(node.attrib), node.find("image")
        if image is not None:
            fields |= {"image": image.attrib["source"], "transparentcolor": image.get("trans")}
            fields |= {f"image{side}": image.get(side, 0) for side in ("width", "height")}
        return fields

    data = with_image(element)
    data["tiles"] = [with_image(tile) for tile in element.iterfind("tile")]
    data["terrains"] = element.findall("terraintypes")
    for node in element.iterfind("transformations"):
        data["transformations"] = {key: value not in ("0", "false") for key, value in node.items()}
    data["wangsets"] = [
        node.attrib
        | {
            "colors": [color.attrib for color in node.iterfind("wangcolor")],
            "wangtiles": [
                {"tileid": tile.attrib["tileid"], "wangid": tile.attrib["wangid"].split(",")}
                for tile in node.iterfind("wangtile")
            ],
        }
        for node in element.iterfind("wangsets/wangset")
    ]
    return data


def _tileset(data: dict[str, Any], folder: Path, file: Path | None) -> Tileset:
    if not data.get("wangsets"):
        raise InputError(_TOO_OLD if data.get("terrains") else "the tileset has no terrain set")
    tiles = {_number(tile, "id"): tile for tile in data.get("tiles", [])}
    sheet: dict[str, str | int] | None = None
    if data.get("image"):
        sheet = {
            key: _number(data, key, 0) for key in ("margin", "spacing", "imagewidth", "imageheight")
        }
        sheet["image"] = str(folder / data["image"])
        if data.get("transparentcolor"):
            sheet["transparentcolor"] = (
                "#" + bytes.fromhex(data["transparentcolor"].lstrip("#")).hex()
            )
    allowed = data.get("transformations", {})
    return Tileset(
        name=str(data.get("name", "")),
        _file=file,
        _tile_size=(_number(data, "tilewidth"), _number(data, "tileheight")),
        _sheet=sheet,
        _images={number: _art(tile, folder) for number, tile in tiles.items() if "image" in tile},
        _probabilities={number: _probability(tile) for number, tile in tiles.items()},
        _sets=[_wang_set(each) for each in data["wangsets"]],
        _transformations=frozenset(name for name in _TRANSFORMATIONS if allowed.get(name)),
    )


def _art(tile: dict[str, Any], folder: Path) -> Art:
    left, top, width, height = (_number(tile, key, 0) for key in ("x", "y", "width", "height"))
    return Art(folder / tile["image"], (left, top, left + width, top + height) if width else None)


def _wang_set(data: dict[str, Any]) -> WangSet:
    name = str(data.get("name", ""))
    if "edgecolors" in data or any(len(tile["wangid"]) == 1 for tile in data.get("wangtiles", [])):
        raise InputError(_TOO_OLD)
    slots = USED_SLOTS[choice(data.get("type", "mixed"), f"the type of {quote(name)}", USED_SLOTS)]
    colors = [("unset", 1.0)]
    colors += [(str(c.get("name") or k), _probability(c)) for k, c in enumerate(data["colors"], 1)]
    wangids = {}
    for tile in data.get("wangtiles", []):
        number, wangid = _number(tile, "tileid"), [int(color) for color in tile["wangid"]]
        if len(wangid) != 8 or not all(0 <= color < len(colors) for color in wangid):
            raise InputError(
                f"tile {number} of {quote(name)}: a wangid is eight colors from 0 to "
                f"{len(colors) - 1}, not {quote(wangid)}"
            )
        wangids[number] = tuple(wangid)
    if len(wangids) > _MAX_WANG_TILES or len(colors) > 255:
        raise InputError(f"the limit for a terrain set is {_MAX_WANG_TILES:,} tiles and 254 colors")
    return WangSet(name, slots, colors, wangids)


def _number(fields: dict[str, Any], key: str, default: int | None = None) -> int:
    value = fields[key] if default is None else fields.get(key, default)
    return whole_number(int(value) if str(value).strip().isdigit() else value, key, 0, 1 << 24)


def _probability(fields: dict[str, Any]) -> float:
    given = fields.get("probability", 1)
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= float(given) <= 1e9:
            return float(given)
    raise InputError(f"a probability must be from 0 to 10^9, not {quote(given)}")
