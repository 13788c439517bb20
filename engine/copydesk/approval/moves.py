"""Approved posts that were moved by hand, and so have left their entries behind."""

from typing import NamedTuple

from copydesk.approval.copies import is_from_elsewhere, own_path
from copydesk.approval.entry import Approval, entry_slugs
from copydesk.approval.signing import trusted_entry
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.posts.paths import find_posts
from copydesk.repo import history
from copydesk.repo.snapshot import Committed, Snapshot, snapshot_at
from copydesk.search.fingerprint import EDITED, overlap, resembles
from copydesk.util.text import command


class Move(NamedTuple):
    old: str
    new: str

    @property
    def reason(self) -> str:
        return f"`{self.old}` was moved to `{self.new}` without its approval and its record of shares"

    @property
    def command(self) -> str:
        return command("rename", self.old, self.new)

    @property
    def refusal(self) -> Held:
        return Held(
            self.reason,
            fix=f"{self.command}\nIf they are two different posts: {command('withdraw', self.old)}",
        )


def find_moves(
    now: Snapshot, head: Committed, settings: Settings, earlier: Committed | None = None
) -> dict[str, Move]:
    """Each move, under its old slug and its new one. The posts are those of `now`, the entries `head`'s.

    `earlier` is a commit to look in for the old post, since a shallow clone has no history.
    """
    posts, entries = find_posts(now, settings), set(entry_slugs(head, settings))
    gone = {
        slug: approval
        for slug in sorted(entries - set(posts))
        if (approval := _approval(head, settings, slug))
    }
    if not gone:
        return {}
    drafts = {slug: paths[0] for slug, paths in posts.items() if not _is_decided(head, settings, slug)}
    scored = []
    for old, approval in gone.items():
        if path := own_path(settings, old, approval.files):
            before = _last_with(head, earlier, path)
            scores = (
                (_score(before, path, approval, now, new_path), new) for new, new_path in drafts.items()
            )
            scored += [(-score, Move(old, new)) for score, new in scores if score]
    moves: dict[str, Move] = {}
    for _, move in sorted(scored):
        if moves.keys().isdisjoint(move):
            moves |= dict.fromkeys(move, move)
    return moves


def _approval(head: Committed, settings: Settings, slug: str) -> Approval | None:
    entry, _ = trusted_entry(head, settings, slug, None)
    return entry.approval if entry else None


def _is_decided(head: Committed, settings: Settings, slug: str) -> bool:
    entry, _ = trusted_entry(head, settings, slug, None)
    return bool(
        entry and (entry.approval or entry.withdrawal) and not is_from_elsewhere(settings, slug, entry)
    )


def _last_with(head: Committed, earlier: Committed | None, path: str) -> Committed | None:
    """The last commit that had the file."""
    if head.has(path):
        return head
    removals = history.log(head.repo, [path], head.commit or "HEAD")[:1]
    parents = (snapshot_at(head.repo, parent) for commit in removals for parent in commit.parents)
    return next((one for one in (*parents, earlier) if one and one.has(path)), None)


def _score(before: Committed | None, path: str, approval: Approval, now: Snapshot, new_path: str) -> float:
    """How surely the new file is the old one, or 0."""
    if not now.has(new_path):
        return 0
    if before is None:
        return float(now.sha256(new_path) == approval.files[path])
    old, new = fingerprint_at(before, path), fingerprint_at(now, new_path)
    # A draft that was there beside the old post is less likely to be that post.
    is_alike = resembles(old, new, spare_series=before.has(new_path))
    return overlap(old, new) if is_alike or (overlap(old, new) >= EDITED and not before.has(new_path)) else 0
