"""Printing a post's shares: what would go out, and what has."""

from typing import TYPE_CHECKING

from copydesk.channels.share_status import ShareStatus
from copydesk.util.text import one_line
from copydesk_cli.render.output import indented, say

if TYPE_CHECKING:
    from copydesk.flows.share_previews import SharePlan


def show_plan(plan: "SharePlan") -> None:
    if not (plan.previews or plan.skipped):
        say("\nNo share: every channel is off.")
    for preview in plan.previews:
        say(f" {one_line(preview.fate)}", label=f"\nShare on {preview.share.name}:", bold=True)
        for number, part in enumerate(preview.parts, 1):
            place = f"part {number} of {len(preview.parts)}" if preview.parts[1:] else ""
            if heading := ", ".join(filter(None, [place, part.size])):
                say(f"  ({heading})")
            say(indented(part.text, 4))
    show_skipped(plan)


def show_skipped(plan: "SharePlan") -> None:
    for channel, reason, command in plan.skipped:
        say(f" {one_line(reason)}", label=f"\nNot on {channel}:", colour="yellow")
        if command:
            say(f"  To add it: {command}")


def share_lines(shares: list[ShareStatus]) -> list[str]:
    return [one_line(f"{one.channel}: {_outcome(one)} {one.url or ''}") for one in shares]


def share_summary(shares: list[ShareStatus]) -> list[str]:
    """One line for them all. A single share needs none, as the post's stage tells of it."""
    return [", ".join(f"{one.channel} {_outcome(one)}" for one in shares)] if shares[1:] else []


def _outcome(share: ShareStatus) -> str:
    """In a word or two, and never so that a rehearsal passes for the real thing."""
    if not share.is_rehearsal:
        return share.state
    return "rehearsed" if share.state == "sent" else f"{share.state} (a rehearsal)"
