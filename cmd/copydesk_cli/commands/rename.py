"""`copydesk rename`."""

import click

from copydesk.workspace import Workspace
from copydesk_cli.options import complete_slug
from copydesk_cli.render.output import next_step, say, warn


@click.command()
@click.argument("old", shell_complete=complete_slug)
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Move a post with its files and its approval. It is not shared again."""
    blog = Workspace()
    moves = blog.rename(old, new)
    for path, to in moves.items():
        say(f"{path} -> {to}")
    if blog.settings.site.kind == "external":
        warn(
            "your generator makes the redirects: if the old address is public, add an alias and approve again"
        )
    else:
        say("If its page is live, the old address will redirect to the new one.")
    post = blog.root / next(iter(moves.values()))
    next_step(blog.status([post])[0].next or blog.push_command())
