"""`copydesk brief`."""

import click

from copydesk.flows import ideas
from copydesk.util.text import command, count
from copydesk.workspace import Workspace
from copydesk_cli.render import output


@click.command()
@click.argument("idea")
def brief(idea: str) -> None:
    """Turn an idea into a brief to edit, and save its sources.

    IDEA is an idea's name, the start of it, or its path. A brief that exists is left as it is, and the pages
    that it links to are saved.
    """
    blog = Workspace()
    settings = blog.settings
    made = ideas.brief(blog.repo, settings, idea)
    for missed in made.missed:
        instead = "only the feed's summary is saved" if missed.excerpt else "it is not saved"
        output.warn(f"{missed.url}: {missed.cause}; {instead}")
    output.say(f"Wrote {made.path}." if made.is_new else f"{made.path} exists, and is left as it is.")
    output.say(f"Saved {count(len(made.pages), 'new source')} in {settings.sources_folder(made.slug)}.")
    if settings.roles.researcher:
        then = command("research", made.slug)
    elif settings.roles.writer:
        then = command("advance", made.slug)
    else:
        then = command("new", made.slug)
    output.next_step(f"edit the brief, then {then}")
