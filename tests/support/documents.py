"""Small files of other programs: BurrTools puzzles and Tiled tilesets."""

import json


def xml(shapes, parts, extra="", head="", attributes=""):
    """The last shape is the result. Each is a row of cells."""
    voxels = "".join(
        f'<voxel x="{sum(map(row.count, "#+_"))}" y="1" z="1" type="0">{row}</voxel>'
        for row in shapes
    )
    problem = f'<shapes>{parts}</shapes><result id="{len(shapes) - 1}"/>{extra}'
    return (
        f'<?xml version="1.0"?><puzzle version="2">{head}<shapes>{voxels}</shapes>'
        f"<problems><problem {attributes}>{problem}</problem></problems></puzzle>"
    )


RANGES = '<shape id="0" min="0" max="9"/><shape id="1" min="0" max="9"/>'
COLORS = '<colors><color red="9" green="0" blue="0"/></colors>'
PAIR = '<bitmap><pair piece="0" result="1"/></bitmap>'
ONE_OF_EACH = '<shape id="0"/><shape id="1" count="1"/>'

WANGTILES = [{"tileid": k, "wangid": [0, 1 + k % 2, 0, 1, 0, 1 + k // 2, 0, 1]} for k in range(4)]
WANGSET = {"name": "s", "type": "corner", "colors": [{"name": "a"}, {}], "wangtiles": WANGTILES}
TSX = """<tileset name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2">
<transformations hflip="1" rotate="1"/><tile id="1" probability="0.5"/><wangsets>
<wangset name="s" type="edge"><wangcolor name="a" color="#ff0000" probability="1"/>
<wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/></wangset></wangsets></tileset>"""

TSJ = json.dumps({"tilewidth": 8, "tileheight": 8, "wangsets": [WANGSET]})
