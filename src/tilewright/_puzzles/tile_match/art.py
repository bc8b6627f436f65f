"""Tiles as pixels: which of them are the pattern, and what a repair paints in their place."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from PIL import Image

from tilewright._draw.colors import read_color
from tilewright._errors import InputError, quote
from tilewright._files.images import Raster
from tilewright._puzzles.tile_match.stranding import Removal

MAX_PIXELS = 8192**2

_HALF = 128
_TRANSPARENT = b""
_LISTED_COLORS = 5


@dataclass(frozen=True, eq=False)
class Patch:
    """A tile's part of an image. Pixels of the color `key` count as transparent."""

    raster: Raster
    name: str  # of the image
    left: int
    top: int
    width: int
    height: int
    key: bytes = b""

    @property
    def samples(self) -> np.ndarray:
        rows = self.raster.samples[self.top : self.top + self.height]
        return rows[:, self.left : self.left + self.width]

    @cached_property
    def colors(self) -> np.ndarray:
        """Its RGBA as it was read."""
        return self.colors_of(self.samples)

    def colors_of(self, samples: np.ndarray) -> np.ndarray:
        colors = self.raster.colors(samples)
        if self.key:
            colors[_is_near(colors, self.key, 0), 3] = 0
        return colors


@dataclass(frozen=True)
class Rule:
    """What counts as the pattern. Without colors or a background, it is the dark pixels."""

    colors: tuple[bytes, ...] = ()
    background: bytes | None = None
    tolerance: int = 0

    @property
    def is_stated(self) -> bool:
        return bool(self.colors) or self.background is not None

    def __str__(self) -> str:
        within = f", give or take {self.tolerance}" * bool(self.tolerance)
        if self.colors:
            return " or ".join(map(_spelled, self.colors)) + within
        if self.background:
            return f"not {_spelled(self.background)}{within}"
        return "dark" if self.background is None else "opaque"

    def settled(self, patches: Sequence[Patch]) -> "Rule":
        """Where nothing was stated, art with transparent pixels has those as its background."""
        if not self.is_stated and not _are_opaque(patches):
            return replace(self, background=_TRANSPARENT)
        return self

    def check(self, patches: Sequence[Patch]) -> None:
        """Refuse a color that no pixel has: mistyped, it would pass any art."""
        if self.background == _TRANSPARENT and not self.colors and _are_opaque(patches):
            raise InputError(
                "no pixel of the tiles is transparent; their commonest colors are "
                + " ".join(common_colors(patches))
            )
        for color in self.colors or [self.background] * bool(self.background):
            if color and not any(self._has(patch.colors, color).any() for patch in patches):
                present, hint = _by_frequency(patches), ""
                if len(gaps := abs(present.astype(int) - list(color)).max(axis=1)):
                    nearest = _spelled(present[gaps.argmin()].tobytes())
                    hint = f"; the nearest is {nearest}, at --tolerance {gaps.min()}"
                raise InputError(f"no pixel of the tiles is {_spelled(color)}{hint}")

    def pattern(self, colors: np.ndarray) -> np.ndarray:
        if self.colors:
            return np.asarray(np.any([self._has(colors, each) for each in self.colors], axis=0))
        if self.background is not None:
            return np.asarray(_is_opaque(colors) & ~self.plain(colors))
        return np.array(Image.fromarray(colors).convert("L")) < _HALF

    def plain(self, colors: np.ndarray) -> np.ndarray:
        """Find the pixels that a repair may copy."""
        if self.background is None:
            return ~self.pattern(colors)
        if self.background == _TRANSPARENT:
            return ~_is_opaque(colors)
        is_background = self._has(colors, self.background)
        return is_background & ~self.pattern(colors) if self.colors else is_background

    def rows(self, patch: Patch) -> tuple[str, ...]:
        marks = np.where(self.pattern(patch.colors), np.uint8(ord("X")), np.uint8(ord("-")))
        return tuple(row.tobytes().decode() for row in marks)

    def _has(self, colors: np.ndarray, color: bytes) -> np.ndarray:
        return np.asarray(_is_near(colors, color, self.tolerance) & _is_opaque(colors))


def read_rule(colors: Iterable[str], background: str | None, tolerance: int) -> Rule:
    # Commas part colors, except those between the levels of one.
    listed = [part for text in colors for part in re.split(r",(?![^(]*\))", _as_css(text))]
    is_clear = (background or "").strip().lower() in ("transparent", "none")
    behind = None if background is None else _TRANSPARENT if is_clear else _color(background)
    rule = Rule(tuple(map(_color, listed)), behind, tolerance)
    if tolerance and not rule.colors and not behind:
        raise InputError("--tolerance needs a --color or a --background color to be near to")
    if behind and rule.colors and rule.pattern(np.array([[[*behind, 255]]], np.uint8)).any():
        raise InputError(f"the background {_spelled(behind)} is within the pattern, {rule}")
    return rule


def common_colors(patches: Sequence[Patch]) -> list[str]:
    return [_spelled(color.tobytes()) for color in _by_frequency(patches)[:_LISTED_COLORS]]


def repaint(patches: Sequence[Patch], rule: Rule, removals: Sequence[Sequence[Removal]]) -> None:
    """Paint the background over the cells that each patch loses, in its image."""
    cells = [[removal.cell for removal in own] for own in removals]

    @cache
    def usual(raster: Raster | None) -> tuple[Patch, np.ndarray] | None:
        return _commonest_plain([p for p in patches if raster in (None, p.raster)], rule)

    def paint_for(patch: Patch) -> np.ndarray:
        if found := _commonest_plain([patch], rule) or usual(patch.raster):
            return found[1]
        wanted = rule.background
        if wanted is None and (found := usual(None)):
            *color, alpha = found[0].colors_of(found[1][None])[0]
            wanted = bytes(color) if alpha >= _HALF else _TRANSPARENT
        if (sample := patch.raster.sample(wanted or patch.key or None)) is None:
            lack = f"the color {_spelled(wanted)}" if wanted else "transparency"
            raise InputError(f"{patch.name}: the image has no place for {lack}; save it as RGBA")
        return sample

    # Tiles may share pixels, so all are read before any is changed.
    before = [patch.colors for patch in patches]
    strokes = [(p, own, paint_for(p)) for p, own in zip(patches, cells, strict=True) if own]
    for patch, own, paint in strokes:
        patch.samples[tuple(np.transpose(own))] = paint
    for patch, colors, own in zip(patches, before, cells, strict=True):
        if (patch.colors_of(patch.samples) != colors).any(axis=-1).sum() != len(own):
            raise InputError(f"{patch.name}: tiles overlap, so one's repair would change another")


def _commonest_plain(patches: Sequence[Patch], rule: Rule) -> tuple[Patch, np.ndarray] | None:
    """Find the commonest background pixel in the first image that has one."""
    for first in patches:
        if rule.plain(first.colors).any():
            same = (patch for patch in patches if patch.raster is first.raster)
            samples = np.concatenate([patch.samples[rule.plain(patch.colors)] for patch in same])
            return first, _distinct(samples)[0]
    return None


def _by_frequency(patches: Sequence[Patch]) -> np.ndarray:
    opaque = [patch.colors[_is_opaque(patch.colors)][:, :3] for patch in patches]
    return _distinct(np.concatenate(opaque))


def _distinct(pixels: np.ndarray) -> np.ndarray:
    """List pixels without repeats, the commonest first."""
    packed = np.zeros(len(pixels), np.uint64)
    for levels in pixels.T:
        packed = packed << 16 | levels
    values, counts = np.unique(packed, return_counts=True)
    shifts = np.arange(pixels.shape[1], dtype=np.uint64)[::-1] * 16
    ordered = values[np.argsort(-counts, kind="stable")]
    return (ordered[:, None] >> shifts & 0xFFFF).astype(pixels.dtype)


def _is_opaque(colors: np.ndarray) -> np.ndarray:
    return colors[..., 3] >= _HALF


def _are_opaque(patches: Sequence[Patch]) -> bool:
    return all(_is_opaque(patch.colors).all() for patch in patches)


def _is_near(colors: np.ndarray, color: bytes, tolerance: int) -> np.ndarray:
    levels = colors[..., :3]
    wanted = np.frombuffer(color, np.uint8)
    gaps = np.maximum(levels, wanted) - np.minimum(levels, wanted)
    return np.asarray((gaps <= tolerance).all(axis=-1))


def _color(text: str) -> bytes:
    # Tiled puts the alpha first, and CSS last.
    if re.fullmatch(r"#?([0-9a-fA-F]{8}|[0-9a-fA-F]{4})", text.strip()):
        raise InputError(f"give the color {quote(text)} without its alpha, as six digits")
    return bytes.fromhex(read_color(_as_css(text))[1:])


def _as_css(text: str) -> str:
    """A paint program shows a color as three bare levels."""
    levels = re.fullmatch(r"\s*(\d{1,3})[,\s]+(\d{1,3})[,\s]+(\d{1,3})\s*", text)
    return f"rgb({','.join(levels.groups())})" if levels else text.strip()


def _spelled(color: bytes) -> str:
    return f"#{color.hex()}"
