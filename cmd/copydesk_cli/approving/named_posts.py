"""`copydesk approve SLUG...`: each post is shown and asked about, here or on a colleague's branch."""

from typing import NamedTuple

import click

from copydesk.approval.branches import ReviewBranch
from copydesk.approval.hide_post import restore_pictures
from copydesk.approval.status import PostState, page_address
from copydesk.branch_workspace import BranchWorkspace
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.flows.approve import Proposal, propose_in, require_able_to_approve
from copydesk.flows.approve_branch import (
    accept_on_branch,
    branch_states,
    cautions,
    propose_on_branch,
)
from copydesk.flows.approve_changed import accept_all
from copydesk.flows.draft.drafter import update_generated
from copydesk.history.revisions import PostHistory
from copydesk.ledger.store import LedgerView
from copydesk.repo.worktree import Worktree
from copydesk.util.text import argument, command, one_line
from copydesk.workspace import Workspace
from copydesk_cli.render.output import fail, next_step, progress, say, warn
from copydesk_cli.render.proposal import show_failure, show_proposal, show_text, warn_of_lookalike
from copydesk_cli.render.shares import show_skipped

# With --yes, more than a few posts share their commits. Batches are small, so that Ctrl-C loses little.
_ONE_BY_ONE = 10
_BATCH = 250


class Asked(NamedTuple):
    waive: tuple[str, ...]
    channels: tuple[str, ...]
    ask: bool
    commit: bool
    share: bool

    def flags(self, branch: ReviewBranch | None) -> str:
        """A command that is offered must keep them, or it would approve more than was asked."""
        flags = [branch.flag] if branch else []
        flags += (f"--channel {argument(name)}" for name in self.channels)
        return " ".join(flags if self.share else [*flags, "--no-share"])


def approve_named(blog: Workspace, slugs: list[str], asked: Asked) -> list[int]:
    """An exit code for each post."""
    size = 1 if asked.ask or len(slugs) <= _ONE_BY_ONE else _BATCH
    batches = (slugs[start : start + size] for start in range(0, len(slugs), size))
    return [code for batch in batches for code in _approve_together(blog, batch, asked)]


def approve_on_branch(name: str, slugs: list[str], asked: Asked) -> list[int]:
    """The branch is read afresh for each post, whose approval goes on top of the last one's."""
    codes = []
    for slug in slugs:
        blog = BranchWorkspace(name)
        try:
            codes.append(_approve_one_on(blog, slug, asked))
        except CopydeskError as error:
            fail(error)
            codes.append(error.exit_code)
    if 0 in codes:
        steps = (row.next for row in BranchWorkspace(name).status(slugs))
        next_step(next(filter(None, steps), "merge its pull request"))
    return codes


def update_generated_files(blog: Workspace, slugs: list[str]) -> bool:
    """Whether a generated share text or title card had fallen behind its post."""
    with progress(at_once=False) as tell:
        lines = update_generated(blog.repo, blog.settings, slugs, tell)
    for line in lines:
        say(one_line(line))
    return bool(lines)


def _approve_together(blog: Workspace, slugs: list[str], asked: Asked) -> list[int]:
    """They share one look at the repository, and one commit."""
    repo, settings, worktree = blog.repo, blog.settings, Worktree(blog.repo)
    codes, agreed = [], []
    try:
        for slug in slugs:
            if restore_pictures(worktree, settings, slug, commit=asked.commit):
                worktree = Worktree(repo)
        require_able_to_approve(repo, settings, slugs[0])
        if asked.commit and update_generated_files(blog, slugs):
            worktree = Worktree(repo)
        ledger = blog.ledger()
        for state in blog.standings(slugs, ledger, worktree):
            outcome = _consider(worktree, settings, state, ledger, asked)
            if isinstance(outcome, Proposal):
                agreed.append(outcome)
            else:
                codes.append(outcome)
    except CopydeskError as error:
        if len(slugs) > 1:
            # One post's trouble must not hold the others.
            return [code for slug in slugs for code in _approve_together(blog, [slug], asked)]
        fail(error)
        return [error.exit_code]
    return codes + (_accept(worktree, settings, agreed, commit=asked.commit) if agreed else [])


def _accept(worktree: Worktree, settings: Settings, agreed: list[Proposal], *, commit: bool) -> list[int]:
    """After a refusal each post is tried alone, and still only as it was shown."""
    try:
        accept_all(worktree, settings, agreed, commit=commit)
    except CopydeskError as error:
        if len(agreed) > 1:
            return [code for one in agreed for code in _accept(worktree, settings, [one], commit=commit)]
        fail(error)
        return [error.exit_code]
    for proposal in agreed:
        done = "Approved" if commit else "Staged the approval of"
        say(f"\n{done} {one_line(proposal.slug)}.", colour="green", bold=True)
    return [0] * len(agreed)


def _approve_one_on(blog: BranchWorkspace, slug: str, asked: Asked) -> int:
    branch, ledger = blog.branch, blog.ledger()
    (state,) = branch_states(branch, [slug], ledger)
    with progress() as tell:
        proposal = propose_on_branch(branch, state, asked.waive, tell, asked.channels, share=asked.share)
    for caution in cautions(branch, proposal):
        warn(caution)
    outcome = _show_and_ask(proposal, PostHistory(blog.repo, blog.settings, state, ledger, branch), asked)
    if not isinstance(outcome, Proposal):
        return outcome
    accept_on_branch(branch, outcome, ledger)
    pushed = f"\nApproved {one_line(slug)}, and pushed that to {one_line(branch.name)}."
    say(pushed, colour="green", bold=True)
    return 0


def _consider(
    worktree: Worktree, settings: Settings, state: PostState, ledger: LedgerView, asked: Asked
) -> Proposal | int:
    try:
        with progress(at_once=False) as tell:
            proposal = propose_in(
                worktree, settings, state, asked.waive, tell, asked.channels, share=asked.share, ledger=ledger
            )
    except CopydeskError as error:
        fail(error)
        return error.exit_code
    history = PostHistory(worktree.repo, settings, state, ledger, worktree=worktree)
    return _show_and_ask(proposal, history, asked)


def _show_and_ask(proposal: Proposal, history: PostHistory, asked: Asked) -> Proposal | int:
    """The proposal, if it is to be approved; or else an exit code."""
    slug, flags = proposal.slug, asked.flags(history.branch)
    if proposal.check is None:
        say(f"{one_line(slug)} is approved already, for exactly these bytes.")
        show_skipped(proposal.plan)
        warn_of_lookalike(proposal)
        return 0
    if not proposal.passed:
        show_failure(proposal, flags)
        return 1
    show_text(history, whole=asked.ask)
    show_proposal(proposal, page_address(history.settings, history.state))
    if asked.ask and not click.confirm(f"\nApprove {one_line(slug)}?"):
        say("Not approved, and nothing was changed.")
        next_step(f"edit it, then run `{command('approve', slug, flags=flags)}` again")
        return 1
    return proposal
