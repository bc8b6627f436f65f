"""Parts as files for a printer (STL, 3MF) or a cutter (SVG, DXF). All are in millimeters."""

import io
import threading
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from tilewright._draw.solids import Part
from tilewright._files.atomic import replacing
from tilewright._files.writing import suffix_of

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_XML = '<?xml version="1.0" encoding="UTF-8"?>'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MODEL = "3D/3dmodel.model"
_CONTENT_TYPES = f"""{_XML}
<Types xmlns="{_PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"""
_RELATIONS = f"""{_XML}
<Relationships xmlns="{_PACKAGE}/relationships">
<Relationship Id="rel0" Target="/{_MODEL}"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"""
_SVG_MARGIN = 1.0
# The settings of ezdxf are global.
_writing_dxf = threading.Lock()


def write_parts(path: str, parts: Sequence[Part]) -> None:
    encode = {".stl": _stl, ".3mf": _3mf, ".svg": _svg, ".dxf": _dxf}[suffix_of(path)]
    with replacing(path) as file:
        file.write(encode(parts))


def _mesh(part: Part) -> tuple[Any, Any]:
    mesh = part.body.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int64)


def _stl(parts: Sequence[Part]) -> bytes:
    corners = np.concatenate([points[triangles] for points, triangles in map(_mesh, parts)])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-300)
    header = b"tilewright, in millimeters".ljust(80)
    return header + len(facets).to_bytes(4, "little") + facets.tobytes()


def _3mf(parts: Sequence[Part]) -> bytes:
    files = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONS}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in (files | {_MODEL: "\n".join(_model(parts))}).items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)  # with no date
    return packed.getvalue()


def _model(parts: Sequence[Part]) -> Iterator[str]:
    yield _XML
    yield '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
    yield '<resources><basematerials id="1">'
    colors = {color: k for k, color in enumerate(dict.fromkeys(part.color for part in parts))}
    yield from (f'<base name="{color}" displaycolor="{color.upper()}"/>' for color in colors)
    yield "</basematerials>"
    for number, part in enumerate(parts, 2):
        points, triangles = _mesh(part)
        material = f'pid="1" pindex="{colors[part.color]}"'
        yield f'<object id="{number}" name={quoteattr(part.name)} type="model" {material}>'
        yield "<mesh><vertices>"
        yield from (f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in _numbers(points))
        yield "</vertices><triangles>"
        yield from (f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in triangles.tolist())
        yield "</triangles></mesh></object>"
    yield "</resources><build>"
    yield from (f'<item objectid="{number}"/>' for number, _ in enumerate(parts, 2))
    yield "</build></model>"


def _numbers(points: Any) -> list[list[str]]:
    rounded = (np.round(points, 6) + 0.0).tolist()  # Adding 0 turns -0.0 into 0.0.
    return [[f"{value:f}".rstrip("0").rstrip(".") for value in point] for point in rounded]


def _svg(parts: Sequence[Part]) -> bytes:
    """Only strokes: a cutter would engrave a fill or a label."""
    right, top = np.max([part.body.bounds()[2:] for part in parts], axis=0) + _SVG_MARGIN
    ((width, height),) = _numbers([(right + _SVG_MARGIN, top + _SVG_MARGIN)])
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    lines = [_XML, f'<svg xmlns="http://www.w3.org/2000/svg" {size}>']
    for part in parts:
        rings = (ring * (1, -1) + (_SVG_MARGIN, top) for ring in part.body.to_polygons())
        steps = " ".join(f"M {' L '.join(map(','.join, _numbers(ring)))} Z" for ring in rings)
        pen = 'fill="none" stroke="#ff0000" stroke-width="0.1"'
        lines.append(f'<path {pen} d="{steps}"><title>{escape(part.name)}</title></path>')
    return "\n".join([*lines, "</svg>\n"]).encode()


def _dxf(parts: Sequence[Part]) -> bytes:
    import ezdxf

    with _writing_dxf:
        # With no date and no random identifier, the same parts give the same bytes.
        usual = ezdxf.options.write_fixed_meta_data_for_testing
        ezdxf.options.write_fixed_meta_data_for_testing = True
        try:
            drawing = ezdxf.new("R2000", units=ezdxf.units.MM)
            for ring in (ring for part in parts for ring in part.body.to_polygons()):
                drawing.modelspace().add_lwpolyline(np.round(ring, 6).tolist(), close=True)
            drawing.write(text := io.StringIO())
        finally:
            ezdxf.options.write_fixed_meta_data_for_testing = usual
    return bytes(drawing.encode(text.getvalue()))
