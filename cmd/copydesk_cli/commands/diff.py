"""`copydesk diff`."""

import click

from copydesk.history.file_diff import changes_between
from copydesk.history.revisions import PostHistory
from copydesk.util.text import command, decode, one_line
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import slug_argument
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.output import indented, next_step, say


@click.command()
@slug_argument
@click.argument("old", required=False, metavar="[REV")
@click.argument("new", required=False, metavar="[REV]]")
@branch_option
def diff(slug: str, old: str | None, new: str | None, branch_name: str | None) -> None:
    """Show word by word how a post, its share texts and its images changed.

    With no REV it compares the approved bytes with the present ones. A post that was never approved is
    shown whole, after its latest change. With one, it compares that with the present bytes.

    A REV is a number from `copydesk log`, a Git revision, `checked`, `approved` or `published`.
    """
    blog, branch = workspace_on(branch_name)
    ledger = blog.ledger()
    state = blog.standings([slug], ledger)[0]
    if state.subject and state.subject.problem and new is None:
        raise state.subject.problem
    history = PostHistory(blog.repo, blog.settings, state, ledger, branch)
    before, after = history.pair(old, new)
    changes = changes_between(blog.repo, blog.settings, before, after)
    say(f"{one_line(state.slug)}: from {before.label} to {after.label}", bold=True)
    if not changes:
        say("\nNo change: the bytes are the same.")
    show_changes(changes)
    if old is None and before is not history.nothing and not history.was_approved:
        _show_whole(history, {change.path for change in changes if change.how == "added"})
    step, flags = blog.status([state.slug])[0].next, branch.flag if branch else ""
    is_this = step == command("diff", state.slug, flags=flags)
    next_step(command("log", state.slug, flags=flags) if is_this or not step else step)


def _show_whole(history: PostHistory, shown: set[str]) -> None:
    present = history.present
    whole = changes_between(history.repo, history.settings, history.nothing, present)
    for change in (change for change in whole if change.path not in shown):
        say(f"\n{one_line(change.path)}, as it is now:", bold=True)
        text = decode(present.read(change.path), change.path) if change.is_text else str(change.new)
        say(indented(text, 4))
