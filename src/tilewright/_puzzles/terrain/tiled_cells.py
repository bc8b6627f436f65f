"""The cells of a layer or a chunk, in each of the encodings that Tiled writes."""

import base64
import binascii
import gzip
import json
import re
import zlib
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from tilewright._errors import InputError, choice, quote
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.tiled_text import TILE_ELEMENT, TILE_ELEMENTS

# What XML may have between the characters that count.
_UNSEEN = re.compile(r"(?s)<!--.*?-->|<!\[CDATA\[|\]\]>|&#(?:9|10|13|32|x0*(?:[9aAdD]|20));")
_SEPARATORS = ',"[]'
_AS_SPACES = str.maketrans(_SEPARATORS, " " * len(_SEPARATORS))
_NUMBER = rf"[^\s{re.escape(_SEPARATORS)}]+"
_MOST_GID = 2**32 - 1


class Encoding(NamedTuple):
    """Its methods take the content of an XML element, or the text of a JSON value."""

    is_xml: bool
    name: str  # "csv", which in JSON is a list; "base64"; or "xml", for an element a tile
    compression: str

    def decode(self, text: str, count: int) -> Ints:
        bare = self._bare(text)
        if not bare.strip('[]" \t\r\n'):
            return np.zeros(count, np.int64)
        if self.name == "base64":
            gids = np.frombuffer(self._unpacked(bare, 4 * count), "<u4").astype(np.int64)
        elif self.name == "csv":
            gids = _numbers(bare.translate(_AS_SPACES).split())
        else:
            if stray := TILE_ELEMENTS.sub("", bare).strip():
                raise InputError(f'expected tiles such as <tile gid="1"/>, not {quote(stray)}')
            gids = _numbers([number or "0" for number in TILE_ELEMENT.findall(bare)])
        if len(gids) != count:
            raise InputError(f"its size is {count:,} cells, but its data has {len(gids):,}")
        return gids

    def rewrite(self, text: str, gids: Ints, is_changed: Ints, newline: str) -> str:
        """Change no more of the text than it takes to make it hold these rows."""
        bare = self._bare(text)
        if not bare.strip('[]" \t\r\n'):
            return self.encode(gids, newline)
        if self.name == "base64":
            start, end = len(text) - len(text.lstrip()), len(text.rstrip())
            return text[:start] + self.encode(gids, newline).strip() + text[end:]
        if self.name == "csv":
            parts, form = re.split(f"({_NUMBER})", bare), "{}"
        else:
            parts, form = re.split(f"({TILE_ELEMENT.pattern})", bare), '<tile gid="{}"/>'
            del parts[2::3]  # the numbers within the elements
        if bare != text:
            ends = accumulate(map(len, parts), initial=0)
            parts = [text[start:end] for start, end in pairwise(ends)]
        numbers, tokens = np.unique(new := gids[is_changed]), np.array(parts[1::2], object)
        spelled = np.array(list(map(form.format, numbers)), object)
        tokens[is_changed.ravel()] = spelled[np.searchsorted(numbers, new)]
        parts[1::2] = tokens.tolist()
        return "".join(parts)

    def encode(self, gids: Ints, newline: str) -> str:
        if self.name == "base64":
            text = base64.b64encode(self._packed(gids.astype("<u4").tobytes())).decode()
            return f"{newline}{text}{newline}" if self.is_xml else f'"{text}"'
        if not self.is_xml:
            return json.dumps(gids.ravel().tolist())
        if self.name == "csv":
            lines = [f",{newline}".join(",".join(map(str, row)) for row in gids.tolist())]
        else:
            lines = [f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids.ravel().tolist()]
        return newline.join(["", *lines, ""])

    def _bare(self, text: str) -> str:
        """Blank what does not count, and keep the positions of the rest."""
        return _UNSEEN.sub(lambda found: " " * len(found[0]), text) if self.is_xml else text

    def _packed(self, data: bytes) -> bytes:
        if self.compression == "zstd":
            import zstandard

            return zstandard.compress(data)
        if self.compression == "gzip":
            return gzip.compress(data, 6, mtime=0)
        return zlib.compress(data) if self.compression else data

    def _unpacked(self, text: str, size: int) -> bytes:
        """No more is unpacked than there is room for."""
        import zstandard

        try:
            text = text if self.is_xml else str(json.loads(text))
            data = base64.b64decode("".join(text.split()), validate=True)
            if self.compression == "zstd":
                data = zstandard.ZstdDecompressor().stream_reader(data).read(size + 1)
            elif self.compression:  # Like Tiled, take either header under either name.
                data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, size + 1)
        except (binascii.Error, ValueError, zlib.error, zstandard.ZstdError) as error:
            raise InputError(f"its data is damaged: {error}") from None
        if len(data) != size:
            amount = "more" if len(data) > size else f"{len(data) // 4:,}"
            raise InputError(f"its size is {size // 4:,} cells, but its data has {amount}")
        return data


def read_encoding(is_xml: bool, name: object, compression: object) -> Encoding:
    name = choice(name, "the encoding", ("csv", "base64")) if name else "xml" if is_xml else "csv"
    if name != "base64" or not compression:
        return Encoding(is_xml, name, "")
    return Encoding(is_xml, name, choice(compression, "the compression", ("zlib", "gzip", "zstd")))


def _numbers(words: list[str]) -> Ints:
    values = {}
    for word in dict.fromkeys(words):
        spelled = re.fullmatch(r"([0-9]{1,12})(\.0*)?", word)
        if not spelled or int(spelled[1]) > _MOST_GID:
            raise InputError(f"a tile's number must be from 0 to {_MOST_GID}, not {quote(word)}")
        values[word] = int(spelled[1])
    return np.fromiter(map(values.__getitem__, words), np.int64, len(words))
