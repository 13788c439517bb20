"""The working tree, seen as Git would store it."""

import os
import stat
import threading
import time
from bisect import bisect_left
from functools import cached_property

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
        self._overlooked: dict[str, int] = {}  # the mode of each; `_index` fills it
        self._blobs: dict[str, str] = {}
        self._filtered: set[str] = set()
        self._lock = threading.Lock()
        self._hasher = Coprocess([*repo.git, "hash-object", "--stdin-paths"], repo.root, repo.env)

    def has(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path))

    def blob(self, path: str) -> str | None:
        if path not in self._blobs:
            if not self.has(path):
                return None
            self._blobs[path] = self._stored_id(path)
        return self._blobs[path]

    def is_link(self, path: str) -> bool:
        # Git lists nothing below a link, so anything that it lists and that is no regular file is one.
        if self._mode(path):
            return not self.has(path)
        return "/" in path and self.is_link(path.rpartition("/")[0])

    def under(self, folder: str) -> list[str]:
        paths = self._sorted
        if folder != ".":
            paths = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]
        return [path for path in paths if self._mode(path)]

    def overlooked(self) -> list[str]:
        """The files that only the index has."""
        return [path for path in self._index if path in self._overlooked]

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
    def _index(self) -> dict[str, str]:
        """Each path, with the blob id that the index has for it, or '' if it is new."""
        listing = {}
        for line in self.repo.paths("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"):
            if line.startswith("? "):
                listing[line[2:].rstrip("/")] = ""
            else:
                facts, _, path = line.partition("\t")
                listing[path] = facts[9:-2]
                if (facts[0] == "S" or facts[0].islower()) and not os.path.lexists(self._prefix + path):
                    self._overlooked[path] = int(facts[2:8], 8)
        return listing

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._index)

    @cached_property
    def _algorithm(self) -> str:
        known = next(filter(None, self._index.values()), None)
        if known:
            return "sha1" if len(known) == 40 else "sha256"
        return self.repo.ask("rev-parse", "--show-object-format") or "sha1"

    def _mode(self, path: str) -> int:
        """0 if there is no such file."""
        if path in self._index and path in self._overlooked:
            return self._overlooked[path]
        status = self._stat(path)
        return status.st_mode if status else 0

    def _stat(self, path: str) -> os.stat_result | None:
        if path not in self._stats:
            try:
                self._stats[path] = os.lstat(self._prefix + path) if path in self._index else None
            except (FileNotFoundError, NotADirectoryError):
                self._stats[path] = None
        return self._stats[path]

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
            with open(self._prefix + path, "rb") as file:  # noqa: PTH123 (pathlib doubles the cost)
                return file.read()
        except OSError as error:
            raise BadInput(f"it cannot be read: {error.strerror}", file=path) from None
