"""The Approve button: what it offers, and what pressing it does."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import redirect
from flask.typing import ResponseReturnValue

from copydesk.approval.finding import Finding
from copydesk.approval.status import PostState
from copydesk.checks.catalogue import UNWAIVABLE
from copydesk.desk.lookup import digest_of, files_of
from copydesk.desk.render import error_page, page, post_href
from copydesk.errors import CopydeskError, Held
from copydesk.flows.approve import is_approved_as, shares_to_send, still_passes
from copydesk.flows.choose_shares import choose_shares
from copydesk.flows.draft.check_nodes import judges_of
from copydesk.flows.share_previews import SharePlan, plan_shares
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command
from copydesk.workspace import Workspace

REFUSED = "Nothing was approved"


class ApproveForm(NamedTuple):
    shown: str  # a digest of the hashes, the channels and the times
    needed: bool
    plan: SharePlan
    judges: tuple[str, ...]  # those that pressing would run first


def approve_form(blog: Workspace, state: PostState) -> ApproveForm:
    choice = choose_shares(blog.repo, blog.settings, state)
    check, subject = state.entry and state.entry.check, state.subject
    shares = shares_to_send(state, choice)
    is_checked = check and subject and still_passes(blog.settings, check, subject, shares)
    return ApproveForm(
        digest_of(files_of(state), repr(choice)),
        not is_approved_as(state, choice),
        plan_shares(Worktree(blog.repo), blog.settings, state, choice),
        () if is_checked else judges_of(blog.settings),
    )


def waive_command(slug: str, findings: Iterable[Finding]) -> str | None:
    """The command that approves in spite of these errors, if one can."""
    rules = sorted({finding.rule for finding in findings if finding.severity == "error"})
    flags = " ".join(f"--waive {rule}" for rule in rules)
    return command("approve", slug, flags=flags) if set(UNWAIVABLE).isdisjoint(rules) else None


def approve_post(blog: Workspace, state: PostState, shown: str) -> ResponseReturnValue:
    slug = state.slug
    try:
        # Asked before the check too, so that no model is paid to read what cannot be approved.
        _require_unchanged(
            shown, digest_of(files_of(state), repr(choose_shares(blog.repo, blog.settings, state)))
        )
        proposal = blog.propose(slug)
        if proposal.check:
            _require_unchanged(shown, digest_of(proposal.subject.hashes, repr(proposal.choice)))
            if not proposal.passed:
                findings = proposal.check.findings
                return page(
                    "failed.html",
                    409,
                    slug=slug,
                    findings=findings,
                    waive_command=waive_command(slug, findings),
                )
        blog.approve(proposal)
    except CopydeskError as error:
        return error_page(409, REFUSED, error, slug)
    return redirect(post_href(slug), 303)


def _require_unchanged(shown: str, now: str) -> None:
    if shown != now:
        raise Held(
            "the post, one of its files or its channels changed since the page was shown",
            fix="Read it again, and approve what is there now.",
        )
