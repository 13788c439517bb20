"""`copydesk gate`."""

import sys
from pathlib import Path

import click

from copydesk_cli.common import json_option
from copydesk_cli.output import next_step, say, say_json


@click.command()
@click.argument("base", required=False)
@click.argument("head", default="HEAD")
@json_option
def gate(base: str | None, head: str, as_json: bool) -> None:
    """Judge the posts that differ between two commits, as the hook does.

    BASE is what the remote has, and its settings apply. It defaults to the remote's publishing branch as last
    fetched. If there is no such commit, or it is HEAD itself, every post is judged.
    """
    from copydesk.approval.gate import judge
    from copydesk.approval.pushes import span
    from copydesk.repo.git import open_repo
    from copydesk.repo.snapshot import Committed
    from copydesk_cli.rulings import say_how_to_publish, show_rulings

    repo = open_repo(Path.cwd())
    remote, older, newer = span(repo, base, head)
    rulings = judge(repo, older, newer)
    passed = not any(ruling.refused for ruling in rulings)
    if as_json:
        posts = [
            {
                "slug": r.slug,
                "passed": not r.refused,
                "reason": r.said,
                "next": [way.how for way in r.ways_out],
            }
            for r in rulings
        ]
        say_json({"passed": passed, "posts": posts})
    elif show_rulings(rulings):
        say("The gate passes." if rulings else "The gate passes: no post is touched.", colour="green")
        next_step("push or merge")
        say_how_to_publish(rulings, Committed(repo, newer), remote)
    sys.exit(0 if passed else 1)
