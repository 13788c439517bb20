"""`copydesk withdraw`."""

import click

from copydesk.approval.hide_post import outside_pictures, posts_that_include, would_be_built
from copydesk.approval.subject import find_subject
from copydesk.flows.withdraw import withdraw_or_ask
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say, warn
from copydesk_cli.render.shares import share_lines


@click.command()
@slug_argument
def withdraw(slug: str) -> None:
    """Take an approval back. Once that is pushed and published, the page is down.

    On an external site it also hides the post, or moves it to the desk if the generator cannot hide it.
    """
    blog = Workspace()
    (slug,) = blog.slugs([slug])
    before = find_subject(Worktree(blog.repo), blog.settings, slug)
    pictures = outside_pictures(snapshot_at(blog.repo), blog.settings, slug)
    outcome = withdraw_or_ask(blog.repo, blog.settings, slug, blog.ledger())
    if outcome == "asked":
        say(f"Asked to withdraw {one_line(slug)}. It stays up until a review agrees, and that is merged.")
        next_step(command("submit", slug))
        return
    say(
        f"Withdrew {one_line(slug)}." if outcome == "withdrawn" else f"{one_line(slug)} is withdrawn already."
    )
    say("A share that was made stays on its network until you delete it there, and is never made again.")
    for line in share_lines(blog.status([slug])[0].shares):
        say(f"  {line}")
    if before and would_be_built(blog.settings, before):
        after = find_subject(Worktree(blog.repo), blog.settings, slug)
        moved = f"The site cannot hide it, so it was moved to {blog.settings.on_desk('withdrawn')}/."
        say(f"It is now hidden by {after.post.hidden_by}." if after and after.post else moved)
    for path in pictures:
        say(f"{one_line(path)} would still be served, so it waits on the desk until the post is back.")
    step = f"{blog.push_command()}; its page comes down when that is published"
    if before and (others := posts_that_include(snapshot_at(blog.repo), blog.settings, before.path)):
        warn(f"its text is also on the page of {one_line(', '.join(others))}, until you take it out there")
        step = f"{command('approve', *others)}, then {step}"
    next_step(step)
