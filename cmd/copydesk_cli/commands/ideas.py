"""`copydesk ideas`."""

import click

from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.flows import ideas as flow
from copydesk.ideas.proposing import Proposed
from copydesk.util.text import command, count
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render import output

_LISTED = 20


@click.command()
@click.option("--more", is_flag=True, help="Write the next ten, though nothing new was scanned.")
@json_option
def ideas(more: bool, as_json: bool) -> None:
    """Write the ten best ideas from what was scanned, and list the open ones.

    Each idea is a small file. Delete one that you do not want, and it stays gone.
    """
    blog = Workspace()
    with output.progress() as tell:
        proposed = flow.ideas(blog.repo, blog.settings, more=more, tell=tell)
    if as_json:
        keys = ("slug", "title", "reason", "covered_by")
        output.say_json({"ideas": [{key: getattr(idea, key) for key in keys} for idea in proposed.open]})
    else:
        _show(proposed, blog.settings)
    if held := proposed.held:
        raise Held(f"the ideas are written, but not all have an angle: {held.summary}", fix=held.fix)


def _show(proposed: Proposed, settings: Settings) -> None:
    for idea in proposed.open[:_LISTED]:
        output.say(idea.title + " (new)" * (idea.slug in proposed.new), bold=True)
        output.say(output.indented("\n".join(filter(None, [idea.reason, idea.path]))) + "\n")
    folder = settings.on_desk("ideas")
    output.say(f"{count(len(proposed.new), 'new idea')}; {len(proposed.open):,} open in {folder}.")
    if proposed.scanned and not proposed.has_topics:
        style = settings.on_desk("style.md")
        output.say(f"For ideas that suit you better, list your subjects under `## Topics` in {style}.")
    if proposed.open:
        output.next_step(command("brief", proposed.open[0].slug))
    else:
        output.next_step("copydesk scan" + ", or copydesk ideas --more" * bool(proposed.scanned))
