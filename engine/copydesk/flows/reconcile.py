"""Settling an attempt whose outcome is unknown: by a person's word, or by looking it up."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

import msgspec

from copydesk.approval.shares import approved_shares, due_shares
from copydesk.approval.status import PostState
from copydesk.channels.connection import channel_errors, connect
from copydesk.channels.protocol import Channel, Reply
from copydesk.channels.registry import channel_of, delivery_of, outcome_from, replies_of, share_link
from copydesk.channels.wanted_shares import first_shares
from copydesk.config import LEDGER_BRANCH, LINKEDIN, Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.ledger.attempts import new_attempt, settle, with_outcomes
from copydesk.ledger.progress import (
    Progress,
    part_name,
    progress_of,
    reconcile_command,
    share_of,
    with_account,
)
from copydesk.ledger.record import Attempt, Outcome, Record, outcome_of, unsettled
from copydesk.ledger.store import Ledger
from copydesk.posts.share_texts import read_share_text
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.util import clock
from copydesk.util.text import command

MARGIN = timedelta(seconds=30)  # past its deadline, before an attempt with no outcome counts as over
_BY_A_PERSON = "confirmed by"


@dataclass(frozen=True)
class OpenShare:
    """A share that is in doubt, and what its network had to say about it."""

    progress: Progress
    attempts: list[Attempt]
    where: str = ""
    found: str | None = None  # the look-up settled it, with this link
    notes: list[str] = field(default_factory=list)


def open_ledger(remote: Remote) -> Ledger:
    return Ledger(remote, *remote.fetch(LEDGER_BRANCH))


def open_shares(settings: Settings, state: PostState, channel: str | None) -> list[OpenShare]:
    """Those with an unknown outcome, then those that wait to be pasted.

    A channel that was renamed since answers to both names, and is shown under the one that can sign in.
    """
    record, found = state.record, list[OpenShare]()
    approval = state.entry.approval if state.entry else None
    for attempt in (*unsettled(record), *unsettled(record, "offered")) if record else ():
        current = (msgspec.structs.replace(s, number=attempt.number) for s in first_shares(settings).values())
        named = (progress_of(record, share) for share in (*current, *approved_shares(approval)))
        fitting = (one for one in named if attempt in (*one.open("unknown"), *one.open("offered")))
        progress = next(fitting, progress_of(record, share_of(attempt)))
        is_listed = any(attempt in one.progress.attempts for one in found)
        if channel in (None, attempt.channel, progress.share.channel) and not is_listed:
            found.append(OpenShare(progress, progress.open("unknown") or progress.open("offered")))
    return found


def inquire(ledger: Ledger, settings: Settings, share: OpenShare) -> OpenShare:
    progress, channel = share.progress, channel_of(share.progress.share, settings)
    if progress.share.is_rehearsal:
        return replace(share, where="the stand-in's feed (copydesk serve)")
    share = replace(share, where=channel.where_to_look(next(iter(replies_of(progress)), None)))
    active = settings.active_channels.get(progress.share.channel)
    if not (active and (active.mode, active.kind) == ("api", progress.share.kind) and channel.can_look_up()):
        return share
    # Only LinkedIn is searched by the words alone. "Not found" would invite a wrong `--not-posted`.
    if progress.share.kind != LINKEDIN and (progress.state == "offered" or not progress.parts):
        return replace(share, notes=["Copydesk has no record by which to find it, so it did not look."])
    try:
        return replace(share, found=_look_up(ledger, settings, progress))
    except CopydeskError as failure:
        safer = ["`copydesk publish` looks again, and resends only where that cannot post it twice."]
        return replace(share, notes=[failure.summary, *(safer if channel.settles_itself else [])])


def mark_posted(
    ledger: Ledger, settings: Settings, state: PostState, name: str, link: str, by: str
) -> list[str]:
    """Returns the parts that are now confirmed. For LinkedIn `link` is the share's, also for a comment."""
    doubtful = next(iter(open_shares(settings, state, name)), None)
    progress = doubtful.progress if doubtful else _unfinished(settings, state, name)
    channel = channel_of(progress.share, settings)
    try:
        reply = replace(channel.read_link(link), detail=f"{_BY_A_PERSON} {by}")
    except BadInput as error:
        if progress.share.is_rehearsal:
            error.fix = "Give the URN that the stand-in's feed shows under the share: copydesk serve"
        raise
    attempts = doubtful.attempts if doubtful else _made_by_hand(ledger, settings, progress, channel, reply)
    # The link is that of the first part in doubt. A pasted thread's other parts are confirmed with it.
    linked = attempts[0].index if progress.parts else 0
    unlinked = Reply("confirmed", detail=reply.detail)
    outcomes = [outcome_from(a, reply if a.index == linked else unlinked) for a in attempts]
    settle(ledger, progress.record.id, progress.share, *attempts, *outcomes)
    return list(dict.fromkeys(part_name(progress.share, attempt.index) for attempt in attempts))


def mark_not_posted(
    ledger: Ledger, settings: Settings, state: PostState, name: str, by: str, *, force: bool
) -> list[str]:
    """Returns the parts that the next `publish` may try again."""
    doubtful = next(iter(open_shares(settings, state, name)), None)
    if doubtful is None:
        raise _nothing_open(settings, state, f"`{state.slug}` has no attempt in doubt", name, "log")
    share, attempts, post_id = doubtful.progress.share, doubtful.attempts, doubtful.progress.record.id
    outcomes = [Outcome(a.nonce, "not-posted", clock.now(), detail=f"according to {by}") for a in attempts]

    def change(record: Record) -> Record:
        for attempt in () if force else attempts:
            over = attempt.deadline + MARGIN
            if outcome_of(record, attempt) is None and clock.now() < over:
                left = int((over - clock.now()).total_seconds())
                raise Held(
                    f"the machine `{attempt.machine}` may still be sending this {attempt.step}",
                    fix=f"Wait {left} s and look again. If that publisher "
                    f"is surely dead: {reconcile_command(state.slug, share, '--not-posted --force')}",
                )
        if len(progress_of(record, share).confirmed) > attempts[0].index:
            raise Held("it has just been confirmed as posted", fix=command("log", state.slug))
        return with_outcomes(record, share, *outcomes)

    ledger.amend(post_id, change, f"Record {post_id}: not-posted")
    return list(dict.fromkeys(part_name(share, attempt.index) for attempt in attempts))


def _unfinished(settings: Settings, state: PostState, name: str) -> Progress:
    due = due_shares(state.approval, state.record) if state.approval and state.record else []
    if progress := next((one for one in due if one.share.channel == name and not one.is_done), None):
        return progress
    raise _nothing_open(settings, state, f"`{state.slug}` has no share or comment to settle", name, "status")


def _nothing_open(settings: Settings, state: PostState, cause: str, name: str, verb: str) -> Held:
    others = [reconcile_command(state.slug, one.progress.share) for one in open_shares(settings, state, None)]
    return Held(f"{cause} on {name}", fix=others[0] if others else command(verb, state.slug))


def _made_by_hand(
    ledger: Ledger, settings: Settings, progress: Progress, channel: Channel, link: Reply
) -> list[Attempt]:
    """With nothing in doubt, a link stands for the next part that is due, made by a person.

    The link of another post corrects the one that a person gave before.
    """
    share, record, index = progress.share, progress.record, len(progress.confirmed)
    assert record.page is not None
    if not index:
        # The words go on record too, so that they are not sent again under another slug.
        files = BlobSnapshot(ledger.remote.repo, record.page.blobs)
        path = settings.share_path(record.slug, share.channel, share.number)
        text = read_share_text(files, path) if files.has(path) else ""
        account_id = share.account if share.is_rehearsal else channel.offline_id()
        ledger.amend(
            record.id, partial(with_account, share=share, account_id=account_id), f"Note on {record.id}"
        )
        return [new_attempt(share, account_id, 0, text)]
    last = progress.confirmed[-1]
    earlier = [attempt for attempt in progress.attempts if attempt.nonce == last.nonce]
    if progress.lacks_id:
        return earlier
    if progress.parts or not channel.is_other_post(link.id or "", last.urn or ""):
        text = progress.parts[index].text if progress.parts else record.page.url
        return [new_attempt(share, earlier[0].audience, index, text)]
    if last.detail.startswith(_BY_A_PERSON):
        return earlier
    shared = share_link(progress) or last.urn
    raise BadInput(f"that is another post's link: the share is {shared}", fix=command("log", record.slug))


def _look_up(ledger: Ledger, settings: Settings, progress: Progress) -> str:
    """Confirm what the network shows, and return the share's link. Finding nothing settles nothing."""
    share, post_id = progress.share, progress.record.id
    channel, account_id, _ = connect(share.channel, settings.active_channels[share.channel])
    while attempts := [
        a for a in progress.open("unknown") or progress.open("offered") if a.index == len(progress.confirmed)
    ]:
        if attempts[0].audience not in (account_id, channel.account):
            raise Held(
                f"It was attempted as another account than {channel.account}, so it was not looked up."
            )
        with channel_errors(channel):
            found = channel.look_up(delivery_of(progress, attempts))
        if not found or found.verdict != "confirmed":
            raise Held(f"{channel.title} does not list it. That proves nothing: it may yet arrive.")
        settle(ledger, post_id, share, outcome_from(attempts[-1], found))
        progress = progress_of(ledger.view.record(post_id), share)
    return share_link(progress) or channel.title
