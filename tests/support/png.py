"""PNG files written and read by the standard alone, with no image library."""

import struct
import zlib

CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# The pass of each pixel in an 8x8 block of an interlaced image.
ADAM7 = ["16462646", "77777777", "56565656", "77777777", "36463646", "77777777", "56565656"]
ADAM7 += ["77777777"]


def scanlines(width, height, interlaced):
    """List the (row, col) of the pixels in each line of the file."""
    lines = (
        [(r, c) for c in range(width) if not interlaced or ADAM7[r % 8][c % 8] == turn]
        for turn in ("1234567" if interlaced else "1")
        for r in range(height)
    )
    return [line for line in lines if line]


def encode(pixels, color_type, depth, extra=(), interlaced=False):
    """`pixels` has rows of tuples. `extra` lists the chunks before them."""
    width, height, data = len(pixels[0]), len(pixels), b""
    step = max(1, CHANNELS[color_type] * depth // 8)
    for line in scanlines(width, height, interlaced):
        bits = "".join(f"{level:0{depth}b}" for r, c in line for level in pixels[r][c])
        raw = bytes(int(bits[k : k + 8].ljust(8, "0"), 2) for k in range(0, len(bits), 8))
        data += b"\1" + bytes((a - b) % 256 for a, b in zip(raw, bytes(step) + raw, strict=False))
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlaced)
    packed = zlib.compress(data)
    parts = [(b"IHDR", header), *extra, (b"IDAT", packed[:5]), (b"IDAT", packed[5:])]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)
        for name, body in [*parts, (b"tEXt", b"Author\0me"), (b"IEND", b"")]
    )


def decode(png):
    """Give the pixels of a file without filters, and all its other chunks."""
    chunks, start = [], 8
    while start < len(png):
        end = start + 8 + int.from_bytes(png[start : start + 4])
        assert zlib.crc32(png[start + 4 : end]).to_bytes(4) == png[end : end + 4]
        chunks.append((png[start + 4 : start + 8], png[start + 8 : end]))
        start = end + 4
    width, height, depth, color_type, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[0][1])
    data = zlib.decompress(b"".join(body for name, body in chunks if name == b"IDAT"))
    pixels, channels = [[None] * width for _ in range(height)], CHANNELS[color_type]
    for line in scanlines(width, height, interlaced):
        size = 1 + -(-len(line) * channels * depth // 8)
        assert data[0] == 0
        bits, data = "".join(f"{byte:08b}" for byte in data[1:size]), data[size:]
        levels = (int(bits[k : k + depth], 2) for k in range(0, len(bits), depth))
        for r, c in line:
            pixels[r][c] = tuple(next(levels) for _ in range(channels))
    assert not data
    return pixels, [chunk for chunk in chunks if chunk[0] != b"IDAT"]
