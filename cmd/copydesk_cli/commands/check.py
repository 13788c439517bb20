"""`copydesk check`."""

import sys

import click

from copydesk.workspace import Workspace
from copydesk_cli.options import format_option, json_option, slugs_argument
from copydesk_cli.render.annotations import show_annotations
from copydesk_cli.render.claim_list import claims_by_post
from copydesk_cli.render.findings import findings_or_cause, say_results_as_json, show_results
from copydesk_cli.render.output import next_step, progress, say


@click.command()
@slugs_argument
@click.option(
    "--evidence", is_flag=True, help="List each sentence of fact beside its passage in the sources."
)
@click.option("--no-commit", is_flag=True, help="Record nothing: neither your edits nor the verdict.")
@format_option
@json_option
def check(slugs: tuple[str, ...], evidence: bool, no_commit: bool, form: str | None, as_json: bool) -> None:
    """Check posts once and commit the verdict, changing no text.

    With no SLUG, every post that is not approved.
    """
    if form and (as_json or evidence):
        raise click.UsageError("--format prints only findings, so it takes no --json or --evidence.")
    blog = Workspace()
    with progress(at_once=False) as tell:
        results = blog.check(slugs, commit=not no_commit, tell=tell)
    claims = claims_by_post(blog, results) if evidence else {}
    if form:
        show_annotations([finding for result in results for finding in findings_or_cause(result)], form)
    elif as_json:
        say_results_as_json(results, claims=claims)
    elif results:
        show_results(results, blog.settings, "check", claims)
    else:
        say("There is no draft to check.")
        next_step('start one with `copydesk new "A title"`')
    sys.exit(max((result.exit_code for result in results), default=0))
