"""Changing entries. Each change is a commit that holds only its own files."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from contextlib import suppress
from functools import partial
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
from copydesk.repo.snapshot import Snapshot, once_per_snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util import text


def entry_to_change(repo: Repo, settings: Settings, slug: str) -> Entry:
    """The committed entry, with any newer check from the working tree; or a new entry."""
    return entries_to_change(Worktree(repo), settings, [slug])[slug]


def entries_to_change(worktree: Worktree, settings: Settings, slugs: Collection[str]) -> dict[str, Entry]:
    head, entries = snapshot_at(worktree.repo), {}
    working = {slug: read_entry(worktree, settings, slug) for slug in slugs}
    for slug in slugs:
        # A corrupt entry that the user has removed or mended must not stand in the way.
        with suppress(BadInput):
            if (committed := read_entry(head, settings, slug)) and not _is_copy(head, settings, slug):
                entries[slug] = committed
    entries |= _blank_entries(
        worktree, settings, {slug: working[slug] for slug in slugs if slug not in entries}
    )
    return {
        slug: replace(entries[slug], check=one.check) if one else entries[slug]
        for slug, one in working.items()
    }


def entry_in(files: Snapshot, settings: Settings, slug: str) -> Entry:
    """As `entry_to_change`, for a commit that is not checked out."""
    entry = read_entry(files, settings, slug)
    if entry and not _is_copy(files, settings, slug):
        return entry
    return _blank_entries(files, settings, {slug: None})[slug]


def _is_copy(snapshot: Snapshot, settings: Settings, slug: str) -> bool:
    slugs = _slugs_by_id(snapshot, settings)[entry_ids(snapshot, settings)[slug]]
    same = {other: entry for other in slugs if (entry := read_entry(snapshot, settings, other))}
    return len(same) > 1 and slug in find_copies(same, settings, known_ledger(snapshot.repo, settings))


def _blank_entries(
    files: Snapshot, settings: Settings, working: Mapping[str, Entry | None]
) -> dict[str, Entry]:
    """Entries with no decision. A post that had an id gets it back, or it could be shared again."""
    if not working:
        return {}
    ids, live = entry_ids(files, settings), last_pushed(files.repo, settings)
    taken, entries = Counter(ids.values()), {}
    for slug, past in _entry_histories(files.repo, settings, working).items():
        taken[ids.get(slug, "")] -= 1
        earlier = filter(None, [working[slug], *past])
        if known := next((entry for entry in earlier if taken[entry.id] <= 0), None):
            entries[slug] = Entry(version=VERSION, id=known.id, never_share=known.never_share)
        else:
            subject = find_subject(files, settings, slug)
            was_live = bool(subject and was_live_unguarded(live, settings, subject))
            entries[slug] = replace(new_entry(slug, taken), never_share=was_live)
        taken[entries[slug].id] += 1
    return entries


def new_entry(slug: str, taken: Collection[str]) -> Entry:
    """The id comes from the slug, so even a rewritten history gives the same post the same one."""
    ids = (hashlib.sha256(f"{number} {slug}".encode()).hexdigest()[:16] for number in count())
    return Entry(version=VERSION, id=next(one for one in ids if one not in taken))


def entry_history(repo: Repo, settings: Settings, slug: str) -> list[Entry]:
    """Every version of this post's entry, in the history of HEAD and of the remote's branch."""
    return _entry_histories(repo, settings, [slug])[slug]


def _entry_histories(repo: Repo, settings: Settings, slugs: Collection[str]) -> dict[str, list[Entry]]:
    """Git goes through history once, however many posts there are."""
    found: dict[str, list[Entry]] = {settings.entry_path(slug): [] for slug in slugs}
    revisions = ["HEAD", f"refs/remotes/{settings.remote}/{settings.branch}"]
    path = settings.on_desk("manifest") if len(found) > 1 else next(iter(found))
    for file, entry in entry_versions(repo, path, revisions, only=found):
        found[file].append(entry)
    return {slug: found[settings.entry_path(slug)] for slug in slugs}


def entry_versions(
    repo: Repo, path: str, revisions: Iterable[str], only: Container[str] | None = None
) -> list[tuple[str, Entry]]:
    """Every readable version that history holds of an entry, or of a folder's entries, newest first."""
    tips = [tip for revision in revisions if (tip := repo.resolve(revision))]
    found = []
    for file, blob in history.versions(repo, path, tips) if tips else []:
        with suppress(BadInput):
            if only is None or file in only:
                found.append((file, decode(repo.objects.read(blob), file)))
    return found


def readable_entries(snapshot: Snapshot, settings: Settings) -> dict[str, Entry]:
    entries = {}
    for slug in entry_slugs(snapshot, settings):
        with suppress(BadInput):
            if entry := read_entry(snapshot, settings, slug):
                entries[slug] = entry
    return entries


@once_per_snapshot
def entry_ids(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    """The id in each readable entry, by slug."""
    return ids_of(snapshot, settings, entry_slugs(snapshot, settings))


def ids_of(snapshot: Snapshot, settings: Settings, slugs: Iterable[str]) -> dict[str, str]:
    """Cached by themselves, since an id is read in a fraction of an entry's time."""

    def read(slug: str) -> str:
        entry = read_entry(snapshot, settings, slug)
        return entry.id if entry else ""

    ids = {}
    for slug in slugs:
        with suppress(BadInput):
            if blob := snapshot.blob(path := settings.entry_path(slug)):
                ids[slug] = snapshot.repo.cache.get("entry id", path, blob, str, partial(read, slug))
    return ids


@once_per_snapshot
def _slugs_by_id(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for slug, post_id in entry_ids(snapshot, settings).items():
        found.setdefault(post_id, []).append(slug)
    return found


def own_files(worktree: Worktree, head: Snapshot, settings: Settings, slug: str) -> list[str]:
    """The files that the post covers now, and those that it covered at HEAD and that were since deleted."""
    now, before = (find_subject(snapshot, settings, slug) for snapshot in (worktree, head))
    gone = [path for path in (before.hashes if before else ()) if not worktree.has(path)]
    return sorted({*(now.hashes if now else ()), *gone})


def save_edits(repo: Repo, settings: Settings, slug: str) -> bool:
    """Commit the user's uncommitted edits to a post, on their own. False if there were none."""
    edited = own_files(Worktree(repo), snapshot_at(repo), settings, slug)
    return commit_edits(repo, edited, Message(f"Edit {slug}", "edit", slug))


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
    worktree, path = Worktree(repo), settings.entry_path(slug)
    entry, working = entries_to_change(worktree, settings, [slug])[slug], read_entry(worktree, settings, slug)
    if working and working.id == entry.id and working.approval not in (None, entry.approval):
        # Committing it would approve, and overwriting it would lose it.
        raise BadInput(
            "it holds an approval that is not committed",
            file=path,
            fix=f"Commit it with `git commit`, or drop it: git restore -SW -- {text.argument(path)}",
        )
    return commit_files(repo, {path: encode(change(entry)), **(also or {})}, message)
