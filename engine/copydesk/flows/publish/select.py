"""The publisher's own gate. It trusts no hook, and judges the tip of the remote's branch for itself."""

from dataclasses import dataclass, field

from copydesk.approval.advice import waits_for
from copydesk.approval.copies import find_copies
from copydesk.approval.entry import entry_slugs
from copydesk.approval.notes import NoteFiles
from copydesk.approval.requests import objection_to
from copydesk.approval.signing import approvers_in, trusted_entry
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState, as_copy, changes_in, record_of, with_moves, with_orphans
from copydesk.approval.subject import subject_at
from copydesk.approval.superseded import without_superseded
from copydesk.approval.withdrawals import has_pages_without_decision, may_be_up, with_withdrawals
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.signers import fetch_history_if_needed, require_signed_approvers
from copydesk.posts.paths import find_posts
from copydesk.repo.remote import push_command
from copydesk.util.progress import counted
from copydesk.util.text import command

Refusal = tuple[PostState, CopydeskError]


@dataclass
class Selection:
    jobs: list[Job] = field(default_factory=list)
    withdrawn: list[PostState] = field(default_factory=list)  # and not yet seen to be down
    waiting: list[PostState] = field(default_factory=list)  # for a date, or for `reconcile`
    refused: list[Refusal] = field(default_factory=list)


def select_posts(run: PublishRun) -> Selection:
    states = _states(run)
    selected, notes = Selection(), NoteFiles(run.source, run.settings)
    held = {record.id for record in run.ledger.view.held.values()}
    for state in states:
        if run.named and state.slug not in run.named:
            continue
        entry, record, approval = state.entry, state.record, state.approval
        post = state.subject.post if state.subject else None
        if state.stage is Stage.APPROVED and (objection := objection_to(notes, state.slug)):
            selected.refused.append((state, objection))
        elif entry and approval and post and not waits_for(post, run.settings, approval):
            selected.jobs.append(Job(entry.id, state, post, approval))
        elif may_be_up(state, run.settings):
            selected.withdrawn.append(state)
        elif approval or (record and record.id in held):
            selected.waiting.append(state)
        elif refusal := _refusal(run, state):
            selected.refused.append((state, refusal))
    return selected


def _states(run: PublishRun) -> list[PostState]:
    source, settings, ledger = run.source, run.settings, run.ledger.view
    posts, approvers = find_posts(source, settings), approvers_in(source, settings)
    states = []
    # A post with no entry is a draft, and is not even read.
    for slug in counted(sorted({*entry_slugs(source, settings), *run.named}), "Reading posts"):
        entry, entry_error = trusted_entry(source, settings, slug, approvers)
        subject = subject_at(source, settings, slug, posts[slug]) if slug in posts else None
        states.append(PostState(slug, subject, entry, record_of(ledger, slug, entry), entry_error))
    copies = find_copies({one.slug: one.entry for one in states if one.entry}, settings, ledger)
    states = [as_copy(one, settings, copies[one.slug]) if one.slug in copies else one for one in states]
    if has_pages_without_decision(states, ledger) or settings.site.kind == "external":
        run.require_history()
        states = with_withdrawals(states, source, settings, ledger, from_history=True)
    fetch_history_if_needed(run, states)
    require_signed_approvers(run)
    # Only a signer's withdrawal takes down a page that is live with these bytes.
    states = without_superseded(states, source, source, settings, thorough=approvers is not None)
    return with_orphans(with_moves(states, source, source, settings), ledger)


def _refusal(run: PublishRun, state: PostState) -> CopydeskError | None:
    """Why a post that is not approved counts as refused; a plain draft does not, unless it was named."""
    slug, subject = state.slug, state.subject
    if not (run.named or state.entry_error or (state.entry and state.entry.approval)):
        return None
    push = "git push" if run.repo.is_bare else push_command(run.repo, run.remote.name, run.branch)
    approve = f"{command('approve', slug)} && {push}"
    if state.move:
        return state.move.refusal
    if state.entry_error:
        return state.entry_error
    if state.entry and state.entry.approval:
        withdraw = f"{command('withdraw', slug)} && {push}"
        return Held(f"{changes_in(state)}", fix=approve if subject else withdraw)
    return Held(f"`{run.branch}` on the remote `{run.remote.name}` has no approval of it", fix=approve)
