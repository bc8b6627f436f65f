"""A laid map as Tiled's .tmx or .tmj, or as a PNG of the real art."""

import copy
import json
import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tilewright._errors import InputError, blaming, quote
from tilewright._files import writing
from tilewright._files.atomic import check_writable, replacing
from tilewright._puzzles.terrain import tiled_paths
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.tiled_forms import to_json, to_xml
from tilewright._puzzles.terrain.tileset import Node, Tiles, tiles_of

# What a new map does not take from the one it is modeled on. The editor's settings name the file
# to which that one is exported.
_CONTENTS = {"tilesets", "layers", "editorsettings"}
_CONTENTS |= {"tileset", "layer", "objectgroup", "imagelayer", "group"}


def check_output(path: str, tileset: Tiles) -> None:
    if writing.suffix_of(path) not in (".tmx", ".tmj", ".png"):
        raise InputError(f"{path}: a map is saved as .tmx, .tmj or .png")
    check_writable(path, tileset.files)


def save_map(laid: TileMap, path: str) -> None:
    check_output(path, tiles := tiles_of(laid.tileset))
    if writing.suffix_of(path) == ".png":
        from tilewright._puzzles.terrain.picture import draw_map

        image = draw_map(laid)
        with replacing(path) as file:
            image.save(file, "png")
        return
    write = _json if writing.suffix_of(path) == ".tmj" else _xml
    with blaming(path):
        text = write(laid, _blank_map(tiles, path), _tileset(tiles, path))
    writing.write_lines(path, [text])


def _blank_map(tileset: Tiles, path: str) -> Node:
    model = tileset.source.map
    blank: Node
    if isinstance(model, Element):
        blank = Element("map", model.attrib)
        blank.extend([copy.deepcopy(child) for child in model if child.tag not in _CONTENTS])
    else:
        blank = {key: copy.deepcopy(value) for key, value in model.items() if key not in _CONTENTS}
    tiled_paths.move_references(blank, tileset.source.folder, path)
    return blank


def _tileset(tileset: Tiles, path: str) -> Node:
    """Refer to the tileset's file. One that was embedded in a map is embedded again, whole."""
    own = tileset.source.tileset
    if isinstance(own, Path):
        files = [image for image in tileset.look.sources if isinstance(image, Path)]
        return {"source": tiled_paths.reference(own, path, files)}
    own = copy.deepcopy(own)
    tiled_paths.move_references(own, tileset.source.folder, path)
    return own


def _map_fields(laid: TileMap) -> dict[str, Any]:
    layout = tiles_of(laid.tileset).layout
    fields = {
        "orientation": layout.orientation,
        "renderorder": layout.render_order,
        **_size(laid),
        "tilewidth": layout.cell_size[0],
        "tileheight": layout.cell_size[1],
        "infinite": False,
        "nextlayerid": 2,
        "nextobjectid": 1,
    }
    if layout.is_staggered:
        fields |= {"staggeraxis": layout.stagger_axis, "staggerindex": layout.stagger_index}
    return fields


def _size(laid: TileMap) -> dict[str, int]:
    return {"width": len(laid.tiles[0]), "height": len(laid.tiles)}


def _json(laid: TileMap, blank: Node, tileset: Node) -> str:
    if isinstance(tileset, Element) and tileset.find(".//image/data") is not None:
        raise InputError("the tileset has an embedded image, which JSON cannot hold: save as .tmx")
    blank, tileset = (to_json(n) if isinstance(n, Element) else n for n in (blank, tileset))
    layer = {"id": 1, "name": "Ground", "type": "tilelayer", "x": 0, "y": 0, **_size(laid)}
    layer |= {"opacity": 1, "visible": True, "data": [gid for row in laid.tiles for gid in row]}
    contents = {"tilesets": [tileset | {"firstgid": 1}], "layers": [layer]}
    return json.dumps({"type": "map", "version": "1.8"} | blank | _map_fields(laid) | contents)


def _xml(laid: TileMap, blank: Node, tileset: Node) -> str:
    try:
        root = blank if isinstance(blank, Element) else to_xml("map", blank)
        root.append(tileset if isinstance(tileset, Element) else to_xml("tileset", tileset))
    except (InputError, KeyError, TypeError, AttributeError) as error:
        cause = error if isinstance(error, InputError) else "the JSON is not as Tiled writes it"
        raise InputError(f"{cause}: save as .tmj") from None
    root.attrib = {"version": "1.8"} | root.attrib | to_xml("map", _map_fields(laid)).attrib
    root[-1].attrib = {"firstgid": "1"} | root[-1].attrib | {"firstgid": "1"}
    root.append(to_xml("layer", {"id": 1, "name": "Ground", **_size(laid)}))
    csv = ",\n".join(",".join(map(str, row)) for row in laid.tiles)
    SubElement(root[-1], "data", encoding="csv").text = f"\n{csv}\n"
    indent(root, " ")
    text = tostring(root, "unicode")
    if stray := re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", text):
        raise InputError(f"XML cannot hold the character {quote(stray[0])}: save as .tmj")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + text
