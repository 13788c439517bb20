"""`copydesk reconcile`."""

import sys

import click

from copydesk.channels.linkedin.urns import post_url
from copydesk.flows import reconcile as flow
from copydesk.flows.reconcile import OpenAttempts
from copydesk.repo.local_target import publishing_remote
from copydesk.util import clock
from copydesk.util.text import command, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import indented, next_step, say


@click.command()
@slug_argument
@click.option("--posted", metavar="URL", help="It is on LinkedIn. Give the share's link.")
@click.option("--not-posted", is_flag=True, help="You looked, and it is not there. It will be sent again.")
@click.option("--force", is_flag=True, help="With --not-posted: the publisher that made the attempt is dead.")
def reconcile(slug: str, posted: str | None, not_posted: bool, force: bool) -> None:
    """Settle a share or comment whose outcome is unknown.

    With no option, say what was attempted and where to look. A company Page is looked up.
    """
    if (posted is not None and not_posted) or (force and not not_posted):
        raise click.UsageError("give either --posted URL, or --not-posted with or without --force")
    blog = Workspace()
    ledger = flow.open_ledger(publishing_remote(blog.repo, blog.settings))
    (state,) = blog.standings([slug], ledger.view)
    by = blog.repo.setting("user.name") or "a person"
    if posted is not None:
        steps = flow.mark_posted(ledger, blog.settings, state, posted, by)
        say(f"Recorded the {' and the '.join(steps)} as posted.")
    elif not_posted:
        steps = flow.mark_not_posted(ledger, state, by, force=force)
        say(f"Recorded the {' and the '.join(steps)} as not posted.")
    else:
        inquiry = flow.inquire(ledger, blog.settings, state)
        if inquiry.attempts:
            _show(state.slug, inquiry)
            sys.exit(1)
        found = inquiry.found
        say(f"Found it on the Page, and recorded it: {found}" if found else "Nothing is in doubt.")
    if state.subject is None:
        next_step("copydesk publish")
        return
    (row,) = blog.status([state.slug])
    if posted is not None and row.stage == "comment-owed":
        say("If you have added its comment by hand as well, run the same command again.")
    say(f"{one_line(row.slug)}: {row.stage}", bold=True)
    next_step(row.next or "copydesk status")


def _show(slug: str, inquiry: OpenAttempts) -> None:
    for attempt, outcome in inquiry.attempts:
        did = "handed out to be pasted" if outcome and outcome.verdict == "offered" else "attempted"
        when = clock.format_time(attempt.at)
        made = f"was {did} at {when}, from the machine {attempt.machine}"
        made = made if attempt.machine else f"may have been made at any time since {when}"
        say(f"A {attempt.step} to {attempt.audience} {made}.", bold=True)
        if outcome is None:
            say(f"  No outcome was recorded. Its deadline: {attempt.deadline:%H:%M:%S} UTC.")
        elif outcome.detail:
            say(f"  Outcome: {outcome.detail}")
        if outcome and outcome.urn:
            say(f"  LinkedIn named an earlier post, which may be this one: {post_url(outcome.urn)}")
        if attempt.text:
            say(indented(attempt.text, 4))
    for note in inquiry.notes:
        say(note)
    say(f"\nLook for it here: {inquiry.where}")
    if len({attempt.step for attempt, _ in inquiry.attempts}) > 1:
        say("--posted settles both. If the share is there without its comment, first add that by hand.")
    next_step(
        f"if it is there:      {command('reconcile', slug, flags='--posted URL')}\n"
        f"      if it surely is not: {command('reconcile', slug, flags='--not-posted')}\n"
        "      URL is the share's link, also for a comment. A wrong --not-posted posts it twice."
    )
