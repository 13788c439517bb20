"""`copydesk approve`."""

import sys
from contextlib import suppress
from typing import NamedTuple

import click

from copydesk.approval.branches import ReviewBranch
from copydesk.approval.hide_post import restore_pictures
from copydesk.approval.resemblance import lookalike_error
from copydesk.approval.status import PostState, page_address
from copydesk.checks.catalogue import UNWAIVABLE
from copydesk.config import FILE, Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.flows.approve import Proposal, propose_in, require_able_to_approve
from copydesk.flows.approve_branch import (
    accept_on_branch,
    branch_states,
    cautions,
    propose_on_branch,
    require_approver_of,
)
from copydesk.flows.approve_changed import accept_all
from copydesk.history.file_diff import changes_between
from copydesk.history.revisions import PostHistory
from copydesk.ledger.store import LedgerView
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.setup.git_hooks import off_warning
from copydesk.util.text import argument, command, count, decode, one_line
from copydesk.workspace import Workspace
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.changed_posts import approve_changed, catch_up
from copydesk_cli.options import complete_slug
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.findings import show_findings
from copydesk_cli.render.output import fail, indented, next_step, progress, say, warn
from copydesk_cli.render.shares import show_plan, show_skipped

PREVIEW_LINES = 12  # lines of a new post that are printed when nobody is asked
# With --yes, more posts than the first go into commits of up to the second, so Ctrl-C loses little.
_ONE_BY_ONE, _TOGETHER = 10, 250


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SLUG]...", shell_complete=complete_slug)
@click.option("--yes", "-y", is_flag=True, help="Approve without being asked.")
@click.option("--changed", is_flag=True, help="Take every approved post that has changed since.")
@click.option("--no-commit", is_flag=True, help="Stage the approval. It counts once you commit it.")
@click.option("--waive", multiple=True, metavar="RULE", help="Accept this rule's errors, for these bytes.")
@click.option("--no-share", is_flag=True, help="Approve the page, and no share that has not begun.")
@click.option(
    "--channel",
    "channels",
    multiple=True,
    metavar="NAME",
    help="Share on just these channels. Repeat it for each.",
)
@click.option(
    "--from-review",
    type=click.IntRange(min=1),
    metavar="N",
    help="In CI: commit an entry for each post that a listed reviewer has approved in pull request N.",
)
@click.option("--json", "as_json", is_flag=True, help="With --from-review, print the outcome as JSON.")
@branch_option
def approve(
    slugs: tuple[str, ...],
    channels: tuple[str, ...],
    yes: bool,
    changed: bool,
    no_commit: bool,
    waive: tuple[str, ...],
    no_share: bool,
    from_review: int | None,
    as_json: bool,
    branch_name: str | None,
) -> None:
    """Show exactly what would go out, and commit your approval of those bytes.

    A post that has not passed a check is checked first. A new post gets every channel that is on and has
    its text; any other keeps the channels that it had.
    """
    if from_review:
        if any((slugs, channels, changed, no_commit, waive, no_share, branch_name)):
            raise click.UsageError(
                "--from-review approves just what was reviewed, so it takes no other choice."
            )
        from copydesk_cli.reviewed_posts import approve_reviewed

        sys.exit(approve_reviewed(Workspace(), from_review, as_json=as_json))
    if as_json:
        raise click.UsageError("--json goes with --from-review.")
    if not (slugs or changed):
        raise click.UsageError("Missing argument 'SLUG...'. Name a post, or give --changed.")
    if changed and channels:
        raise click.UsageError("--changed keeps the channels of each post, so it takes no --channel.")
    if no_share and (changed or channels):
        raise click.UsageError("--no-share goes with neither --changed nor --channel.")
    if branch_name is not None and (changed or no_commit):
        raise click.UsageError("--branch goes with neither --changed nor --no-commit.")
    blog, branch = workspace_on(branch_name)
    named = blog.slugs(slugs)
    if not yes and not sys.stdin.isatty():
        # Someone who may not approve is not told to try again with --yes.
        if named and branch:
            require_approver_of(branch, named[0])
        elif named:
            require_able_to_approve(blog.repo, blog.settings, named[0])
        flags = "--changed --yes" if changed else f"{_flags(channels, branch)} --yes".strip()
        flags += " --no-share" * no_share + "".join(f" --waive {argument(rule)}" for rule in waive)
        raise BadInput(
            "there is no terminal to ask on, and only a person approves",
            fix=f"Read the post, then run: {command('approve', *named, flags=flags)}",
        )
    asked = _Asked(waive, channels, ask=not yes, commit=not no_commit, share=not no_share)
    if branch:
        sys.exit(_approve_on_branch(branch.name, named, asked))
    if changed:
        codes = approve_changed(blog, named, waive, _show_failure, ask=not yes, commit=not no_commit)
    else:
        size, codes = _TOGETHER if yes and len(named) > _ONE_BY_ONE else 1, []
        for start in range(0, len(named), size):
            codes += _approve_together(blog, named[start : start + size], asked)
    blog.repo.cache.save()
    if 0 in codes:
        if warning := off_warning(blog.repo):
            warn(warning)
        if Worktree(blog.repo).blob(FILE) != snapshot_at(blog.repo).blob(FILE):
            commit = f"git commit --message 'Change the settings' -- :/{FILE}"
            warn(f"your changes to {FILE} are not committed, so the publisher will not see them\n  {commit}")
        push = blog.push_command()
        steps = [f"git commit, then {push}"] if no_commit else [row.next for row in blog.status(named)]
        next_step(push if push in steps else next(filter(None, steps), "copydesk status"))
    sys.exit(max(codes))


class _Asked(NamedTuple):
    waive: tuple[str, ...]
    channels: tuple[str, ...]
    ask: bool
    commit: bool
    share: bool


def _approve_together(blog: Workspace, slugs: list[str], asked: _Asked) -> list[int]:
    """An exit code for each post. They share one look at the repository, and one commit."""
    repo, settings, worktree = blog.repo, blog.settings, Worktree(blog.repo)
    codes, agreed = [], []
    try:
        for slug in slugs:
            if restore_pictures(worktree, settings, slug, commit=asked.commit):
                worktree = Worktree(repo)
        require_able_to_approve(repo, settings, slugs[0])
        if asked.commit and catch_up(blog, slugs):
            worktree = Worktree(repo)
        ledger = blog.ledger()
        states = blog.standings(slugs, ledger, worktree)
        for state in states:
            outcome = _consider(worktree, settings, state, ledger, asked)
            if isinstance(outcome, Proposal):
                agreed.append(outcome)
            else:
                codes.append(outcome)
        if agreed:
            accept_all(worktree, settings, agreed, commit=asked.commit)
    except CopydeskError as error:
        if slugs[1:]:
            # One post's trouble must not hold the others.
            return [code for slug in slugs for code in _approve_together(blog, [slug], asked)]
        fail(error)
        return [error.exit_code]
    for proposal in agreed:
        done = "Approved" if asked.commit else "Staged the approval of"
        say(f"\n{done} {one_line(proposal.slug)}.", colour="green", bold=True)
    return codes + [0] * len(agreed)


def _approve_on_branch(name: str, slugs: list[str], asked: _Asked) -> int:
    """The branch is read afresh for each post, whose approval goes on top of the last one's."""
    codes = []
    for slug in slugs:
        blog, branch = workspace_on(name)
        assert branch
        try:
            ledger = blog.ledger()
            (state,) = branch_states(branch, [slug], ledger)
            with progress() as tell:
                proposal = propose_on_branch(
                    branch, state, asked.waive, tell, asked.channels, share=asked.share
                )
            for caution in cautions(branch, proposal):
                warn(caution)
            outcome = _show_and_ask(
                proposal, PostHistory(blog.repo, blog.settings, state, ledger, branch), asked
            )
            if isinstance(outcome, Proposal):
                accept_on_branch(branch, outcome, ledger)
                say(
                    f"\nApproved {one_line(slug)}, and pushed that to {one_line(name)}.",
                    colour="green",
                    bold=True,
                )
            codes.append(outcome if isinstance(outcome, int) else 0)
        except CopydeskError as error:
            fail(error)
            codes.append(error.exit_code)
    if 0 in codes:
        steps = (row.next for row in workspace_on(name)[0].status(slugs))
        next_step(next(filter(None, steps), "merge its pull request"))
    return max(codes)


def _consider(
    worktree: Worktree, settings: Settings, state: PostState, ledger: LedgerView, asked: _Asked
) -> Proposal | int:
    """Shows a post. The proposal that is to be approved, or else an exit code."""
    waive, channels, _, _, share = asked
    try:
        with progress(at_once=False) as tell:
            proposal = propose_in(
                worktree, settings, state, waive, tell, channels, share=share, ledger=ledger
            )
    except CopydeskError as error:
        fail(error)
        return error.exit_code
    return _show_and_ask(
        proposal, PostHistory(worktree.repo, settings, state, ledger, worktree=worktree), asked
    )


def _show_and_ask(proposal: Proposal, history: PostHistory, asked: _Asked) -> Proposal | int:
    slug, ask, flags = proposal.slug, asked.ask, _flags(asked.channels, history.branch)
    if proposal.check is None:
        say(f"{one_line(slug)} is approved already, for exactly these bytes.")
        show_skipped(proposal.plan)
        _warn_of_lookalike(proposal)
        return 0
    if not proposal.passed:
        _show_failure(proposal, flags)
        return 1
    _show_text(history, whole=ask)
    _show(proposal, page_address(history.settings, history.state))
    if ask and not click.confirm(f"\nApprove {one_line(slug)}?"):
        say("Not approved, and nothing was changed.")
        next_step(f"edit it, then run `{command('approve', slug, flags=flags)}` again")
        return 1
    return proposal


def _flags(channels: tuple[str, ...], branch: ReviewBranch | None) -> str:
    """A command that is offered must keep them, or it would approve more than was asked."""
    return " ".join(
        [*([branch.flag] if branch else []), *(f"--channel {argument(name)}" for name in channels)]
    )


def _show_text(history: PostHistory, *, whole: bool) -> None:
    """Print the diff, and each text that no approval has covered: the post's, and any that it includes."""
    path = history.present.path
    try:
        old, new = history.pair()
    except Held as lost:
        warn(f"{lost.cause}, so there is nothing to compare with")
        old, new = history.nothing, history.present
    changes = [] if old is history.nothing else changes_between(history.repo, history.settings, old, new)
    heading = "Changed since the last approval:" if changes else "The bytes are as last approved."
    if old.name != "approved":
        # A new share text is shown below, with its account.
        changes = [one for one in changes if one.old or one.role != "share text"]
        heading = f"The latest change, from {old.label} to {new.label}:" if changes else ""
    if heading:
        say(heading, bold=True)
        show_changes(changes)
        say()
    subject, approved = history.state.subject, history.state.approved_files
    included = [] if subject is None else sorted(subject.added - approved.keys())
    for file in [*([] if old.name == "approved" else [path]), *included]:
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


def _show(proposal: Proposal, address: str | None) -> None:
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
    _warn_of_lookalike(proposal)


def _warn_of_lookalike(proposal: Proposal) -> None:
    if proposal.lookalike:
        held = lookalike_error(proposal.slug, proposal.lookalike)
        warn(f"its share will be held: {held.cause}\n{indented(held.fix or '')}")


def _show_failure(proposal: Proposal, flags: str = "") -> None:
    assert proposal.check is not None
    say(f"{one_line(proposal.slug)}: not approved, as it fails its check", colour="red", bold=True)
    show_findings(proposal.check.findings)
    rules = proposal.check.failed_rules
    step = f"mend what is named above, then run `{command('approve', proposal.slug, flags=flags)}`"
    if set(UNWAIVABLE).isdisjoint(rules):
        step += f"\n      If a finding is wrong, add {' '.join(f'--waive {rule}' for rule in rules)}"
    next_step(step)
