"""Each share of a post, as `status` and `publish` report it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from copydesk.approval.shares import approved_shares, due_shares
from copydesk.approval.status import PostState
from copydesk.channels.registry import kind_named, share_link
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share, ShareState, shares_on_record


@dataclass(frozen=True, slots=True)
class ShareStatus:
    channel: str
    state: ShareState
    url: str | None
    is_rehearsal: ClassVar[bool] = False  # not a field, since the fields are the keys of `--json`


class RehearsalStatus(ShareStatus):
    is_rehearsal = True


def network_name(share: Share) -> str:
    """A kind that serves many networks has no proper name, and then the channel's own says more."""
    with suppress(BadInput):  # its plug-in may have gone since
        if not (title := kind_named(share.kind).title).startswith("the "):
            return title
    return share.channel


def share_statuses(state: PostState) -> list[ShareStatus]:
    """Those that its approval names, then any other that may have gone out."""
    named = approved_shares(state.approval)
    if state.approval and state.record and state.record.page:
        # Once the blog is public, a rehearsal that the publisher passes over waits for nothing.
        due = [progress.share for progress in due_shares(state.approval, state.record)]
        named = [share for share in named if share in due or not share.is_rehearsal]
    return [
        (RehearsalStatus if progress.share.is_rehearsal else ShareStatus)(
            progress.share.channel, progress.state, share_link(progress)
        )
        for progress in shares_on_record(state.record, named)
        if progress.share in named or progress.possibly_posted(0)
    ]
