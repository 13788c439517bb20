"""`schedule` and `share`: changing when a post goes out, and asking for one more share of it."""

import re
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.entry import PAGE, Entry, Pending
from copydesk.approval.gate.embargo import unheld_approval, unheld_page
from copydesk.approval.manifest import commit_entry, entry_to_change
from copydesk.approval.shares import approved_shares, is_served
from copydesk.approval.signing import committed_approvers, signed
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.approval.superseded import decision_time, known_decisions
from copydesk.approval.whom_to_ask import needs_review
from copydesk.channels.wanted_shares import wanted_shares
from copydesk.config import Settings
from copydesk.config.values import parse_duration
from copydesk.errors import BadInput, Held
from copydesk.flows.choose_shares import first_share, share_command
from copydesk.ledger.progress import Share, part_name, progress_of, reconcile_command, shares_on_record
from copydesk.posts.dates import parse_date
from copydesk.posts.post import Post
from copydesk.repo.commits import Message, identity, require_ready
from copydesk.repo.git import Repo
from copydesk.util import clock
from copydesk.util.text import command, one_line

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_EXAMPLES = 'Give a time such as "2027-03-01 09:00", "tomorrow 9am", "friday 14:30", "+2h" or "now".'


class Scheduled(NamedTuple):
    what: str  # in words
    is_approved: bool  # if not, the time waits for the next approval
    caveat: str | None  # why it will not go at just that time
    unheld: Held | None  # why the gate will refuse it


def parse_time(written: str, zone: tzinfo) -> datetime:
    """A time with no offset is in the workspace's zone."""
    words, now = " ".join(written.lower().split()), clock.now().astimezone(zone)
    day, _, hour = words.replace(" at ", " ").partition(" ")
    try:
        if words == "now":
            return now
        if words.startswith(("+", "in ")):
            return (clock.now() + parse_duration(re.sub(r"^(\+|in )", "", words))).astimezone(zone)
        if (ahead := _days_until(day, now)) is None:
            moment = parse_date(written, zone)
        elif hour:
            moment = parse_date(f"{now.date() + timedelta(days=ahead)} {hour}", zone)
        else:
            raise ValueError("has no time of day")
    except ValueError as error:
        raise BadInput(f"`{one_line(written)}` {error}", fix=_EXAMPLES) from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        cause = f"the clocks change at {moment:%Y-%m-%d %H:%M} in {zone}, so that is not one moment"
        raise BadInput(cause, fix=f"Add the offset, as in {moment.isoformat(' ', 'minutes')}")
    return moment.replace(microsecond=0)


def _days_until(day: str, now: datetime) -> int | None:
    """A weekday is the next of its name, never today."""
    weekday = next((number for number, name in enumerate(_WEEKDAYS) if day in (name, name[:3])), None)
    return {"today": 0, "tomorrow": 1}.get(day) if weekday is None else (weekday - now.weekday() - 1) % 7 + 1


def schedule(
    repo: Repo, settings: Settings, state: PostState, when: datetime, channel: str | None
) -> Scheduled:
    """An approval of the present bytes is signed again with the time in it, and with no new check."""
    entry, slug = _entry_of(repo, settings, state), state.slug
    if channel:
        share = _next_share(repo, settings, state, channel)
        key, what = share.name, part_name(share, 0)
        is_approved = share in approved_shares(state.approval)
    else:
        _require_not_live(state, when)
        key, what, is_approved = PAGE, "the page", state.approval is not None
    pending, is_approved = entry.pending or Pending(), is_approved and not needs_review(repo, settings)
    if is_approved and state.approval:
        approvers, times = committed_approvers(repo, settings), {**state.approval.times, key: when}
        at = decision_time(known_decisions(repo, settings, [slug]), entry, approvers, state.record)
        approval = replace(state.approval, by=identity(repo), at=at, times=times, review=None)
        pending = replace(pending, times={name: old for name, old in pending.times.items() if name != key})
        entry = signed(repo, slug, replace(entry, approval=approval), approvers)
    else:
        pending = replace(pending, times={**pending.times, key: when})
    message = Message(f"Schedule {what} of {slug} for {clock.format_time(when)}", "schedule", slug)
    entry = replace(entry, pending=None if pending == Pending() else pending)
    commit_entry(repo, settings, slug, lambda _: entry, message)
    post = state.post
    if channel:  # The page may have been given its time before.
        unheld = unheld_approval(settings, post, state.approval)
    else:
        unheld = unheld_page(settings, post, when) if post else None
    return Scheduled(what, is_approved, _caveat(post, when), unheld)


def _caveat(post: Post | None, when: datetime) -> str | None:
    if post and post.due and post.due > max(when, clock.now()):
        return f"it also waits for the post's own date, {clock.format_time(post.due.astimezone(when.tzinfo))}"
    # By the time of the commit, "now" has passed too.
    has_passed = when < clock.now() - timedelta(minutes=1)
    return "that time has passed, so it goes with the next publish" if has_passed else None


def request_share(repo: Repo, settings: Settings, state: PostState, channel: str) -> Share:
    """Ask for the channel's next share. It counts once an approval has taken it over."""
    entry, first = _entry_of(repo, settings, state), first_share(settings, state, channel)
    pending = entry.pending or Pending()
    if asked := next((share for share in pending.shares if replace(share, number=1) == first), None):
        return asked
    named = [share for share in approved_shares(entry.approval) if is_served(settings, share)]
    # The channel may have had another name when these were attempted.
    earlier = [replace(first, number=one.number) for one in (state.record.attempts if state.record else ())]
    numbers = [0]
    for progress in shares_on_record(state.record, [*named, *earlier]):
        share = progress.share
        if (share.channel, share.kind, share.is_rehearsal) != (channel, first.kind, first.is_rehearsal):
            continue
        if progress.state in ("unknown", "offered"):
            raise Held(f"{part_name(share, 0)} is not settled yet", fix=reconcile_command(state.slug, share))
        if share in named and not progress.is_done:
            fix = command("status", state.slug)
            raise Held(f"{part_name(share, 0)} is approved already, and has not gone out yet", fix=fix)
        numbers += [share.number] if progress.possibly_posted(0) else []
    share = replace(first, number=max(numbers) + 1)
    others = (one for one in pending.shares if one.channel != channel)
    entry = replace(entry, pending=replace(pending, shares=(*others, share)))
    message = Message(f"Ask for {part_name(share, 0)} of {state.slug}", "share", state.slug)
    commit_entry(repo, settings, state.slug, lambda _: entry, message)
    return share


def _entry_of(repo: Repo, settings: Settings, state: PostState) -> Entry:
    require_ready(repo)
    if state.subject is None:
        raise BadInput(f"`{state.slug}` has no draft", fix=command("status", state.slug))
    return entry_to_change(repo, settings, state.slug)


def _require_not_live(state: PostState, when: datetime) -> None:
    if state.approval and state.stage is not Stage.APPROVED and when > clock.now():
        raise Held(
            f"the page of `{state.slug}` is published already",
            fix=f"For a share, add --channel NAME. To take the page down: {command('withdraw', state.slug)}",
        )


def _next_share(repo: Repo, settings: Settings, state: PostState, channel: str) -> Share:
    """The one on this channel that has not begun. A time never adds a channel."""
    first_share(settings, state, channel)
    shares = [*approved_shares(state.approval), *wanted_shares(repo, settings, state).shares]
    own = [share for share in shares if share.channel == channel and is_served(settings, share)]
    if share := next((one for one in own if not progress_of(state.record, one).possibly_posted(0)), None):
        return share
    cause = f"has had its share on {channel}" if own else f"has no share on {channel} to schedule"
    raise Held(f"`{state.slug}` {cause}", fix=f"Start one first: {share_command(state.slug, channel)}")
