"""Why a post is at its stage, and what moves it on."""

from collections.abc import Callable
from typing import NamedTuple

from copydesk.approval.stage import Stage, differences
from copydesk.approval.status import Standing
from copydesk.config import Settings
from copydesk.ledger.record import (
    Outcome,
    Page,
    Record,
    Step,
    attempts_at,
    confirmation,
    outcome_of,
    unsettled,
)
from copydesk.posts.generators import facts_of
from copydesk.posts.post import Post
from copydesk.util import clock
from copydesk.util.text import command, count

PUBLISH = "copydesk publish"


class Advice(NamedTuple):
    reason: str
    next: str = ""


def advise(
    standing: Standing, settings: Settings, sending: Callable[[str], str] = lambda _: PUBLISH
) -> Advice:
    """`sending` gives, for a slug, the command that gets its approval published."""
    slug, stage, record = standing.slug, standing.stage, standing.record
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
    withdrawn = standing.entry is not None and standing.entry.withdrawal is not None
    if withdrawn and record and record.page and settings.site.kind == "builtin" and not standing.doubt:
        return Advice("withdrawn, and its page is still up", sending(slug))
    if standing.subject is None:
        if deleted := changes_in(standing):
            return Advice(deleted, command("withdraw", slug))
        if withdrawn:
            return Advice("withdrawn and removed")
        return Advice("a brief, with no draft yet", command("advance", slug))
    if standing.approval is None:
        return _unapproved(standing)
    if standing.approval.adopted:
        return Advice("adopted: it was live before Copydesk, and is never shared")
    if stage is Stage.APPROVED:
        wait, step = waits_for(standing.subject.post, settings), sending(slug)
        later = "  # once it is due" if wait and step == PUBLISH else ""
        return Advice(wait or "approved, and not published yet", step + later)
    assert record is not None
    return _written(standing, record)


def waits_for(post: Post | None, settings: Settings) -> str | None:
    """Why an approved post is not due."""
    if post and post.date and post.date > clock.now():
        return f"waits for its date, {clock.spoken(post.date.astimezone(settings.zone))}{_host(settings)}"
    if post and post.hidden and settings.site.kind == "external":
        return f"the site hides it, because of {post.hidden_by}"
    return None


def _host(settings: Settings) -> str:
    """On an outside site, a date holds only what Copydesk itself does."""
    if settings.site.kind == "builtin":
        return ""
    if facts_of(settings).holds_future:
        return "; your host must build again after that"
    return "; your host may show the page as soon as it is pushed"


def changes_in(standing: Standing) -> str | None:
    """How a post differs from an approval of other bytes, if it has one."""
    if standing.entry is None or standing.entry.approval is None:
        return None
    if standing.subject is None:
        return "it was deleted while approved"
    if standing.subject.problem:
        return standing.subject.problem.summary
    changes = [
        f"{path} was {how}"
        for path, how in differences(standing.hashes, standing.entry.approval.files).items()
    ]
    more = f" and {count(len(changes) - 3, 'more file')}" if len(changes) > 3 else ""
    return f"{', '.join(changes[:3])}{more} since the approval" if changes else None


def _unapproved(standing: Standing) -> Advice:
    slug, subject, entry = standing.slug, standing.subject, standing.entry
    assert subject is not None
    if trouble := subject.problem or standing.doubt:
        return Advice(trouble.summary, trouble.fix or "")
    if subject.post and (problem := subject.post.problem):
        return Advice(f"{subject.path}:{problem.line}: {problem.cause}", command("check", slug))
    check = entry.check if entry and entry.check and entry.check.files == standing.hashes else None
    if check is None:
        changes = changes_in(standing)
        return Advice(changes or "not checked yet", command("approve" if changes else "advance", slug))
    if check.verdict == "passed":
        news = "its approval was withdrawn" if entry and entry.withdrawal else changes_in(standing)
        judges = f"passed the {', '.join(check.by) or 'check'}"
        return Advice(f"{judges}; {news}" if news else judges, command("approve", slug))
    errors = [f"{f.file}:{f.line}: {f.message}" for f in check.findings if f.severity == "error"]
    said = "a run spent its budget" if check.verdict == "rejected" else "failed the check"
    return Advice(": ".join([said, *errors[:1]]), command("advance", slug))


def _written(standing: Standing, record: Record) -> Advice:
    page, approval = record.page, standing.approval
    assert page is not None and approval is not None
    if standing.stage is Stage.PUBLISHED:
        audience = approval.audience
        unshared = audience and not confirmation(record, "share", audience)
        return Advice(page.url + (f"; not shared, as it was approved for `{audience}`" if unshared else ""))
    if not page.verified:
        return Advice(f"the page is not verified: {page.problem or 'the run ended first'}", PUBLISH)
    return _unsent(standing, record, page)


def _unsent(standing: Standing, record: Record, page: Page) -> Advice:
    slug, audience = standing.slug, page.audience or ""
    share = confirmation(record, "share", audience)
    step: Step = "comment" if share else "share"
    last, by_link = _last_outcome(record, step, audience), command("reconcile", slug, flags="--posted URL")
    offered = last is not None and last.verdict == "offered"
    if share and share.urn is None:
        return Advice("the comment needs the share's link: LinkedIn took it without saying its id", by_link)
    if page.problem:
        return Advice(
            f"the {step} is held: {page.problem}", command("reconcile", slug) if offered else PUBLISH
        )
    if offered:
        return Advice(f"the {step} waits to be pasted", by_link)
    if last and last.verdict == "refused":
        reason = " ".join(filter(None, [f"the {step} was refused: {last.detail.rstrip('.')}.", last.fix]))
        if share:
            record_it = command("reconcile", slug, flags=f"--posted {share.urn}")
            reason += f" If you add the comment, {page.url}, by hand, record it: {record_it}"
        return Advice(reason, PUBLISH)
    return Advice(f"the {step} is due, and not made yet", PUBLISH)


def _last_outcome(record: Record, step: Step, audience: str) -> Outcome | None:
    attempts = attempts_at(record, step, audience)
    return outcome_of(record, attempts[-1]) if attempts else None
