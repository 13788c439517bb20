"""`copydesk log`."""

from datetime import tzinfo
from typing import TYPE_CHECKING

import click

from copydesk.util import clock
from copydesk.util.text import command, one_line
from copydesk_cli.options import json_option, slug_argument, workspace
from copydesk_cli.render.output import next_step, say, say_json, warn

if TYPE_CHECKING:
    from copydesk.history.timeline import TimelineEvent

_COLOURS = {"revision": "cyan", "approval": "green", "verified": "green", "withdrawal": "red", "doubt": "red"}


@click.command()
@slug_argument
@click.option("--fetch", is_flag=True, help="Read the remote's ledger first.")
@json_option
def log(slug: str, fetch: bool, as_json: bool) -> None:
    """Tell a post's story: its revisions, checks, approvals, page and share."""
    from copydesk.history.revisions import PostHistory
    from copydesk.history.timeline import timeline_of
    from copydesk.repo.history import is_shallow

    blog = workspace()
    ledger = blog.ledger(fetch=fetch)
    past = PostHistory(blog.repo, blog.settings, blog.standings([slug], ledger)[0], ledger)
    story, row = timeline_of(past), blog.status([past.slug])[0]
    if is_shallow(blog.repo):
        warn("this clone is shallow, so earlier revisions may be missing; run `git fetch --unshallow`")
    is_gone = past.revisions and not past.state.subject and row.stage != "unconfirmed"
    stage = None if is_gone else row.stage
    if as_json:
        facts = {"slug": row.slug, "title": row.title, "stage": stage, "uncommitted": past.uncommitted}
        say_json({**facts, "events": story})
        return
    say(one_line(f"{row.title} ({row.slug})" if row.title else row.slug) + "\n", bold=True)
    for moment in story:
        _show(moment, blog.settings.zone)
    if past.uncommitted:
        say("There are edits that are not committed yet.", colour="yellow")
    say(f"\nNow {stage}: {one_line(row.reason)}" if stage else "\nThe post is no longer in the repository.")
    next_step((stage and row.next) or f"compare two revisions with `{command('diff', row.slug)} REV REV`")


def _show(moment: "TimelineEvent", zone: tzinfo) -> None:
    when = clock.format_time(moment.at.astimezone(zone))
    is_revision = moment.kind == "revision"
    headline = f"Revision {moment.revision}: {moment.summary}" if is_revision else moment.summary
    colour = "red" if moment.outcome in ("unknown", "refused") else _COLOURS.get(moment.kind)
    say(f"{when}  {one_line(headline)}", colour=colour, bold=is_revision)
    details = [
        ", ".join(filter(None, [moment.credit, moment.commit and f"commit {moment.commit[:12]}"])),
        *(f"{'because of' if is_revision else 'found'} {finding}" for finding in moment.findings),
        *(f"{digest[:12]}  {path}" for path, digest in moment.files.items() if not is_revision),
        *moment.notes,
        moment.url,
    ]
    for detail in filter(None, details):
        say(" " * (len(when) + 4) + " ".join(detail.splitlines()))
