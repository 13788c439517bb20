"""Everything that happened to a post, from its commits and the ledger."""

import heapq
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from copydesk import config
from copydesk.approval.entry import Approval, Check, ReviewEvidence
from copydesk.approval.notes import Note, read_notes
from copydesk.approval.shares import approved_shares
from copydesk.channels.registry import link_of
from copydesk.channels.share_status import network_name
from copydesk.errors import BadInput
from copydesk.history.revisions import PostHistory, Step
from copydesk.ledger.progress import Share, share_of
from copydesk.ledger.record import Attempt, Event, Hashes, Record, outcome_of
from copydesk.util import clock
from copydesk.util.text import decode

Kind = Literal[
    "brief",
    "revision",
    "check",
    "approval",
    "withdrawal",
    "doubt",
    "rename",
    "removal",
    "written",
    "verified",
    "taken-down",
    "share",
    "comment",
    "note",
    "resolution",
]

_OUTCOMES = {
    "confirmed": "confirmed",
    "refused": "refused, and nothing was posted",
    "unknown": "it may or may not have been posted",
    "offered": "handed over to be pasted",
    "not-posted": "a person looked, and it was not posted",
}


class Tokens(Struct, frozen=True):
    input: int
    output: int


class TimelineEvent(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    at: datetime
    summary: str
    revision: int | None = None  # the one that it made, or that it is about
    commit: str | None = None
    by: str | None = None  # a person or, for an attempt, a machine
    model: str | None = None
    tokens: Tokens | None = None
    findings: tuple[str, ...] = ()  # for a revision, those that caused it
    files: Hashes = {}
    audience: str | None = None
    outcome: str | None = None
    notes: tuple[str, ...] = ()
    url: str | None = None
    channel: str | None = None  # of an attempt
    note: str | None = None  # a review note's id
    review: ReviewEvidence | None = None

    @property
    def credit(self) -> str:
        """Who or what did it, and at what cost."""
        spent = f" ({self.tokens.input:,} tokens in, {self.tokens.output:,} out)" if self.tokens else ""
        if self.model:
            return f"by {self.model}{spent}, run by {self.by}"
        if review := self.review:
            signer = f", signed again by {self.by}" if self.by != review.reviewer else ""
            return f"by {review.reviewer} in pull request #{review.pull_request} of {review.repo}{signer}"
        return f"{'from' if self.outcome else 'by'} {self.by}" if self.by else ""


def timeline_of(history: PostHistory) -> list[TimelineEvent]:
    """Oldest first."""
    from_commits: list[TimelineEvent] = []
    numbers: dict[frozenset[str], int] = {}  # by hashes alone, which a rename keeps
    count = 0
    for step in history.steps:
        if step.revises:
            count += 1
            numbers[frozenset(step.after.hashes.values())] = count
        # An older check or approval may list other files than the revision has.
        numbers.setdefault(frozenset(step.after.state.hashes.values()), count)
        from_commits += _of_commit(step, numbers, history.settings.brief_path(step.after.state.slug))
    record = history.state.record
    if record is None and history.state.subject is None:
        record = next((one for one in history.ledger.records.values() if one.slug == history.slug), None)
    from_ledger = _of_ledger(record, from_commits) if record else []
    from_notes = sorted(_of_notes(history), key=lambda event: event.at)
    return list(heapq.merge(from_commits, from_notes, from_ledger, key=lambda event: event.at))


def _of_notes(history: PostHistory) -> Iterator[TimelineEvent]:
    present, post = history.present, ""
    try:
        notes = read_notes(present.files, history.settings, history.slug)
    except BadInput as corrupt:
        yield TimelineEvent("doubt", clock.now(), corrupt.summary)
        return
    with suppress(BadInput):
        post = decode(present.read(present.path), present.path) if notes and present.hashes else ""
    for note in notes:
        details = note.text.splitlines()
        if note.quote:
            details.insert(0, f'on "{note.quote}" ({_place_of(note, post)})')
        kind = "Request for changes" if note.changes else "Note"
        summary = f"{kind} {note.id}" if note.resolved else f"{kind} {note.id}, open"
        yield TimelineEvent("note", note.at, summary, by=note.by, notes=tuple(details), note=note.id)
        if done := note.resolved:
            yield TimelineEvent("resolution", done.at, f"Resolved {note.id}", by=done.by, note=note.id)


def _place_of(note: Note, post: str) -> str:
    if (place := note.place_in(post)) is None:
        return "no longer in the post"
    return f"line {place.line}" if place.exact else f"line {place.line}, reworded"


def _of_commit(step: Step, numbers: dict[frozenset[str], int], brief: str) -> Iterator[TimelineEvent]:
    commit, before, after = step
    if step.renames:
        yield _commit_event(step, "rename", f"Renamed from {before.state.slug} to {after.state.slug}")
        return
    if before.files.blob(brief) != after.files.blob(brief) and not step.revises:
        yield _commit_event(step, "brief", commit.subject)
    if step.revises:
        number = numbers[frozenset(after.hashes.values())]
        yield _commit_event(step, "revision", commit.subject, number, _causes(step), after.hashes)
    if before.state.subject and not after.state.subject:
        yield _commit_event(step, "removal", "Removed from the repository")
    was, now, entry_error = before.state.entry, after.state.entry, after.state.entry_error
    if now and now.check and now.check != (was and was.check):
        yield _check(step, now.check, numbers.get(frozenset(now.check.files.values())))
    if now and now.approval and now.approval != (was and was.approval):
        yield _approval(commit.id, now.approval, numbers.get(frozenset(now.approval.files.values())))
    if now and now.withdrawal and now.withdrawal != (was and was.withdrawal):
        gone = now.withdrawal
        yield TimelineEvent("withdrawal", gone.at, "Withdrawn", None, commit.id, gone.by, review=gone.review)
    if entry_error and str(entry_error) != str(before.state.entry_error):
        yield _commit_event(step, "doubt", entry_error.summary)


def _commit_event(
    step: Step,
    kind: Kind,
    summary: str,
    revision: int | None = None,
    findings: tuple[str, ...] = (),
    files: Hashes | None = None,
) -> TimelineEvent:
    commit = step.commit
    spent = re.fullmatch(r"(\d{1,15}) in, (\d{1,15}) out", commit.trailers.get("Tokens", ""))
    tokens = Tokens(int(spent[1]), int(spent[2])) if spent else None
    model = commit.trailers.get("Model")
    return TimelineEvent(
        kind, commit.date, summary, revision, commit.id, commit.author, model, tokens, findings, files or {}
    )


def _causes(step: Step) -> tuple[str, ...]:
    """The findings behind a revision: listed in a writer's commit, or else those of the check before it."""
    if step.commit.trailers.get("Step") in ("revise", "mend"):
        return tuple(line[2:] for line in step.commit.body.splitlines() if line.startswith("- "))
    entry = step.before.state.entry
    check = entry.check if entry else None
    return _errors(check) if check and check.verdict != "passed" and check.files == step.before.hashes else ()


def _errors(check: Check) -> tuple[str, ...]:
    return tuple(f"{f.file}:{f.line} {f.rule}: {f.message}" for f in check.findings if f.severity == "error")


def _check(step: Step, check: Check, revision: int | None) -> TimelineEvent:
    verdicts = {
        "passed": f"passed the {', the '.join(check.by) or 'check'}",
        "failed": "failed its check",
        "rejected": "was rejected: the run spent its budget",
    }
    summary = f"{_revision_name(revision).capitalize()} {verdicts[check.verdict]}"
    return _commit_event(step, "check", summary, revision, _errors(check))


def _approval(commit: str, approval: Approval, revision: int | None) -> TimelineEvent:
    places = "; ".join(map(_place, approved_shares(approval)))
    audience = f"for {places}" if places else "with no share"
    summary = f"Approved {_revision_name(revision)}, {audience}"
    notes = [f"waived: {', '.join(approval.waived)}"] if approval.waived else []
    return TimelineEvent(
        "approval",
        approval.at,
        f"Adopted {_revision_name(revision)}, which was live before Copydesk"
        if approval.adopted
        else summary,
        revision,
        commit,
        approval.by,
        files=approval.files,
        audience=approval.audience,
        notes=(*notes, *(["signed"] if approval.signature else [])),
        review=approval.review,
    )


def _of_ledger(record: Record, from_commits: list[TimelineEvent]) -> list[TimelineEvent]:
    approvals = [event for event in from_commits if event.kind == "approval"]
    events = [_page_event(event, approvals) for event in record.events]
    attempts = [_attempt_event(record, attempt) for attempt in record.attempts]
    return sorted([*events, *attempts], key=lambda event: event.at)


def _page_event(event: Event, approvals: list[TimelineEvent]) -> TimelineEvent:
    if event.what == "withdrawn":
        return TimelineEvent("taken-down", event.at, "The withdrawal was published", url=event.url)
    fitting = [one for one in approvals if one.at <= event.at and event.sha256 in one.files.values()]
    revision = fitting[-1].revision if fitting else None
    named = _revision_name(revision) if revision else f"the text {event.sha256[:12]}"
    summary = f"Wrote the page from {named}" if event.what == "written" else f"Live: the page shows {named}"
    url = event.url if event.what == "verified" else None
    return TimelineEvent(event.what, event.at, summary, revision, url=url)


def _attempt_event(record: Record, attempt: Attempt) -> TimelineEvent:
    outcome = outcome_of(record, attempt)
    verdict = outcome.verdict if outcome else "unknown"
    notes = [
        one.detail if one is outcome else ": ".join(filter(None, [f"earlier, {one.verdict}", one.detail]))
        for one in record.outcomes
        if one.nonce == attempt.nonce
    ] or ["no outcome was recorded"]
    share = share_of(attempt)
    # The ledger has the network's id for the account, and a person knows its handle.
    handles = (key.split(" ", 2)[2] for key, ids in record.accounts.items() if attempt.audience in ids)
    place = _place(replace(share, account=next(handles, share.account)))
    what = f"Part {attempt.index + 1} of the share" if attempt.part else attempt.step.capitalize()
    is_public = outcome and not share.is_rehearsal and (outcome.url or not attempt.index)
    return TimelineEvent(
        attempt.step,
        attempt.at,
        f"{what} on {place}: {_OUTCOMES[verdict]}",
        by=attempt.machine,
        audience=attempt.audience,
        outcome=verdict,
        notes=tuple(filter(None, notes)),
        url=link_of(attempt.kind, outcome) if outcome and is_public else None,
        channel=attempt.channel,
    )


def _place(share: Share) -> str:
    name = network_name(share) if share.is_version_1 else share.name
    if share.is_rehearsal:
        return "the local stand-in" + f" for {name}" * (not share.is_version_1)
    return name if share.account == config.UNNAMED_AUTHOR else f"{name} as {share.account}"


def _revision_name(revision: int | None) -> str:
    return f"revision {revision}" if revision else "a text that no commit here holds"
