"""`copydesk new`."""

import os

import click

from copydesk.util.text import command
from copydesk.workspace import Workspace
from copydesk_cli.render.output import next_step, say, warn


@click.command()
@click.argument("title")
@click.option("--brief", is_flag=True, help="Start a brief for the writer role, not a post.")
@click.option("--section", metavar="NAME", default="", help="Start it in this section's folder.")
def new(title: str, brief: bool, section: str) -> None:
    """Start a post, named and laid out as the site's others are.

    TITLE may be the slug of a brief, to write its post yourself.
    """
    if brief and section:
        raise click.UsageError("A brief has no section. To give its post one, move it to briefs/NAME/.")
    blog = Workspace()
    file = blog.new(title, brief=brief, section=section)
    say(f"Created {os.path.relpath(file)}")
    (slug,) = blog.slugs([file])
    then = "new" if brief and blog.settings.roles.writer is None else "advance"
    if then == "new":
        warn("no writer is set to draft it: name a model under `roles.writer` in copydesk.yaml")
    next_step(f"{'fill it in' if brief else 'write it'} in your editor, then run `{command(then, slug)}`")
