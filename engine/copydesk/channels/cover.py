"""A cover in a form that a network takes."""

import warnings
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from copydesk.channels.protocol import CoverLimits
from copydesk.errors import Held
from copydesk.util import limits

_READ = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO", "JPEG2000")


def fit_cover(data: bytes, allowed: CoverLimits) -> tuple[bytes, str]:
    """The bytes to upload and their media type: the cover itself if it will do, or else a still copy."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_READ) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            if _is_taken(image, allowed) and len(data) <= allowed.max_bytes:
                return data, Image.MIME[str(image.format)]
            return _encode(_still(image, allowed.longest_side), allowed.max_bytes)
    except Image.DecompressionBombError:
        cause = f"the cover has more than {limits.IMAGE_PIXELS:,} pixels"
    except UnidentifiedImageError:
        cause = f"the cover is in a format, such as SVG or HEIC, that cannot be converted for {allowed.title}"
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError):
        cause = f"the cover is damaged, and cannot be converted for {allowed.title}"
    raise Held(cause, fix="Save it as a PNG or JPEG of ordinary size, then approve the post again.")


def _is_taken(image: Image.Image, allowed: CoverLimits) -> bool:
    frames: int = getattr(image, "n_frames", 1)
    is_small = image.width * image.height < allowed.pixels and frames <= allowed.frames
    return is_small and image.format in allowed.formats


def _still(image: Image.Image, longest_side: int) -> Image.Image:
    if image.mode.startswith("I;16"):
        # Converted directly, all but the darkest greys would turn white.
        image = image.convert("I").point(lambda grey: grey / 256)
    still = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if image.mode not in ("RGB", "RGBA", "P"):
        still.info.pop("icc_profile", None)
    still.thumbnail((longest_side, longest_side))
    ImageOps.exif_transpose(still, in_place=True)
    return still


def _encode(still: Image.Image, max_bytes: int) -> tuple[bytes, str]:
    kind = "PNG" if still.mode == "RGBA" else "JPEG"
    out = BytesIO()
    still.save(out, kind, quality=92, subsampling=0, icc_profile=still.info.get("icc_profile"))
    if out.tell() > max_bytes and min(still.size) > 1:
        return _encode(still.reduce(2), max_bytes)
    return out.getvalue(), Image.MIME[kind]


def size_of(data: bytes) -> tuple[int, int]:
    """The width and height at which a fitted cover is shown."""
    with Image.open(BytesIO(data)) as image:
        return ImageOps.exif_transpose(image).size
