"""Whether a file is an image that a page can show."""

import io
import re
import warnings
from typing import Literal

from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits

ImageKind = Literal["picture", "drawing", "huge", "damaged", "other"]

EXTENSIONS = (".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg")

# Only what browsers show. Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO")
_SVG = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?>)*+<svg\b", re.DOTALL
)


def image_kind(snapshot: Snapshot, path: str) -> ImageKind:
    return snapshot.remember("image", path, ImageKind, lambda _: _classify(snapshot.content(path)))  # type: ignore[arg-type]


def _classify(data: bytes) -> ImageKind:
    if _SVG.match(data[:65_536]):
        return "drawing"
    from PIL import Image, UnidentifiedImageError

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > limits.IMAGE_PIXELS:
                return "huge"
            if image.format == "JPEG":
                # At an eighth of the size, this finds a cut-off file in little memory.
                image.draft(None, (1, 1))
                image.load()
            else:
                image.verify()
    except Image.DecompressionBombError:
        return "huge"
    except UnidentifiedImageError:
        return "other"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError):
        return "damaged"
    return "picture"
