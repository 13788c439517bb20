"""What goes out when: each page and share, past and to come."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from copydesk.approval.entry import PAGE, Pending
from copydesk.approval.shares import approved_shares, is_served, page_time, share_time
from copydesk.approval.status import PostState
from copydesk.channels.registry import share_link
from copydesk.config import Settings
from copydesk.ledger.progress import ShareState, shares_on_record
from copydesk.util import clock

PAST = timedelta(days=14)  # how far back the calendar looks, unless asked for everything
_OVER = ("live", "sent", "rehearsed")


@dataclass(frozen=True)
class CalendarEvent:
    at: datetime | None  # None: with the next `publish`
    slug: str
    title: str
    channel: str  # or `page`
    number: int
    state: ShareState | Literal["live", "unapproved", "rehearsed"]
    url: str | None = None


def calendar_of(settings: Settings, states: Iterable[PostState], *, everything: bool) -> list[CalendarEvent]:
    now = clock.now()
    events = (event for state in states for event in _events(settings, state))
    shown = (e for e in events if everything or e.state not in _OVER or (e.at or now) > now - PAST)
    return sorted(shown, key=lambda event: (event.at or now, event.slug, event.channel != PAGE))


def as_icalendar(events: Iterable[CalendarEvent]) -> bytes:
    """Only what has a time. An event keeps its UID when it moves, so that a subscribed calendar follows."""
    from icalendar import Calendar, Event

    calendar = Calendar(prodid="-//Copydesk//calendar//EN", version="2.0")
    seen: Counter[str] = Counter()
    for event in events:
        if event.at:
            # A live page may have a correction to come.
            name = f"{event.slug}/{event.channel}/{event.number}"
            seen[name] += 1
            entry = Event(uid=f"{name}/{seen[name]}@copydesk")
            entry.add("summary", f"{event.title or event.slug} ({event.channel})")
            entry.add("dtstart", event.at.astimezone(UTC))
            entry.add("dtstamp", clock.now())
            entry.add("description", "\n".join(filter(None, [event.state, event.url])))
            entry.add("status", "TENTATIVE" if event.state == "unapproved" else "CONFIRMED")
            calendar.add_component(entry)
    return bytes(calendar.to_ical())


def _events(settings: Settings, state: PostState) -> Iterator[CalendarEvent]:
    post, record, approval = state.post, state.record, state.approval
    if post is None:
        return
    slug, now, page = state.slug, clock.now(), record.page if record else None
    live = next((event.at for event in (record.events if record else ()) if event.what == "verified"), None)
    due = page_time(post, approval.times) if approval else None
    if page and live:
        yield CalendarEvent(live, slug, post.title, PAGE, 1, "live", page.url)
    if approval and not approval.adopted and not (page and page.verified and page.files == state.hashes):
        yield CalendarEvent(due if due and due > now else None, slug, post.title, PAGE, 1, "waiting")

    named = [share for share in approved_shares(approval) if is_served(settings, share)]
    for progress in shares_on_record(record, named):
        share, begun = progress.share, progress.possibly_posted(0)
        if begun:
            at: datetime | None = begun[0].at
        elif approval and share in named:
            # No share goes before its page, and a delay counts from the page.
            times = (share_time(settings, approval, progress, page_due=max(due or now, now)), due)
            at = max((time for time in times if time and time > now), default=None)
        else:
            continue
        event = CalendarEvent(
            at, slug, post.title, share.channel, share.number, progress.state, share_link(progress)
        )
        yield replace(event, state="rehearsed") if share.is_rehearsal and progress.is_done else event

    # Times that are set, and will count only once the post is approved.
    entry = state.entry
    earlier = entry.approval.times if entry and entry.approval and not approval else {}
    planned = {**earlier, **((entry and entry.pending) or Pending()).times}
    if not approval and not (entry and entry.withdrawal) and (due := page_time(post, planned)):
        planned[PAGE] = due
    for name, at in planned.items():
        channel, _, number = name.partition(".again-")
        if at > now:
            yield CalendarEvent(
                at, slug, post.title, channel, int(number) if number.isdecimal() else 1, "unapproved"
            )
