"""Printing each sentence of fact beside its passage, for `check --evidence`."""

import textwrap
from collections.abc import Sequence

from copydesk.approval.subject import find_subject
from copydesk.checks.claims import MOST_CLAIMS, PostClaims, read_claims
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.flows.draft.runs import DraftResult
from copydesk.repo.worktree import Worktree
from copydesk.util.text import count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.render.output import say, warn


def claims_by_post(blog: Workspace, results: Sequence[DraftResult]) -> dict[str, PostClaims]:
    """A post that cannot be read is left out, since its result says why."""
    worktree, found = Worktree(blog.repo), {}
    for result in results:
        subject = find_subject(worktree, blog.settings, result.slug)
        try:
            if subject and subject.post:
                found[result.slug] = read_claims(worktree, blog.settings, subject.post)
        except BadInput as error:
            warn(one_line(f"the evidence for {result.slug} is not listed: {error.summary}"))
    return found


def show_claims(slug: str, found: PostClaims, settings: Settings) -> None:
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
