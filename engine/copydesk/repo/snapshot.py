"""The files of a commit or the working tree, as Git stores them. Paths are POSIX, from the root."""

import hashlib
import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, wraps
from typing import TypeVar, cast

from copydesk.errors import BadInput, Held
from copydesk.repo.git import Answers, Repo
from copydesk.repo.objects import Tree
from copydesk.util import limits

T = TypeVar("T")
S = TypeVar("S")

_FOLDER = b"40000"
_LINKS = (b"120000", b"160000")
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\nsize (\d{1,15})\n"
)


class Snapshot(ABC):
    """Reads are cached, so take a new one after changing a file."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._last_read = "", b""

    @cached_property
    def answers(self) -> Answers:
        """See `once_per_snapshot`."""
        return {}

    @abstractmethod
    def blob(self, path: str) -> str | None:
        """The id of the regular file at this path."""

    @abstractmethod
    def is_link(self, path: str) -> bool:
        """Whether the path is, or lies below, a symlink or a submodule."""

    @abstractmethod
    def under(self, folder: str) -> list[str]:
        """Every file and link below a folder; `.` is the root."""

    def listed(self, folder: str) -> list[str]:
        """As `under`, and perhaps files that were deleted, which saves looking for each on the disk."""
        return self.under(folder)

    def named_like(self, stem: str) -> list[str]:
        """The files and links whose path is this, a dot, and more. What lies deeper may be listed too."""
        return [path for path in self.under(stem.rpartition("/")[0] or ".") if path.startswith(f"{stem}.")]

    def has(self, path: str) -> bool:
        return self.blob(path) is not None

    def read(self, path: str) -> bytes:
        """The last file is kept, since several questions are asked of one before the next."""
        blob, last = self._existing(path), self._last_read
        if last[0] != blob:
            last = self._last_read = blob, self._fetch(blob, path)
        return last[1]

    def _fetch(self, blob: str, path: str) -> bytes:
        return self.repo.objects.read(blob, path)

    def content(self, path: str) -> bytes:
        """What a reader gets: the stored bytes or, for an LFS pointer, the file that it stands for."""
        return _lfs_content(self.repo, path, self.read(path))

    def sha256(self, path: str) -> str:
        return self.remember("sha256", path, str, lambda data: hashlib.sha256(data).hexdigest())

    def remember(self, kind: str, path: str, answer_type: type[T], compute: Callable[[bytes], T]) -> T:
        """`compute` of a file's bytes, cached. `kind` names the question and whatever else it depends on."""
        return self.repo.cache.get(
            kind, path, self._existing(path), answer_type, lambda: compute(self.read(path))
        )

    def _existing(self, path: str) -> str:
        blob = self.blob(path)
        if blob is None and self.is_link(path):
            raise BadInput(
                "it is a symlink or lies in a submodule, so its hash would not follow its content",
                file=path,
                fix="Put a copy of the file in its place.",
            )
        if blob is None:
            raise BadInput("there is no such file", file=path)
        return blob


def once_per_snapshot(work: Callable[[Snapshot, S], T]) -> Callable[[Snapshot, S], T]:
    """Keeps the answer of a function of a snapshot and the settings. Its callers must not change it."""

    @wraps(work)
    def once(snapshot: Snapshot, settings: S) -> T:
        known = snapshot.answers.get(work)
        if known is None or (known[0] is not settings and known[0] != settings):
            known = snapshot.answers[work] = settings, work(snapshot, settings)
        return cast(T, known[1])

    return once


class Committed(Snapshot):
    """The files of a commit, given by its id; with None, no files. A folder is read when it is asked for."""

    def __init__(self, repo: Repo, commit: str | None) -> None:
        super().__init__(repo)
        self.commit = commit
        self._folders: dict[str, Tree] = {}
        self._names: dict[str, list[str]] = {}  # in order

    @cached_property
    def answers(self) -> Answers:
        return self.repo.answers_for(self.commit)

    def blob(self, path: str) -> str | None:
        mode, raw = self._entry(path)
        return raw.hex() if mode.startswith(b"100") else None

    def is_link(self, path: str) -> bool:
        return bool(path) and (self._entry(path)[0] in _LINKS or self.is_link(path.rpartition("/")[0]))

    def under(self, folder: str) -> list[str]:
        return list(self._walk("" if folder == "." else folder))

    def named_like(self, stem: str) -> list[str]:
        folder, slash, name = stem.rpartition("/")
        tree = self._tree(folder)
        if folder not in self._names:
            self._names[folder] = sorted(tree)
        names = self._names[folder]
        found = names[bisect_left(names, f"{name}.") : bisect_left(names, f"{name}/")]
        return [f"{folder}{slash}{one}" for one in found if tree[one][0] != _FOLDER]

    def inside(self, folder: str) -> list[str]:
        """What lies directly in a folder."""
        return [f"{folder}/{name}" for name in self._tree(folder)]

    def _walk(self, folder: str) -> Iterator[str]:
        prefix = f"{folder}/" if folder else ""
        for name, (mode, _) in self._tree(folder).items():
            if mode == _FOLDER:
                yield from self._walk(prefix + name)
            else:
                yield prefix + name

    def _entry(self, path: str) -> tuple[bytes, bytes]:
        folder, _, name = path.rpartition("/")
        return self._tree(folder).get(name, (b"", b""))

    def _tree(self, folder: str) -> Tree:
        if folder not in self._folders:
            if folder:
                mode, raw = self._entry(folder)
                name = raw.hex() if mode == _FOLDER else None
            else:
                name = self.commit and f"{self.commit}^{{tree}}"
            self._folders[folder] = self.repo.objects.tree(name) if name else {}
        return self._folders[folder]


class BlobSnapshot(Snapshot):
    """Files given by their blob ids, such as those of a page as it was last published."""

    def __init__(self, repo: Repo, blobs: Mapping[str, str]) -> None:
        super().__init__(repo)
        self._blobs = blobs

    def blob(self, path: str) -> str | None:
        return self._blobs.get(path)

    def read(self, path: str) -> bytes:
        """Nothing is kept: the publisher has one of these for every page, and would hold the whole blog."""
        return self._fetch(self._existing(path), path)

    def is_link(self, path: str) -> bool:
        return False

    def under(self, folder: str) -> list[str]:
        return sorted(path for path in self._blobs if folder == "." or path.startswith(f"{folder}/"))


class Overlay(Snapshot):
    """A snapshot with some files laid over it, each given by another snapshot and its path there."""

    def __init__(self, base: Snapshot, laid: Mapping[str, tuple[Snapshot, str]]) -> None:
        super().__init__(base.repo)
        self._base, self._laid = base, laid

    def blob(self, path: str) -> str | None:
        files, source = self._laid.get(path, (self._base, path))
        return files.blob(source)

    def read(self, path: str) -> bytes:
        files, source = self._laid.get(path, (self._base, path))
        return files.read(source)

    def is_link(self, path: str) -> bool:
        return path not in self._laid and self._base.is_link(path)

    def under(self, folder: str) -> list[str]:
        laid = (path for path in self._laid if folder == "." or path.startswith(f"{folder}/"))
        return sorted({*self._base.under(folder), *laid})


def snapshot_at(repo: Repo, revision: str = "HEAD") -> Committed:
    """The files of a revision; none if it does not exist, as before the first commit."""
    return Committed(repo, repo.resolve(revision))


def _lfs_content(repo: Repo, path: str, stored: bytes) -> bytes:
    """An approval covers a Git LFS pointer, and the pointer's own hash covers the file."""
    pointer = _LFS_POINTER.match(stored[:1024])
    if pointer is None:
        return stored
    wanted = pointer[1].decode()
    limits.refuse_above(limits.FILE_BYTES, int(pointer[2]), path)
    kept = repo.common_dir / "lfs" / "objects" / wanted[:2] / wanted[2:4] / wanted
    data = kept.read_bytes() if kept.is_file() else repo.attempt("lfs", "smudge", stdin=stored).stdout
    if hashlib.sha256(data).hexdigest() != wanted:
        raise Held(
            "it is kept in Git LFS, and its content is missing or damaged here",
            file=path,
            fix="Install Git LFS, then run `git lfs push --all REMOTE` where the file is.",
        )
    return data
