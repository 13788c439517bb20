"""`copydesk log`."""

from datetime import tzinfo

import click

from copydesk.history.revisions import PostHistory
from copydesk.history.timeline import TimelineEvent, timeline_of
from copydesk.repo.history import is_shallow
from copydesk.util import clock
from copydesk.util.text import command, one_line
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import json_option, slug_argument
from copydesk_cli.render.output import next_step, say, say_json, warn

_COLOURS = {"revision": "cyan", "approval": "green", "verified": "green", "withdrawal": "red", "doubt": "red"}


@click.command()
@slug_argument
@click.option("--fetch", is_flag=True, help="Read the remote's ledger first.")
@branch_option
@json_option
def log(slug: str, fetch: bool, branch_name: str | None, as_json: bool) -> None:
    """Tell a post's story: its revisions, checks, notes, approvals, page and shares."""
    blog, branch = workspace_on(branch_name)
    ledger = blog.ledger(fetch=fetch)
    history = PostHistory(blog.repo, blog.settings, blog.standings([slug], ledger)[0], ledger, branch)
    events, row = timeline_of(history), blog.status([history.slug])[0]
    if is_shallow(blog.repo):
        warn("this clone is shallow, so earlier revisions may be missing; run `git fetch --unshallow`")
    is_gone = history.revisions and not history.state.subject and row.stage != "unconfirmed"
    stage = None if is_gone else row.stage
    if as_json:
        facts = {"slug": row.slug, "title": row.title, "stage": stage, "uncommitted": history.uncommitted}
        say_json({**facts, "events": events})
        return
    say(one_line(f"{row.title} ({row.slug})" if row.title else row.slug) + "\n", bold=True)
    for event in events:
        _show(event, blog.settings.zone)
    if history.uncommitted:
        say("There are edits that are not committed yet.", colour="yellow")
    say(f"\nNow {stage}: {one_line(row.reason)}" if stage else "\nThe post is no longer in the repository.")
    diff = command("diff", row.slug, flags=branch.flag if branch else "")
    next_step(row.next if stage and row.next else f"compare two revisions with `{diff} REV REV`")


def _show(event: TimelineEvent, zone: tzinfo) -> None:
    when = clock.format_time(event.at.astimezone(zone))
    is_revision = event.kind == "revision"
    headline = f"Revision {event.revision}: {event.summary}" if is_revision else event.summary
    colour = "red" if event.outcome in ("unknown", "refused") else _COLOURS.get(event.kind)
    say(f"{when}  {one_line(headline)}", colour=colour, bold=is_revision)
    details = [
        ", ".join(filter(None, [event.credit, event.commit and f"commit {event.commit[:12]}"])),
        *(f"{'because of' if is_revision else 'found'} {finding}" for finding in event.findings),
        *(f"{digest[:12]}  {path}" for path, digest in event.files.items() if not is_revision),
        *event.notes,
        event.url,
    ]
    for detail in filter(None, details):
        say(" " * (len(when) + 4) + " ".join(detail.splitlines()))
