"""Why a post is at its stage, and what moves it on."""

from collections.abc import Callable
from typing import NamedTuple

from copydesk.approval.stage import Stage, differences
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.ledger.record import Page, Record, Step, attempts_at, confirmation, outcome_of, unsettled
from copydesk.posts.post import Post
from copydesk.util import clock
from copydesk.util.text import command, count

PUBLISH = "copydesk publish"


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
        attempt = unsettled(record)[0]
        outcome = outcome_of(record, attempt)
        detail = outcome.detail if outcome else "no outcome was recorded"
        if outcome is None and clock.now() <= attempt.deadline:
            detail = f"the machine `{attempt.machine}` may still be sending it, so look again in a minute"
        return Advice(
            f"the {attempt.step} may or may not have been posted: {detail}", command("reconcile", slug)
        )
    withdrawn = state.entry is not None and state.entry.withdrawal is not None
    if withdrawn and record and record.page and settings.site.kind == "builtin" and not state.entry_error:
        return Advice("withdrawn, and its page is still up", next_for(slug))
    if state.subject is None:
        if deleted := changes_in(state):
            return Advice(deleted, command("withdraw", slug))
        if withdrawn:
            return Advice("withdrawn and removed")
        return Advice("a brief, with no draft yet", command("advance", slug))
    if state.approval is None:
        return _unapproved(state)
    if state.approval.adopted:
        return Advice("adopted: it was live before Copydesk, and is never shared")
    if stage is Stage.APPROVED:
        wait, step = waits_for(state.subject.post, settings), next_for(slug)
        later = "  # once it is due" if wait and step == PUBLISH else ""
        return Advice(wait or "approved, and not published yet", step + later)
    assert record is not None
    return _after_writing(state, record)


def waits_for(post: Post | None, settings: Settings) -> str | None:
    """Why an approved post is not due."""
    if post and post.date and post.date > clock.now():
        when = clock.format_time(post.date.astimezone(settings.zone))
        return f"waits for its date, {when}{_host_caveat(settings)}"
    if post and post.hidden and settings.site.kind == "external":
        return f"the site hides it, because of {post.hidden_by}"
    return None


def _host_caveat(settings: Settings) -> str:
    """On an external site a future date delays only Copydesk's steps, so say what the host will do."""
    if settings.site.kind == "builtin":
        return ""
    if settings.generator.holds_future:
        return "; your host must build again after that"
    return "; your host may show the page as soon as it is pushed"


def changes_in(state: PostState) -> str | None:
    """How a post has changed since it was approved; None if it has not, or has no approval."""
    if state.entry is None or state.entry.approval is None:
        return None
    if state.subject is None:
        return "it was deleted while approved"
    if state.subject.problem:
        return state.subject.problem.summary
    changes = [
        f"{path} was {how}" for path, how in differences(state.hashes, state.entry.approval.files).items()
    ]
    more = f" and {count(len(changes) - 3, 'more file')}" if len(changes) > 3 else ""
    return f"{', '.join(changes[:3])}{more} since the approval" if changes else None


def _unapproved(state: PostState) -> Advice:
    slug, subject, entry = state.slug, state.subject, state.entry
    assert subject is not None
    if error := subject.problem or state.entry_error:
        return Advice(error.summary, error.fix or "")
    if subject.post and (problem := subject.post.problem):
        return Advice(f"{subject.path}:{problem.line}: {problem.cause}", command("check", slug))
    check = entry.check if entry and entry.check and entry.check.files == state.hashes else None
    if check is None:
        changes = changes_in(state)
        return Advice(changes or "not checked yet", command("approve" if changes else "advance", slug))
    if check.verdict == "passed":
        note = "its approval was withdrawn" if entry and entry.withdrawal else changes_in(state)
        judges = f"passed the {', '.join(check.by) or 'check'}"
        return Advice(f"{judges}; {note}" if note else judges, command("approve", slug))
    errors = [f"{f.file}:{f.line}: {f.message}" for f in check.findings if f.severity == "error"]
    result = "a run spent its budget" if check.verdict == "rejected" else "failed the check"
    return Advice(": ".join([result, *errors[:1]]), command("advance", slug))


def _after_writing(state: PostState, record: Record) -> Advice:
    page, approval = record.page, state.approval
    assert page is not None and approval is not None
    if state.stage is Stage.PUBLISHED:
        audience = approval.audience
        unshared = audience and not confirmation(record, "share", audience)
        return Advice(page.url + (f"; not shared, as it was approved for `{audience}`" if unshared else ""))
    if not page.verified:
        return Advice(f"the page is not verified: {page.problem or 'the run ended first'}", PUBLISH)
    return _pending_step(state, record, page)


def _pending_step(state: PostState, record: Record, page: Page) -> Advice:
    slug, audience = state.slug, page.audience or ""
    share = confirmation(record, "share", audience)
    step: Step = "comment" if share else "share"
    attempts, by_link = attempts_at(record, step, audience), command("reconcile", slug, flags="--posted URL")
    last = outcome_of(record, attempts[-1]) if attempts else None
    offered = last is not None and last.verdict == "offered"
    if share and share.urn is None:
        return Advice("the comment needs the share's link: LinkedIn took it without saying its id", by_link)
    if page.problem:
        fix = command("reconcile", slug) if offered else PUBLISH
        return Advice(f"the {step} is held: {page.problem}", fix)
    if offered:
        return Advice(f"the {step} waits to be pasted", by_link)
    if last and last.verdict == "refused":
        reason = " ".join(filter(None, [f"the {step} was refused: {last.detail.rstrip('.')}.", last.fix]))
        if share:
            record_it = command("reconcile", slug, flags=f"--posted {share.urn}")
            reason += f" If you add the comment, {page.url}, by hand, record it: {record_it}"
        return Advice(reason, PUBLISH)
    return Advice(f"the {step} is due, and not made yet", PUBLISH)
