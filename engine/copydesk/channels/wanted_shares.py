"""Which shares a post is meant to get. A new channel, or a typo fix, never sends an old post."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from copydesk.approval.entry import Approval, Pending
from copydesk.approval.manifest import entry_history
from copydesk.approval.signing import trusted_entry
from copydesk.approval.status import PostState
from copydesk.channels.registry import kind_named
from copydesk.config import LINKEDIN, Settings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share, progress_of
from copydesk.ledger.store import last_known
from copydesk.posts.post import Post
from copydesk.repo import history
from copydesk.repo.git import Repo
from copydesk.repo.remote import named_or_origin
from copydesk.repo.snapshot import Snapshot


class Wanted(NamedTuple):
    shares: list[Share]  # whether or not each has its text
    fresh: list[Share]  # those that no approval has decided on, for which a text may be written
    left_out: tuple[str, ...]
    times: dict[str, datetime]


def first_shares(settings: Settings) -> dict[str, Share]:
    """The first share on each channel that is on."""
    return {name: Share(name, one.kind, one.audience) for name, one in settings.active_channels.items()}


def wanted_shares(repo: Repo, settings: Settings, state: PostState, named: Collection[str] = ()) -> Wanted:
    """`named` are the channels that a person asked for. They replace the set, but for what has begun."""
    entry, firsts = state.entry, first_shares(settings)
    earlier, is_new = _earlier_approval(repo, settings, state)
    pending = (entry and entry.pending) or Pending()

    def has_begun(share: Share) -> bool:
        return bool(progress_of(state.record, share).possibly_posted(0))

    wanted = [*(earlier.shares if earlier else ()), *pending.shares]
    if named:
        wanted = [share for share in wanted if share.channel in named or has_begun(share)]
    wanted += (firsts[name] for name in named or (firsts if is_new else ()))

    # LinkedIn's first share is worked out anew each time. A post from before Copydesk has one only if asked.
    first, asked = firsts.get(LINKEDIN), any(share.is_version_1 for share in wanted)
    left_out = (LINKEDIN,) if named else earlier.left_out if earlier else ()
    is_adopted = entry and entry.never_share and not (earlier and earlier.audience)
    wanted = [share for share in wanted if not share.is_version_1]
    if first and (asked or not (left_out or is_adopted) or (named and has_begun(first))):
        wanted, left_out = [first, *wanted], ()

    shares = list({share.name: share for share in wanted}.values())
    fresh = [share for share in shares if is_new or share.name in (one.name for one in pending.shares)]
    return Wanted(shares, fresh, left_out, {**(earlier.times if earlier else {}), **pending.times})


def shares_to_come(snapshot: Snapshot, settings: Settings, post: Post) -> list[Share]:
    """Those that approving the post would still send, once `advance` has written the texts that it may."""
    if not post.share and not post.problem:
        return []
    repo, record = snapshot.repo, None
    entry, _ = trusted_entry(snapshot, settings, post.slug, None)
    if entry and (entry.approval or entry.withdrawal):
        record = last_known(named_or_origin(repo, settings.remote), repo).record(entry.id)
    wanted = wanted_shares(repo, settings, PostState(post.slug, None, entry, record))

    def is_coming(share: Share) -> bool:
        path = settings.share_path(post.slug, share.channel, share.number)
        if snapshot.has(path) or not takes_text(share):
            return True
        return share in wanted.fresh and not _was_deleted(repo, path)

    return [s for s in wanted.shares if not progress_of(record, s).possibly_posted(0) and is_coming(s)]


def takes_text(share: Share) -> bool:
    """False for an article, and for an unknown kind, which is the check's to report."""
    try:
        return kind_named(share.kind).takes == "text"
    except BadInput:
        return False


def _was_deleted(repo: Repo, path: str) -> bool:
    """Deleting a text is how a person says "not on this channel"."""
    head = repo.resolve("HEAD")
    return bool(head and history.versions(repo, path, [head]))


def _earlier_approval(repo: Repo, settings: Settings, state: PostState) -> tuple[Approval | None, bool]:
    """The latest approval, also from before a withdrawal; and whether the post was never decided on."""
    entry = state.entry
    if entry and entry.approval:
        return entry.approval, False
    is_known = bool(entry and (entry.withdrawal or entry.never_share)) or bool(state.record)
    # With only LinkedIn, a new post's history would change nothing.
    past = entry_history(repo, settings, state.slug) if settings.channels or is_known else []
    earlier = next((one.approval for one in past if one.approval), None)
    return earlier, not (is_known or earlier or any(one.withdrawal for one in past))
