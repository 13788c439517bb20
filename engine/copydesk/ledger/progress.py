"""How far each share of a post has come, by the attempts in its record."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from copydesk.config import CHANNEL_NAME, LINKEDIN, LOCAL
from copydesk.ledger.record import Attempt, Outcome, Part, Record, is_same_account, outcome_of, verdict_of
from copydesk.util.text import command

ShareState = Literal["waiting", "sent", "refused", "unknown", "offered"]


class Share(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One share, as an approval names it."""

    channel: Annotated[str, Meta(pattern=rf"^{CHANNEL_NAME}\Z")]
    kind: str
    account: str  # as the settings spell it, or `local` for a rehearsal
    number: Annotated[int, Meta(ge=1)] = 1  # a further share on the same channel has the next one

    @property
    def name(self) -> str:
        return self.channel if self.number == 1 else f"{self.channel}.again-{self.number}"

    @property
    def is_version_1(self) -> bool:
        """The one share that version 1 of the formats knows: the first on LinkedIn."""
        return self.name == LINKEDIN

    @property
    def is_rehearsal(self) -> bool:
        return self.account.partition(" ")[0] == LOCAL

    @property
    def account_key(self) -> str:
        """The same after the channel is renamed. Only rehearsals and `paste` can have an account twice."""
        name = self.channel if self.is_rehearsal or self.kind == "paste" else "*"
        return f"{name} {self.kind} {self.account}"


@dataclass(frozen=True, slots=True)
class Progress:
    record: Record
    share: Share
    attempts: list[Attempt]
    confirmed: list[Outcome]  # of each part so far, in order

    @property
    def parts(self) -> tuple[Part, ...]:
        """Those that were put on record with the first part, unless it is known not to have been posted."""
        return next((attempt.parts for attempt in self.possibly_posted(0)), ())

    @property
    def length(self) -> int:
        """How many parts it is known to have. LinkedIn's two, share and comment, are not recorded ahead."""
        return len(self.parts) or (2 if self.share.kind == LINKEDIN else 1)

    @property
    def is_done(self) -> bool:
        return len(self.confirmed) >= self.length

    @property
    def is_visible(self) -> bool:
        """Whether readers see a part of it. An article's first part is only a draft."""
        return any(outcome.url or self.share.kind == LINKEDIN for outcome in self.confirmed)

    @property
    def lacks_id(self) -> bool:
        """Whether the network took the last part without saying what the next one should reply to."""
        return any(not (outcome.urn or outcome.url or outcome.data) for outcome in self.confirmed[-1:])

    @property
    def last_outcome(self) -> Outcome | None:
        """Of the latest attempt at the next part."""
        own = [attempt for attempt in self.attempts if attempt.index == len(self.confirmed)]
        return outcome_of(self.record, own[-1]) if own else None

    @property
    def state(self) -> ShareState:
        if self.is_done:
            return "sent"
        if self.open("unknown"):
            return "unknown"
        if self.open("offered"):
            return "offered"
        return "refused" if (last := self.last_outcome) and last.verdict == "refused" else "waiting"

    @property
    def hold(self) -> str | None:
        """Why the publisher could not attempt it."""
        if self.share.is_version_1:
            return self.record.page.problem if self.record.page else None
        return self.record.holds.get(self.share.name)

    def open(self, verdict: Literal["unknown", "offered"]) -> list[Attempt]:
        """The attempts with this verdict, at parts that are not confirmed."""
        own = (attempt for attempt in self.attempts if attempt.index >= len(self.confirmed))
        return [attempt for attempt in own if verdict_of(self.record, attempt) == verdict]

    def possibly_posted(self, index: int) -> list[Attempt]:
        own = (attempt for attempt in self.attempts if attempt.index == index)
        return [a for a in own if verdict_of(self.record, a) not in ("refused", "not-posted")]


def progress_of(record: Record | None, share: Share) -> Progress:
    record = record or Record(id="", slug="")
    ids = (share.account, *record.accounts.get(share.account_key, ()))
    attempts = [
        attempt
        for attempt in record.attempts
        if attempt.number == share.number and any(is_same_account(attempt, share.kind, one) for one in ids)
    ]
    confirmed: list[Outcome] = []
    while found := _confirmation(record, [a for a in attempts if a.index == len(confirmed)]):
        confirmed.append(found)
    return Progress(record, share, attempts, confirmed)


def shares_on_record(record: Record | None, named: list[Share]) -> list[Progress]:
    """The named shares, then any other that was attempted."""
    found = [progress_of(record, share) for share in named]
    for attempt in record.attempts if record else ():
        if not any(attempt in progress.attempts for progress in found):
            found.append(progress_of(record, share_of(attempt)))
    return found


def share_of(attempt: Attempt) -> Share:
    return Share(attempt.channel, attempt.kind, attempt.audience, attempt.number)


def with_account(record: Record, share: Share, account_id: str) -> Record:
    """Note the id behind a handle, so that its attempts are found again with no network."""
    known = record.accounts.get(share.account_key, ())
    if account_id in (share.account, *known):
        return record
    return replace(record, accounts={**record.accounts, share.account_key: (*known, account_id)})


def with_hold(record: Record, share: Share, problem: str | None) -> Record:
    """Note why a share is held, or that it no longer is."""
    if not share.is_version_1:
        others = {name: why for name, why in record.holds.items() if name != share.name}
        return replace(record, holds=others | ({share.name: problem} if problem else {}))
    # The field also says why a page is not verified, which comes first.
    page = record.page
    return replace(record, page=replace(page, problem=problem)) if page and page.verified else record


def part_name(share: Share, index: int) -> str:
    """A part of a share, in a message."""
    if share.is_version_1:
        return "the comment" if index else "the share"
    whole = (
        f"share {share.number} on {share.channel}" if share.number > 1 else f"the share on {share.channel}"
    )
    return f"part {index + 1} of {whole}" if index else whole


def reconcile_command(slug: str, share: Share, flags: str = "") -> str:
    """With no `--channel`, `reconcile` means LinkedIn."""
    channel = "" if share.channel == LINKEDIN else f"--channel {share.channel}"
    return command("reconcile", slug, flags=f"{channel} {flags}".strip())


def _confirmation(record: Record, attempts: list[Attempt]) -> Outcome | None:
    """The outcome that shows a part done: the first with an id, if any has one."""
    outcomes = (outcome_of(record, attempt) for attempt in attempts)
    confirmed = [outcome for outcome in outcomes if outcome and outcome.verdict == "confirmed"]
    return min(confirmed, key=lambda outcome: outcome.urn is None, default=None)
