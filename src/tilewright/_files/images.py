"""Reading users' images, and writing one back with only some pixels changed.

Pillow's own PNG reader cuts 16-bit colors to 8 bits, and its writer drops most chunks. So only its
decoder is used here, on the samples as the file has them.
"""

import io
import os
import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from tilewright._errors import InputError, check_limit

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GRAY, _RGB, _INDEXED, _GRAY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GRAY: 1, _RGB: 3, _INDEXED: 1, _GRAY_ALPHA: 2, _RGBA: 4}
_MODE_OF_BYTES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
# Adam7: the first row and column of each pass, and its steps down and across.
_PASSES = ((0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2))
_INTERLACED, _PLAIN = (*_PASSES, (1, 0, 2, 1)), ((0, 0, 1, 1),)
# Apple's offsets into the compressed pixels, and a signature of them.
_OUTDATED = (b"iDOT", b"dSIG")

ImageSource = str | os.PathLike[str] | BinaryIO


class Raster:
    """An image as a PNG holds it. `samples` has rows of pixels, each a palette index or levels."""

    def __init__(self, source: ImageSource, most_pixels: int) -> None:
        try:
            self._chunks = list(_chunks(_as_png(source, most_pixels)))
            self._first = dict(reversed(self._chunks))
            header = struct.unpack_from(">IIBBxxB", self._first[b"IHDR"])
            width, height, self._depth, self._type, self._is_interlaced = header
            self.samples = self._decode(width, height)
        except UnidentifiedImageError:
            raise InputError("cannot read the image: it is in no known format") from None
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot read the image: {cause}") from None

    def colors(self, samples: np.ndarray) -> np.ndarray:
        """Give the 8-bit RGBA of some pixels."""
        transparency = self._first.get(b"tRNS", b"")
        if self._type == _INDEXED:
            palette = np.tile(np.array([0, 0, 0, 255], np.uint8), (256, 1))
            entries, alphas = self._palette(), list(transparency[:256])
            palette[: len(entries), :3], palette[: len(alphas), 3] = entries, alphas
            return palette.take(samples[..., 0], axis=0)
        levels = samples >> 8 if self._depth == 16 else samples * (255 // self._most)
        colors = np.full((*samples.shape[:-1], 4), 255, np.uint8)
        colors[..., :3] = levels[..., : 3 if self._type in (_RGB, _RGBA) else 1]
        if self._type in (_GRAY_ALPHA, _RGBA):
            colors[..., 3] = levels[..., -1]
        elif len(transparency) == 2 * samples.shape[-1]:
            key = np.frombuffer(transparency, ">u2") & self._most
            colors[(samples == key).all(axis=-1), 3] = 0
        return colors

    def sample(self, color: bytes | None) -> np.ndarray | None:
        """Find a pixel of some red, green and blue, or a transparent one, if this file has any."""
        if self._type == _INDEXED or self._type == _GRAY:
            count = len(self._palette()) if self._type == _INDEXED else self._most + 1
            choices = np.arange(min(count, self._most + 1))[:, None]
        else:
            levels = [*(color or bytes(3))[: 1 if self._type == _GRAY_ALPHA else 3]]
            levels += [255 if color else 0] * (self._type != _RGB)
            choices = np.array([levels]) * (self._most // 255)
            if self._type == _RGB and not color and len(self._first.get(b"tRNS", b"")) == 6:
                choices = np.frombuffer(self._first[b"tRNS"], ">u2")[None]
        shown = self.colors(choices := choices.astype(self.samples.dtype))
        fits = (shown == (*color, 255)).all(axis=-1) if color else shown[:, 3] == 0
        return choices[fits][0] if fits.any() else None

    def write(self, file: BinaryIO) -> None:
        """Write a PNG that differs from the one that was read only in its pixels."""
        passes = _INTERLACED if self._is_interlaced else _PLAIN
        parts = (self.samples[y::down, x::across] for y, x, down, across in passes)
        pixels = [zlib.compress(b"".join(self._scanlines(part) for part in parts if part.size))]
        file.write(_SIGNATURE)
        for name, data in self._chunks:
            if name in _OUTDATED or (name == b"IDAT" and not pixels):
                continue
            body = name + (pixels.pop() if name == b"IDAT" else data)
            file.write(struct.pack(">I", len(body) - 4) + body + zlib.crc32(body).to_bytes(4))

    @property
    def _most(self) -> int:
        return int(2**self._depth - 1)

    def _palette(self) -> np.ndarray:
        data = self._first.get(b"PLTE", b"")[: 3 * 256]
        return np.frombuffer(data, np.uint8, len(data) // 3 * 3).reshape(-1, 3)

    def _decode(self, width: int, height: int) -> np.ndarray:
        data = b"".join(data for name, data in self._chunks if name == b"IDAT")

        def decoded(mode: str, raw_mode: str) -> np.ndarray:
            image = Image.frombytes(mode, (width, height), data, "zip", raw_mode, interlaced)
            return np.array(image).reshape(height, width, -1)

        channels, interlaced = _CHANNELS[self._type], self._is_interlaced
        if self._depth < 8:
            return decoded("P", f"P;{self._depth}")
        if mode := _MODE_OF_BYTES.get(channels * self._depth // 8):
            raw = decoded(mode, mode)
            return raw.view(">u2").astype(np.uint16) if self._depth == 16 else raw
        # Each raw mode keeps one byte of a level: the first, or the second.
        mode = _MODE_OF_BYTES[channels]
        high, low = (decoded(mode, f"{mode};16{order}").astype(np.uint16) for order in "BL")
        return np.asarray(high << 8 | low)

    def _scanlines(self, samples: np.ndarray) -> bytes:
        if self._depth < 8:
            bits = np.unpackbits(samples, axis=-1)[..., -self._depth :]
            rows = np.packbits(bits.reshape(len(samples), -1), axis=-1)
        else:
            levels = samples.astype(f">u{self._depth // 8}", order="C")
            rows = levels.reshape(len(samples), -1).view(np.uint8)
        return np.pad(rows, ((0, 0), (1, 0))).tobytes()  # Each row begins with "no filter".


def open_image(source: ImageSource, most_pixels: int) -> Any:
    """Read an image as RGBA."""
    raster = Raster(source, most_pixels)
    return Image.fromarray(raster.colors(raster.samples))


def _as_png(source: ImageSource, most_pixels: int) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        with Image.open(source) as image:
            check_limit(image.width * image.height, most_pixels, "pixels", "an image")
            if image.format != "PNG":
                mode = "I;16" if image.mode.startswith("I") else image.mode
                fitting = image.convert(mode if mode in ("L", "P", "RGB", "I;16") else "RGBA")
                fitting.save(file := io.BytesIO(), "png", compress_level=1)
                return file.getvalue()
    if isinstance(source, (str, os.PathLike)):
        return Path(source).read_bytes()
    source.seek(0)
    return source.read()


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    start, name = len(_SIGNATURE), b""
    while name != b"IEND" and start + 8 <= len(png):
        length, name = struct.unpack_from(">I4s", png, start)
        yield name, png[start + 8 : start + 8 + length]
        start += 12 + length
    if name != b"IEND":
        yield b"IEND", b""
