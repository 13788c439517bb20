"""`copydesk share`."""

import click

from copydesk.approval.whom_to_ask import approval_step
from copydesk.channels.wanted_shares import takes_text
from copydesk.flows.draft.drafter import write_texts
from copydesk.flows.schedule import request_share
from copydesk.ledger.progress import part_name
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, progress, say


@click.command()
@slug_argument
@click.option("--channel", metavar="NAME", required=True, help="Where to share it.")
def share(slug: str, channel: str) -> None:
    """Start one more share of a post, however old. It goes once you approve it."""
    blog = Workspace()
    (state,) = blog.standings([slug], blog.ledger(fetch=True))
    asked = request_share(blog.repo, blog.settings, state, channel.lower())
    with progress() as tell:
        written = write_texts(blog.repo, blog.settings, state.slug, [asked], tell)
    if written.error:
        raise written.error
    say(f"Started {part_name(asked, 0)} of {one_line(state.slug)}. Nothing is sent until you approve it.")
    for note in written.notes:
        say(f"  {note}")
    approve = approval_step(blog.repo, blog.settings, state.slug)
    path = blog.settings.share_path(state.slug, asked.channel, asked.number)
    if not takes_text(asked):
        next_step(approve)
    else:
        verb = "edit" if (blog.root / path).exists() else "write"
        next_step(f"{verb} {one_line(path)}, then run `{approve}`")
