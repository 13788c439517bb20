"""`copydesk report`."""

import click

from copydesk.flows.review.pull import NotUnderReview, fetch_pull
from copydesk.history.pull_report import MARKER, pull_report
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import say, say_json


@click.command()
@click.argument("number", type=click.IntRange(min=1), metavar="N")
@json_option
def report(number: int, as_json: bool) -> None:
    """Keep one comment on pull request N up to date, for its reviewer.

    It gives each post's stage, findings, address, share texts and changed words, and says why a post has
    no entry yet. Run it in CI, in a checkout of the publishing branch.
    """
    blog = Workspace()
    try:
        fetched = fetch_pull(blog.repo, blog.settings, number)
    except NotUnderReview as why:
        # A forge starts the job for these too, as GitLab does on each merge, and nothing has gone wrong.
        if as_json:
            say_json({"pull_request": number, "url": None, "comment": "skipped", "text": why.summary})
        else:
            say(f"There is nothing to report: {why.summary}.")
        return
    text = pull_report(fetched)
    outcome = fetched.forge.keep_comment(number, MARKER, text)
    if as_json:
        say_json({"pull_request": number, "url": fetched.pull.url, "comment": outcome, "text": text})
    else:
        done = "is up to date" if outcome == "unchanged" else f"was {outcome}"
        say(f"The report on {one_line(fetched.pull.url)} {done}.")
