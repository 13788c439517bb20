"""What scans have seen and which of it became ideas. Each run adds a file, so branches never conflict."""

import hashlib
from base64 import urlsafe_b64encode
from datetime import datetime, timedelta
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput
from copydesk.ideas.sanitize import shortened
from copydesk.repo.snapshot import Snapshot
from copydesk.util import text

VERSION = 1
KEPT_FOR = timedelta(days=60)

Moment = Annotated[datetime, Meta(tz=True)]


class Item(Struct, frozen=True, omit_defaults=True):
    id: str
    feed: str  # its title, since its address may hold a token
    date: Moment
    title: str = ""
    link: str = ""
    summary: str = ""
    undated: bool = False  # `date` is when it was first seen
    also: tuple[str, ...] = ()  # other feeds that carried it

    @property
    def headline(self) -> str:
        return self.title or shortened(self.summary, 80) or self.link or "(no title)"


class SeenRecord(Struct, frozen=True, omit_defaults=True):
    version: Literal[1]
    at: Moment
    seen: str = ""  # keys, with spaces between
    offered: str = ""  # ids of the items that became ideas
    basis: str = ""  # a hash of the scans and topics that those ideas came from
    items: tuple[Item, ...] = ()


def key(*parts: object) -> str:
    return urlsafe_b64encode(hashlib.sha256("\0".join(map(str, parts)).encode()).digest()[:6]).decode()


def read_records(snapshot: Snapshot, settings: Settings) -> dict[str, SeenRecord]:
    """Each record by its path, the oldest first."""
    paths = sorted(path for path in snapshot.under(settings.on_desk("ideas/seen")) if path.endswith(".json"))
    return {path: _decode(snapshot.read(path), path) for path in paths}


def items_of(records: dict[str, SeenRecord]) -> list[Item]:
    # Two machines may each have recorded an item.
    return list({item.id: item for record in records.values() for item in record.items}.values())


def record_file(settings: Settings, record: SeenRecord) -> dict[str, bytes]:
    data = _encode(record)
    name = f"{record.at:%Y%m%d-%H%M%S}-{hashlib.sha256(data).hexdigest()[:6]}"
    return {settings.on_desk(f"ideas/seen/{name}.json"): data}


def thinned(records: dict[str, SeenRecord], now: datetime) -> dict[str, bytes]:
    """Old records with only their keys. Every machine makes the same edit, so it merges."""
    return {
        path: _encode(replace(record, items=()))
        for path, record in records.items()
        if record.items and now - record.at > KEPT_FOR
    }


def _encode(record: SeenRecord) -> bytes:
    return msgspec.json.encode(record).replace(b'{"id":', b'\n{"id":') + b"\n"


def _decode(data: bytes, path: str) -> SeenRecord:
    try:
        given = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"))
        refuse_newer(given, VERSION, path)
        return msgspec.convert(given, SeenRecord)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadInput(
            f"this record of seen items is damaged: {error}",
            file=path,
            fix=f"Restore it from Git, or forget its items: git rm -f -- {text.argument(path)}",
        ) from None
