"""Approving again the many posts that one edit changed. None gets a share that its last approval lacked."""

from collections.abc import Callable, Collection
from dataclasses import replace

from copydesk.approval import decisions
from copydesk.approval.shares import ShareChoice
from copydesk.approval.stage import UNAPPROVED, stage_of
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.flows.approve import Proposal, propose
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command


def changed_posts(states: list[PostState]) -> list[PostState]:
    """Those that are still there, and are not as they were approved."""
    return [s for s in states if s.subject and s.changes and stage_of(s.hashes, s.entry) in UNAPPROVED]


def propose_again(
    worktree: Worktree,
    settings: Settings,
    state: PostState,
    waive: Collection[str],
    tell: Callable[[str], None],
) -> Proposal:
    """With one `worktree` for all posts, each file is hashed once and the site is built once."""
    assert state.entry and state.entry.approval
    earlier = state.entry.approval
    if state.entry.pending:
        raise Held(f"`{state.slug}` also waits for a new share or time", fix=command("approve", state.slug))
    proposal = propose(worktree.repo, settings, state, waive, tell, worktree=worktree)
    new = proposal.choice
    audience = earlier.audience if new.audience else None
    shares = tuple(share for share in earlier.shares if share in new.shares)
    return replace(proposal, choice=ShareChoice(audience, shares, earlier.left_out, earlier.times))


def accept_all(worktree: Worktree, settings: Settings, proposals: list[Proposal], *, commit: bool) -> None:
    posts = [
        decisions.Approving(p.subject, p.check, p.waived, p.choice) for p in proposals if p.check and p.passed
    ]
    decisions.approve_all(worktree.repo, settings, posts, commit=commit)
