"""Printing what the gate decided."""

import os
import re

from copydesk.approval.gate.judge import APPROVE_CHANGED, GateResult
from copydesk.approval.gate.pushes import PUBLISH_FOLLOWS
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import Committed
from copydesk.util.text import count, one_line, some_of
from copydesk_cli.render.output import indented, next_step, say

LISTED = 10  # posts that pass; the rest are counted
_PIPELINES = (".github/workflows", ".gitea/workflows", ".forgejo/workflows", ".gitlab")
_PUBLISHES = re.compile(rb"(?m)^[^#\n]*copydesk\"? publish\b(?![^\n]*--dry-run)")  # and not in a comment
BEHIND = "copydesk: the remote has commits that yours lack, and what follows may be their work. Pull first."


def show_gate_results(results: list[GateResult], *, behind: bool = False) -> bool:
    """True if the push passes. `behind`: the remote has commits that the pushed one lacks."""
    refused = [result for result in results if result.refused]
    if refused and behind:
        say(BEHIND, bold=True)
    edited = [result.slug for result in refused if result.edited]
    for result in (result for result in refused if not result.edited):
        say(f"copydesk: refused {one_line(result.slug)}: {result.said}", colour="red", bold=True)
        for remedy in result.remedies:
            say(f"  To {remedy.what}:\n{indented(remedy.how, 4)}")
    if edited:
        cause = f"{count(len(edited), 'post')} that changed since their approval"
        say(f"copydesk: refused {cause}: {some_of(edited)}", colour="red", bold=True)
        say(f"  To see each change once, and approve them:\n    {APPROVE_CHANGED}")
    if refused:
        pull = "`git pull`; or, to rewrite the remote's history, " if behind else ""
        step = (
            f"run `{APPROVE_CHANGED}`"
            if len(edited) == len(refused)
            else "take one way out for each refused post"
        )
        next_step(f"{pull}{step}, then push again")
        return False
    passing = sorted(results, key=lambda result: result.said == "adopted")
    for result in passing[:LISTED]:
        say(f"copydesk: {one_line(result.slug)}: {result.said}", colour="green" if result.approved else None)
    if passing[LISTED:]:
        say(f"copydesk: and {count(len(passing) - LISTED, 'more post')}, all passing")
    return True


def say_how_to_publish(results: list[GateResult], pushed: Committed, remote: Remote | None) -> None:
    is_due = any(result.publishes for result in results) and PUBLISH_FOLLOWS not in os.environ
    if is_due and not _publishes_by_itself(pushed, remote):
        say(
            "copydesk: `copydesk publish --push` pushes and publishes in one step.\n"
            "copydesk: nothing publishes by itself here. Once this is pushed, run: copydesk publish",
            bold=True,
        )


def _publishes_by_itself(pushed: Committed, remote: Remote | None) -> bool:
    if there := remote and remote.on_this_machine():
        from copydesk.setup.git_hooks import is_installed

        return is_installed(there)
    pipelines = [*(path for folder in _PIPELINES for path in pushed.under(folder)), ".gitlab-ci.yml"]
    return any(pushed.has(path) and _PUBLISHES.search(pushed.read(path)) for path in pipelines)
