"""The manual's sprite sheet: eight tiles of dirt road on grass, two of them drawn with a fault.

Run as a script, it saves the sheet under the name that it is given.
"""

import sys

import numpy as np
from PIL import Image

GAP, GRASS, TUFT, DIRT, RUT, WATER, PETAL = range(7)
PALETTE = ["#1e2a22", "#5fa851", "#4c9145", "#c9a063", "#bd9358", "#4f9bd9", "#fdf6d8"]


def road_sheet():
    """Tiles of 16 pixels, with a margin and a spacing of 1."""
    y, x = np.indices((16, 16)) + 0.5
    middle = np.hypot(x - 8, y - 8)
    cross = (abs(x - 8) < 2) | (abs(y - 8) < 2)
    bends = (abs(np.hypot(x, y) - 8) < 2) | (abs(np.hypot(x - 16, y - 16) - 8) < 2)
    ring = cross | (middle < 5.8)
    ends = cross & (middle > 4.2)
    flared = cross | ((y < 1) & (abs(x - 11) < 3))
    spilled = bends | ((y > 15) & (x < 3))
    roads = [cross, bends, ring, flared, ends, spilled, ring, cross | (abs(x - 8) + abs(y - 8) < 8)]
    sheet = np.full((35, 69), GAP, np.uint8)
    for number, road in enumerate(roads):
        speckled = ((x * 7 + y * 13 + x * y + number * 5) % 11).astype(int) == 0
        tile = np.where(road, np.where(speckled, RUT, DIRT), np.where(speckled, TUFT, GRASS))
        if number in (2, 6):
            tile[middle < 3] = WATER if number == 2 else GRASS
        if number in (4, 6):
            tile[[6, 7, 9], [7, 9, 7]] = PETAL
        top, left = (1 + 17 * place for place in divmod(number, 4))
        sheet[top : top + 16, left : left + 16] = tile
    image = Image.fromarray(sheet)
    image.putpalette(bytes.fromhex("".join(PALETTE).replace("#", "")))
    return image


if __name__ == "__main__":
    road_sheet().save(sys.argv[1])
