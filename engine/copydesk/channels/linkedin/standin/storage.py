"""What the stand-in remembers. Each file is written whole, so another process can read at any time."""

import os
import time
from pathlib import Path

import msgspec

from copydesk.errors import BadInput
from copydesk.util import files

VERSION = 1


class Comment(msgspec.Struct, frozen=True):
    id: str
    actor: str
    text: str
    created: float


class StoredShare(msgspec.Struct, frozen=True):
    urn: str
    activity: str
    author: str
    text: str  # what a reader sees
    commentary: str  # as the API gives it back
    image: str | None
    alt: str
    created: float
    comments: tuple[Comment, ...] = ()
    version: int = VERSION


def new_number() -> str:
    """Numbers rise with time, and those of two processes differ."""
    return f"{time.time_ns() // 1000}{os.getpid() % 1000:03}"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def shares(self) -> list[StoredShare]:
        """Oldest first."""
        return [_read(file) for file in sorted(self.folder.glob("shares/*.json"))]

    def share(self, urn: str) -> StoredShare | None:
        return next((share for share in self.shares() if urn in (share.urn, share.activity)), None)

    def save(self, share: StoredShare) -> None:
        number = share.urn.rpartition(":")[2]
        files.write_whole(self.folder / "shares" / f"{number}.json", msgspec.json.encode(share))

    def image(self, urn: str) -> bytes | None:
        """Empty while the upload is awaited, and None if there is no such image."""
        file = self._image_file(urn)
        return file.read_bytes() if file and file.is_file() else None

    def save_image(self, urn: str, data: bytes) -> None:
        if file := self._image_file(urn):
            files.write_whole(file, data)

    def _image_file(self, urn: str) -> Path | None:
        kind, _, name = urn.rpartition(":")
        known = kind == "urn:li:image" and name.isalnum() and len(name) < 40
        return self.folder / "images" / name if known else None


def image_type(data: bytes) -> str | None:
    starts = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
    return next((kind for start, kind in starts.items() if data.startswith(start)), None)


def _read(file: Path) -> StoredShare:
    try:
        saved = msgspec.json.decode(file.read_bytes(), type=dict)
        if saved.get("version", VERSION) > VERSION:
            raise BadInput("a later Copydesk rehearsed this share", file=str(file), fix="Upgrade Copydesk.")
        return msgspec.convert(saved, StoredShare)
    except (msgspec.DecodeError, TypeError):
        raise BadInput("this rehearsed share is damaged", file=str(file), fix="Delete the file.") from None
