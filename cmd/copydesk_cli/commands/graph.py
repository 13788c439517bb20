"""`copydesk graph`."""

import sys

import click

from copydesk.flows.routes import ROUTES, route
from copydesk_cli.render.output import is_terminal, next_step, say


@click.command()
@click.argument(
    "name", metavar="[ROUTE]", required=False, type=click.Choice(list(ROUTES), case_sensitive=False)
)
def graph(name: str | None) -> None:
    """Print a route as Mermaid: ideas, research, draft or publish.

    It is drawn from the graph that runs. Fixed edges are solid, and conditional ones dashed.
    """
    for shown in [name] if name else ROUTES:
        heading = "" if name else f"%% {shown}\n"
        say(heading + route(shown).get_graph().draw_mermaid().rstrip() + ("" if name else "\n"))
    # In a pipe, anything more would spoil the diagram.
    if is_terminal(sys.stdout):
        next_step("paste it into a ```mermaid block, or see it drawn with `copydesk serve`")
