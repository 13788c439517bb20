"""What a branch's history remembers of a post: the versions that were approved, and a withdrawal."""

from collections.abc import Iterator

from copydesk.approval.entry import Approval, Entry, entry_slug
from copydesk.approval.manifest import entry_versions
from copydesk.approval.signing import approvers_in, trusted_entry
from copydesk.approval.subject import Subject, find_subject
from copydesk.config import Settings
from copydesk.posts.paths import slug_of
from copydesk.repo import history
from copydesk.repo.snapshot import BlobSnapshot, Committed


def approved_versions(tip: Committed, settings: Settings, slug: str) -> Iterator[tuple[Committed, Subject]]:
    """Each version that had an approval, with a commit that holds it. The newest comes first."""
    entries = entry_versions(tip.repo, settings.entry_path(slug), filter(None, [tip.commit]))
    approvals = [entry.approval.files for _, entry in entries if entry.approval]
    paths = {path for files in approvals for path in files}
    commits = (
        [Committed(tip.repo, one.id) for one in history.log(tip.repo, paths, tip.commit or "")]
        if paths
        else []
    )
    for files in {tuple(files.items()): files for files in approvals}.values():
        own = [path for path in files if slug_of(settings, path) == slug]
        alike = (one for one in commits if all(one.has(p) and one.sha256(p) == files[p] for p in own))
        found = [(one, subject) for one in alike if (subject := find_subject(one, settings, slug))]
        # Without an exact match, as after a squash, the same text is the nearest that history has.
        yield from sorted(found, key=lambda version: version[1].hashes != files)[:1]


def committed_versions(
    tip: Committed, settings: Settings, subject: Subject
) -> Iterator[tuple[Committed, Approval | None]]:
    """The commits that changed a post's files, newest first, each with any approval that its text had."""
    entries = entry_versions(tip.repo, settings.entry_path(subject.slug), filter(None, [tip.commit]))
    approvals = {
        entry.approval.files.get(subject.path): entry.approval for _, entry in entries if entry.approval
    }
    for commit in history.log(tip.repo, subject.hashes, tip.commit or "HEAD"):
        if (files := Committed(tip.repo, commit.id)).has(subject.path):
            yield files, approvals.get(files.sha256(subject.path))


def deleted_withdrawals(tip: Committed, settings: Settings, decided: dict[str, Entry]) -> dict[str, Entry]:
    """By slug, each entry whose last decision was a withdrawal, and which has since been removed or emptied.

    `decided` holds the entries that have a decision now. Absence alone never counts as a withdrawal, since a
    rewound branch looks just the same.
    """
    if tip.commit is None:
        return {}
    approvers = approvers_in(tip, settings)
    found: dict[str, Entry] = {}
    settled = {entry.id for entry in decided.values()}
    for path, blob in history.versions(tip.repo, settings.on_desk("manifest"), [tip.commit]):
        if (slug := entry_slug(settings, path)) and slug not in decided:
            entry, _ = trusted_entry(BlobSnapshot(tip.repo, {path: blob}), settings, slug, approvers)
            if entry and (entry.approval or entry.withdrawal) and entry.id not in settled:
                settled.add(entry.id)
                if entry.withdrawal:
                    found.setdefault(slug, entry)
    return found
