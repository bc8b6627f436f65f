"""A laid map as Tiled's .tmx or .tmj, or as a PNG of the real art."""

import copy
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tilewright._errors import InputError, blaming, quote
from tilewright._files import writing
from tilewright._files.atomic import check_writable, replacing
from tilewright._puzzles.terrain import tiled_paths
from tilewright._puzzles.terrain.answer import TileMap, painting_of
from tilewright._puzzles.terrain.painting import Painting
from tilewright._puzzles.terrain.tiled_conversion import json_of_map, xml_of_map
from tilewright._puzzles.terrain.tiled_forms import to_json, to_xml
from tilewright._puzzles.terrain.tiled_layers import tile_layers
from tilewright._puzzles.terrain.tiled_reader import with_text
from tilewright._puzzles.terrain.tiled_text import edited, json_path_edits, xml_path_edits
from tilewright._puzzles.terrain.tileset import MapFile, Node, Tiles, tiles_of

# What a new map does not take from the one it is modeled on. The editor's settings name the file
# to which that one is exported.
_CONTENTS = {"tilesets", "layers", "editorsettings"}
_CONTENTS |= {"tileset", "layer", "objectgroup", "imagelayer", "group"}


def check_output(path: str, painting: Painting) -> None:
    """A map that is filled may be written over, since it keeps all that it holds."""
    if writing.suffix_of(path) not in (".png", *_map_suffixes(painting)):
        raise InputError(f"{path}: a map is saved as .tmx, .tmj or .png")
    files = painting.tiles.files
    if painting.layer is not None and writing.suffix_of(path) != ".png":
        files = [file for file in files if file != painting.tiles.map_files[0]]
    check_writable(path, files)


def _map_suffixes(painting: Painting) -> list[str]:
    """Besides Tiled's own, a filled map may keep the one that it has, such as .json."""
    own = [writing.suffix_of(painting.layer.file.name)] if painting.layer else []
    return [".tmx", ".tmj", *own]


def save_map(laid: TileMap, path: str) -> None:
    check_output(path, painting := painting_of(laid))
    if writing.suffix_of(path) == ".png":
        from tilewright._puzzles.terrain.picture import draw_map

        save_image(draw_map(painting), path)
    elif painting.layer is None:
        write, tiles = _json if writing.suffix_of(path) == ".tmj" else _xml, painting.tiles
        with blaming(path):
            text = write(laid, _blank_map(tiles, path), _tileset(tiles, path))
        writing.write_lines(path, [text])
    else:
        with blaming(path):
            data = _filled(painting.layer.file, filled_text(painting), path)
        with replacing(path) as file:
            file.write(data)


def save_image(image: Any, path: str) -> None:
    with replacing(path) as file:
        image.save(file, "png")


def filled_text(painting: Painting) -> str:
    """Give the text of a painting's map, with nothing changed but that layer's cells."""
    assert painting.layer is not None
    return edited(painting.layer.file.text, painting.layer.edits(painting.box, painting.gids))


def _filled(file: MapFile, text: str, path: str) -> bytes:
    """Make a map's paths hold where it is written, and give it the form that the suffix asks."""
    is_xml = isinstance(file.document, Element)
    is_in_place = os.path.realpath(path) == os.path.realpath(file.name)
    if not is_in_place and Path(os.path.abspath(path)).parent != file.folder:
        change = cache(partial(tiled_paths.moved, folder=file.folder, output=path))
        if is_xml:
            text = edited(text, xml_path_edits(text, change))
        else:
            text = edited(text, json_path_edits(text, change, with_text(file, text).document))
    suffix = writing.suffix_of(path)
    if suffix != (".tmj" if is_xml else ".tmx") or suffix == writing.suffix_of(file.name):
        return text.encode(file.encoding, "xmlcharrefreplace" if is_xml else "backslashreplace")
    file = with_text(file, text)
    layers = iter(tile_layers(file))
    if isinstance(file.document, Element):
        return f"{json.dumps(json_of_map(file.document, layers))}\n".encode()
    with _only_as_json():
        return f"{_xml_text(xml_of_map(file.document, layers))}\n".encode()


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
    with _only_as_json():
        root = blank if isinstance(blank, Element) else to_xml("map", blank)
        root.append(tileset if isinstance(tileset, Element) else to_xml("tileset", tileset))
    root.attrib = {"version": "1.8"} | root.attrib | to_xml("map", _map_fields(laid)).attrib
    root[-1].attrib = {"firstgid": "1"} | root[-1].attrib | {"firstgid": "1"}
    root.append(to_xml("layer", {"id": 1, "name": "Ground", **_size(laid)}))
    csv = ",\n".join(",".join(map(str, row)) for row in laid.tiles)
    SubElement(root[-1], "data", encoding="csv").text = f"\n{csv}\n"
    with _only_as_json():
        return _xml_text(root)


def _xml_text(root: Element) -> str:
    indent(root, " ")
    text = tostring(root, "unicode")
    if stray := re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", text):
        raise InputError(f"XML cannot hold the character {quote(stray[0])}")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + text


@contextmanager
def _only_as_json() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyError, TypeError, AttributeError) as error:
        cause = error if isinstance(error, InputError) else "the JSON is not as Tiled writes it"
        raise InputError(f"{cause}: save as .tmj") from None
