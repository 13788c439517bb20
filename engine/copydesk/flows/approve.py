"""What a person is shown before approving, and the approval of exactly that."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from copydesk.approval import decisions
from copydesk.approval.advice import advise, waits_for
from copydesk.approval.entry import Check, read_entry
from copydesk.approval.hide_post import hidden_on_site_by
from copydesk.approval.resemblance import WAIVER, shared_lookalike
from copydesk.approval.shares import ShareChoice, approved_shares, choice_in
from copydesk.approval.signing import committed_approvers
from copydesk.approval.status import PostState
from copydesk.approval.subject import Subject
from copydesk.approval.whom_to_ask import require_approver
from copydesk.checks.catalogue import RULES, UNWAIVABLE
from copydesk.checks.run import NOT_SENT, errors, rule_findings
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.flows.choose_shares import choose_shares, without_new_shares
from copydesk.flows.draft.check_nodes import judges_of
from copydesk.flows.draft.drafter import examine
from copydesk.flows.share_previews import SharePlan, plan_shares
from copydesk.ledger.progress import Share, progress_of
from copydesk.ledger.store import LedgerView, known_ledger
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.posts.share_texts import read_share_text
from copydesk.repo.commits import require_ready
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command


@dataclass(frozen=True)
class Proposal:
    slug: str
    subject: Subject
    check: Check | None  # None when these bytes are approved already, for these channels
    waived: tuple[str, ...] = ()
    choice: ShareChoice = ShareChoice()  # noqa: RUF009
    share: str | None = None  # LinkedIn's first text, if it would be sent
    plan: SharePlan = SharePlan()  # noqa: RUF009
    waits: str | None = None
    lookalike: str | None = None  # a shared post so like this one that a share will be held

    @property
    def audience(self) -> str | None:
        return self.choice.audience

    @property
    def passed(self) -> bool:
        return self.check is None or self.check.verdict == "passed"


def propose(
    repo: Repo,
    settings: Settings,
    state: PostState,
    waive: Collection[str],
    tell: Callable[[str], None],
    channels: Collection[str] = (),
    worktree: Worktree | None = None,
    *,
    share: bool = True,
) -> Proposal:
    require_able_to_approve(repo, settings, state.slug)
    return propose_in(worktree or Worktree(repo), settings, state, waive, tell, channels, share=share)


def require_able_to_approve(repo: Repo, settings: Settings, slug: str) -> None:
    require_ready(repo)
    require_approver(repo, settings, committed_approvers(repo, settings), command("submit", slug))


def propose_in(
    files: Snapshot,
    settings: Settings,
    state: PostState,
    waive: Collection[str],
    tell: Callable[[str], None],
    channels: Collection[str] = (),
    *,
    share: bool = True,
    ledger: LedgerView | None = None,
) -> Proposal:
    """For the post as these files have it."""
    repo, slug, subject = files.repo, state.slug, approvable(files, settings, state)
    require_waivable(set(waive) - {WAIVER})
    choice = choose_shares(repo, settings, state, channels)
    choice = choice if share else without_new_shares(state, choice)
    plan, shares = plan_shares(files, settings, state, choice), shares_to_send(state, choice)
    # What a person has waived stands as long as the bytes do.
    before = state.approval.waived if state.approval else ()
    waive = {*waive, *before}
    lookalike = None if WAIVER in waive else lookalike_of(files, settings, state, shares, ledger)
    if is_approved_as(state, choice) and (WAIVER in waive) == (WAIVER in before):
        return Proposal(slug, subject, None, plan=plan, lookalike=lookalike)
    check = state.entry.check if state.entry else None
    # The earlier check may have been made for other channels.
    is_sound = check and still_passes(settings, check, subject, shares)
    if not (check and is_sound) or errors(rule_findings(files, settings, slug, shares)):
        check = examine(repo, settings, files, slug, waive, tell, shares)
    waived = tuple(rule for rule in (*check.failed_rules, WAIVER) if rule in waive)
    would_send = any(share.is_version_1 for share in shares) and check.verdict == "passed"
    text = read_share_text(files, settings.share_path(slug)) if would_send else None
    waits = waits_for(subject.post, settings, choice)
    return Proposal(slug, subject, check, waived, choice, text, plan, waits, lookalike)


def lookalike_of(
    files: Snapshot,
    settings: Settings,
    state: PostState,
    shares: Collection[Share],
    ledger: LedgerView | None,
) -> str | None:
    """A warning, by the ledger as it is known here. The publisher decides."""
    if not (state.subject and shares):
        return None
    ledger, post = ledger or known_ledger(files.repo, settings), fingerprint_at(files, state.subject.path)
    found = (shared_lookalike(ledger, progress_of(state.record, share), post) for share in shares)
    return next(filter(None, found), None)


def is_approved_as(state: PostState, choice: ShareChoice) -> bool:
    """False also for an older approval, which leaves out files that a new one would cover.

    And while a share or time is asked for: one that a person declines must not wait for the next typo fix.
    """
    approval, subject = state.approval, state.subject
    if state.entry and state.entry.pending:
        return False
    is_whole = approval and subject and subject.hashes.keys() <= approval.files.keys()
    return bool(approval and is_whole and choice_in(approval) == choice)


def shares_to_send(state: PostState, choice: ShareChoice) -> list[Share]:
    return [one for one in approved_shares(choice) if not progress_of(state.record, one).possibly_posted(0)]


def accept(repo: Repo, settings: Settings, proposal: Proposal, *, commit: bool = True) -> None:
    if proposal.check is None:
        return
    require_passed(proposal)
    decisions.approve(
        repo, settings, proposal.subject, proposal.check, proposal.waived, proposal.choice, commit=commit
    )


def require_passed(proposal: Proposal) -> None:
    if proposal.check and not proposal.passed:
        cause = f"`{proposal.slug}` fails its check ({', '.join(proposal.check.failed_rules)})"
        raise Held(f"{cause}, so it was not approved", fix=command("check", proposal.slug))


def approvable(files: Snapshot, settings: Settings, state: PostState) -> Subject:
    """Raises what would refuse an approval before any check."""
    subject = state.subject
    if state.move:
        raise state.move.refusal
    if state.objection:
        raise state.objection
    if subject is None:
        reason, step = advise(state, settings)
        raise BadInput(f"`{state.slug}` has no draft to approve: {reason}", fix=step or "copydesk status")
    # A corrupt entry raises here, before any model is paid.
    read_entry(files, settings, state.slug)
    if hidden_by := hidden_on_site_by(settings, subject.post):
        raise Held(
            f"the site would keep this post hidden, because of {hidden_by}, and changing that"
            " afterwards would end the approval",
            file=subject.path,
            fix=f"Change it first, then run: {command('approve', state.slug)}",
        )
    return subject


def require_waivable(rules: Collection[str]) -> None:
    for rule in rules:
        if rule in UNWAIVABLE:
            raise BadInput(f"`{rule}` cannot be waived", fix=f"Mend it: {RULES[rule].description}")
        if rule not in RULES:
            raise BadInput(f"there is no rule `{rule}`", fix="A finding names its rule at its end, in [ ].")


def still_passes(settings: Settings, check: Check, subject: Subject, shares: list[Share]) -> bool:
    """Whether an earlier pass can be reused: not if it needed a waiver, or a judge was added since."""
    same = check.files == subject.hashes and set(judges_of(settings)) <= set(check.by)
    # An objection to a text that was not going to be sent counts once it is.
    sent = {settings.share_path(subject.slug, share.channel, share.number) for share in shares}
    objected = any(one.file in sent and one.message.startswith(NOT_SENT) for one in check.findings)
    return same and check.verdict == "passed" and not (check.failed_rules or objected)
