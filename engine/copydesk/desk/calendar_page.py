"""A month of what went out and what is due, in the workspace's time zone."""

from calendar import Calendar
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta

from flask import Response

from copydesk.approval.entry import PAGE
from copydesk.desk.render import Missing, page
from copydesk.history.calendar import CalendarEvent, calendar_of
from copydesk.util import clock
from copydesk.workspace import Workspace

IN_A_DAY = 4  # posts, before the rest are folded


def calendar_page(blog: Workspace, query: Mapping[str, str]) -> Response:
    zone, channel = blog.settings.zone, query.get("channel", "")
    today = clock.now().astimezone(zone).date()
    try:
        month = date.fromisoformat(f"{query.get('month') or today.strftime('%Y-%m')}-01")
        before, after = month - timedelta(days=1), month + timedelta(days=31)
        days = list(Calendar().itermonthdates(month.year, month.month))
    except (ValueError, OverflowError):
        raise Missing("that is no month", fix=f"Give one such as {today:%Y-%m}.") from None
    events = calendar_of(blog.settings, blog.standings(), everything=True)
    blog.repo.cache.save()
    by_day: dict[date | None, dict[str, list[CalendarEvent]]] = defaultdict(dict)
    for event in events:
        if channel in ("", event.channel):
            by_day[event.at and event.at.astimezone(zone).date()].setdefault(event.slug, []).append(event)
    return page(
        "calendar.html",
        200,
        settings=blog.settings,
        today=today,
        month=month,
        before=before,
        after=after,
        days={day: by_day[day] for day in days},
        undated=by_day[None],
        channel=channel,
        channels=dict.fromkeys([PAGE, *blog.settings.active_channels, *(one.channel for one in events)]),
        most=IN_A_DAY,
    )
