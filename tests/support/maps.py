"""A small tileset drawn by program, and Tiled maps in every encoding. None of it uses the product.

`python -m support.maps FOLDER` writes the manual's samples.
"""

import base64
import gzip
import itertools
import json
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import zstandard
from PIL import Image

TERRAINS = {"Grass": "#6aab4c", "Sand": "#e6d08f", "Water": "#4a8fd1", "Stone": "#8d8d97"}
GRASS, SAND, WATER, STONE = 1, 2, 3, 4
ENCODINGS = ["xml", "csv", "base64", "zlib", "gzip", "zstd"]
PACK = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
UNPACK = {"": bytes, "zlib": zlib.decompress, "gzip": gzip.decompress, "zstd": zstandard.decompress}

_PAIRS = ((GRASS, SAND), (SAND, WATER), (GRASS, STONE))
_MIXED = sorted(
    {c for pair in _PAIRS for c in itertools.product(pair, repeat=4) if len(set(c)) > 1}
)
# Corners are clockwise from the top right. Stone lacks its diagonals and its inner corners.
CORNERS = [(color,) * 4 for color in (GRASS, SAND, WATER, STONE)]
CORNERS += [c for c in _MIXED if STONE not in c or (c.count(STONE) < 3 and c[:2] != c[2:])]
WANGIDS = {tile: [slot for color in c for slot in (0, color)] for tile, c in enumerate(CORNERS)}


def _tile(corners, rng):
    down, right = (np.indices((16, 16)) + 0.5) / 16
    nearness = [right * (1 - down), right * down, (1 - right) * down, (1 - right) * (1 - down)]
    amounts = np.zeros((5, 16, 16))
    for color, near in zip(corners, nearness, strict=True):
        amounts[color] += near
    shades = np.array([list(bytes.fromhex(c[1:])) for c in ("#000000", *TERRAINS.values())])
    light = 1 + 0.05 * rng.choice([-1, 0, 0, 0, 1], (16, 16)) - 0.2 * (amounts.max(axis=0) < 0.56)
    return (shades[amounts.argmax(axis=0)] * light[..., None]).astype(np.uint8)


def tileset_xml(wangids, kind="corner", terrains=TERRAINS, extra=""):
    colors = "".join(f'<wangcolor name="{n}" color="{c}" tile="-1"/>' for n, c in terrains.items())
    tiles = "\n".join(
        f'<wangtile tileid="{tile}" wangid="{",".join(map(str, wangid))}"/>'
        for tile, wangid in wangids.items()
    )
    return f"""<tileset name="coast" tilewidth="16" tileheight="16">{extra}
<wangsets><wangset name="Coast" type="{kind}" tile="-1">{colors}\n{tiles}
</wangset></wangsets></tileset>\n"""


def write_coast(folder="."):
    rng = np.random.default_rng(1)
    art = np.hstack([_tile(corners, rng) for corners in CORNERS])
    Image.fromarray(art).save(Path(folder, "coast.png"))
    image = f'<image source="coast.png" width="{art.shape[1]}" height="16"/>'
    Path(folder, "coast.tsx").write_text(tileset_xml(WANGIDS, extra=image))


def island():
    """Give the GIDs of a round island with a plaza."""
    down, right = np.indices((15, 21))
    reach = np.hypot((down - 7) / 6, (right - 8) / 7.5)
    colors = np.where(reach < 0.68, GRASS, np.where(reach < 0.95, SAND, WATER))
    colors[6:9, 6:9] = STONE
    corners = np.dstack([colors[:-1, 1:], colors[1:, 1:], colors[1:, :-1], colors[:-1, :-1]])
    return np.array([[1 + CORNERS.index(tuple(c)) for c in row] for row in corners.tolist()])


def _data(gids, encoding, is_xml):
    numbers = gids.ravel().tolist()
    if encoding in PACK:
        text = base64.b64encode(PACK[encoding](gids.astype("<u4").tobytes())).decode()
        return f"\n   {text}\n  " if is_xml else text
    if not is_xml:
        return numbers
    if encoding == "csv":
        return "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
    return "".join(f'\n   <tile gid="{gid}"/>' if gid else "\n   <tile/>" for gid in numbers)


def _chunks(gids, origin):
    """Like Tiled, leave out those that are empty."""
    cells = {(origin[0] + y, origin[1] + x): gid for (y, x), gid in np.ndenumerate(gids) if gid}
    for top, left in sorted({(y // 16 * 16, x // 16 * 16) for y, x in cells}):
        rows = [[cells.get((top + y, left + x), 0) for x in range(16)] for y in range(16)]
        yield top, left, np.array(rows)


def layer_xml(gids, encoding="csv", name="Ground", origin=None, fields=""):
    """With an origin, it is the layer of an infinite map."""
    style = {"xml": "", "csv": ' encoding="csv"', "base64": ' encoding="base64"'}
    style = style.get(encoding, f' encoding="base64" compression="{encoding}"')
    data = _data(gids, encoding, True)
    if origin:
        chunk = '\n   <chunk x="{}" y="{}" width="16" height="16">{}</chunk>'
        chunks = _chunks(gids, origin)
        data = "".join(chunk.format(x, y, _data(each, encoding, True)) for y, x, each in chunks)
    size = f'width="{gids.shape[1]}" height="{gids.shape[0]}"'
    return f' <layer name="{name}" {size} {fields}>\n  <data{style}>{data}</data>\n </layer>\n'


def layer_json(gids, encoding="csv", name="Ground", origin=None):
    layer = {"type": "tilelayer", "name": name, "height": gids.shape[0], "width": gids.shape[1]}
    layer |= {"opacity": 1, "visible": True, "x": 0, "y": 0}
    if encoding in PACK:
        layer |= {"encoding": "base64", "compression": encoding.replace("base64", "")}
    if not origin:
        return layer | {"data": _data(gids, encoding, False)}
    chunks = [
        {"data": _data(each, encoding, False), "height": 16, "width": 16, "x": x, "y": y}
        for y, x, each in _chunks(gids, origin)
    ]
    return layer | {"chunks": chunks}


def map_xml(content, size=(14, 20), fields='orientation="orthogonal"', tilesets=None):
    tilesets = tilesets or '<tileset firstgid="1" source="coast.tsx"/>'
    sizes = f'width="{size[1]}" height="{size[0]}" tilewidth="16" tileheight="16"'
    head = '<?xml version="1.0" encoding="UTF-8"?>'
    return f'{head}\n<map version="1.8" {fields} {sizes}>\n {tilesets}\n{content}</map>\n'


def write_map(gids, name="map.tmx", **settings):
    Path(name).write_text(map_xml(layer_xml(gids), gids.shape, **settings))


def cells_of(path, name="Ground"):
    """Read a layer as a dict of (row, col) -> GID, for the cells that are not empty."""
    text = Path(path).read_bytes()
    if str(path).endswith("tmx"):
        layer = ElementTree.fromstring(text).find(f".//layer[@name='{name}']")
        style, chunks = layer.find("data"), layer.findall("data/chunk")
        parts = [(each, each) for each in chunks] or [(layer, style)]
        parts = [(box, [t.get("gid", 0) for t in data] or data.text) for box, data in parts]
    else:
        layers = json.loads(text)["layers"]
        layers += [inner for each in layers for inner in each.get("layers", [])]
        (style,) = [each for each in layers if each["name"] == name]
        parts = [(each, each["data"]) for each in style.get("chunks", [style])]
    cells = {}
    for box, data in parts:
        if style.get("encoding") == "base64":
            data = np.frombuffer(
                UNPACK[style.get("compression", "")](base64.b64decode(data)), "<u4"
            )
        gids = np.array(list(map(int, data.split(",") if isinstance(data, str) else data)))
        for (y, x), gid in np.ndenumerate(gids.reshape(int(box.get("height")), -1)):
            cells[int(box.get("y", 0)) + y, int(box.get("x", 0)) + x] = int(gid)
    return {cell: gid for cell, gid in cells.items() if gid}


def grid_of(path, name="Ground"):
    """Read a layer that is a whole rectangle."""
    cells = cells_of(path, name)
    (top, left), (bottom, right) = min(cells), max(cells)
    assert len(cells) == (bottom - top + 1) * (right - left + 1)
    return np.array([[cells[y, x] for x in range(left, right + 1)] for y in range(top, bottom + 1)])


def write_samples(folder="."):
    """The files that the manual's examples read."""
    write_coast(folder)
    half, stuck, wrong = island(), island(), island()
    half[:, 10:] = stuck[:, 10:] = 0
    stuck[7, 11] = wrong[4, 9] = WATER
    wrong[10, 16] = GRASS
    for name, gids in (("island", half), ("stuck", stuck), ("finished", wrong)):
        write_map(gids, Path(folder, f"{name}.tmx"))


if __name__ == "__main__":
    write_samples(sys.argv[1])
