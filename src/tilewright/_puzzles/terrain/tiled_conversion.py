"""A whole map in Tiled's other form. `tiled_forms` has the parts, and this adds the layers."""

import json
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from tilewright._errors import InputError
from tilewright._puzzles.terrain.tiled_forms import to_json, to_xml
from tilewright._puzzles.terrain.tiled_layers import Layer, enclosing

_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_TAGS = {kind: tag for tag, kind in _TYPES.items()}
_LAYER_DEFAULTS = {"name": "", "x": 0, "y": 0, "opacity": 1, "visible": True}
_CELLS = {"data", "chunks", "encoding", "compression", "startx", "starty"}


def json_of_map(root: Element, layers: Iterator[Layer]) -> dict[str, Any]:
    """`layers` are the map's tile layers, in their order."""
    if root.find(".//image/data") is not None:
        raise InputError("the map has an embedded image, which JSON cannot hold: save as .tmx")
    tilesets = [to_json(each) for each in root.iterfind("tileset")]
    return {"type": "map"} | _json_with_layers(root, layers) | {"tilesets": tilesets}


def _json_with_layers(element: Element, layers: Iterator[Layer]) -> dict[str, Any]:
    own = Element(element.tag, element.attrib)
    own.extend([child for child in element if child.tag not in (*_TYPES, "tileset", "data")])
    data = to_json(own)
    if element.tag == "layer":
        data |= _json_cells(next(layers))
    elif element.tag in ("map", "group"):
        data["layers"] = [
            _LAYER_DEFAULTS | _json_with_layers(child, layers) | {"type": _TYPES[child.tag]}
            for child in element
            if child.tag in _TYPES
        ]
    return data


def _json_cells(layer: Layer) -> dict[str, Any]:
    encoding, fields = layer.encoding._replace(is_xml=False), dict[str, Any]()
    if encoding.name == "base64":
        fields = {"encoding": "base64", "compression": encoding.compression}
    chunks = [
        {"data": json.loads(encoding.encode(gids, "")), "height": rows, "width": cols}
        | {"x": left, "y": top}
        for (top, left, rows, cols), _, gids in layer.pieces
    ]
    if layer.chunks is None:
        return fields | chunks[0]
    bounds = enclosing([box for box, _, _ in layer.pieces]) if chunks else (0, 0, 0, 0)
    fields |= zip(("starty", "startx", "height", "width"), bounds, strict=True)
    return fields | {"chunks": chunks}


def xml_of_map(data: dict[str, Any], layers: Iterator[Layer]) -> Element:
    root = to_xml("map", {key: data[key] for key in data if key not in ("layers", "tilesets")})
    root.extend([to_xml("tileset", each) for each in data["tilesets"]])
    root.extend([_xml_layer(each, layers) for each in data.get("layers", [])])
    return root


def _xml_layer(data: dict[str, Any], layers: Iterator[Layer]) -> Element:
    tag, apart = _TAGS[data["type"]], {*_CELLS, "type", "layers"}
    element = to_xml(tag, {key: value for key, value in data.items() if key not in apart})
    element.extend([_xml_layer(each, layers) for each in data.get("layers", [])])
    if tag == "layer":
        layer = next(layers)
        encoding = layer.encoding._replace(is_xml=True)
        cells = SubElement(element, "data", encoding=encoding.name)
        if encoding.compression:
            cells.set("compression", encoding.compression)
        for box, _, gids in layer.pieces:
            fields = dict(zip(("y", "x", "height", "width"), map(str, box), strict=True))
            holder = cells if layer.chunks is None else SubElement(cells, "chunk", fields)
            holder.text = encoding.encode(gids, "\n")
    return element
