"""What the ledger holds for one post, and what can be concluded from its attempts."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from copydesk import config
from copydesk.config.parse import refuse_newer
from copydesk.errors import Held

VERSION = 1

Hashes = dict[str, str]  # path -> SHA-256 of the bytes as Git stores them
Step = Literal["share", "comment"]
# `offered`: handed to a person to paste. `not-posted`: a person looked, and found nothing.
Verdict = Literal["confirmed", "refused", "unknown", "offered", "not-posted"]


class Page(Struct, frozen=True, omit_defaults=True):
    """The bytes that were last written."""

    path: str
    files: Hashes
    blobs: dict[str, str]  # path -> blob id; the ledger's tree keeps these blobs
    date: datetime
    address: str  # the path on the site
    url: str
    audience: str | None  # the audience in the publisher's settings at the time
    former: tuple[str, ...] = ()  # addresses that now redirect here
    previous: dict[str, str] = {}  # the blobs of the version that an external host may still be showing
    verified: bool = False
    problem: str | None = None  # why it is not verified, or why its share could not be attempted


class Event(Struct, frozen=True):
    what: Literal["written", "verified", "withdrawn"]
    at: datetime
    url: str
    sha256: str  # of the post's own file


class Attempt(Struct, frozen=True):
    nonce: str
    step: Step
    audience: str
    text: str
    at: datetime
    deadline: datetime
    machine: str


class Outcome(Struct, frozen=True, omit_defaults=True):
    nonce: str
    verdict: Verdict
    at: datetime
    urn: str | None = None
    detail: str = ""
    fix: str | None = None


class Record(Struct, frozen=True, kw_only=True):
    """Events, attempts and outcomes are only ever appended, and outlive a withdrawal."""

    version: int = VERSION
    id: str
    slug: str
    page: Page | None = None
    events: tuple[Event, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    outcomes: tuple[Outcome, ...] = ()


def outcome_of(record: Record, attempt: Attempt) -> Outcome | None:
    """The attempt's latest outcome, except that nothing undoes a confirmation."""
    own = [outcome for outcome in record.outcomes if outcome.nonce == attempt.nonce]
    return max(reversed(own), key=lambda outcome: outcome.verdict == "confirmed", default=None)


def verdict_of(record: Record, attempt: Attempt) -> Verdict:
    outcome = outcome_of(record, attempt)
    return outcome.verdict if outcome else "unknown"


def attempts_at(record: Record, step: Step, audience: str) -> list[Attempt]:
    return [a for a in record.attempts if a.step == step and _may_be_same_account(a.audience, audience)]


def confirmation(record: Record, step: Step, audience: str) -> Outcome | None:
    """The outcome that shows this step done: the first with an id, if any has one."""
    outcomes = (outcome_of(record, attempt) for attempt in attempts_at(record, step, audience))
    confirmed = [outcome for outcome in outcomes if outcome and outcome.verdict == "confirmed"]
    return min(confirmed, key=lambda outcome: outcome.urn is None, default=None)


def unsettled(record: Record, verdict: Verdict = "unknown") -> list[Attempt]:
    """The attempts with this verdict, except at steps that another attempt has confirmed."""
    return [
        attempt
        for attempt in record.attempts
        if verdict_of(record, attempt) == verdict and not confirmation(record, attempt.step, attempt.audience)
    ]


def possibly_posted_attempts(record: Record, step: Step, audience: str) -> list[Attempt]:
    attempts = attempts_at(record, step, audience)
    return [attempt for attempt in attempts if verdict_of(record, attempt) not in ("refused", "not-posted")]


def appended(record: Record, *entries: Event | Attempt | Outcome) -> Record:
    """The record with those of these entries that it lacks."""
    new = [e for e in entries if e not in (*record.events, *record.attempts, *record.outcomes)]
    return replace(
        record,
        events=(*record.events, *(e for e in new if isinstance(e, Event))),
        attempts=(*record.attempts, *(e for e in new if isinstance(e, Attempt))),
        outcomes=(*record.outcomes, *(e for e in new if isinstance(e, Outcome))),
    )


def _may_be_same_account(audience: str, other: str) -> bool:
    """A share that was pasted with no `linkedin.author` set may have gone to any real account."""
    both = (audience, other)
    return audience == other or (config.UNNAMED_AUTHOR in both and config.LOCAL not in both)


def encode(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"


def decode(data: bytes, path: str) -> Record:
    file = f"{config.LEDGER_BRANCH}:{path}"
    try:
        given = msgspec.json.decode(data)
        refuse_newer(given, VERSION, file)
        return msgspec.convert(given, Record)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Held(f"the record is damaged: {error}", file=file, fix="copydesk ledger init") from None
