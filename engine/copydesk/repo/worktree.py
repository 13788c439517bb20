"""The working tree, seen as Git would store it."""

import os
import stat
import threading
import time
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import NamedTuple

from copydesk.errors import BadInput
from copydesk.repo.git import Repo, quoted
from copydesk.repo.objects import Coprocess, blob_id
from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits

# A file changed this recently could change again within one tick of the file system's clock.
_SETTLED_NS = 2_000_000_000


class Worktree(Snapshot):
    """Tracked files and new ones; what Git ignores is not there.

    A file that is absent and that Git overlooks, as outside a sparse checkout, is read from the index.
    """

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self._prefix = f"{repo.root}/"
        self._stats: dict[str, os.stat_result | None] = {}
        self._blobs: dict[str, str] = {}
        self._filtered: set[str] = set()
        self._lock = threading.Lock()
        self._hasher = Coprocess([*repo.git, "hash-object", "--stdin-paths"], repo.root, repo.env)

    def has(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path))

    def blob(self, path: str) -> str | None:
        if path not in self._blobs:
            if not stat.S_ISREG(self._mode(path)):
                return None
            self._blobs[path] = self._stored_id(path)
        return self._blobs[path]

    def is_link(self, path: str) -> bool:
        # Git lists nothing below a link, so anything that it lists and that is no regular file is one.
        if self._mode(path):
            return not self.has(path)
        return "/" in path and self.is_link(path.rpartition("/")[0])

    def under(self, folder: str) -> list[str]:
        return [path for path in self.listed(folder) if self._mode(path)]

    def listed(self, folder: str) -> list[str]:
        paths = self._sorted
        if folder == ".":
            return paths
        return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]

    def overlooked(self) -> list[str]:
        """The files that only the index has."""
        return list(self._overlooked)

    def named_like(self, stem: str) -> list[str]:
        paths = self._sorted[bisect_left(self._sorted, f"{stem}.") : bisect_left(self._sorted, f"{stem}/")]
        return [path for path in paths if self.has(path) or self.is_link(path)]

    def _fetch(self, blob: str, path: str) -> bytes:
        if path in self._filtered or path in self._overlooked:
            if blob != self._index[path]:
                self.repo.run("hash-object", "-w", "--", path)
            return super()._fetch(blob, path)
        data = self._raw(path)
        if blob_id(data, self._algorithm) != blob:
            raise BadInput("it changed while it was being read", file=path, fix="Try again.")
        return data

    @cached_property
    def _listing(self) -> "_Listing":
        return _parsed(self.repo.run("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"))

    @cached_property
    def _index(self) -> dict[str, str]:
        return self._listing.blobs

    @cached_property
    def _sorted(self) -> list[str]:
        return self._listing.paths

    @cached_property
    def _overlooked(self) -> dict[str, int]:
        """The mode of each file that only the index has."""
        flagged = self._listing.flagged
        return {path: mode for path, mode in flagged.items() if not os.path.lexists(self._prefix + path)}

    @cached_property
    def _algorithm(self) -> str:
        known = next(filter(None, self._index.values()), None)
        if known:
            return "sha1" if len(known) == 40 else "sha256"
        return self.repo.ask("rev-parse", "--show-object-format") or "sha1"

    def _mode(self, path: str) -> int:
        """0 if there is no such file."""
        if status := self._stats.get(path):
            return status.st_mode
        if path not in self._index:
            return 0
        if path not in self._stats and path not in self._overlooked:
            try:
                status = self._stats[path] = os.lstat(self._prefix + path)
                return status.st_mode
            except (FileNotFoundError, NotADirectoryError):
                self._stats[path] = None
        return self._overlooked.get(path, 0)

    def _stored_id(self, path: str) -> str:
        raw = self._index[path] if path in self._overlooked else self._raw_id(path)
        if raw == self._index[path]:
            return raw
        # Only Git knows what line-end conversion and clean filters make of a file.
        with self._lock:
            stored = self._hasher.ask(quoted(path)).readline().decode().strip()
            if not stored:
                self._hasher.stop()
                stored = self.repo.run("hash-object", "--", path).decode().strip()
        if stored != raw:
            self._filtered.add(path)
        return stored

    def _raw_id(self, path: str) -> str:
        """The id of the bytes on disk. Unlike size and mtime, ctime cannot be set back after an edit."""
        status = self._stats[path]
        assert status is not None
        limits.refuse_above(limits.FILE_BYTES, status.st_size, path)
        if os.name == "nt" or time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
            return self._hashed(path)
        version = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return self.repo.cache.get("blob", path, version, str, lambda: self._hashed(path))

    def _hashed(self, path: str) -> str:
        data = self._raw(path)
        last = self._last_read = blob_id(data, self._algorithm), data
        return last[0]

    def _raw(self, path: str) -> bytes:
        try:
            with open(self._prefix + path, "rb", buffering=0) as file:  # noqa: PTH123 (pathlib doubles the cost)
                return file.read()
        except OSError as error:
            raise BadInput(f"it cannot be read: {error.strerror}", file=path) from None


class _Listing(NamedTuple):
    blobs: dict[str, str]  # each path, with the blob id that the index has for it, or '' if it is new
    paths: list[str]  # in order
    flagged: dict[str, int]  # the mode of each file that Git is told to overlook


@lru_cache(maxsize=1)  # a command looks again after each of its steps, and mostly finds the same
def _parsed(output: bytes) -> _Listing:
    blobs, flagged = {}, {}
    for line in os.fsdecode(output).split("\0")[:-1]:
        if line[0] == "?":
            blobs[line[2:].rstrip("/")] = ""
        else:
            facts, _, path = line.partition("\t")
            blobs[path] = facts[9:-2]
            if line[0] == "S" or line[0].islower():
                flagged[path] = int(facts[2:8], 8)
    return _Listing(blobs, sorted(blobs), flagged)
