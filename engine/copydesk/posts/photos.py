"""What makes a camera's photo unfit for the web, and the same picture without it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal

from copydesk.errors import BadInput
from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits

if TYPE_CHECKING:
    from PIL.Image import Image

Fault = Literal["position", "heic", "sideways", "size"]

HEIC_SUFFIXES = (".heic", ".heif", ".hif")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".xmp", *HEIC_SUFFIXES)
WEB_PIXELS = 5_000_000  # a little over 2560 by 1920

_PHONE_PIXELS = 12_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF")
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError, TypeError)
_HEIC = re.compile(rb"....ftyp(?:he[iv][cxms]|m[is]f1(?!.{4,24}avi[fs]))", re.DOTALL)
# XMP, and the video that a phone appends to a moving photo.
_WRITTEN_POSITION = re.compile(
    rb"""GPS(?:Dest)?L(?:at|ong)itude(?:=["']|>)\s*[-+\d]|\xa9xyz....[-+]\d""", re.I | re.S
)
_GPS, _COORDINATES, _ORIENTATION = 0x8825, (2, 4, 20, 22), 0x0112
# JFIF, the colour profile and Adobe's colour model: all other application segments only describe the picture.
_NEEDED_SEGMENTS = (b"JFIF", b"ICC_", b"Adob")


def photo_faults(snapshot: Snapshot, path: str) -> list[Fault]:
    if not path.lower().endswith(SUFFIXES):
        return []
    return snapshot.remember("photo", path, list[Fault], lambda _: faults_of(snapshot.content(path)))


def faults_of(data: bytes) -> list[Fault]:
    """A damaged image has none that could be mended."""
    found: dict[Fault, object] = {"position": _WRITTEN_POSITION.search(data), "heic": _HEIC.match(data)}
    with suppress(*_DAMAGED), _opened(data) as image:
        pixels = image.width * image.height
        is_heavy = pixels > WEB_PIXELS and (len(data) > limits.MB or pixels >= _PHONE_PIXELS)
        is_heavy = is_heavy or (image.format in ("JPEG", "MPO") and len(data) > 5 * limits.MB)
        found["size"] = is_heavy and not _is_animated(image)
        # To find its metadata Pillow decodes a whole PNG.
        if image.format != "PNG" or re.search(b"eXIf|iTXt|Raw profile", data):
            exif = image.getexif()
            found["sideways"] = exif.get(_ORIENTATION) in range(2, 9)
            numbers = (number for tag in _COORDINATES for number in exif.get_ifd(_GPS).get(tag, ()))
            is_placed = any(number > 0 for number in numbers)
            found["position"] = (
                found["position"] or is_placed or _WRITTEN_POSITION.search(image.info.get("xmp") or b"")
            )
    return [fault for fault, is_there in found.items() if is_there]


def for_the_web(data: bytes, path: str) -> bytes:
    """Upright, of a modest size, and with no metadata but its colours. HEIC becomes JPEG."""
    from PIL import ImageOps

    faults = faults_of(data)
    try:
        with _opened(data) as image:
            format = "JPEG" if image.format in ("HEIF", "MPO") else image.format
            if format == "JPEG" and faults == ["position"]:
                return _without_metadata(data)
            picture = image if _is_animated(image) else ImageOps.exif_transpose(image)
            if "size" in faults and (scale := (WEB_PIXELS / picture.width / picture.height) ** 0.5) < 1:
                picture = picture.convert("RGBA") if picture.mode == "P" else picture
                picture.thumbnail((picture.width * scale - 1, picture.height * scale - 1), reducing_gap=3)
            picture = picture.convert("RGB") if image.format == "HEIF" else picture
            kept: dict[str, Any] = {
                key: picture.info[key] for key in ("icc_profile", "transparency") if key in picture.info
            }
            if _is_animated(image):
                kept |= {"save_all": True, "loop": image.info.get("loop", 0), "duration": _durations(image)}
            else:
                picture.info = {}
            lossless = format == "WEBP" and b"VP8 " not in data and "size" not in faults
            picture.save(out := BytesIO(), format, quality=88, lossless=lossless, exif=b"", xmp=b"", **kept)
            return out.getvalue()
    except _DAMAGED:
        raise BadInput(
            "it does not open as a photo", file=path, fix="Export it again, or remove it."
        ) from None


def _is_animated(image: "Image") -> bool:
    """A phone's JPEG or HEIC may hold further images too, such as a map of depth."""
    return image.format in ("PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False)


def _durations(image: "Image") -> list[int]:
    from PIL import ImageSequence

    # A frame's duration is known once the frame is decoded, which copying does.
    return [frame.copy().info.get("duration", 0) for frame in ImageSequence.Iterator(image)]


def _without_metadata(jpeg: bytes) -> bytes:
    """Pillow can only encode a JPEG anew, which would cost it some sharpness."""
    kept, at = [jpeg[:2]], 2
    while (marker := jpeg[at + 1]) != 0xDA:  # the start of the picture itself
        end = at + 1 if marker == 0xFF else at + 2 + int.from_bytes(jpeg[at + 2 : at + 4])
        if marker < 0xE0 or jpeg[at + 4 : at + 8] in _NEEDED_SEGMENTS:
            kept.append(jpeg[at:end])
        at = end
    return b"".join([*kept, jpeg[at : jpeg.index(b"\xff\xd9", at) + 2]])


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image

    formats: tuple[str, ...] = _FORMATS
    if _HEIC.match(data):
        from pillow_heif import register_heif_opener

        register_heif_opener()
        formats = ("HEIF",)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=formats) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise ValueError from error
