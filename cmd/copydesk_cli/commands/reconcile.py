"""`copydesk reconcile`."""

import sys

import click

from copydesk.channels.registry import kind_named, link_of
from copydesk.config import LINKEDIN
from copydesk.flows import reconcile as flow
from copydesk.flows.reconcile import OpenShare
from copydesk.ledger.progress import part_name, reconcile_command
from copydesk.ledger.record import outcome_of
from copydesk.repo.local_target import publishing_remote
from copydesk.util import clock
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import indented, next_step, say


@click.command()
@slug_argument
@click.option("--channel", metavar="NAME", help="Which channel. Left out, an answer is about LinkedIn.")
@click.option("--posted", metavar="URL", help="It is there. Give the share's link.")
@click.option("--not-posted", is_flag=True, help="You looked, and it is not there. It will be sent again.")
@click.option("--force", is_flag=True, help="With --not-posted: the publisher that made the attempt is dead.")
def reconcile(slug: str, channel: str | None, posted: str | None, not_posted: bool, force: bool) -> None:
    """Settle a share or comment whose outcome is unknown.

    With no option, say what was attempted and where to look. A network that allows it is asked first.
    """
    if (posted is not None and not_posted) or (force and not not_posted):
        raise click.UsageError("give either --posted URL, or --not-posted with or without --force")
    blog = Workspace()
    ledger = flow.open_ledger(publishing_remote(blog.repo, blog.settings))
    (state,) = blog.standings([slug], ledger.view)
    by = blog.repo.setting("user.name") or "a person"
    name = channel and channel.lower()
    if posted is not None:
        parts = flow.mark_posted(ledger, blog.settings, state, name or LINKEDIN, posted, by)
        say(f"Recorded {' and '.join(parts)} as posted.")
    elif not_posted:
        parts = flow.mark_not_posted(ledger, blog.settings, state, name or LINKEDIN, by, force=force)
        say(f"Recorded {' and '.join(parts)} as not posted.")
    else:
        doubtful = flow.open_shares(blog.settings, state, name)
        shares = [flow.inquire(ledger, blog.settings, one) for one in doubtful]
        for share in shares:
            say(f"Found it, and recorded it: {share.found}") if share.found else _show(state.slug, share)
        if not all(share.found for share in shares):
            sys.exit(1)
        if not shares:
            say("Nothing is in doubt.")
    if state.subject is None:
        next_step("copydesk publish")
        return
    (row,) = blog.status([state.slug])
    if posted is not None and row.stage == "comment-owed" and name in (None, LINKEDIN):
        say("If you have added its comment by hand as well, run the same command again.")
    say(f"{one_line(row.slug)}: {row.stage}", bold=True)
    next_step(row.next or "copydesk status")


def _show(slug: str, inquiry: OpenShare) -> None:
    share = inquiry.progress.share
    for attempt in inquiry.attempts:
        outcome, when = outcome_of(inquiry.progress.record, attempt), clock.format_time(attempt.at)
        did = "handed out to be pasted" if outcome and outcome.verdict == "offered" else "attempted"
        made = f"was {did} at {when}, from the machine {attempt.machine}"
        made = made if attempt.machine else f"may have been made at any time since {when}"
        what = f"A {attempt.step}" if share.is_version_1 else part_name(share, attempt.index).capitalize()
        say(f"{what} to {share.account} {made}.", bold=True)
        if outcome is None:
            say(f"  No outcome was recorded. Its deadline: {attempt.deadline:%H:%M:%S} UTC.")
        elif outcome.detail:
            say(f"  Outcome: {outcome.detail}")
        if outcome and (link := link_of(share.kind, outcome)):
            say(f"  The network named an earlier post, which may be this one: {link}")
        if attempt.text:
            say(indented(attempt.text, 4))
    for note in inquiry.notes:
        say(note)
    say(f"\nLook for it here: {inquiry.where}")
    if (parts := len({attempt.index for attempt in inquiry.attempts})) > 1:
        which = "both" if parts == 2 else "all of them"
        say(f"--posted settles {which}. If only the first is there, first add the rest by hand.")
    link = (
        "the share's link, also for a comment" if share.kind == LINKEDIN else kind_named(share.kind).link_hint
    )
    next_step(
        f"if it is there:      {reconcile_command(slug, share, '--posted URL')}\n"
        f"      if it surely is not: {reconcile_command(slug, share, '--not-posted')}\n"
        f"      URL is {link}. A wrong --not-posted posts it twice."
    )
