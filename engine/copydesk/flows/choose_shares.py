"""The shares that a new approval names: those that the post is meant to get, and that have what they need."""

from collections.abc import Collection

from copydesk import config
from copydesk.approval.shares import ShareChoice, approved_shares
from copydesk.approval.status import PostState
from copydesk.channels.wanted_shares import first_shares, takes_text, wanted_shares
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.ledger.progress import Share, progress_of
from copydesk.repo.git import Repo
from copydesk.util.text import command


def choose_shares(
    repo: Repo, settings: Settings, state: PostState, named: Collection[str] = ()
) -> ShareChoice:
    """`named` are the channels that a person asked for."""
    for name in named:
        _require_ready(settings, state, name)
    wanted = wanted_shares(repo, settings, state, named)
    chosen = [share for share in wanted.shares if _has_what_it_needs(settings, state, share)]
    audience = next((share.account for share in chosen if share.is_version_1), None)
    others = sorted((share for share in chosen if not share.is_version_1), key=lambda share: share.name)
    return ShareChoice(audience, tuple(others), wanted.left_out, wanted.times)


def share_command(slug: str, channel: str) -> str:
    return command("share", slug, flags=f"--channel {channel}")


def _has_what_it_needs(settings: Settings, state: PostState, share: Share) -> bool:
    if not (state.subject and state.subject.post and state.subject.post.share):
        return False
    has_text = settings.share_path(state.slug, share.channel, share.number) in state.hashes
    # A thread that has begun goes on from the parts on record.
    return has_text or bool(progress_of(state.record, share).parts) or not takes_text(share)


def without_new_shares(state: PostState, choice: ShareChoice) -> ShareChoice:
    """Only the shares that have begun. Later approvals keep to that, until a channel is named."""
    begun = [one for one in approved_shares(choice) if progress_of(state.record, one).possibly_posted(0)]
    if not any(share.is_version_1 for share in begun):
        choice = choice._replace(audience=None, left_out=(config.LINKEDIN,))
    return choice._replace(shares=tuple(share for share in choice.shares if share in begun))


def first_share(settings: Settings, state: PostState, name: str) -> Share:
    """The first share on a channel that a person named, if the post can have one there."""
    share = first_shares(settings).get(name)
    if share is None:
        known = ", ".join(settings.active_channels) or "none"
        raise BadInput(
            f"no channel `{name}` is on", file=config.FILE, fix=f"The channels that are on: {known}"
        )
    if state.subject and state.subject.post and not state.subject.post.share:
        raise Held("the post says `share: false`", file=state.subject.path, fix="Remove that line first.")
    return share


def _require_ready(settings: Settings, state: PostState, name: str) -> None:
    if not _has_what_it_needs(settings, state, first_share(settings, state, name)):
        raise Held(
            f"there is no {settings.share_path(state.slug, name)}", fix=share_command(state.slug, name)
        )
