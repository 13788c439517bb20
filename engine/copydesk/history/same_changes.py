"""Telling which posts were changed alike since their approval."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import groupby

from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.history.file_diff import Change, changes_between
from copydesk.history.revisions import PostHistory
from copydesk.history.versions import Version, version_of
from copydesk.ledger.store import LedgerView
from copydesk.repo.snapshot import Snapshot


def changes_since_approval(
    worktree: Snapshot, settings: Settings, state: PostState, ledger: LedgerView, likely: list[Snapshot]
) -> list[Change]:
    """Looking for the approved bytes in the `likely` commits first spares a walk through history."""
    assert state.subject and state.entry and state.entry.approval
    repo, path, hashes = worktree.repo, state.subject.path, state.entry.approval.files
    present = version_of("", "the present text", worktree, state.subject)
    for files in likely if path in hashes else []:
        with suppress(CopydeskError):
            if all(files.sha256(file) == digest for file, digest in hashes.items()):
                return changes_between(repo, settings, Version("approved", "", files, path, hashes), present)
    return changes_between(
        repo, settings, PostHistory(repo, settings, state, ledger).version("approved"), present
    )


def essence_of(changes: list[Change]) -> frozenset[Hashable]:
    """What was replaced by what, whatever stands around it and however often."""
    return frozenset((change.role, change.how, edit) for change in changes for edit in _edits(change))


def _edits(change: Change) -> Iterator[Hashable]:
    yield from change.notes
    if not change.passages:
        yield () if change.is_text else tuple(side and side.sha256 for side in (change.old, change.new))
    for passage in change.passages:
        runs = groupby(passage.pieces, key=lambda piece: piece.kind == "same")
        yield from (tuple(pieces) for is_same, pieces in runs if not is_same)
