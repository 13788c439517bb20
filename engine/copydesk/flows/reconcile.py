"""Settling an attempt whose outcome is unknown: by a person's word or, for a Page, by looking it up."""

from dataclasses import dataclass, field
from datetime import timedelta

from copydesk import config
from copydesk.approval.stage import due_audience
from copydesk.approval.status import PostState
from copydesk.channels.linkedin import api, token
from copydesk.channels.linkedin.calls import is_page
from copydesk.channels.linkedin.text_format import share_text
from copydesk.channels.linkedin.urns import post_url, urn_in
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.ledger.attempts import new_attempt, settle, with_outcomes
from copydesk.ledger.record import Attempt, Outcome, Record, attempts_at, confirmation, outcome_of, unsettled
from copydesk.ledger.store import Ledger, LedgerView
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.util import clock
from copydesk.util.text import command

MARGIN = timedelta(seconds=30)  # past its deadline, before an attempt with no outcome counts as over
_BY_A_PERSON = "confirmed by"


@dataclass(frozen=True)
class OpenAttempts:
    """One post's unsettled attempts, and the result of looking them up on LinkedIn."""

    attempts: list[tuple[Attempt, Outcome | None]]
    where: str = ""
    found: str | None = None  # the lookup settled it, with this link
    notes: list[str] = field(default_factory=list)


def open_ledger(remote: Remote) -> Ledger:
    return Ledger(remote, *remote.fetch(LEDGER_BRANCH))


def open_attempts(record: Record | None) -> list[Attempt]:
    return (unsettled(record) or unsettled(record, "offered")) if record else []


def inquire(ledger: Ledger, settings: Settings, state: PostState) -> OpenAttempts:
    record, attempts = state.record, open_attempts(state.record)
    if record is None or not attempts:
        return OpenAttempts([])
    first = attempts[0]
    listed = [(attempt, outcome_of(record, attempt)) for attempt in attempts]
    share = confirmation(record, "share", first.audience)
    where = _where_to_look(first.audience, share)
    if not (is_page(first.audience) and settings.linkedin.mode == "api"):
        return OpenAttempts(listed, where)
    try:
        return OpenAttempts([], found=_look_up(ledger, settings, record, attempts))
    except CopydeskError as failure:
        return OpenAttempts(listed, where, notes=[failure.summary])


def mark_posted(ledger: Ledger, settings: Settings, state: PostState, link: str, by: str) -> list[str]:
    """Returns the steps that are now confirmed. `link` is the share's, also when the comment is in doubt."""
    record, now, detail = state.record, clock.now(), f"{_BY_A_PERSON} {by}"
    attempts = open_attempts(record) or _manual_attempts(ledger, settings, state, link)
    assert record is not None
    urn = _urn(link, attempts[0].audience)
    outcomes = [
        Outcome(a.nonce, "confirmed", now, urn if a.step == "share" else None, detail) for a in attempts
    ]
    settle(ledger, record.id, *attempts, *outcomes)
    return list(dict.fromkeys(attempt.step for attempt in attempts))


def mark_not_posted(ledger: Ledger, state: PostState, by: str, *, force: bool) -> list[str]:
    """Returns the steps that the next `publish` may try again."""
    attempts = open_attempts(state.record)
    if state.record is None or not attempts:
        raise Held(f"`{state.slug}` has no attempt in doubt", fix=command("log", state.slug))
    post_id = state.record.id

    def decide(view: LedgerView) -> list[Record]:
        record = view.record(post_id)
        assert record is not None
        if not force:
            for attempt in attempts:
                _require_expired(record, attempt, state.slug)
        if any(confirmation(record, attempt.step, attempt.audience) for attempt in attempts):
            raise Held("it has just been confirmed as posted", fix=command("log", state.slug))
        return [with_outcomes(record, *outcomes)]

    outcomes = [Outcome(a.nonce, "not-posted", clock.now(), detail=f"according to {by}") for a in attempts]
    ledger.update(decide, f"Record {post_id}: not-posted")
    return list(dict.fromkeys(attempt.step for attempt in attempts))


def _require_expired(record: Record, attempt: Attempt, slug: str) -> None:
    over = attempt.deadline + MARGIN
    if outcome_of(record, attempt) is None and clock.now() < over:
        seconds = int((over - clock.now()).total_seconds())
        raise Held(
            f"the machine `{attempt.machine}` may still be sending this {attempt.step}",
            fix=f"Wait {seconds} s and look again. If that publisher is surely dead: "
            + command("reconcile", slug, flags="--not-posted --force"),
        )


def _manual_attempts(ledger: Ledger, settings: Settings, state: PostState, link: str) -> list[Attempt]:
    """With no open attempt, `--posted` means that a person did the next due step by hand.

    A link to a different post replaces the link that a person gave before.
    """
    record, approval = state.record, state.approval
    audience = due_audience(approval, record.page) if approval and record and record.page else None
    if record is None or record.page is None or audience is None or confirmation(record, "comment", audience):
        raise Held(f"`{state.slug}` has no share or comment to settle", fix=command("status", state.slug))
    share = confirmation(record, "share", audience)
    if share and share.urn:
        if not _is_another_post(_urn(link, audience), share.urn):
            return [new_attempt("comment", audience, record.page.url)]
        if not share.detail.startswith(_BY_A_PERSON):
            raise BadInput(
                f"that is another post's link: the share is {post_url(share.urn)}",
                fix=command("log", state.slug),
            )
    if share:
        return [attempt for attempt in attempts_at(record, "share", audience) if attempt.nonce == share.nonce]
    # The words go on record too, so that they are not sent again under another slug.
    files, path = BlobSnapshot(ledger.remote.repo, record.page.blobs), settings.share_path(record.slug)
    return [new_attempt("share", audience, share_text(files.read(path), path) if files.has(path) else "")]


def _is_another_post(urn: str, known: str) -> bool:
    """One post has a different number under each kind of URN, so only two of one kind can be told apart."""
    return urn != known and urn.rpartition(":")[0] == known.rpartition(":")[0]


def _urn(link: str, audience: str) -> str:
    try:
        return urn_in(link)
    except BadInput as error:
        if audience == config.LOCAL:
            error.fix = "Give the URN that the stand-in's feed shows under the share: copydesk serve"
        raise


def _where_to_look(audience: str, share: Outcome | None) -> str:
    if audience == config.LOCAL:
        return "the stand-in's feed (copydesk serve)"
    if share and share.urn:
        return post_url(share.urn)
    if is_page(audience):
        return f"https://www.linkedin.com/company/{audience.rpartition(':')[2]}/posts/"
    return "https://www.linkedin.com/in/me/recent-activity/all/"


def _look_up(ledger: Ledger, settings: Settings, record: Record, attempts: list[Attempt]) -> str:
    """Confirm what the Page shows, and return the share's link. Finding nothing settles nothing."""
    audience = attempts[0].audience
    client = api.Client(api.api_url(), token.require().value, audience, settings.linkedin.version)
    share = confirmation(record, "share", audience)
    urn = share.urn if share else None
    for attempt in attempts:
        if attempt.step == "share":
            found = client.find_shares(attempt.text, attempt.at) if attempt.text else []
            made = urn = found[-1] if found else None
        else:
            text = attempt.text or (record.page.url if record.page else "")
            made = client.find_comment(urn, text) if urn else None
        if made is None:
            raise Held(
                f"The Page does not list this {attempt.step}. That proves nothing: its lists lag behind."
            )
        settle(ledger, record.id, Outcome(attempt.nonce, "confirmed", clock.now(), made, "found on the Page"))
    return post_url(urn or "")
