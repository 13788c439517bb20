"""`copydesk rules`."""

import click

from copydesk.checks.catalogue import RULES
from copydesk.checks.weights import require_known_rules, weight_of
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import say, say_json

COLOURS = {"error": "red", "warning": "yellow"}


@click.command()
@json_option
def rules(as_json: bool) -> None:
    """List every rule, with its weight here."""
    blog = Workspace()
    require_known_rules(Worktree(blog.repo), blog.settings)
    listed = [(rule, weight_of(rule, blog.settings)) for _, rule in sorted(RULES.items())]
    if as_json:
        keys = ("name", "weight", "default", "waivable", "description")
        rows = ((rule.name, weight, rule.weight, rule.waivable, rule.description) for rule, weight in listed)
        say_json({"rules": [dict(zip(keys, row, strict=True)) for row in rows]})
        return
    width = max(map(len, RULES))
    for rule, weight in listed:
        line = f"{rule.name:{width}}  {rule.description}"
        if not rule.is_adjustable:
            line += " Cannot be weakened."
        elif weight != rule.weight:
            line += " Set here."
        say(line, label=f"{weight:9}", colour=COLOURS.get(weight))
    say("\nSet a weight in copydesk.yaml, as `check: {rules: {RULE: off, warning or error}}`.")
    say("Silence one finding with `<!-- copydesk-ignore RULE -->` at the end of its line, or above it.")
