"""Putting files back when the commit that was to hold them failed, or its process was killed.

What they held is noted in Git's folder before any is touched, so the next command can do it too.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack

from copydesk.repo.git import Repo
from copydesk.repo.index import IndexEntry, set_entries
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.util.files import PARTIAL, write_whole


class DiskFile(NamedTuple):
    data: bytes
    mode: int = 0o666  # for a new file; one that exists keeps its own


class _Planned(Struct):
    path: bytes
    entry: IndexEntry | None
    before: DiskFile | None
    after: DiskFile | None


class _Plan(Struct):
    head: str | None
    files: list[_Planned]


def plan_file(repo: Repo) -> Path:
    return repo.git_dir / "copydesk-undo"


def note_plan(repo: Repo, files: Mapping[str, DiskFile | None], entries: Mapping[str, IndexEntry]) -> None:
    planned = [
        _Planned(os.fsencode(path), entries.get(path), read_disk(repo.root / path), after)
        for path, after in files.items()
    ]
    write_whole(plan_file(repo), msgpack.encode(_Plan(repo.resolve("HEAD"), planned)))


def undo_plan(repo: Repo) -> None:
    """Nothing is undone once a commit holds the files, nor in a file that was edited since."""
    if not plan_file(repo).exists():
        return
    plan = msgpack.decode(plan_file(repo).read_bytes(), type=_Plan)
    files = {os.fsdecode(file.path): file for file in plan.files}
    then, now = Committed(repo, plan.head), snapshot_at(repo)
    if all(then.blob(path) == now.blob(path) for path in files):
        for path, file in sorted(files.items(), key=lambda item: item[1].before is None):
            place = repo.root / path
            for partial in place.parent.glob(f".*{PARTIAL}"):
                partial.unlink()
            found = read_disk(place)
            if (found and found.data) == (file.after and file.after.data):
                write_disk(place, file.before)
        set_entries(repo, {path: file.entry for path, file in files.items()})
    plan_file(repo).unlink()


def read_disk(place: Path) -> DiskFile | None:
    if not place.is_file():
        return None
    return DiskFile(place.read_bytes(), 0o777 if place.stat().st_mode & 0o100 else 0o666)


def write_disk(place: Path, file: DiskFile | None) -> None:
    """None removes the file, and the folders that this leaves empty."""
    if file is None:
        if place.is_file():
            place.unlink()
            with suppress(OSError):
                os.removedirs(place.parent)
    elif not place.is_file() or place.read_bytes() != file.data:
        write_whole(place, *file)
