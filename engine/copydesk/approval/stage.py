"""The stage of a post: derived every time, and never stored."""

from collections.abc import Mapping
from enum import StrEnum

from copydesk.approval.entry import Approval, Entry
from copydesk.approval.shares import due_shares
from copydesk.ledger.record import Record, unsettled


class Stage(StrEnum):
    BRIEFED = "briefed"
    DRAFTED = "drafted"
    REJECTED = "rejected"
    CHECKED = "checked"
    APPROVED = "approved"
    BLOG_ONLY = "blog-only"
    UNCONFIRMED = "unconfirmed"
    COMMENT_OWED = "comment-owed"
    PUBLISHED = "published"


UNAPPROVED = frozenset({Stage.BRIEFED, Stage.DRAFTED, Stage.REJECTED, Stage.CHECKED})


def stage_of(hashes: Mapping[str, str], entry: Entry | None = None, record: Record | None = None) -> Stage:
    """The stage of the files with these hashes (none, for a brief), given their entry and ledger record."""
    if record and unsettled(record):
        return Stage.UNCONFIRMED
    if not hashes:
        # A post that was approved or withdrawn and then deleted also has no files, but is not a brief.
        return Stage.DRAFTED if entry and (entry.approval or entry.withdrawal) else Stage.BRIEFED
    approval = matching_approval(hashes, entry)
    if approval is None:
        verdict = entry.check.verdict if entry and entry.check and entry.check.files == hashes else "failed"
        return {"rejected": Stage.REJECTED, "passed": Stage.CHECKED, "failed": Stage.DRAFTED}[verdict]
    if approval.adopted:
        return Stage.PUBLISHED
    if record is None or record.page is None or record.page.files != hashes:
        return Stage.APPROVED
    unfinished = [share for share in due_shares(approval, record) if not share.is_done]
    if not record.page.verified or not all(share.is_visible for share in unfinished):
        return Stage.BLOG_ONLY
    if unfinished:
        return Stage.COMMENT_OWED
    return Stage.PUBLISHED


def matching_approval(hashes: Mapping[str, str], entry: Entry | None) -> Approval | None:
    """The approval of exactly these bytes."""
    return entry.approval if entry and entry.approval and entry.approval.files == hashes else None


def differences(hashes: Mapping[str, str], approved: Mapping[str, str]) -> dict[str, str]:
    """Each file that is not as approved, with what happened to it."""
    return {
        path: "added" if path not in approved else "removed" if path not in hashes else "changed"
        for path in sorted({*hashes, *approved})
        if hashes.get(path) != approved.get(path)
    }
