"""What approving a post means on each channel, for the terminal and the desk to show."""

from contextlib import suppress
from typing import NamedTuple

from copydesk.approval.shares import ShareChoice, approved_shares, is_served
from copydesk.approval.status import PostState, page_address
from copydesk.channels.connection import channel_errors
from copydesk.channels.content import content_of
from copydesk.channels.registry import channel_of, share_link
from copydesk.channels.wanted_shares import first_shares, takes_text
from copydesk.checks.outdated import outdated_since
from copydesk.config import UNNAMED_AUTHOR, Settings
from copydesk.errors import CopydeskError
from copydesk.flows.choose_shares import share_command
from copydesk.ledger.progress import Progress, Share, progress_of
from copydesk.posts.post import Post
from copydesk.posts.share_texts import expected_url
from copydesk.repo.snapshot import Snapshot
from copydesk.util import clock


class PartPreview(NamedTuple):
    text: str
    size: str  # its length as the network counts it, with the limit


class SharePreview(NamedTuple):
    share: Share
    fate: str  # in words: as whom and when it would go, or what became of it
    parts: tuple[PartPreview, ...] = ()  # those that are still to be sent
    has_cover: bool = False  # whether the cover goes with its first part
    is_wrong: bool = False  # it has gone, and says what the post no longer does


class SkippedChannel(NamedTuple):
    channel: str
    reason: str
    command: str | None  # adds it


class SharePlan(NamedTuple):
    previews: tuple[SharePreview, ...] = ()
    skipped: tuple[SkippedChannel, ...] = ()


def plan_shares(snapshot: Snapshot, settings: Settings, state: PostState, choice: ShareChoice) -> SharePlan:
    post = state.subject.post if state.subject and not state.subject.problem else None
    if post is None:
        return SharePlan()
    chosen = approved_shares(choice)
    places = {(share.channel, share.account) for share in chosen}
    others = [one for one in first_shares(settings).values() if (one.channel, one.account) not in places]
    return SharePlan(
        tuple(_preview(snapshot, settings, state, post, choice, share) for share in chosen),
        tuple(_skipped(settings, state, post, share) for share in others),
    )


def _preview(
    snapshot: Snapshot, settings: Settings, state: PostState, post: Post, choice: ShareChoice, share: Share
) -> SharePreview:
    progress = progress_of(state.record, share)
    if progress.possibly_posted(0):
        rest = progress.parts[len(progress.confirmed) :] if takes_text(share) else ()
        correction = _correction(snapshot, settings, post, progress)
        parts = tuple(PartPreview(part.text, "") for part in rest)
        return SharePreview(share, _outcome(progress) + correction, parts, is_wrong=bool(correction))
    if not is_served(settings, share):
        if share.is_rehearsal:
            return SharePreview(share, "it was approved as a rehearsal, so nothing is sent")
        fate = f"it waits until the settings send there as {share.account} again"
    else:
        fate = f"{_audience(settings, share)}, {_time(settings, choice, share)}"
    parts = text_parts(snapshot, settings, post, share, page_address(settings, state))
    return SharePreview(share, fate, parts, bool(parts) and channel_of(share, settings).uploads_cover)


def text_parts(
    snapshot: Snapshot, settings: Settings, post: Post, share: Share, url: str | None = None
) -> tuple[PartPreview, ...]:
    with suppress(CopydeskError):  # a finding says why there is nothing to show
        channel = channel_of(share, settings)
        content = content_of(snapshot, settings, post, share, url or expected_url(settings, post))
        limit = f" of {channel.limit:,}" if channel.limit else ""
        if channel.takes == "article":
            return (PartPreview(post.title, "the whole post"),)
        with channel_errors(channel):
            texts = channel.texts(content)
            return tuple(PartPreview(one, f"{channel.length(one):,}{limit} characters") for one in texts)
    return ()


def _outcome(progress: Progress) -> str:
    if progress.is_done:
        done = "was rehearsed" if progress.share.is_rehearsal else "has gone"
        return ": ".join(filter(None, [f"no second share, as it {done} already", share_link(progress)]))
    if progress.state == "offered":
        return "handed to you to paste already"
    if progress.confirmed:
        return "begun already, and the rest goes as it was recorded"
    return "it may have gone already, and is not sent again until that is settled"


def _correction(snapshot: Snapshot, settings: Settings, post: Post, progress: Progress) -> str:
    """Judged by the text on record, since its file may have been edited after it went."""
    if not takes_text(progress.share):
        return ""
    attempt = progress.possibly_posted(0)[0]
    sent = "\n".join(part.text for part in progress.parts or [attempt])
    live = [one.sha256 for one in progress.record.events if one.what == "verified" and one.at <= attempt.at]
    if not (lost := outdated_since(sent, "".join(live[-1:]), snapshot, settings, post)):
        return ""
    step = "" if progress.share.is_rehearsal else " Edit or delete it there yourself."
    return f" - it is now wrong: the post no longer has {' or '.join(lost)}.{step}"


def _audience(settings: Settings, share: Share) -> str:
    if share.is_rehearsal:
        return "a rehearsal that nobody else sees"
    account = "" if share.account == UNNAMED_AUTHOR else f", as {share.account}"
    is_pasted = settings.active_channels[share.channel].mode == "paste"
    with suppress(CopydeskError):
        is_pasted = is_pasted or not channel_of(share, settings).can_send
    return f"in public{account}" + ", pasted by you" * is_pasted


def _time(settings: Settings, choice: ShareChoice, share: Share) -> str:
    if (when := choice.times.get(share.name)) and when > clock.now():
        return f"at {clock.format_time(when.astimezone(settings.zone))}, if the page is live by then"
    delay = settings.active_channels[share.channel].delay
    if not delay or when or share.number > 1:
        return "once the page is live"
    minutes, seconds = divmod(delay.seconds, 60)
    amounts = {"d": delay.days, "h": minutes // 60, "m": minutes % 60, "s": seconds}
    return (
        " ".join(f"{amount}{unit}" for unit, amount in amounts.items() if amount) + " after the page is live"
    )


def _skipped(settings: Settings, state: PostState, post: Post, share: Share) -> SkippedChannel:
    path, entry = settings.share_path(state.slug, share.channel), state.entry
    if not post.share:
        return SkippedChannel(share.channel, "the post says `share: false`", None)
    if progress_of(state.record, share).possibly_posted(0):
        reason = "it has had its share there"
    elif entry and entry.never_share:
        reason = "the post was live before Copydesk"
    elif takes_text(share) and path not in state.hashes:
        reason = f"there is no {path}"
    else:
        reason = "it is not among the channels chosen for this post"
    return SkippedChannel(share.channel, reason, share_command(state.slug, share.channel))
