"""Finding fonts that have a text's glyphs, and measuring the text in them."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from tilewright._draw.marks import SANS
from tilewright._errors import InputError, quote

# Joiners and variation selectors steer shaping, and need no glyph.
_NEEDS_NO_GLYPH = {*"\u200c\u200d\u200e\u200f", *map(chr, range(0xFE00, 0xFE10))}


class MissingGlyphError(InputError):
    """No font has some character."""


class Typeface:
    """The user's font if there is one, then the bundled font, then the system's as needed."""

    def __init__(self, texts: Iterable[str], font: str | None = None) -> None:
        self._families: dict[str, frozenset[int]] = {}
        if font is not None:
            self._families.update([_user_font(font)])
        self._families.setdefault(SANS[0], _characters(_bundled_path()))
        self._for_text: dict[str, tuple[str, ...]] = {}
        texts = set(texts)
        missing = _needed("".join(texts)).difference(*self._families.values())
        while missing:
            path = max(_system_fonts(), key=lambda p: len(missing & _characters(p)), default="")
            if not path or missing.isdisjoint(_characters(path)):
                character = chr(min(missing))
                where = max(sorted(text for text in texts if character in text), key=len)
                raise MissingGlyphError(
                    f"no installed font has {quote(character)} (U+{ord(character):04X} "
                    f"{unicodedata.name(character, 'unnamed')}), in {quote(where)}: "
                    "install one that does"
                )
            self._families[_register(path)] = _characters(path)
            missing -= _characters(path)

    def families(self, text: str) -> tuple[str, ...]:
        """Name one font that has all of a text, so that it is shaped whole, or else several."""
        if text not in self._for_text:
            needed = _needed(text)
            whole = [family for family, has in self._families.items() if needed <= has]
            self._for_text[text] = tuple(whole[:1] or self._families)
        return self._for_text[text]

    def width(self, text: str, bold: bool = False) -> float:
        """Measure a text, in multiples of the font's size."""
        return text_width(text, self.families(text), bold)


def is_drawable(text: str, font: str | None) -> bool:
    try:
        Typeface([text], font)
    except MissingGlyphError:
        return False
    return True


@lru_cache(1 << 14)
def text_width(text: str, families: tuple[str, ...], bold: bool) -> float:
    from matplotlib.textpath import text_to_path

    font = font_properties(families, 100, bold)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 100


@lru_cache(256)
def font_properties(families: tuple[str, ...], size: float, bold: bool) -> Any:
    from matplotlib.font_manager import FontProperties, fontManager, weight_dict

    # Asking for a weight that a family lacks makes Matplotlib log a warning.
    weights = [
        weight_dict.get(str(entry.weight), entry.weight)
        for entry in fontManager.ttflist
        if entry.name == families[0] and entry.style == "normal"
    ]
    wanted = 700 if bold and len(families) == 1 else 400
    weight = min(weights, key=lambda its: abs(int(its) - wanted), default=wanted)
    return FontProperties(
        family=list(families), style="normal", weight=weight, stretch="normal", size=size
    )


def _needed(text: str) -> set[int]:
    return {ord(character) for character in text if character not in _NEEDS_NO_GLYPH}


def _bundled_path() -> str:
    import matplotlib

    return f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"


@cache
def _characters(path: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
        # Color emoji fonts are bitmaps, and Last Resort has only boxes.
        usable = font.scalable and "last" not in font.family_name.lower()
        return frozenset(font.get_charmap()) if usable else frozenset()
    except (OSError, RuntimeError, ValueError):
        return frozenset()


@cache
def _system_fonts() -> list[str]:
    """List font files, plain sans-serif ones first. Matplotlib's own list may be out of date."""
    from matplotlib.font_manager import findSystemFonts

    def plainness(path: str) -> tuple[bool, bool, str]:
        name = path.lower()
        is_styled = any(s in name for s in ("bold", "italic", "oblique", "light", "thin"))
        return is_styled, "sans" not in name, path

    return sorted(findSystemFonts(), key=plainness)


@cache
def _register(path: str) -> str:
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    fontManager.addfont(path)
    return str(FT2Font(path).family_name)


def _user_font(font: str) -> tuple[str, frozenset[int]]:
    """Find a font by its file or its family."""
    from matplotlib.font_manager import fontManager

    named = (e for e in fontManager.ttflist if e.name.casefold() == font.casefold())
    plainest = min(named, key=lambda e: (e.style != "normal", e.weight != 400), default=None)
    path = font if plainest is None else plainest.fname
    if not _characters(path):
        raise InputError(f"{font}: this is neither a font file nor the name of an installed font")
    return _register(path), _characters(path)
