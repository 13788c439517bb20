"""The entry that a review stands for."""

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Check, Entry, ReviewEvidence, Withdrawal
from copydesk.approval.signing import signed, trusted_entry
from copydesk.approval.superseded import DecisionHistory, decision_time
from copydesk.checks.run import errors
from copydesk.flows.review.pull import FetchedPull
from copydesk.flows.review.recheck import Rechecked, has_approved_bytes
from copydesk.flows.review.standing import PullReviews
from copydesk.forges.protocol import ForgeReview
from copydesk.repo.snapshot import Committed
from copydesk.util.text import one_line


def entry_for(
    fetched: FetchedPull, checked: Rechecked, reviews: PullReviews, review: ForgeReview, target: Committed
) -> Entry:
    """The one that `target` has, if that says the same and is genuine; or else a new one, signed."""
    branch, post = fetched.branch, checked.post
    slug, known = post.state.slug, post.state.entry
    assert known is not None
    earlier = DecisionHistory(target, branch.settings, {slug, post.former_slug}, branch.base.commit)
    evidence = _evidence(fetched, review)
    at = decision_time(earlier, known, branch.approvers, post.state.record)
    entry = replace(known, pending=None, approval=None, withdrawal=None)
    if post.action == "withdraw":
        entry = replace(entry, withdrawal=Withdrawal(by=evidence.reviewer, at=at, review=evidence))
    else:
        subject = post.state.subject
        assert subject is not None
        files, covers = subject.hashes, subject.covers
        approval = Approval(
            by=evidence.reviewer,
            at=at,
            waived=post.waived,
            adopted=_stays_adopted(checked),
            covers=covers,
            files=files,
            review=evidence,
            **post.choice._asdict(),
        )
        findings = tuple(finding.as_stored() for finding in errors(checked.findings))
        check = Check(
            verdict="passed",
            by=("rules",),
            covers=covers,
            files=files,
            findings=findings,
            generated=entry.check.generated if entry.check else {},
        )
        entry = replace(entry, check=check, approval=approval)

    # Committing again could dismiss the review again, and so on for ever.
    there, _ = trusted_entry(target, branch.settings, slug, branch.approvers)
    if there and (decision := there.approval or there.withdrawal) and _terms(there) == _terms(entry):
        is_genuine = branch.approvers or _is_confirmed(fetched, checked, reviews, decision)
        if is_genuine and not (there.approval and earlier.after(there.id, decision.at, branch.approvers)):
            return there
    return signed(target.repo, slug, entry, branch.approvers)


def _evidence(fetched: FetchedPull, review: ForgeReview) -> ReviewEvidence:
    forge = fetched.branch.settings.forge
    assert forge and forge.kind and review.reviewer
    return ReviewEvidence(
        forge=forge.kind,
        repo=forge.repo,
        pull_request=fetched.pull.number,
        id=review.id,
        reviewer=one_line(review.reviewer.name),
        reviewer_id=review.reviewer.id,
        commit=review.commit or "",
    )


def _stays_adopted(checked: Rechecked) -> bool:
    post, known = checked.post, checked.post.state.entry
    was_adopted = known and known.approval and known.approval.adopted
    return bool(was_adopted and has_approved_bytes(post) and not any(post.choice))


def _terms(entry: Entry) -> object:
    """All but who decided, when, and on what evidence."""
    approval = entry.approval
    terms = approval and (approval.files, approval.covers, approval.waived, approval.adopted)
    plans = approval and (approval.audience, approval.shares, approval.left_out, approval.times)
    return entry.id, entry.never_share, approval and entry.pending, terms, plans


def _is_confirmed(
    fetched: FetchedPull, checked: Rechecked, reviews: PullReviews, decision: Approval | Withdrawal
) -> bool:
    """With no signature to go by: whether the forge knows the review that an entry names."""
    claimed = decision.review
    if claimed is None or claimed.reviewer != decision.by:
        return False
    fit = (one for one in reviews.all if one.verdict != "changes" and not reviews.unfit(one))
    # GitLab keeps only a person's last approval, so the commit may be an earlier one than that names.
    known = (_evidence(fetched, one if one.id else replace(one, commit=claimed.commit)) for one in fit)
    return claimed in known and reviews.difference(claimed.commit, checked.post) is None
