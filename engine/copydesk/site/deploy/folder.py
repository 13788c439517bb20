"""Keeping the site in a folder.

The stamp lists a file from before it is written until after it is removed, so after an interrupted run the
next one still recognises every file as Copydesk's.
"""

import os
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from copydesk.errors import Held
from copydesk.repo.objects import blob_id
from copydesk.site.build.layout import STAMP, parents
from copydesk.site.build.lazy_files import Output, render
from copydesk.site.deploy.stamp import FileChanges, Stamp, StampedFile, in_the_way, plan, read_stamp
from copydesk.util.files import PARTIAL, write_whole

_FIX = "Set `site.output` to a new or empty folder, or empty this one yourself."
# A file manager or a fresh disk leaves these in a folder that its owner would call empty.
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")


def claim(folder: Path, known: Collection[str]) -> Stamp:
    """The folder's stamp. Held unless the folder is missing, empty or this blog's own."""
    with _os_errors_as_held(folder):
        if (folder / STAMP).is_file() and not (folder / STAMP).is_symlink():
            return read_stamp((folder / STAMP).read_bytes(), str(folder), known, _FIX)
        names = sorted(path.name for path in folder.iterdir()) if os.path.lexists(folder) else []
    if others := [name for name in names if name not in _SYSTEM_FILES and not name.endswith(PARTIAL)]:
        raise Held(f"{folder} holds files that Copydesk did not write, such as {others[0]}", fix=_FIX)
    return Stamp()


def plan_folder(folder: Path, outputs: Mapping[str, Output], known: Collection[str]) -> FileChanges:
    with _os_errors_as_held(folder):
        return _Site(folder, known).plan(outputs)


def write_folder(folder: Path, outputs: Mapping[str, Output], known: Collection[str]) -> list[str]:
    """Bring the folder up to date, and give the paths whose bytes changed or went."""
    with _os_errors_as_held(folder):
        site = _Site(folder, known)
        todo = site.plan(outputs)
        return site.apply(todo, outputs) if todo.write or todo.remove else []


@contextmanager
def _os_errors_as_held(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Held(
            f"cannot write the site at {error.filename or folder}: {error.strerror}",
            fix="Mend that, or change `site.output`; then run: copydesk publish",
        ) from None


class _Site:
    def __init__(self, folder: Path, known: Collection[str]) -> None:
        self.folder, self.known = folder, known
        self.stamp = claim(folder, known)
        self.stamped_at = (folder / STAMP).stat().st_mtime_ns if self.stamp.files else 0
        self.obstacle = cache(self._obstacle)

    def plan(self, outputs: Mapping[str, Output]) -> FileChanges:
        todo = plan(self.stamp, outputs, self.known, self.intact)
        leaving = set(todo.remove)
        for path in todo.write:
            above = self.obstacle(path.rpartition("/")[0])
            if above and above not in leaving:
                raise in_the_way(above, str(self.folder))
            if (found := self.lstat(path)) and not self.may_replace(path, found, leaving):
                raise in_the_way(path, str(self.folder))
        return todo

    def apply(self, todo: FileChanges, outputs: Mapping[str, Output]) -> list[str]:
        before = self.stamp.files
        self.remove_partial_files(
            {"", *(path.rpartition("/")[0] for path, old in before.items() if not old.key)}
        )
        files = before | {path: StampedFile("", outputs[path].owner) for path in todo.write}
        files |= {path: StampedFile("", before[path].owner) for path in todo.remove}
        write_whole(self.folder / STAMP, Stamp(files=files).encoded())
        # A withdrawn page goes first: that frees its space and its name, whatever fails later.
        changed = [path for path in todo.remove if self.remove(path)]
        for path, data in render({path: outputs[path] for path in todo.write}):
            files[path] = StampedFile(outputs[path].key, outputs[path].owner, len(data), blob_id(data))
            if self.write(path, data):
                changed.append(path)
        for path in todo.remove:
            del files[path]
        write_whole(self.folder / STAMP, Stamp(files=files).encoded())
        return changed

    def _obstacle(self, folder: str) -> str | None:
        """The file or symlink that stands where this folder, or one above it, should."""
        if not folder:
            return None
        if above := self.obstacle(folder.rpartition("/")[0]):
            return above
        found = self.lstat(folder)
        return folder if found and not stat.S_ISDIR(found.st_mode) else None

    def lstat(self, path: str) -> os.stat_result | None:
        try:
            return None if self.obstacle(path.rpartition("/")[0]) else os.lstat(f"{self.folder}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def intact(self, path: str, written: StampedFile) -> bool:
        found = self.lstat(path)
        if not found or not stat.S_ISREG(found.st_mode) or found.st_size != written.size:
            return False
        # No program can set a file's change time back, so only a file touched since the stamp is read.
        untouched = found.st_ctime_ns < self.stamped_at
        return untouched or blob_id((self.folder / path).read_bytes()) == written.blob

    def may_replace(self, path: str, found: os.stat_result, leaving: set[str]) -> bool:
        if stat.S_ISDIR(found.st_mode):
            inside = (p for p in (self.folder / path).rglob("*") if p.is_symlink() or not p.is_dir())
            return all(p.relative_to(self.folder).as_posix() in leaving for p in inside)
        # On a disk that ignores case, this may be the same page under its old name.
        return path in self.stamp.files or not found.st_size or path.lower() in map(str.lower, leaving)

    def write(self, path: str, data: bytes) -> bool:
        place, found = self.folder / path, self.lstat(path)
        if found and stat.S_ISDIR(found.st_mode):
            place.rmdir()
        elif found and not stat.S_ISREG(found.st_mode):
            place.unlink()
        elif found and found.st_size == len(data) and place.read_bytes() == data:
            return False
        write_whole(place, data)
        return True

    def remove(self, path: str) -> bool:
        if self.obstacle(path.rpartition("/")[0]):
            return False
        found = self.lstat(path)
        is_file = found is not None and not stat.S_ISDIR(found.st_mode)
        if is_file:
            (self.folder / path).unlink()
        with suppress(OSError):
            for parent in parents(path):
                (self.folder / parent).rmdir()
        return is_file

    def remove_partial_files(self, folders: set[str]) -> None:
        """Remove what a killed run was in the middle of writing."""
        for folder in folders:
            if not self.obstacle(folder):
                for partial in (self.folder / folder).glob(f".*{PARTIAL}"):
                    partial.unlink()
