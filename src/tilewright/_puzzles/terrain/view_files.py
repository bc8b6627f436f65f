"""The files that the page has sent, in place of the disk.

A path in one of them is never followed: its last part picks another of the files.
"""

import base64
import re
from dataclasses import replace
from pathlib import Path

from tilewright._errors import InputError, quote
from tilewright._files.reading import decode
from tilewright._files.writing import suffix_of
from tilewright._front.fields import Json, check_at_most, get, get_or_none
from tilewright._puzzles.terrain.tiled_reader import is_tiled, read_tileset
from tilewright._puzzles.terrain.tileset import Tiles, called

FILE_BYTES = 8 << 20  # of all the files together

_MOST_FILES = 2000
_IS_MAP = re.compile(r'<map[\s>/]|"tilesets"\s*:')


class Lacking(InputError):  # noqa: N818
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"these files are needed too: {', '.join(names)}")
        self.names = names


class Uploads:
    """`name` is that of the map or tileset which is open."""

    def __init__(self, request: Json) -> None:
        files = get(request, "files", dict)
        check_at_most(len(files), _MOST_FILES, "files")
        self._data = {_checked(name): _bytes(name, get(files, name, str)) for name in files}
        check_at_most(sum(map(len, self._data.values())), FILE_BYTES, "bytes in a map's files")
        self.name = get_or_none(request, "name", str) or self._first_name()
        if self.name not in self._data:
            raise InputError(f"there is no file {quote(self.name)}")
        self._spellings: dict[str, str] = {}
        self._lacking_tilesets: list[str] = []
        self._images: dict[int, list[Path]] = {}  # by a tileset's first GID

    def tileset(self) -> Tiles:
        """Read it with its art embedded, so that nothing in it leads to the disk."""
        try:
            tiles = read_tileset(self.name, given=self._text)
        except InputError:
            if self._lacking_tilesets:
                raise Lacking(self._lacking_tilesets) from None
            raise
        if tiles.map is not None:
            owners = tiles.map.tilesets
            owners.update({first: self._with_art(each) for first, each in owners.items() if each})
        return replace(self._with_art(tiles), others=tuple(map(self._with_art, tiles.others)))

    def require(self, tilesets: set[Tiles | None]) -> None:
        """See that these can be drawn. None stands for one that could not be read."""
        paths = (path for each in tilesets if each for path in self._images[each.first_gid])
        names = {_last_part(str(path)) for path in paths if self._find(str(path)) is None}
        if lacking := self._lacking_tilesets * (None in tilesets) + sorted(names):
            raise Lacking(lacking)

    def _first_name(self) -> str:
        """Find the map, or else the tileset. One that is damaged is still known by its suffix."""
        maps, tilesets = [], []
        for name, data in self._data.items():
            text, suffix = data.decode("utf-8-sig", "replace"), suffix_of(name)
            if suffix in (".tmx", ".tmj") or (is_tiled([text]) and _IS_MAP.search(text)):
                maps.append(name)
            elif suffix in (".tsx", ".tsj") or is_tiled([text]):
                tilesets.append(name)
        names = maps or tilesets
        if not names:
            raise InputError("choose a map or a tileset of Tiled too, such as a .tmx or .tsx file")
        if len(names) > 1:
            raise InputError(f"choose only one of {quote(names[0])} and {quote(names[1])}")
        return names[0]

    def _find(self, reference: str) -> bytes | None:
        found = called(_last_part(reference), list(self._data.items()))
        return found[0] if found else None

    def _take(self, reference: str) -> bytes | None:
        data, spelled = self._find(reference), reference.replace("\\", "/")
        other = self._spellings.setdefault(_last_part(spelled), spelled)
        if data is not None and other != spelled:
            raise InputError(
                f"{quote(other)} and {quote(spelled)} have one name, so the page cannot tell "
                "them apart; rename one, or use the command line"
            )
        return data

    def _text(self, reference: str) -> str:
        if (data := self._take(reference)) is None:
            self._lacking_tilesets.append(_last_part(reference))
            raise InputError(f"{_last_part(reference)} was not opened")
        # A map goes back to the user as it came, in the encoding that Tiled writes.
        return decode(data, reference, "utf-8" if reference == self.name else None)

    def _with_art(self, tiles: Tiles) -> Tiles:
        def embedded(image: Path | str) -> str:
            if isinstance(image, str):
                return image
            if image not in contents:
                contents[image] = base64.b64encode(self._take(str(image)) or b"").decode()
            return contents[image]

        look, contents = tiles.look, dict[Path, str]()
        images = {
            tile: art._replace(image=embedded(art.image)) for tile, art in look.images.items()
        }
        look = look._replace(sheet=look.sheet and embedded(look.sheet), images=images)
        self._images[tiles.first_gid] = list(contents)
        return replace(tiles, look=look, map_files=())


def _last_part(reference: str) -> str:
    return re.split(r"[/\\]", reference)[-1]


def _checked(name: str) -> str:
    if not re.fullmatch(r"[^/\\\0\ud800-\udfff]{1,255}", name) or not name.strip("."):
        raise InputError(f"{quote(name)} is not a file name")
    return name


def _bytes(name: str, text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError(f"{name} did not arrive as Base64") from None
