"""`copydesk diff`."""

import click

from copydesk.history.file_diff import changes_between
from copydesk.history.revisions import PostHistory
from copydesk.util.text import command, one_line
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import slug_argument
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.output import next_step, say


@click.command()
@slug_argument
@click.argument("old", required=False, metavar="[REV")
@click.argument("new", required=False, metavar="[REV]]")
@branch_option
def diff(slug: str, old: str | None, new: str | None, branch_name: str | None) -> None:
    """Show word by word how a post, its share texts and its images changed.

    With no REV it compares the approved bytes with the present ones, and shows the whole of a post that
    was never approved. With one, it compares that with the present bytes.

    A REV is a number from `copydesk log`, a Git revision, `checked`, `approved` or `published`.
    """
    blog, branch = workspace_on(branch_name)
    ledger = blog.ledger()
    state = blog.standings([slug], ledger)[0]
    if state.subject and state.subject.problem and new is None:
        raise state.subject.problem
    history = PostHistory(blog.repo, blog.settings, state, ledger, branch)
    is_new = old is None and state.subject and not history.was_approved
    before, after = (history.nothing, history.present) if is_new else history.pair(old, new)
    changes = changes_between(blog.repo, blog.settings, before, after)
    say(f"{one_line(state.slug)}: from {before.label} to {after.label}", bold=True)
    if not changes:
        say("\nNo change: the bytes are the same.")
    show_changes(changes)
    step, flags = blog.status([state.slug])[0].next, branch.flag if branch else ""
    is_this = step == command("diff", state.slug, flags=flags)
    next_step(command("log", state.slug, flags=flags) if is_this or not step else step)
