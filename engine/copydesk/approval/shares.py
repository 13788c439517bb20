"""The shares that an approval names, and when each is due."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from copydesk.approval.entry import PAGE, Approval
from copydesk.config import LINKEDIN, Settings
from copydesk.ledger.progress import Progress, Share, progress_of
from copydesk.ledger.record import Page, Record
from copydesk.posts.post import Post
from copydesk.util import clock


class ShareChoice(NamedTuple):
    """The fields of an approval that say where and when the post goes."""

    audience: str | None = None
    shares: tuple[Share, ...] = ()
    left_out: tuple[str, ...] = ()
    times: dict[str, datetime] = {}  # noqa: RUF012


def choice_in(approval: Approval) -> ShareChoice:
    return ShareChoice(approval.audience, approval.shares, approval.left_out, approval.times)


def approved_shares(approval: Approval | ShareChoice | None) -> list[Share]:
    """LinkedIn's first share is stored as `audience`, and the others under `shares`."""
    if approval is None:
        return []
    return [*([Share(LINKEDIN, LINKEDIN, approval.audience)] if approval.audience else []), *approval.shares]


def due_shares(approval: Approval, record: Record) -> list[Progress]:
    """Those for which the approver and the publisher mean the same channel and account."""
    page = record.page
    due = (share for share in approved_shares(approval) if page and _is_due(share, page))
    return [progress_of(record, share) for share in due]


def is_served(settings: Settings, share: Share) -> bool:
    """Whether these settings still send to the account that the approval names."""
    channel = settings.active_channels.get(share.channel)
    return channel is not None and (channel.kind, channel.audience) == (share.kind, share.account)


def page_time(post: Post, times: Mapping[str, datetime]) -> datetime | None:
    """The later of the post's own date and its scheduled time."""
    return max(filter(None, [post.due, times.get(PAGE)]), default=None)


def share_time(
    settings: Settings, approval: Approval, progress: Progress, page_due: datetime | None = None
) -> datetime | None:
    """Its scheduled time or, for a first share, the channel's delay after the page was first seen live."""
    share, channel = progress.share, settings.channels.get(progress.share.channel)
    if share.name in approval.times:
        return approval.times[share.name]
    live = next((event.at for event in progress.record.events if event.what == "verified"), page_due)
    return live + channel.delay if live and channel and channel.delay and share.number == 1 else None


def waits_until(settings: Settings, approval: Approval, progress: Progress) -> datetime | None:
    """The time ahead at which a share that has not begun may go."""
    when = None if progress.possibly_posted(0) else share_time(settings, approval, progress)
    return when if when and when > clock.now() else None


def _is_due(share: Share, page: Page) -> bool:
    return share.account == page.audience if share.is_version_1 else share.name not in page.skipped
