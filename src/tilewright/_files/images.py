"""Reading users' images."""

import os
import warnings
from typing import Any, BinaryIO

from tilewright._errors import InputError


def open_image(path: str | os.PathLike[str] | BinaryIO, most_pixels: int) -> Any:
    """Read an image as RGBA."""
    from PIL import Image

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path) as image:
                if image.width * image.height > most_pixels:
                    raise InputError(f"the limit for an image is {most_pixels:,} pixels")
                if image.mode.startswith("I"):  # Pillow would clip 16-bit grays, not scale them.
                    return image.point(lambda gray: gray / 257).convert("L").convert("RGBA")
                return image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the image: {cause}") from None
