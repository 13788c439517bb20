"""Measuring and comparing images."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import TYPE_CHECKING

from copydesk.util import limits

if TYPE_CHECKING:
    from PIL.Image import Image

Size = tuple[int, int]

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg")

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO", "TIFF")
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError)
_SVG = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE svg[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+<svg\b([^>]*+)>",
    re.DOTALL,
)
_ORIENTATION = 0x0112
_THUMBNAIL = (48, 48)


def size_of(data: bytes) -> Size | None:
    """Width and height as a browser shows them."""
    if svg := _SVG.match(data):
        sides = [
            re.search(rb"""\s%s=["'](\d{1,5})[\d.]*(?:px)?["']""" % s, svg[1]) for s in (b"width", b"height")
        ]
        return (int(sides[0][1]), int(sides[1][1])) if sides[0] and sides[1] else None
    with suppress(*_DAMAGED), _opened(data) as image:
        turned = "exif" in image.info and image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
        return (image.height, image.width) if turned else image.size
    return None


def is_pale(data: bytes) -> bool:
    """Whether it is drawn in white on a transparent ground, and so needs a dark one."""
    if _SVG.match(data):
        paints = set(re.findall(rb"""(?:fill|stroke)\s*+[=:]["' ]*+([#\w]++)""", data.lower())) - {b"none"}
        return bool(paints) and paints <= {b"white", b"#fff", b"#ffffff"}
    with suppress(*_DAMAGED), _opened(data) as image:
        if image.has_transparency_data:
            shade, cover = image.convert("LA").split()
            shades = shade.histogram(cover)
            return sum(shades) < 0.5 * image.width * image.height and sum(shades[200:]) > 0.9 * sum(shades)
    return False


def is_image(data: bytes) -> bool:
    return bool(_SVG.match(data)) or _thumbnail(data) is not None


def is_older(served: bytes, new: bytes, old: bytes) -> bool:
    """Whether a served image, perhaps scaled or compressed, was made from `old` rather than `new`."""
    if served in (new, old):
        return served != new
    seen, *versions = map(_thumbnail, (served, new, old))
    if seen is None or None in versions:
        return False
    to_new, to_old = (sum((a - b) ** 2 for a, b in zip(seen, v or b"", strict=True)) for v in versions)
    return to_old < 0.8 * to_new


def _thumbnail(data: bytes) -> bytes | None:
    with suppress(*_DAMAGED), _opened(data) as image:
        image.draft("RGB", _THUMBNAIL)
        return image.convert("RGB").resize(_THUMBNAIL, reducing_gap=2).tobytes()
    return None


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise ValueError from error
    with image:
        if image.width * image.height > limits.IMAGE_PIXELS:
            raise ValueError
        yield image
