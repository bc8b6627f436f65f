"""Tiled's two forms, XML and JSON, and the way from each to the other.

This covers a tileset, and a map apart from its layers and tilesets.
"""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from tilewright._errors import InputError, quote

# JSON has no place for an image that is inside the file. In place of a path stands this, and then
# the image in base64.
INLINE_IMAGE = "data:;base64,"

# The key of a JSON list -> the XML element around it, if any, and the element of each entry.
_LISTS = {
    "properties": ("properties", "property"),
    "wangsets": ("wangsets", "wangset"),
    "terrains": ("terraintypes", "terrain"),
    "animation": ("animation", "frame"),
    "tiles": (None, "tile"),
    "colors": (None, "wangcolor"),
    "wangtiles": (None, "wangtile"),
    "objects": (None, "object"),
}
_LIST_OF_TAG = {around or entry: key for key, (around, entry) in _LISTS.items()}
_IMAGE = {
    "image": "source",
    "transparentcolor": "trans",
    "imagewidth": "width",
    "imageheight": "height",
}
_MARKS = ("ellipse", "point", "capsule")
_OUTLINES = ("polygon", "polyline")
_TEXTS = {"name", "type", "class", "version", "tiledversion", "fontfamily", "source", "template"}
_FLAGS = {"hflip", "vflip", "rotate", "preferuntransformed", "infinite", "visible", "locked"}
_FLAGS |= {"wrap", "bold", "italic", "underline", "strikeout", "kerning"}
# What XML may leave out, and JSON may not.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "tileset": {"margin": 0, "spacing": 0},
    "wangset": {"colors": [], "wangtiles": []},
    "objectgroup": {"type": "objectgroup", "name": "", "x": 0, "y": 0, "objects": []}
    | {"opacity": 1, "visible": True, "draworder": "topdown"},
}
_REAL = re.compile(r"\s*[-+]?([0-9]{1,20}\.?[0-9]*+|\.[0-9]+)([eE][-+]?[0-9]{1,2})?\s*")
_PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


def to_json(element: Element) -> dict[str, Any]:
    if element.tag in ("property", "item"):
        return _property_json(element)
    data = {key: _typed(key, text) for key, text in element.items()}
    for child in element:
        if key := _LIST_OF_TAG.get(child.tag):
            data.setdefault(key, []).extend(map(to_json, child if _LISTS[key][0] else [child]))
        elif child.tag == "image":
            data |= _image_json(child)
        elif child.tag in _MARKS:
            data[child.tag] = True
        elif child.tag in _OUTLINES:
            points = (point.partition(",") for point in child.get("points", "").split())
            data[child.tag] = [{"x": _number(x), "y": _number(y)} for x, _, y in points]
        elif child.tag == "text":
            data["text"] = to_json(child) | {"text": child.text or ""}
        else:
            data[child.tag] = to_json(child)
    return data if "source" in data else _DEFAULTS.get(element.tag, {}) | data


def _typed(key: str, text: str) -> Any:
    if key == "wangid":
        return [_number(color) for color in text.split(",")]
    if key in _FLAGS:
        return text.strip().lower() not in ("0", "false", "")
    return text if key in _TEXTS else _number(text)


def _number(text: str) -> int | float | str:
    """Leave what is no number as it is, for whoever needs it to complain."""
    if re.fullmatch(r"\s*[-+]?[0-9]{1,20}\s*", text):
        return int(text)
    return float(text) if _REAL.fullmatch(text) else text


def whole(value: Any) -> Any:
    """Some exporters write 16 as "16" or 16.0, and Tiled takes both."""
    spelled = re.fullmatch(r"\s*(-?[0-9]{1,20})(\.0*)?\s*", str(value))
    return int(spelled[1]) if spelled else value


def _image_json(image: Element) -> dict[str, Any]:
    data = {key: _typed(name, text) for key, name in _IMAGE.items() if (text := image.get(name))}
    if color := image.get("trans"):
        data["transparentcolor"] = "#" + color.lstrip("#")
    if "image" not in data and (inline := image.findtext("data")):
        data["image"] = INLINE_IMAGE + inline
    return data


def _property_json(element: Element) -> dict[str, Any]:
    kind, text = element.get("type", "string"), element.get("value") or element.text or ""
    value: Any = _number(text) if kind in ("int", "float", "object") else text
    if kind == "bool":
        value = _typed("visible", text)
    elif kind == "list":
        value = [to_json(item) for item in element.iterfind("item")]
    elif kind == "class":
        members = element.iterfind("properties/property")
        value = {member.get("name"): to_json(member)["value"] for member in members}
    return {**element.attrib, "type": kind, "value": value}


def to_xml(tag: str, data: dict[str, Any]) -> Element:
    if tag in ("property", "item"):
        return _property_xml(tag, data)
    element = Element(tag)
    if image := {name: _text(data[key]) for key, name in _IMAGE.items() if data.get(key)}:
        trans = {"trans": image["trans"].lstrip("#")} if "trans" in image else {}
        SubElement(element, "image", image | trans)
    # Tiled needs the tiles before the terrain sets, and the colors before their tiles.
    for key in sorted(data, key=lambda key: key in ("wangsets", "wangtiles")):
        value = data[key]
        if key in _IMAGE or value is None or (key, value) == ("type", tag):
            continue
        if key in _LISTS:
            around, entry = _LISTS[key]
            entries = _members(value) if isinstance(value, dict) else value
            parent = SubElement(element, around) if around and entries else element
            parent.extend([to_xml(entry, each) for each in entries])
        elif key in _MARKS:
            element.extend([Element(key)] if value else [])
        elif key in _OUTLINES:
            SubElement(element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value))
        elif key == tag == "text":
            element.text = value
        elif not re.fullmatch(r"[A-Za-z_][\w.-]*", key, re.ASCII):
            raise InputError(f"XML has no place for the key {quote(key)}")
        elif isinstance(value, dict):
            element.append(to_xml(key, value))
        elif isinstance(value, list) and key != "wangid":
            raise InputError(f"XML has no place for the list {quote(key)}")
        else:
            element.set(key, _text(value))
    return element


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(int(value) if isinstance(value, bool) else value)


def _members(values: dict[str, Any]) -> list[dict[str, Any]]:
    """JSON leaves the types of a class's members to their values."""
    return [
        {"name": name, "type": _PROPERTY_TYPES.get(type(value), "string"), "value": value}
        for name, value in values.items()
    ]


def _property_xml(tag: str, data: dict[str, Any]) -> Element:
    value = data.get("value", "")
    element = Element(tag, {key: str(text) for key, text in data.items() if key != "value"})
    if isinstance(value, dict):
        element.extend(to_xml(tag="members", data={"properties": value}))
    elif isinstance(value, list):
        element.extend([to_xml("item", item) for item in value])
    else:
        element.set("value", str(value).lower() if isinstance(value, bool) else str(value))
    return element
