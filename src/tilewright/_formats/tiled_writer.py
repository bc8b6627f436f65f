"""A laid map as Tiled's .tmx or .tmj, or as a PNG of the real art."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tilewright._edges.tile_fill import TileMap
from tilewright._edges.tileset import FLIP_ACROSS, FLIP_DIAGONAL, FLIP_DOWN, ID_BITS, Tileset
from tilewright._errors import InputError
from tilewright._formats import writing
from tilewright._formats.tile_files import open_image
from tilewright._running.atomic import replacing

MAX_PIXELS = 1 << 28


def check_output(path: str) -> None:
    if writing.suffix_of(path) not in (".tmx", ".tmj", ".png"):
        raise InputError(f"{path}: a map is saved as .tmx, .tmj or .png")


def save_map(laid: TileMap, path: str) -> None:
    check_output(path)
    if writing.suffix_of(path) == ".png":
        image = _render(laid)
        with replacing(path) as file:
            image.save(file, "png")
        return
    data = _map_data(laid, Path(path).absolute().parent)
    writing.write_lines(
        path, [json.dumps(data) if writing.suffix_of(path) == ".tmj" else _xml(data)]
    )


def _map_data(laid: TileMap, folder: Path) -> dict[str, Any]:
    size = {"width": len(laid.tiles[0]), "height": len(laid.tiles)}
    layer = {"id": 1, "name": "Ground", "type": "tilelayer", "x": 0, "y": 0, **size}
    layer |= {"opacity": 1, "visible": True, "data": [gid for row in laid.tiles for gid in row]}
    return {
        "type": "map",
        "version": "1.8",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        **size,
        "tilewidth": laid.tileset._tile_size[0],
        "tileheight": laid.tileset._tile_size[1],
        "nextlayerid": 2,
        "nextobjectid": 1,
        "tilesets": [{"firstgid": 1, **_tileset_data(laid.tileset, folder)}],
        "layers": [layer],
    }


def _tileset_data(tileset: Tileset, folder: Path) -> dict[str, Any]:
    """Refer to the tileset's file. One that was embedded in a map is embedded again, as art."""

    def relative(path: str | Path) -> str:
        try:
            return Path(
                os.path.relpath(os.path.realpath(path), os.path.realpath(folder))
            ).as_posix()
        except ValueError:  # It is on another drive.
            return Path(path).as_posix()

    if tileset._file is not None:
        return {"source": relative(tileset._file)}
    width, height = tileset._tile_size
    data: dict[str, Any] = {"name": tileset.name, "tilewidth": width, "tileheight": height}
    if tileset._sheet is not None:
        return data | tileset._sheet | {"image": relative(str(tileset._sheet["image"]))}
    data["tiles"] = [{"id": k, "image": relative(art.image)} for k, art in tileset._images.items()]
    for tile, art in zip(data["tiles"], tileset._images.values(), strict=True):
        if art.box:
            left, top, right, bottom = art.box
            tile |= {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return data


def _xml(data: dict[str, Any]) -> str:
    image_keys = {"image": "source", "transparentcolor": "trans"}
    image_keys |= {"imagewidth": "width", "imageheight": "height"}

    def element(tag: str, fields: dict[str, Any]) -> Element:
        plain = {k: str(v) for k, v in fields.items() if not isinstance(v, list) and k != "type"}
        image = {name: plain.pop(key) for key, name in image_keys.items() if key in plain}
        node = Element(tag, plain)
        if image:
            SubElement(
                node, "image", image | ({"trans": image["trans"][1:]} if "trans" in image else {})
            )
        node.extend(element("tile", tile) for tile in fields.get("tiles", []))
        return node

    (layer,), width = data["layers"], data["width"]
    root = element("map", data)
    root.append(element("tileset", data["tilesets"][0]))
    root.append(element("layer", {key: layer[key] for key in ("id", "name", "width", "height")}))
    rows = (layer["data"][start : start + width] for start in range(0, len(layer["data"]), width))
    csv = ",\n".join(",".join(map(str, row)) for row in rows)
    SubElement(root[-1], "data", encoding="csv").text = f"\n{csv}\n"
    indent(root, " ")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode")


def _render(laid: TileMap) -> Any:
    import numpy as np
    from PIL import Image

    tileset, (width, height) = laid.tileset, laid.tileset._tile_size
    size = width * len(laid.tiles[0]), height * len(laid.tiles)
    if not 0 < size[0] * size[1] <= MAX_PIXELS:
        raise InputError(
            f"the picture would be {size[0]}x{size[1]}; the limit is {MAX_PIXELS:,} pixels"
        )

    @cache
    def picture(path: str) -> Any:
        try:
            image = open_image(path, MAX_PIXELS)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if key := (tileset._sheet or {}).get("transparentcolor"):
            pixels = np.array(image)
            pixels[(pixels[..., :3] == tuple(bytes.fromhex(str(key)[1:])[-3:])).all(axis=-1)] = 0
            return Image.fromarray(pixels)
        return image

    def art(tile: int) -> Any:
        if tileset._sheet is not None:
            sheet = picture(str(tileset._sheet["image"]))
            margin, spacing = int(tileset._sheet["margin"]), int(tileset._sheet["spacing"])
            row, col = divmod(tile, max(1, (sheet.width - margin + spacing) // (width + spacing)))
            left, top = margin + col * (width + spacing), margin + row * (height + spacing)
            if top + height <= sheet.height and left + width <= sheet.width:
                return sheet.crop((left, top, left + width, top + height))
        elif tile in tileset._images:
            return picture(str(tileset._images[tile].image)).crop(tileset._images[tile].box)
        raise InputError(f"the tileset's art has no tile {tile}")

    @cache
    def stamp(gid: int) -> Any:
        image, ways = art((gid & ID_BITS) - 1), Image.Transpose
        for bit, way in (
            (FLIP_DIAGONAL, ways.TRANSPOSE),
            (FLIP_ACROSS, ways.FLIP_LEFT_RIGHT),
            (FLIP_DOWN, ways.FLIP_TOP_BOTTOM),
        ):
            image = image.transpose(way) if gid & bit else image
        return image

    canvas = Image.new("RGBA", size)
    for row, gids in enumerate(laid.tiles):
        for col, gid in enumerate(gids):
            # Tiled stands a smaller tile on the bottom left of its cell.
            canvas.paste(stamp(gid), (col * width, (row + 1) * height - stamp(gid).height))
    return canvas
