"""Printing each sentence of fact beside its passage, for `check --evidence`."""

import textwrap

from copydesk.checks.claims import MOST_CLAIMS, PostClaims
from copydesk.config import Settings
from copydesk.util.text import count, one_line
from copydesk_cli.render.output import say


def show_evidence(slug: str, found: PostClaims, settings: Settings) -> None:
    facts = count(len(found.claims), "sentence") + " of fact"
    if found.sources:
        matched = sum(claim.passage is not None for claim in found.claims)
        say(f"\n  {facts}, {matched:,} with a passage in {count(len(found.sources), 'source')}", bold=True)
    else:
        say(f"\n  {facts}, and no sources to hold them to", bold=True)
        say(f"  Save the text of each source as a file in {one_line(settings.sources_folder(slug))}/")
    for claim in found.claims:
        say(f"\n  {one_line(claim.file)}:{claim.line}:{claim.column}")
        say(_wrapped(claim.text, "    "))
        if passage := claim.passage:
            say(_wrapped(passage.text, "    > "), colour="cyan")
            say(f"    > {one_line(passage.file)}:{passage.line}", colour="cyan")
        elif found.sources:
            say("    No passage of the sources bears on this.", colour="yellow")
    if len(found.claims) == MOST_CLAIMS:
        say(f"\n  Only the first {MOST_CLAIMS:,} are listed.")


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
