"""Who last wrote a file, by its history, so that every clone gives the same answer."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from copydesk.repo import history
from copydesk.repo.snapshot import Committed, Snapshot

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
        commit, after = history.log(repo, [], f"{found}^!")[0], Committed(repo, found)
        if (blob := after.blob(path)) is None:
            return
        tip = next(iter(commit.parents), None)
        before = Committed(repo, tip)
        # Copydesk's own steps only add files, and they are the usual case.
        may_be_moved = not before.has(path) and commit.trailers.get("Step") not in _GENERATING_STEPS
        changed = history.changed_paths(repo, tip, commit.id) if tip and may_be_moved else []
        if former := next((one for one in changed if before.blob(one) == blob and not after.has(one)), None):
            path = former
        else:
            yield FileEdit(commit, path, blob)


def last_edit(snapshot: Snapshot, path: str) -> FileEdit | None:
    """The commit that gave a file its present bytes, but for mended slips. None if they are not committed."""
    edits = edits_of(snapshot, path)
    edit = next(edits, None)
    if edit is None or edit.blob != snapshot.blob(path):
        return None
    return next((one for one in chain([edit], edits) if one.commit.trailers.get("Step") != "mend"), None)
