"""`copydesk approve --changed`: the posts that were changed alike are shown, and asked about, together."""

from collections.abc import Callable, Hashable

import click

from copydesk.approval.left_alone import pushed_files
from copydesk.errors import CopydeskError
from copydesk.flows.approve import Proposal
from copydesk.flows.approve_changed import accept_all, changed_posts, propose_again
from copydesk.flows.draft.drafter import update_generated
from copydesk.history.file_diff import Change
from copydesk.history.same_changes import changes_since_approval, essence_of
from copydesk.repo.commits import require_ready
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util.text import count, one_line, some_of
from copydesk.workspace import Workspace
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.output import fail, progress, say, warn


def approve_changed(
    blog: Workspace,
    named: list[str],
    waive: tuple[str, ...],
    show_failure: Callable[[Proposal], None],
    *,
    ask: bool,
    commit: bool,
) -> list[int]:
    """An exit code for each post. One that fails its check stops no other."""
    repo, settings = blog.repo, blog.settings
    require_ready(repo)
    ledger, codes = blog.ledger(), []
    states = changed_posts(blog.standings(named, ledger))
    if commit and catch_up(blog, [state.slug for state in states]):
        states = changed_posts(blog.standings(named, ledger))
    worktree = Worktree(repo)
    likely: list[Snapshot] = [pushed_files(repo, settings), snapshot_at(repo)]
    groups: dict[Hashable, tuple[list[Change], list[Proposal]]] = {}
    for state in states:
        try:
            with progress() as tell:
                proposal = propose_again(worktree, settings, state, waive, tell)
            if proposal.passed:
                changes = changes_since_approval(worktree, settings, state, ledger, likely)
                groups.setdefault((essence_of(changes), proposal.waived), (changes, []))[1].append(proposal)
            else:
                show_failure(proposal)
                codes.append(1)
        except CopydeskError as error:
            fail(error)
            codes.append(error.exit_code)
    accepted = []
    for changes, proposals in sorted(groups.values(), key=lambda group: -len(group[1])):
        _show_group(changes, proposals)
        if not ask or click.confirm(f"\nApprove {count(len(proposals), 'post')}?"):
            accepted += proposals
        else:
            codes.append(1)
    if accepted:
        accept_all(worktree, settings, accepted, commit=commit)
        done = "Approved" if commit else "Staged the approval of"
        say(f"\n{done} {count(len(accepted), 'post')}. Nothing is shared again.", colour="green", bold=True)
    elif not codes:
        say("No approved post has changed.")
    return codes + [0] * len(accepted) or [0]


def catch_up(blog: Workspace, slugs: list[str]) -> bool:
    """Whether a generated share text or title card had fallen behind its post."""
    with progress(at_once=False) as tell:
        lines = update_generated(blog.repo, blog.settings, slugs, tell)
    for line in lines:
        say(one_line(line))
    return bool(lines)


def _show_group(changes: list[Change], proposals: list[Proposal]) -> None:
    first, *others = (proposal.slug for proposal in proposals)
    say(f"\nChanged since the last approval, in {one_line(first)}:", bold=True)
    show_changes(changes)
    if others:
        say(f"\nThe same change, and no other, in {len(others):,} more: {some_of(others, 10)}")
    for proposal in proposals:
        for preview in (one for one in proposal.plan.previews if one.is_wrong):
            warn(one_line(f"the share of {proposal.slug} on {preview.share.name}: {preview.fate}"))
    if proposals[0].waived:
        say(f"Waived by you: {', '.join(proposals[0].waived)}", colour="yellow")
