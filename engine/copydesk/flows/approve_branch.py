"""Approving a post on a colleague's branch, with no checkout. Nothing from that branch runs."""

import dataclasses
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from copydesk.approval.branches import ReviewBranch, commit_to_branch
from copydesk.approval.decisions import Approving, approved_entry
from copydesk.approval.entry import Entry, encode
from copydesk.approval.manifest import entry_in
from copydesk.approval.requests import refuse_open_requests, with_objections
from copydesk.approval.signing import trusted_entry
from copydesk.approval.status import PostState, committed_state, record_of, with_moves
from copydesk.approval.superseded import DecisionHistory, decision_time, without_superseded
from copydesk.approval.whom_to_ask import require_approver
from copydesk.checks.rules.judged import PROGRAM_RULES
from copydesk.checks.run import errors
from copydesk.config import Settings
from copydesk.flows.approve import Proposal, propose_in, require_passed
from copydesk.ledger.store import LedgerView
from copydesk.posts.covered import REVIEWS
from copydesk.repo.commits import Message, identity
from copydesk.repo.unmerged import unmerged_paths
from copydesk.util.text import command, one_line, some_of


def branch_states(branch: ReviewBranch, slugs: list[str], ledger: LedgerView) -> list[PostState]:
    """As `Workspace.standings`, for the commit that is shown."""
    files, settings, states = branch.with_policy, branch.settings, []
    for slug in slugs:
        state = committed_state(files, settings, slug, branch.approvers)
        entry, subject = _with_known_id(branch, slug, state.entry), state.subject
        if subject and settings.site.kind == "external":
            subject = subject.since(branch.base, files)
        states.append(
            dataclasses.replace(state, subject=subject, entry=entry, record=record_of(ledger, slug, entry))
        )
    states = without_superseded(with_moves(states, files, files, settings), files, branch.base, settings)
    return with_objections(states, files, settings, branch.flag)


def require_approver_of(branch: ReviewBranch, slug: str) -> None:
    instead = command("diff", slug, flags=branch.flag)
    require_approver(branch.files.repo, branch.settings, branch.approvers, instead)


def propose_on_branch(
    branch: ReviewBranch,
    state: PostState,
    waive: Collection[str],
    tell: Callable[[str], None],
    channels: Collection[str] = (),
    *,
    share: bool = True,
) -> Proposal:
    settings = branch.settings
    require_approver_of(branch, state.slug)
    proposal = propose_in(
        branch.with_policy, _running_nothing(settings), state, waive, tell, channels, share=share
    )
    return _with_writers_errors(proposal, state, waive)


def cautions(branch: ReviewBranch, proposal: Proposal) -> Iterator[str]:
    """What an approval with no checkout takes on trust."""
    settings, tip = branch.settings, f"{branch.files.commit}"
    skipped = [name for name in ("linters", "browser", "build") if getattr(settings.check, name)]
    if skipped and proposal.check:
        names = some_of([f"`check.{name}`" for name in skipped])
        yield f"{names} did not run here, since that would run the branch's code; `submit` checks there"
    changed = unmerged_paths(branch.base, [tip]).get(tip, [])
    others = [path for path in changed if path not in proposal.subject.hashes]
    desk = tuple(
        settings.on_desk(f"{name}/") for name in ("manifest", REVIEWS, "sources", "briefs", "reports")
    )
    if others := [one_line(path) for path in others if not path.startswith(desk)]:
        look = f"git diff {branch.base.commit}...{tip}"
        yield f"merging the branch also brings {some_of(others)}, which you are not shown here: {look}"


def _with_writers_errors(proposal: Proposal, state: PostState, waive: Collection[str]) -> Proposal:
    """What the programs that are left out found in these bytes, when their writer ran them."""
    theirs, check = state.entry and state.entry.check, proposal.check
    if not (check and theirs and theirs.files == proposal.subject.hashes):
        return proposal
    found = [one for one in errors(list(theirs.findings)) if one.rule in PROGRAM_RULES]
    waived = {*waive, *(state.approval.waived if state.approval else ())} & {one.rule for one in found}
    check = replace(check, findings=tuple(dict.fromkeys([*check.findings, *found])))
    check = replace(check, verdict="failed") if errors(found, waived) else check
    return dataclasses.replace(proposal, check=check, waived=tuple(sorted({*proposal.waived, *waived})))


def accept_on_branch(branch: ReviewBranch, proposal: Proposal, ledger: LedgerView) -> ReviewBranch:
    """Push the entry on top of the commit that the proposal was made from. Held if the branch has moved."""
    if proposal.check is None:
        return branch
    require_passed(proposal)
    slug, files, settings, approvers = proposal.slug, branch.with_policy, branch.settings, branch.approvers
    refuse_open_requests(files, settings, slug, branch.flag)
    entry = entry_in(files, settings, slug)
    entry = _with_known_id(branch, slug, entry) or entry
    decisions = DecisionHistory(files, settings, [slug], branch.base.commit)
    at = decision_time(decisions, entry, approvers, ledger.record(entry.id))
    post = Approving(proposal.subject, proposal.check, proposal.waived, proposal.choice)
    entry = approved_entry(files.repo, entry, post, identity(files.repo), at, approvers)
    message = Message(f"Approve {slug}", "approve", slug)
    return commit_to_branch(branch, {settings.entry_path(slug): encode(entry)}, message)


def _with_known_id(branch: ReviewBranch, slug: str, entry: Entry | None) -> Entry | None:
    """A branch that drops or rewrites a post's entry must not make a new post of it, to be shared again."""
    known, _ = trusted_entry(branch.base, branch.settings, slug, branch.approvers)
    if known is None or (entry and (entry.id, entry.never_share) == (known.id, known.never_share)):
        return entry
    return replace(known, check=entry.check if entry else None)


def _running_nothing(settings: Settings) -> Settings:
    """A build would run the branch's plug-ins, a linter its configuration, and a browser its scripts."""
    return replace(settings, check=replace(settings.check, build=(), browser=False, linters=()))
