"""`copydesk resolve`."""

import click

from copydesk.flows.comment import resolve_notes
from copydesk.util.text import command, one_line
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say


@click.command()
@slug_argument
@click.argument("note_id", required=False, metavar="[ID]")
@branch_option
def resolve(slug: str, note_id: str | None, branch_name: str | None) -> None:
    """Mark a review note as dealt with; with no ID, every open note on the post."""
    blog, branch = workspace_on(branch_name)
    (slug,) = blog.slugs([slug])
    notes = resolve_notes(blog.repo, blog.settings, slug, note_id, branch=branch)
    for note in notes:
        say(one_line(f"Resolved {note.id}, by {note.by}: {note.text}"))
    if not notes:
        say("That note is resolved already." if note_id else f"{one_line(slug)} has no open note.")
    elif branch:
        blog, branch = workspace_on(branch_name)
    log = command("log", slug, flags=branch.flag if branch else "")
    next_step(blog.status([slug])[0].next or log)
