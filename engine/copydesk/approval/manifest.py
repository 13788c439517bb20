"""Changing entries. Each change is a commit that holds only its own files."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from copydesk.approval.copies import find_copies
from copydesk.approval.entry import VERSION, Check, Entry, decode, encode, entry_slugs, read_entry
from copydesk.approval.left_alone import last_pushed, was_live_unguarded
from copydesk.approval.subject import find_subject
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.store import known_ledger
from copydesk.repo import history
from copydesk.repo.commits import Message, commit_edits, commit_files
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util import text


def entry_to_change(repo: Repo, settings: Settings, slug: str) -> Entry:
    """The committed entry, with any newer check from the working tree; or a new entry."""
    worktree = Worktree(repo)
    working = read_entry(worktree, settings, slug)
    committed = None
    # A corrupt entry that the user has removed or mended must not stand in the way.
    with suppress(BadInput):
        committed = read_entry(snapshot_at(repo), settings, slug)
    if committed and _is_copy(snapshot_at(repo), settings, slug):
        committed = None
    entry = committed or _blank_entry(worktree, settings, slug, working)
    return replace(entry, check=working.check) if working else entry


def entry_in(files: Snapshot, settings: Settings, slug: str) -> Entry:
    """As `entry_to_change`, for a commit that is not checked out."""
    entry = read_entry(files, settings, slug)
    return (
        entry if entry and not _is_copy(files, settings, slug) else _blank_entry(files, settings, slug, None)
    )


def _is_copy(snapshot: Snapshot, settings: Settings, slug: str) -> bool:
    entries = readable_entries(snapshot, settings)
    same = {other: entry for other, entry in entries.items() if entry.id == entries[slug].id}
    return len(same) > 1 and slug in find_copies(same, settings, known_ledger(snapshot.repo, settings))


def _blank_entry(worktree: Snapshot, settings: Settings, slug: str, working: Entry | None) -> Entry:
    """An entry with no decision. A post that had an id gets it back, or it could be shared again."""
    taken = {entry.id for other, entry in readable_entries(worktree, settings).items() if other != slug}
    earlier = [*([working] if working else []), *entry_history(worktree.repo, settings, slug)]
    if known := next((entry for entry in earlier if entry.id not in taken), None):
        return Entry(version=VERSION, id=known.id, never_share=known.never_share)
    subject = find_subject(worktree, settings, slug)
    was_live = subject and was_live_unguarded(last_pushed(worktree.repo, settings), settings, subject)
    return replace(new_entry(slug, taken), never_share=bool(was_live))


def new_entry(slug: str, taken: Collection[str]) -> Entry:
    """The id comes from the slug, so even a rewritten history gives the same post the same one."""
    ids = (hashlib.sha256(f"{number} {slug}".encode()).hexdigest()[:16] for number in count())
    return Entry(version=VERSION, id=next(one for one in ids if one not in taken))


def entry_history(repo: Repo, settings: Settings, slug: str) -> list[Entry]:
    """Every version of this post's entry, in the history of HEAD and of the remote's branch."""
    revisions = ["HEAD", f"refs/remotes/{settings.remote}/{settings.branch}"]
    return [entry for _, entry in entry_versions(repo, settings.entry_path(slug), revisions)]


def entry_versions(repo: Repo, path: str, revisions: Iterable[str]) -> list[tuple[str, Entry]]:
    """Every readable version that history holds of an entry, or of a folder's entries, newest first."""
    tips = [tip for revision in revisions if (tip := repo.resolve(revision))]
    found = []
    for file, blob in history.versions(repo, path, tips) if tips else []:
        with suppress(BadInput):
            found.append((file, decode(repo.objects.read(blob), file)))
    return found


def readable_entries(snapshot: Snapshot, settings: Settings) -> dict[str, Entry]:
    entries = {}
    for slug in entry_slugs(snapshot, settings):
        with suppress(BadInput):
            if entry := read_entry(snapshot, settings, slug):
                entries[slug] = entry
    return entries


def own_files(repo: Repo, settings: Settings, slug: str) -> list[str]:
    """The files that the post covers now, and those that it covered at HEAD and that were since deleted."""
    worktree = Worktree(repo)
    now, before = (find_subject(snapshot, settings, slug) for snapshot in (worktree, snapshot_at(repo)))
    gone = [path for path in (before.hashes if before else ()) if not worktree.has(path)]
    return sorted({*(now.hashes if now else ()), *gone})


def save_edits(repo: Repo, settings: Settings, slug: str) -> bool:
    """Commit the user's uncommitted edits to a post, on their own. False if there were none."""
    return commit_edits(repo, own_files(repo, settings, slug), Message(f"Edit {slug}", "edit", slug))


def commit_check(
    repo: Repo,
    settings: Settings,
    slug: str,
    check: Check,
    message: Message,
    also: Mapping[str, bytes | None] | None = None,
) -> bool:
    """Commit a verdict, and any files that go with it. False if that changed nothing."""
    return commit_entry(repo, settings, slug, lambda entry: replace(entry, check=check), message, also)


def commit_entry(
    repo: Repo,
    settings: Settings,
    slug: str,
    change: Callable[[Entry], Entry],
    message: Message,
    also: Mapping[str, bytes | None] | None = None,
) -> bool:
    entry, path = entry_to_change(repo, settings, slug), settings.entry_path(slug)
    working = read_entry(Worktree(repo), settings, slug)
    if working and working.id == entry.id and working.approval not in (None, entry.approval):
        # Committing it would approve, and overwriting it would lose it.
        raise BadInput(
            "it holds an approval that is not committed",
            file=path,
            fix=f"Commit it with `git commit`, or drop it: git restore -SW -- {text.argument(path)}",
        )
    return commit_files(repo, {path: encode(change(entry)), **(also or {})}, message)
