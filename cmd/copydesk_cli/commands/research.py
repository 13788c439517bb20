"""`copydesk research`."""

import click

from copydesk.flows import research as flow
from copydesk.util.text import command, count
from copydesk.workspace import Workspace
from copydesk_cli.render import output


@click.command()
@click.argument("slug")
def research(slug: str) -> None:
    """Let the researcher model find and save sources for a brief.

    A run that is interrupted goes on from its last step.
    """
    blog = Workspace()
    with output.progress() as tell:
        found = flow.research(blog.repo, blog.settings, slug, tell)
    for page in found.pages:
        output.say(f"{page.title}{' (excerpt only)' * page.excerpt}\n  {page.url}")
    output.say(
        f"{count(len(found.pages), 'new source')} and {count(found.notes, 'finding')} for {found.path}."
    )
    if found.dropped:
        output.say(
            f"Left out {count(found.dropped, 'line')} of the reply that rested on no source from a tool."
        )
    if found.at_limit:
        steps = count(blog.settings.research.steps, "step")
        output.warn(f"stopped at the limit of {steps}, keeping what was found; `research.steps` raises it")
    output.next_step(f"read the brief, then {command('advance', found.slug)}")
