"""`copydesk withdraw`."""

import click

from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say


@click.command()
@slug_argument
def withdraw(slug: str) -> None:
    """Take an approval back. The next push takes a builtin page down."""
    blog = Workspace()
    (slug,) = blog.slugs([slug])
    say(f"Withdrew {one_line(slug)}." if blog.withdraw(slug) else f"{one_line(slug)} is withdrawn already.")
    say("A share that was made stays on LinkedIn until you delete it there, and is never made again.")
    if blog.settings.site.kind == "external":
        next_step(f"hide or remove the post, keep its entry, and commit; then {blog.push_command()}")
    else:
        next_step(f"{blog.push_command()}; its page comes down when that is published")
