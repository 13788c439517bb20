"""`copydesk calendar`."""

import click

from copydesk.history.calendar import as_icalendar, calendar_of
from copydesk.util import clock
from copydesk.util.streams import write_out
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import next_step, say, say_json

COLOURS = {"live": "green", "sent": "green", "waiting": "cyan", "unapproved": "yellow"}


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also what went out over two weeks ago.")
@click.option("--fetch", is_flag=True, help="Read the remote's ledger first.")
@click.option("--ics", is_flag=True, help="Print it as an iCalendar file.")
@json_option
def calendar(everything: bool, fetch: bool, ics: bool, as_json: bool) -> None:
    """List what goes out when, on the site and on each channel."""
    if ics and as_json:
        raise click.UsageError("give either --ics or --json")
    blog = Workspace()
    events = calendar_of(blog.settings, blog.standings((), blog.ledger(fetch=fetch)), everything=everything)
    blog.repo.cache.save()
    if ics:
        write_out(as_icalendar(events))
        return
    if as_json:
        say_json({"events": events})
        return
    rows = [
        (
            clock.format_time(event.at.astimezone(blog.settings.zone)) if event.at else "next publish",
            event.channel + f" ({event.number})" * (event.number > 1),
        )
        for event in events
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for event, (when, where) in zip(events, rows, strict=True):
        line = f"  {when:{widths[0]}}  {where:{widths[1]}}  {one_line(event.slug)}"
        say(line, label=f"{event.state:10}", colour=COLOURS.get(event.state, "red"))
    if not events:
        say("Nothing is planned, and nothing went out lately.")
    next_step("copydesk status")
