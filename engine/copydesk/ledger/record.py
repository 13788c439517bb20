"""What the ledger holds for one post, and what can be concluded from its attempts."""

from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from copydesk import config
from copydesk.config.parse import refuse_newer
from copydesk.errors import Held
from copydesk.util.format_version import with_version

VERSION = 2
_VERSION_1 = {
    "": "version id slug page events attempts outcomes",
    "page": "path files blobs date address url audience former previous verified problem",
    "events": "what at url sha256",
    "attempts": "nonce step audience text at deadline machine",
    "outcomes": "nonce verdict at urn detail fix",
}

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
    skipped: tuple[str, ...] = ()  # approved shares whose channel or account the settings no longer had
    build_requested: bool = False  # the host's deploy hook was called for it


class Event(Struct, frozen=True):
    what: Literal["written", "verified", "withdrawn"]
    at: datetime
    url: str
    sha256: str  # of the post's own file


class Part(Struct, frozen=True, omit_defaults=True):
    """One post of a thread, or one step towards an article, ready to be sent."""

    text: str
    data: dict[str, Any] = {}  # whatever else its channel needs to send it
    source: str = ""  # for an article, the SHA-256 of the post that it was made from; the publisher sets it


class Attempt(Struct, frozen=True, omit_defaults=True):
    nonce: str
    step: Step
    audience: str  # the network's lasting id for the account
    text: str
    at: datetime
    deadline: datetime
    machine: str
    channel: str = config.LINKEDIN  # its name at the time, which decides nothing
    kind: str = config.LINKEDIN
    number: int = 1
    part: int = 0
    parts: tuple[Part, ...] = ()  # with the first part: all of them

    @property
    def index(self) -> int:
        """Its place among the share's parts. LinkedIn's comment is the second."""
        return self.part or int(self.step == "comment")


class Outcome(Struct, frozen=True, omit_defaults=True):
    nonce: str
    verdict: Verdict
    at: datetime
    urn: str | None = None
    detail: str = ""
    fix: str | None = None
    url: str | None = None
    data: dict[str, str] = {}


class Record(Struct, frozen=True, kw_only=True):
    """Events, attempts and outcomes are only ever appended, and outlive a withdrawal."""

    version: int = 1
    id: str
    slug: str
    page: Page | None = None
    removing: Page | None = None  # a withdrawn page, until its address is seen without it
    events: tuple[Event, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    accounts: dict[
        str, tuple[str, ...]
    ] = {}  # the ids that an approved channel and account turned out to have
    holds: dict[str, str] = {}  # why a share could not be attempted, by its name


def outcome_of(record: Record, attempt: Attempt) -> Outcome | None:
    """The attempt's latest outcome, except that nothing undoes a confirmation."""
    own = [outcome for outcome in record.outcomes if outcome.nonce == attempt.nonce]
    return max(reversed(own), key=lambda outcome: outcome.verdict == "confirmed", default=None)


def verdict_of(record: Record, attempt: Attempt) -> Verdict:
    outcome = outcome_of(record, attempt)
    return outcome.verdict if outcome else "unknown"


def unsettled(record: Record, verdict: Verdict = "unknown") -> list[Attempt]:
    """The attempts with this verdict, except at parts that another attempt has confirmed."""

    def is_confirmed(attempt: Attempt) -> bool:
        same = (a for a in record.attempts if (a.number, a.index) == (attempt.number, attempt.index))
        confirmed = (a for a in same if verdict_of(record, a) == "confirmed")
        return any(is_same_account(a, attempt.kind, attempt.audience) for a in confirmed)

    return [a for a in record.attempts if verdict_of(record, a) == verdict and not is_confirmed(a)]


def is_same_account(attempt: Attempt, kind: str, account_id: str) -> bool:
    """What was pasted on LinkedIn with no `linkedin.author` set may have gone to any real account there."""
    both = (attempt.audience, account_id)
    unnamed = kind == config.LINKEDIN and config.UNNAMED_AUTHOR in both and config.LOCAL not in both
    return attempt.kind == kind and (attempt.audience == account_id or unnamed)


def appended(record: Record, *entries: Event | Attempt | Outcome) -> Record:
    """The record with those of these entries that it lacks."""
    new = [e for e in entries if e not in (*record.events, *record.attempts, *record.outcomes)]
    return replace(
        record,
        events=(*record.events, *(e for e in new if isinstance(e, Event))),
        attempts=(*record.attempts, *(e for e in new if isinstance(e, Attempt))),
        outcomes=(*record.outcomes, *(e for e in new if isinstance(e, Outcome))),
    )


def encode(record: Record) -> bytes:
    fields = msgspec.json.decode(msgspec.json.encode(record))
    used = {key: value for key, value in fields.items() if value or key in _VERSION_1[""].split()}
    return msgspec.json.format(msgspec.json.encode(with_version(used, _VERSION_1)), indent=2) + b"\n"


def decode(data: bytes, path: str) -> Record:
    file = f"{config.LEDGER_BRANCH}:{path}"
    try:
        given = msgspec.json.decode(data)
        refuse_newer(given, VERSION, file)
        return msgspec.convert(given, Record)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Held(f"the record is damaged: {error}", file=file, fix="copydesk ledger init") from None
