"""The tile layers of a map: reading their cells, and changing them in the map's own text."""

import json
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from tilewright._errors import InputError, blaming, quote, whole_number
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.tiled_cells import Encoding, read_encoding
from tilewright._puzzles.terrain.tiled_forms import whole
from tilewright._puzzles.terrain.tiled_text import Edit, Span, indent_at, json_parts, xml_contents
from tilewright._puzzles.terrain.tileset import MapFile

MAX_CELLS = 1 << 22

_FARTHEST = 1 << 30
_CHUNK_SIDE = 16
_MOST_CHUNK_CELLS = 16 * MAX_CELLS


class Box(NamedTuple):
    top: int
    left: int
    rows: int
    cols: int

    @property
    def bottom(self) -> int:
        """The row after the last."""
        return self.top + self.rows

    @property
    def right(self) -> int:
        return self.left + self.cols

    def part(self, other: "Box") -> tuple[slice, slice]:
        """Index, in an array of this box, the cells that it shares with another."""
        rows = (max(0, row - self.top) for row in (other.top, other.bottom))
        return slice(*rows), slice(*(max(0, col - self.left) for col in (other.left, other.right)))


def enclosing(boxes: list[Box]) -> Box:
    top, left = min(box.top for box in boxes), min(box.left for box in boxes)
    return Box(top, left, max(b.bottom for b in boxes) - top, max(b.right for b in boxes) - left)


def check_size(box: Box) -> None:
    if box.rows * box.cols > MAX_CELLS:
        raise InputError(f"it spans {box.rows:,}x{box.cols:,} cells; the limit is {MAX_CELLS:,}")


@dataclass(frozen=True, eq=False)
class Layer:
    file: MapFile
    lineage: tuple[dict[str, Any], ...]  # the fields of its groups, from the outermost, and its own
    style: dict[str, Any]  # the fields that tell its encoding
    content: Span | None  # of its `<data>`, or in JSON of its "chunks" or else its "data"
    chunks: list[tuple[dict[str, Any], Span]] | None  # their fields and data, if it is in chunks
    places: dict[str, Span]  # in JSON, of its fields

    @property
    def name(self) -> str:
        return str(self.lineage[-1].get("name", ""))

    @property
    def path(self) -> str:
        return "/".join(str(fields.get("name", "")) for fields in self.lineage)

    @cached_property
    def encoding(self) -> Encoding:
        is_xml, style = isinstance(self.file.document, Element), self.style
        with self._blaming():
            return read_encoding(is_xml, style.get("encoding"), style.get("compression"))

    @cached_property
    def pieces(self) -> list[tuple[Box, Span, Ints]]:
        """Its chunks, or it as a whole, with their rows of GIDs."""
        encoding, text = self.encoding, self.file.text
        with self._blaming():
            if self.chunks is not None:
                found = [(_box(fields), span) for fields, span in self.chunks]
            elif self.content is not None:
                sizes = {key: self.file.document.get(key) for key in ("width", "height")}
                found = [(_box(sizes | self.lineage[-1] | {"x": 0, "y": 0}), self.content)]
            else:
                raise InputError("it has no data")
            if sum(box.rows * box.cols for box, _ in found) > _MOST_CHUNK_CELLS:
                raise InputError(
                    f"its chunks have more cells than the limit of {_MOST_CHUNK_CELLS:,}"
                )
            return [
                (
                    box,
                    span,
                    encoding.decode(_within(text, span), box.rows * box.cols).reshape(box[2:]),
                )
                for box, span in found
            ]

    def bounds(self) -> Box | None:
        """All of a finite layer, or what is painted of an infinite one."""
        if self.chunks is None:
            return self.pieces[0][0]
        boxes = []
        for box, _, gids in self.pieces:
            if gids.any():
                rows, cols = (np.flatnonzero(gids.any(axis=axis)).tolist() for axis in (1, 0))
                size = rows[-1] - rows[0] + 1, cols[-1] - cols[0] + 1
                boxes.append(Box(box.top + rows[0], box.left + cols[0], *size))
        return enclosing(boxes) if boxes else None

    def cells(self, box: Box) -> Ints:
        with self._blaming():
            check_size(box)
        gids = np.zeros(box[2:], np.int64)
        for its, _, its_gids in self.pieces:
            gids[box.part(its)] = its_gids[its.part(box)]
        return gids

    def edits(self, box: Box, gids: Ints) -> Iterator[Edit]:
        """Change the map's text so that a box of this layer holds these GIDs."""
        text, is_stored = self.file.text, np.zeros(gids.shape, bool)
        newline = "\r\n" if "\r\n" in text else "\n"
        for its, span, old in self.pieces:
            new = old.copy()
            new[its.part(box)] = gids[box.part(its)]
            is_stored[box.part(its)] = True
            if (is_changed := new != old).any():
                content = self.encoding.rewrite(_within(text, span), new, is_changed, newline)
                yield span, _closed(text, span, content, "data" if self.chunks is None else "chunk")
        if len(unstored := np.argwhere(~is_stored & (gids != 0))):
            # Tiled lays its chunks on a grid that starts at the map's origin.
            size = self.pieces[0][0][2:] if self.pieces else (_CHUNK_SIDE, _CHUNK_SIDE)
            corners = np.unique((unstored + box[:2]) // size, axis=0) * size
            added = []
            for its in (Box(top, left, *size) for top, left in corners.tolist()):
                new = self.cells(its)
                new[its.part(box)] = gids[box.part(its)]
                added.append((its, self.encoding.encode(new, newline)))
            yield from (self._xml_added if self.encoding.is_xml else self._json_added)(
                added, newline
            )

    def _xml_added(self, added: list[tuple[Box, str]], newline: str) -> Iterator[Edit]:
        assert self.content is not None
        text, (start, end) = self.file.text, self.content
        indent = indent_at(text, text.find("<", start)) if self.pieces else newline + "   "
        chunks = "".join(
            f'{indent}<chunk x="{left}" y="{top}" width="{cols}" height="{rows}">{data}</chunk>'
            for (top, left, rows, cols), data in added
        )
        if text[start:end] == "/>":
            yield self.content, _closed(text, self.content, f"{chunks}{newline}  ", "data")
        else:
            last = start + len(text[start:end].rstrip())
            yield Span(last, last), chunks

    def _json_added(self, added: list[tuple[Box, str]], _newline: str) -> Iterator[Edit]:
        assert self.content is not None
        text, (start, end) = self.file.text, self.content
        indent = indent_at(text, text.find("{", start)) if self.pieces else ""
        chunks = ",".join(
            f'{indent}{{"data":{data}, "height":{rows}, "width":{cols}, "x":{left}, "y":{top}}}'
            for (top, left, rows, cols), data in added
        )
        last = start + len(text[start : end - 1].rstrip())
        yield Span(last, last), "," * bool(self.pieces) + chunks
        old = [box for box, _, _ in self.pieces]
        bounds = enclosing(old + [box for box, _ in added])
        if old and bounds == enclosing(old):
            return
        for key, value in zip(("starty", "startx", "height", "width"), bounds, strict=True):
            if key in self.places:
                yield self.places[key], json.dumps(value)

    def look(self) -> tuple[float, int, int]:
        """Give its opacity, which is 0 if it is hidden, and its offset to the right and down."""
        opacity, right, down = 1.0, 0.0, 0.0
        with self._blaming():
            for fields in self.lineage:
                opacity *= _real(fields, "opacity", 1) * (fields.get("visible") not in ("0", False))
                right, down = (
                    right + _real(fields, "offsetx", 0),
                    down + _real(fields, "offsety", 0),
                )
        return opacity, round(right), round(down)

    def _blaming(self) -> AbstractContextManager[None]:
        return blaming(f"{self.file.name}: layer {quote(self.path)}")


def tile_layers(file: MapFile) -> list[Layer]:
    """List them from the bottom up, with those in groups."""
    if not isinstance(root := file.document, Element):
        try:
            return list(_json_layers(file, root, json_parts(file.text, 0), ()))
        except (KeyError, TypeError, AttributeError, ValueError, IndexError):
            raise InputError(f"{file.name}: the layers are not as Tiled writes them") from None
    spans: dict[Element, Span] = {}
    for tag in ("data", "chunk"):
        elements, contents = list(root.iter(tag)), xml_contents(file.text, tag)
        if len(elements) != len(contents):
            raise InputError(f"{file.name}: the <{tag}> elements are not as Tiled writes them")
        spans |= dict(zip(elements, contents, strict=True))
    return list(_xml_layers(file, root, spans, ()))


def _xml_layers(
    file: MapFile, parent: Element, spans: dict[Element, Span], above: tuple[dict[str, Any], ...]
) -> Iterator[Layer]:
    is_infinite = file.document.get("infinite") in ("1", "true")
    for element in parent:
        lineage = (*above, element.attrib)
        if element.tag == "group":
            yield from _xml_layers(file, element, spans, lineage)
        elif element.tag == "layer" and (data := element.find("data")) is None:
            yield Layer(file, lineage, {}, None, None, {})
        elif element.tag == "layer" and data is not None:
            chunks = [(chunk.attrib, spans[chunk]) for chunk in data.iterfind("chunk")]
            in_chunks = chunks or (is_infinite and not _within(file.text, spans[data]).strip())
            yield Layer(file, lineage, data.attrib, spans[data], chunks if in_chunks else None, {})


def _json_layers(
    file: MapFile, parent: dict[str, Any], parts: dict[str, Span], above: tuple[dict[str, Any], ...]
) -> Iterator[Layer]:
    text = file.text
    for number, span in (
        json_parts(text, parts["layers"].start).items() if "layers" in parts else ()
    ):
        fields = parent["layers"][number]
        lineage, places = (*above, fields), json_parts(text, span.start)
        if fields.get("type") == "group":
            yield from _json_layers(file, fields, places, lineage)
        elif fields.get("type") == "tilelayer" and "chunks" in fields:
            spans = json_parts(text, places["chunks"].start).values()
            data = [json_parts(text, each.start)["data"] for each in spans]
            chunks = list(zip(fields["chunks"], data, strict=True))
            yield Layer(file, lineage, fields, places["chunks"], chunks, places)
        elif fields.get("type") == "tilelayer":
            yield Layer(file, lineage, fields, places.get("data"), None, places)


def _box(fields: dict[str, Any]) -> Box:
    top, left = (whole_number(whole(fields.get(k, 0)), k, -_FARTHEST, _FARTHEST) for k in "yx")
    sides = (
        whole_number(whole(fields.get(k)), f"the {k}", 1, _FARTHEST) for k in ("height", "width")
    )
    check_size(box := Box(top, left, *sides))
    return box


def _real(fields: dict[str, Any], key: str, default: float) -> float:
    try:
        if math.isfinite(value := float(fields.get(key, default))) and abs(value) < _FARTHEST:
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{key} must be a number, not {quote(fields[key])}")


def _within(text: str, span: Span) -> str:
    return "" if (content := text[span.start : span.end]) == "/>" else content


def _closed(text: str, span: Span, content: str, tag: str) -> str:
    """An element that was empty needs an end tag."""
    return f">{content}</{tag}>" if text[span.start : span.end] == "/>" else content
