"""Each share of a post, as `status` and `publish` report it."""

from dataclasses import dataclass

from copydesk.approval.shares import approved_shares
from copydesk.approval.status import PostState
from copydesk.channels.registry import share_link
from copydesk.ledger.progress import ShareState, shares_on_record


@dataclass(frozen=True, slots=True)
class ShareStatus:
    channel: str
    state: ShareState
    url: str | None


def share_statuses(state: PostState) -> list[ShareStatus]:
    """Those that its approval names, then any other that may have gone out."""
    named = approved_shares(state.approval)
    return [
        ShareStatus(progress.share.channel, progress.state, share_link(progress))
        for progress in shares_on_record(state.record, named)
        if progress.share in named or progress.possibly_posted(0)
    ]
