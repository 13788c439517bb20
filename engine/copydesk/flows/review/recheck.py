"""The check of a pull request's posts. Only the rules run: a build or a prompt would be its own."""

from contextlib import suppress
from typing import NamedTuple

from copydesk.approval.entry import encode, read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.notes import read_notes
from copydesk.approval.requests import ChangesRequested
from copydesk.checks.rules.judged import MODEL_RULES, PROGRAM_RULES
from copydesk.checks.run import errors, in_order, rule_findings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.flows.approve import shares_to_send
from copydesk.flows.review.proposed import ProposedPost
from copydesk.flows.review.pull import FetchedPull
from copydesk.repo.plumbing import make_commit
from copydesk.repo.snapshot import Committed
from copydesk.util.text import command


class Rechecked(NamedTuple):
    post: ProposedPost
    findings: list[Finding]
    obstacle: CopydeskError | None  # what no review can get past


def recheck(fetched: FetchedPull, posts: list[ProposedPost]) -> list[Rechecked]:
    branch = fetched.branch
    # The rules go easy on an adopted post, so they must not read that from the pull request's entry.
    entries = {
        branch.settings.entry_path(post.state.slug): encode(post.state.entry) if post.state.entry else None
        for post in posts
    }
    repo = branch.files.repo
    files = Committed(repo, make_commit(repo, [f"{branch.files.commit}"], entries, "Check\n"))
    return [_recheck(fetched, files, post) for post in posts]


def _recheck(fetched: FetchedPull, files: Committed, post: ProposedPost) -> Rechecked:
    if post.action != "approve":
        return Rechecked(post, [], post.problem)
    slug, shares = post.state.slug, shares_to_send(post.state, post.choice)
    findings = []
    if shares or not has_approved_bytes(post):
        findings = rule_findings(files, fetched.branch.settings, slug, shares)
        findings = in_order([*findings, *_judges_findings(fetched, post)])
    try:
        _require_no_open_note(fetched, post)
        if failed := sorted({finding.rule for finding in errors(findings, post.waived)}):
            fix = f"On its branch, mend what this names: {command('check', slug)}"
            raise Held(f"it fails its check ({', '.join(failed)})", fix=fix)
    except CopydeskError as obstacle:
        return Rechecked(post, findings, post.problem or obstacle)
    return Rechecked(post, findings, post.problem)


def has_approved_bytes(post: ProposedPost) -> bool:
    """Whether the publishing branch has approved just these bytes, perhaps under another name."""
    approval, subject = post.state.entry and post.state.entry.approval, post.state.subject
    return bool(approval and subject and sorted(approval.files.values()) == sorted(subject.hashes.values()))


def _judges_findings(fetched: FetchedPull, post: ProposedPost) -> list[Finding]:
    """What a model or a program said of these bytes for their writer. It can only count against them."""
    with suppress(BadInput):
        entry = read_entry(fetched.branch.files, fetched.branch.settings, post.state.slug)
        check, subject = entry.check if entry else None, post.state.subject
        if check and subject and check.files == subject.hashes:
            return [finding for finding in check.findings if finding.rule in MODEL_RULES | PROGRAM_RULES]
    return []


def _require_no_open_note(fetched: FetchedPull, post: ProposedPost) -> None:
    branch, slug = fetched.branch, post.state.slug
    notes = {note.id: note for note in read_notes(branch.base, branch.settings, post.former_slug)}
    here = read_notes(branch.files, branch.settings, slug)
    notes |= {note.id: note for note in here if note.resolved or note.id not in notes}
    if waiting := [note for note in notes.values() if note.is_open_request]:
        raise ChangesRequested(slug, waiting, "" if fetched.pull.from_fork else branch.flag)
