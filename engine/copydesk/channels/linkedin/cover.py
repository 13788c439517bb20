"""A cover in a form that LinkedIn takes."""

import warnings
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from copydesk.errors import Held
from copydesk.util import limits

PIXELS = 36_152_320
FRAMES = 250
BYTES = 8 * limits.MB  # LinkedIn states no limit; this much is known to work

_TAKEN = ("JPEG", "PNG", "GIF")
_READ = (*_TAKEN, "WEBP", "AVIF", "BMP", "TIFF", "ICO", "JPEG2000")
_LONGEST_SIDE = 4096


def for_linkedin(data: bytes) -> tuple[bytes, str]:
    """The bytes to upload and their media type: the cover itself if it will do, or else a still copy."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_READ) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            if _is_taken(image) and len(data) <= BYTES:
                return data, Image.MIME[str(image.format)]
            return _encode(_still(image))
    except Image.DecompressionBombError:
        cause = f"the cover has more than {limits.IMAGE_PIXELS:,} pixels"
    except UnidentifiedImageError:
        cause = "the cover is in a format, such as SVG or HEIC, that cannot be converted for LinkedIn"
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError):
        cause = "the cover is damaged, and cannot be converted for LinkedIn"
    raise Held(cause, fix="Save it as a PNG or JPEG of ordinary size, then approve the post again.")


def _is_taken(image: Image.Image) -> bool:
    frames: int = getattr(image, "n_frames", 1)
    return image.format in _TAKEN and image.width * image.height < PIXELS and frames <= FRAMES


def _still(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        # Converted directly, all but the darkest greys would turn white.
        image = image.convert("I").point(lambda grey: grey / 256)
    still = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if image.mode not in ("RGB", "RGBA", "P"):
        still.info.pop("icc_profile", None)
    still.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    ImageOps.exif_transpose(still, in_place=True)
    return still


def _encode(still: Image.Image) -> tuple[bytes, str]:
    kind = "PNG" if still.mode == "RGBA" else "JPEG"
    out = BytesIO()
    still.save(out, kind, quality=92, subsampling=0, icc_profile=still.info.get("icc_profile"))
    if out.tell() > BYTES and min(still.size) > 1:
        return _encode(still.reduce(2))
    return out.getvalue(), Image.MIME[kind]
