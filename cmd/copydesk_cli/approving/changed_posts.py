"""`copydesk approve --changed`: the posts that were changed alike are shown, and asked about, together."""

from collections.abc import Hashable

import click

from copydesk.approval.left_alone import pushed_files
from copydesk.errors import CopydeskError
from copydesk.flows.approve import Proposal
from copydesk.flows.approve_changed import accept_all, changed_posts, propose_again
from copydesk.history.file_diff import Change
from copydesk.history.same_changes import changes_since_approval, essence_of
from copydesk.repo.commits import require_ready
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util.text import count, one_line, some_of
from copydesk.workspace import Workspace
from copydesk_cli.approving.named_posts import Asked, update_generated_files
from copydesk_cli.render.diffs import show_changes
from copydesk_cli.render.output import fail, progress, say, warn
from copydesk_cli.render.proposal import show_failure


def approve_changed(blog: Workspace, named: list[str], asked: Asked) -> list[int]:
    """An exit code for each post. One that fails its check stops no other."""
    repo, settings = blog.repo, blog.settings
    require_ready(repo)
    ledger, codes = blog.ledger(), []
    states = changed_posts(blog.standings(named, ledger))
    if asked.commit and update_generated_files(blog, [state.slug for state in states]):
        states = changed_posts(blog.standings(named, ledger))
    worktree = Worktree(repo)
    likely: list[Snapshot] = [pushed_files(repo, settings), snapshot_at(repo)]
    groups: dict[Hashable, tuple[list[Change], list[Proposal]]] = {}
    for state in states:
        try:
            with progress() as tell:
                proposal = propose_again(worktree, settings, state, asked.waive, tell)
            if proposal.passed:
                changes = changes_since_approval(worktree, settings, state, ledger, likely)
                _, alike = groups.setdefault((essence_of(changes), proposal.waived), (changes, []))
                alike.append(proposal)
            else:
                show_failure(proposal)
                codes.append(1)
        except CopydeskError as error:
            fail(error)
            codes.append(error.exit_code)
    accepted = []
    for changes, proposals in sorted(groups.values(), key=lambda group: -len(group[1])):
        _show_group(changes, proposals)
        if not asked.ask or click.confirm(f"\nApprove {count(len(proposals), 'post')}?"):
            accepted += proposals
        else:
            codes.append(1)
    if accepted:
        accept_all(worktree, settings, accepted, commit=asked.commit)
        done = "Approved" if asked.commit else "Staged the approval of"
        say(f"\n{done} {count(len(accepted), 'post')}. Nothing is shared again.", colour="green", bold=True)
    elif not codes:
        say("No approved post has changed.")
        return [0]
    return codes + [0] * len(accepted)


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
