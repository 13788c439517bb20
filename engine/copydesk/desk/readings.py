"""What this person was last shown of each post, so that the next page can mark what changed since.

It is kept beside the cache, in no commit. Losing it loses only those marks.
"""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from copydesk.errors import CopydeskError
from copydesk.history.versions import Version
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import BlobSnapshot, snapshot_at
from copydesk.util import clock
from copydesk.util.files import write_whole


class Reading(msgspec.Struct, frozen=True):
    at: datetime
    path: str
    hashes: dict[str, str]
    blobs: dict[str, str]
    destinations: list[str]  # in words: where, as whom and when it would go

    def version(self, repo: Repo) -> Version:
        return Version("", "the text that you read", BlobSnapshot(repo, self.blobs), self.path, self.hashes)

    def is_like(self, other: "Reading") -> bool:
        return (self.hashes, self.destinations) == (other.hashes, other.destinations)


def note_reading(repo: Repo, name: str, shown: Version, destinations: list[str]) -> list[Reading]:
    """Returns the earlier readings that differ from this one: the last, then the first.

    Both stay until `forget_readings`, so that a reload or a passing look takes no mark away.
    """
    blobs = {path: shown.files.blob(path) or "" for path in shown.hashes}
    now = Reading(clock.now(), shown.path, dict(shown.hashes), blobs, destinations)
    kept = readings(repo, name)
    if not (kept and kept[-1].is_like(now)):
        kept = [kept[0], kept[-1], now] if len(kept) > 1 else [*kept, now]
        with suppress(OSError, CopydeskError):  # a repository that cannot be written can still be read
            _keep_bytes(shown, blobs)
            write_whole(_file(repo, name), msgspec.json.encode(kept))
    return [one for one in reversed(kept) if not one.is_like(now)]


def readings(repo: Repo, name: str) -> list[Reading]:
    """At a first look, those from wherever the post was last read: a branch, say, that is merged now."""
    file = _file(repo, name)
    try:
        if not file.exists():
            file = max(file.parent.iterdir(), key=lambda one: one.stat().st_mtime_ns, default=file)
        return msgspec.json.decode(file.read_bytes(), type=list[Reading])
    except (OSError, msgspec.DecodeError):
        return []


def forget_readings(repo: Repo, name: str, keep: dict[str, str] | None = None) -> None:
    """Once the reader has acted, changes count from the bytes to `keep`, or else from the next page."""
    latest = [one for one in readings(repo, name) if one.hashes == keep][-1:]
    with suppress(OSError):
        write_whole(_file(repo, name), msgspec.json.encode(latest))


def _keep_bytes(shown: Version, blobs: dict[str, str]) -> None:
    """Git has no copy of an edit that is not committed."""
    repo = shown.files.repo
    head = snapshot_at(repo)
    for path, blob in blobs.items():
        if blob != head.blob(path):
            repo.run("hash-object", "-w", "--stdin", stdin=shown.read(path))


def _file(repo: Repo, name: str) -> Path:
    branch, slug = (hashlib.sha256(ascii(part).encode()).hexdigest()[:24] for part in name.split(":", 1))
    return repo.state / "read" / slug / branch
