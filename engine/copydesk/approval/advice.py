"""Why a post is at its stage, and what moves it on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from copydesk.approval.entry import Approval
from copydesk.approval.gate.embargo import date_warning, unheld_approval
from copydesk.approval.hide_post import would_be_built
from copydesk.approval.requests import ChangesRequested
from copydesk.approval.resemblance import needs_approval, no_share_command
from copydesk.approval.shares import (
    ShareChoice,
    approved_shares,
    due_shares,
    is_served,
    page_time,
    waits_until,
)
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState, changes_in
from copydesk.approval.withdrawals import is_withdrawn, may_be_up
from copydesk.config import Settings
from copydesk.ledger.progress import Progress, Share, part_name, progress_of, reconcile_command, share_of
from copydesk.ledger.record import Attempt, Record, outcome_of, unsettled
from copydesk.posts.post import Post
from copydesk.util import clock
from copydesk.util.text import command

PUBLISH = "copydesk publish"
PUBLISH_LATER = f"{PUBLISH}  # once it is due"


class Advice(NamedTuple):
    reason: str
    next: str = ""


def advise(
    state: PostState, settings: Settings, next_for: Callable[[str], str] = lambda _: PUBLISH
) -> Advice:
    """`next_for` gives, for a slug, the command that gets its approval published."""
    slug, stage, record = state.slug, state.stage, state.record
    if stage is Stage.UNCONFIRMED:
        assert record is not None
        doubts = [_unknown(slug, record, attempt) for attempt in _first_of_each(unsettled(record))]
        return _after_a_push(state, _together(doubts), next_for)
    if state.withdrawal_asked:
        return Advice("its withdrawal is asked for, and counts once it is reviewed", command("submit", slug))
    if state.move:
        return Advice(state.move.reason, state.move.command)
    if (is_withdrawn(state) and not state.entry_error) or (may_be_up(state, settings) and not state.entry):
        return _withdrawn(state, settings, next_for)
    if state.subject is None:
        if deleted := changes_in(state):
            return Advice(deleted, command("withdraw", slug))
        if is_withdrawn(state):
            return Advice("withdrawn and removed")
        if settings.roles.writer is None:
            return Advice("a brief, with no draft yet and no writer to draft it", command("new", slug))
        return Advice("a brief, with no draft yet", command("advance", slug))
    if state.objection and not (state.subject.problem or state.entry_error):
        return _objected_to(state, settings)
    if state.approval is None:
        return _unapproved(state, settings)
    advice = _approved(state, settings, state.approval, next_for)
    if state.entry and state.entry.pending:
        return Advice(f"{advice.reason}; a new share or time is not approved yet", command("approve", slug))
    return advice


def _objected_to(state: PostState, settings: Settings) -> Advice:
    objection, subject = state.objection, state.subject
    assert objection and subject
    lead = (
        ""
        if not state.approval
        else "approved, but held: "
        if state.stage is Stage.APPROVED
        else "live, but "
    )
    if not isinstance(objection, ChangesRequested):
        return Advice(lead + objection.summary, objection.fix or "")
    if not any(note.sha256 == subject.hashes[subject.path] for note in objection.requests):
        return Advice(f"{lead}{objection.summary}; the post was edited since", objection.resolve)
    if settings.roles.writer and not state.approval:
        return Advice(objection.summary, command("advance", state.slug))
    return Advice(f"{lead}{objection.summary}; see to that first", objection.resolve)


def _approved(
    state: PostState, settings: Settings, approval: Approval, next_for: Callable[[str], str]
) -> Advice:
    slug, record = state.slug, state.record
    assert state.subject is not None
    if approval.adopted:
        return Advice("adopted: it was live before Copydesk, and is never shared")
    if state.stage is Stage.APPROVED:
        wait, step = waits_for(state.subject.post, settings, approval), next_for(slug)
        return Advice(
            wait or "approved, and not published yet", PUBLISH_LATER if wait and step == PUBLISH else step
        )
    assert record is not None
    return _after_a_push(state, _after_writing(state, settings, record), next_for)


def _after_a_push(state: PostState, advice: Advice, next_for: Callable[[str], str]) -> Advice:
    """An approval may add, put off or call off a share. Until it is pushed, the earlier one counts."""
    written = [event.at for event in (state.record.events if state.record else ()) if event.what == "written"]
    is_newer = state.approval and written and state.approval.at >= max(written)
    if (advice.next in (PUBLISH, PUBLISH_LATER) or is_newer) and (step := next_for(state.slug)) != PUBLISH:
        return advice._replace(next=step)
    return advice


def waits_for(post: Post | None, settings: Settings, approval: Approval | ShareChoice | None) -> str | None:
    """Why an approved post is not due."""
    if unheld := unheld_approval(settings, post, approval):
        return f"{unheld.cause}, so the gate refuses it: {unheld.fix}"
    if post and (due := page_time(post, approval.times if approval else {})) and due > clock.now():
        why = "waits for its date," if due == post.due else "is scheduled for"
        when = f"{why} {clock.format_time(due.astimezone(settings.zone))}"
        return "; ".join(filter(None, [when, date_warning(settings, post)]))
    if post and post.hidden and settings.site.kind == "external":
        return f"the site hides it, because of {post.hidden_by}"
    if post and post.pageless_by:
        return f"it has no page of its own, because of {post.pageless_by}"
    return None


def _withdrawn(state: PostState, settings: Settings, next_for: Callable[[str], str]) -> Advice:
    slug, record, is_shown = state.slug, state.record, would_be_built(settings, state.subject)
    if not may_be_up(state, settings):
        if is_shown:
            return Advice("withdrawn, and no longer hidden", command("approve", slug))
        if state.subject is None:
            return Advice("withdrawn and removed")
        first = "unhide it and run " if settings.site.kind == "external" else ""
        return Advice(f"withdrawn; to bring it back, {first}`{command('approve', slug)}`")
    if is_shown:
        return Advice(
            "withdrawn, but not hidden, so the site would still build it", command("withdraw", slug)
        )
    if record and record.removing and record.removing.problem:
        return Advice(f"withdrawn, but not seen to be down: {record.removing.problem}", next_for(slug))
    state_of_page = (
        "is still up" if record and record.page and settings.site.kind == "builtin" else "may still be up"
    )
    return Advice(f"withdrawn, and its page {state_of_page}", next_for(slug))


def _unapproved(state: PostState, settings: Settings) -> Advice:
    slug, subject, entry = state.slug, state.subject, state.entry
    assert subject is not None
    if error := subject.problem or state.entry_error:
        return Advice(error.summary, error.fix or "")
    if subject.post and (problem := subject.post.problem):
        return Advice(f"{subject.path}:{problem.line}: {problem.cause}", command("check", slug))
    check = entry.check if entry and entry.check and entry.check.files == state.hashes else None
    # `approve` refuses a post that the site would hide, and only its writer can say that it is ready.
    is_hidden = settings.site.kind == "external" and not would_be_built(settings, subject)
    if is_hidden and subject.post and (check.verdict == "passed" if check else changes_in(state)):
        return Advice(f"hidden by {subject.post.hidden_by}; unhide it and run `{command('advance', slug)}`")
    if check is None:
        changes = changes_in(state)
        return Advice(changes or "not checked yet", command("approve" if changes else "advance", slug))
    if check.verdict == "passed":
        note = changes_in(state)
        judges = f"passed the {', '.join(check.by) or 'check'}"
        return Advice(f"{judges}; {note}" if note else judges, command("approve", slug))
    errors = [f"{f.file}:{f.line}: {f.message}" for f in check.findings if f.severity == "error"]
    result = "a run spent its budget" if check.verdict == "rejected" else "failed the check"
    return Advice(": ".join([result, *errors[:1]]), command("advance", slug))


def _after_writing(state: PostState, settings: Settings, record: Record) -> Advice:
    page, approval = record.page, state.approval
    assert page is not None and approval is not None
    if state.stage is Stage.PUBLISHED:
        shares = (progress_of(record, share) for share in approved_shares(approval))
        unshared = [one for one in shares if not (one.is_done or one.is_visible)]
        # The last run passed these over, and the settings or the approval have changed since.
        if due := [one for one in unshared if is_served(settings, one.share)]:
            return _together([advise_share(state.slug, settings, approval, one) for one in due])
        return Advice("; ".join([page.url, *_why_unshared([one.share for one in unshared])]))
    if not page.verified:
        return Advice(f"the page is not verified: {page.problem or 'the run ended first'}", PUBLISH)
    unfinished = (share for share in due_shares(approval, record) if not share.is_done)
    return _together([advise_share(state.slug, settings, approval, share) for share in unfinished])


def _why_unshared(shares: list[Share]) -> Iterator[str]:
    for account in dict.fromkeys(share.account for share in shares):
        own = [share for share in shares if share.account == account]
        place = "" if all(s.is_version_1 for s in own) else f" on {', '.join(s.name for s in own)}"
        setting = ", and the settings no longer send there" if place and not own[0].is_rehearsal else ""
        yield f"not shared{place}, as it was approved for `{account}`{setting}"


def advise_share(slug: str, settings: Settings, approval: Approval, progress: Progress) -> Advice:
    """For a share that is due and not finished."""
    share, record, last = progress.share, progress.record, progress.last_outcome
    name, by_link = part_name(share, len(progress.confirmed)), reconcile_command(slug, share, "--posted URL")
    if unknown := progress.open("unknown"):
        return _unknown(slug, record, unknown[0])
    if when := waits_until(settings, approval, progress):
        return Advice(
            f"{name} waits until {clock.format_time(when.astimezone(settings.zone))}", PUBLISH_LATER
        )
    if progress.lacks_id:
        return Advice(f"{name} needs the share's link: the network took it without saying its id", by_link)
    if progress.hold:
        fix = reconcile_command(slug, share) if progress.state == "offered" else PUBLISH
        fix = no_share_command(slug) if needs_approval(progress.hold, approval) else fix
        return Advice(f"{name} is held: {progress.hold}", fix)
    if progress.state == "offered":
        return Advice(f"{name} waits to be pasted", by_link)
    if last and last.verdict == "refused":
        reason = " ".join(filter(None, [f"{name} was refused: {last.detail.rstrip('.')}.", last.fix]))
        if progress.confirmed and not progress.parts and record.page:
            record_it = reconcile_command(slug, share, f"--posted {progress.confirmed[0].urn}")
            reason += f" If you add the comment, {record.page.url}, by hand, record it: {record_it}"
        elif progress.confirmed:
            # The parts on record are what is sent, so no edit mends this one.
            reason += f" If that lasts, post it by hand, and record it: {by_link}"
        return Advice(reason, PUBLISH)
    return Advice(f"{name} is due, and not made yet", PUBLISH)


def _unknown(slug: str, record: Record, attempt: Attempt) -> Advice:
    outcome, share = outcome_of(record, attempt), share_of(attempt)
    detail = outcome.detail if outcome else "no outcome was recorded"
    if outcome is None and clock.now() <= attempt.deadline:
        detail = f"the machine `{attempt.machine}` may still be sending it, so look again in a minute"
    reason = f"{part_name(share, attempt.index)} may or may not have been posted: {detail}"
    return Advice(reason, reconcile_command(slug, share))


def _first_of_each(attempts: list[Attempt]) -> list[Attempt]:
    return list({share_of(attempt): attempt for attempt in reversed(attempts)}.values())[::-1]


def _together(shares: list[Advice]) -> Advice:
    """Every reason, and the step that can be taken soonest."""
    steps = sorted((advice.next for advice in shares), key=lambda step: step == PUBLISH_LATER)
    return Advice("; ".join(advice.reason for advice in shares), steps[0])
