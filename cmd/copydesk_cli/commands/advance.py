"""`copydesk advance`."""

import sys

import click

from copydesk.workspace import Workspace
from copydesk_cli.options import json_option, slugs_argument
from copydesk_cli.render.findings import say_results_as_json, show_results
from copydesk_cli.render.output import next_step, progress, say


@click.command()
@slugs_argument
@click.option(
    "--budget",
    type=click.IntRange(0, 100),
    metavar="N",
    help="The most revisions of each post in this run, instead of `check.budget`.",
)
@json_option
def advance(slugs: tuple[str, ...], budget: int | None, as_json: bool) -> None:
    """Draft, add a cover and share texts, and revise until checked or rejected.

    With no SLUG, every brief and draft. A rejected post gets a new run only when it is named. Each step is a
    commit, and nothing is approved.
    """
    blog = Workspace()
    with progress() as tell:
        results = blog.advance(slugs, budget=budget, tell=tell)
    if as_json:
        say_results_as_json(results, stages=True)
    elif results:
        show_results(results, blog.settings, "advance")
    else:
        say("There is no brief or draft to advance.")
        next_step('see `copydesk status`, or start a post with `copydesk new "A title"`')
    sys.exit(max((result.exit_code for result in results), default=0))
