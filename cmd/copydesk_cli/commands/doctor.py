"""`copydesk doctor`."""

import sys

import click

from copydesk.setup.doctor import diagnose
from copydesk.util.text import count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import indented, next_step, say, say_json

COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Examine the hooks, remote, ledger, channels and roles. It never posts."""
    blog = Workspace()
    results = list(diagnose(blog.repo, blog.settings))
    problems = sum(result.state == "problem" for result in results)
    if as_json:
        say_json({"checks": [result._asdict() for result in results]})
    else:
        for topic, state, said, fix in results:
            say(f"  {topic:10}  {one_line(said)}", label=f"{state:7}", colour=COLOURS[state])
            if fix:
                say(indented(f"fix: {fix}", 21))
        mend = f"mend {count(problems, 'problem')}, then run `copydesk doctor` again"
        next_step(mend if problems else "copydesk status")
    sys.exit(1 if problems else 0)
