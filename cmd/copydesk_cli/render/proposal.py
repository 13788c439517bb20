"""Printing what an approval would cover, or why there can be none."""

from contextlib import suppress

from copydesk.approval.resemblance import lookalike_error
from copydesk.checks.catalogue import UNWAIVABLE
from copydesk.errors import BadInput, Held
from copydesk.flows.approve import Proposal
from copydesk.history.file_diff import changes_between
from copydesk.history.revisions import PostHistory
from copydesk.util.text import command, count, decode, one_line
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.findings import show_findings
from copydesk_cli.render.output import indented, next_step, say, warn
from copydesk_cli.render.shares import show_plan

PREVIEW_LINES = 12  # lines of a new post that are printed when nobody is asked


def show_text(history: PostHistory, *, whole: bool) -> None:
    """Print the diff, and each text that no approval has covered: the post's, and any that it includes."""
    try:
        old, new = history.pair()
    except Held as lost:
        warn(f"{lost.cause}, so there is nothing to compare with")
        old, new = history.nothing, history.present
    changes = [] if old is history.nothing else changes_between(history.repo, history.settings, old, new)
    heading = "Changed since the last approval:" if changes else "The bytes are as last approved."
    was_approved = old.name == "approved"
    if not was_approved:
        # A new share text is shown below, with its account.
        changes = [one for one in changes if one.old or one.role != "share text"]
        heading = f"The latest change, from {old.label} to {new.label}:" if changes else ""
    if heading:
        say(heading, bold=True)
        show_changes(changes)
        say()
    subject, approved = history.state.subject, history.state.approved_files
    included = [] if subject is None else sorted(subject.added - approved.keys())
    for file in included if was_approved else [history.present.path, *included]:
        with suppress(BadInput):  # a picture, or a file too large to show
            _show_file(file, decode(history.present.read(file), file), whole=whole)


def _show_file(path: str, text: str, *, whole: bool) -> None:
    lines = text.splitlines()
    shown = lines if whole else lines[:PREVIEW_LINES]
    say(f"{one_line(path)}, as it is now:", bold=True)
    say(indented("\n".join(shown), 4))
    if len(shown) < len(lines):
        say(f"    ... and {count(len(lines) - len(shown), 'more line')}")
    say()


def show_proposal(proposal: Proposal, address: str | None) -> None:
    subject, check = proposal.subject, proposal.check
    assert check is not None and subject.post is not None
    say(subject.post.title, bold=True)
    for path, digest in subject.hashes.items():
        say(f"  {digest[:12]}  {path}")
    caveat = " (no checker is set)" if check.by == ("rules",) else ""
    say(f"\nCheck: passed the {', the '.join(check.by)}{caveat}")
    show_findings(check.findings)
    if proposal.waived:
        say(f"Waived by you: {', '.join(proposal.waived)}", colour="yellow")
    if address:
        say(f"Address: {address}")
    if proposal.waits:
        say(f"Page: {proposal.waits}")
    show_plan(proposal.plan)
    warn_of_lookalike(proposal)


def warn_of_lookalike(proposal: Proposal) -> None:
    if proposal.lookalike:
        held = lookalike_error(proposal.slug, proposal.lookalike)
        warn(f"its share will be held: {held.cause}\n{indented(held.fix or '')}")


def show_failure(proposal: Proposal, flags: str = "") -> None:
    assert proposal.check is not None
    say(f"{one_line(proposal.slug)}: not approved, as it fails its check", colour="red", bold=True)
    show_findings(proposal.check.findings)
    rules = proposal.check.failed_rules
    step = f"mend what is named above, then run `{command('approve', proposal.slug, flags=flags)}`"
    if set(UNWAIVABLE).isdisjoint(rules):
        step += f"\n      If a finding is wrong, add {' '.join(f'--waive {rule}' for rule in rules)}"
    next_step(step)
