"""Who last wrote a file, by its history, so that every clone gives the same answer."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from copydesk.repo import history
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Committed, Snapshot, once_per_snapshot

_GENERATING_STEPS = ("cover", "share-text", "revise")


class FileEdit(NamedTuple):
    commit: history.Commit
    path: str  # at that time
    blob: str


def edits_of(snapshot: Snapshot, path: str) -> Iterator[FileEdit]:
    """The commits that changed a file's bytes, newest first, followed through moves that changed none."""
    repo = snapshot.repo
    tip = snapshot.commit if isinstance(snapshot, Committed) else repo.resolve("HEAD")
    while tip and (found := repo.ask("rev-list", "--max-count=1", tip, "--", path)):
        commit = _described(after := Committed(repo, found), found)
        if (blob := after.blob(path)) is None:
            return
        tip = next(iter(commit.parents), None)
        before = Committed(repo, tip)
        # Copydesk's own steps only add files, and they are the usual case.
        may_be_moved = not before.has(path) and commit.trailers.get("Step") not in _GENERATING_STEPS
        if tip and may_be_moved and (former := _removed(repo, tip, commit.id).get(blob)):
            path = former
        else:
            yield FileEdit(commit, path, blob)


@once_per_snapshot  # one commit often brings many posts
def _described(files: Snapshot, commit: str) -> history.Commit:
    return history.log(files.repo, [], f"{commit}^!")[0]


def _removed(repo: Repo, parent: str, commit: str) -> dict[str, str]:
    """By blob id, the first path that the commit removed with those bytes."""

    def find() -> dict[str, str]:
        before, after = Committed(repo, parent), Committed(repo, commit)
        gone = (path for path in reversed(history.changed_paths(repo, parent, commit)) if not after.has(path))
        return {blob: path for path in gone if (blob := before.blob(path))}

    return repo.cache.get("removed", "", f"{parent} {commit}", dict[str, str], find)


def last_edit(snapshot: Snapshot, path: str) -> FileEdit | None:
    """The commit that gave a file its present bytes, but for mended slips. None if they are not committed."""
    edits = edits_of(snapshot, path)
    edit = next(edits, None)
    if edit is None or edit.blob != snapshot.blob(path):
        return None
    return next((one for one in chain([edit], edits) if one.commit.trailers.get("Step") != "mend"), None)
