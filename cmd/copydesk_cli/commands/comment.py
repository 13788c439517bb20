"""`copydesk comment`."""

import click

from copydesk.approval.stage import Stage
from copydesk.flows.comment import add_note
from copydesk.util.text import command, one_line
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say, warn


@click.command()
@slug_argument
@click.argument("text")
@click.option("--quote", default="", metavar="WORDS", help="The words of the post that the note is about.")
@click.option("--changes", is_flag=True, help="Ask for changes: no approval until the note is resolved.")
@branch_option
def comment(slug: str, text: str, quote: str, changes: bool, branch_name: str | None) -> None:
    """Commit a review note on a post. Notes are never published.

    With --branch, the note is pushed to that branch, and your own files stay as they are.
    """
    blog, branch = workspace_on(branch_name)
    (slug,) = blog.slugs([slug])
    state = blog.standings([slug])[0]
    note = add_note(blog.repo, blog.settings, slug, text, quote=quote, changes=changes, branch=branch)
    done = f"Pushed to {one_line(branch.name)}:" if branch else "Committed"
    say(f"{done} {'a request for changes' if changes else 'a note'} on {one_line(slug)}, as {note.id}.")
    if changes and state.approval and state.stage is Stage.APPROVED:
        warn("it is approved already; once this note is pushed, that text is held until it is resolved")
    elif changes and state.approval:
        warn(f"it is live already, and stays so; to take it down: {command('withdraw', slug)}")
    if branch:
        next_step(f"its writer gets it with `git pull`; see `{command('log', slug, flags=branch.flag)}`")
    else:
        next_step(f"push it for others to see; `{command('log', slug)}` lists the notes")
