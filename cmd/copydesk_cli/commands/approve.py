"""`copydesk approve`."""

import sys
from typing import NoReturn

import click

from copydesk.approval.branches import ReviewBranch
from copydesk.approval.entry import PAGE
from copydesk.approval.gate.embargo import unheld_approval, unheld_page
from copydesk.approval.status import PostState
from copydesk.approval.way_out import COMMIT_SETTINGS
from copydesk.config import FILE, Settings
from copydesk.errors import BadInput
from copydesk.flows.approve import require_able_to_approve
from copydesk.flows.approve_branch import (
    require_approver_of,
)
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.setup.git_hooks import off_warning
from copydesk.util.text import argument, command
from copydesk.workspace import Workspace
from copydesk_cli.approving.changed_posts import approve_changed
from copydesk_cli.approving.named_posts import Asked, approve_named, approve_on_branch
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import slugs_argument
from copydesk_cli.render.output import next_step, warn


@click.command()
@slugs_argument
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
        from copydesk_cli.approving.reviewed_posts import approve_reviewed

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
    asked = Asked(waive, channels, ask=not yes, commit=not no_commit, share=not no_share)
    if asked.ask and not sys.stdin.isatty():
        _refuse_without_terminal(blog, branch, named, asked, changed=changed)
    if branch:
        sys.exit(max(approve_on_branch(branch.name, named, asked)))
    codes = approve_changed(blog, named, asked) if changed else approve_named(blog, named, asked)
    blog.repo.cache.save()
    if 0 in codes:
        _say_what_follows(blog, named, is_committed=asked.commit)
    sys.exit(max(codes))


def _refuse_without_terminal(
    blog: Workspace, branch: ReviewBranch | None, named: list[str], asked: Asked, *, changed: bool
) -> NoReturn:
    # Someone who may not approve is not told to try again with --yes.
    if named and branch:
        require_approver_of(branch, named[0])
    elif named:
        require_able_to_approve(blog.repo, blog.settings, named[0])
    waivers = (f"--waive {argument(rule)}" for rule in asked.waive)
    flags = " ".join(["--changed" if changed else asked.flags(branch), "--yes", *waivers]).strip()
    raise BadInput(
        "there is no terminal to ask on, and only a person approves",
        fix=f"Read the post, then run: {command('approve', *named, flags=flags)}",
    )


def _say_what_follows(blog: Workspace, named: list[str], *, is_committed: bool) -> None:
    if warning := off_warning(blog.repo):
        warn(warning)
    if Worktree(blog.repo).blob(FILE) != snapshot_at(blog.repo).blob(FILE):
        cause = f"your changes to {FILE} are not committed, so the publisher will not see them"
        warn(f"{cause}\n  {COMMIT_SETTINGS}")
    next_step(_next_step(blog, named, is_committed=is_committed))


def _next_step(blog: Workspace, named: list[str], *, is_committed: bool) -> str:
    settings, ledger, push = blog.settings, blog.ledger(), blog.push_command()
    states = blog.standings(named, ledger)
    if not is_committed:
        is_refused = any(_is_staged_too_early(settings, state) for state in states)
        return f"git commit, then {command('status', *named) if is_refused else push}"
    rows = blog.status_of(states, ledger)
    for state, row in zip(states, rows, strict=True):
        if not row.next and (unheld := unheld_approval(settings, state.post, state.approval)):
            return unheld.fix or ""
    steps = [row.next for row in rows if row.next]
    # One push takes them all, so whatever must come before it comes first.
    pushes = [step for step in steps if step.endswith(push)]
    return max(pushes, key=len) if pushes else next(iter(steps), "copydesk status")


def _is_staged_too_early(settings: Settings, state: PostState) -> bool:
    """A staged approval takes over the time that was asked for, or else the last approval's."""
    plans = (state.entry.pending, state.entry.approval) if state.entry else ()
    when = next((plan.times[PAGE] for plan in plans if plan and PAGE in plan.times), None)
    return bool(state.post and unheld_page(settings, state.post, when))
