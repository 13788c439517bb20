"""Sending one share. Each of its parts is on record before it is sent, and is sent once."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from copydesk.channels.connection import (
    Connection,
    channel_errors,
    in_time,
    require_public_page,
    secrets_of,
    shown_fix,
)
from copydesk.channels.content import content_of, live_content
from copydesk.channels.protocol import Channel, Content, Delivery, Reply
from copydesk.channels.registry import delivery_of, link_of, outcome_from
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.share_guards import is_pasted, require_sendable, require_still_approved
from copydesk.ledger.attempts import DEADLINE, claim, new_attempt, new_nonce, settle
from copydesk.ledger.progress import Progress, Share, part_name, progress_of, reconcile_command, with_account
from copydesk.ledger.record import Attempt, Outcome, Part, Record, appended
from copydesk.ledger.senders import is_in_flight, sending
from copydesk.util import clock
from copydesk.util.redact import redacted

LEAST_SECONDS = 10  # with less of its deadline left, an attempt is not sent
MOST_TRIES = 9  # at one part in one run; each is an attempt of its own
MOST_REPEATS = 2  # of a part whose outcome is unknown, where the channel says that a repeat is safe
PATIENCE = 60  # seconds that a run waits, in all, on a network's "try again soon"


@dataclass
class Sender:
    run: PublishRun
    job: Job
    share: Share
    offline: Channel
    repeats: int = 0
    waited: float = 0

    def deliver(self, *, replies: bool) -> None:
        """Send the first part, or else all the later ones, as far as each is confirmed."""
        if is_pasted(self.run, self.share):
            self._offer()
            return
        tries: list[int] = []
        while True:
            progress = self._after_rivals()
            tries.append(index := len(progress.confirmed))
            if progress.is_done or (index and not replies) or tries.count(index) > MOST_TRIES:
                return
            if not (
                self._settle_unknown(progress) if progress.open("unknown") else self._send_next(progress)
            ):
                return

    def _after_rivals(self) -> Progress:
        """Another publisher that won the claim has until its deadline to record the outcome."""
        give_up, pause = time.monotonic() + DEADLINE.total_seconds(), 0.2
        while True:
            progress = self.run.progress(self.job, self.share)
            rival = next((a for a in progress.open("unknown") if is_in_flight(progress.record, a)), None)
            if rival is None or time.monotonic() > give_up:
                return progress
            if pause == 0.2:
                self.run.tell(f"Waiting for `{rival.machine}`, which is sharing {self.job.state.slug}")
            time.sleep(pause)
            pause = min(pause * 1.5, 3)
            self.run.ledger.refresh()

    def _send_next(self, progress: Progress) -> bool:
        """True if there is more to try in this run."""
        if progress.confirmed:
            self._require_earlier_ids(progress)
            require_public_page(self.run.settings, self.share.channel)
        else:
            self._require_sendable()
        connection = self.run.connection(self.share.channel)
        # The handle may be a new one for an account that has had this share.
        # What was pasted, or is held by a mended ledger, is on record as the settings spelled it then.
        spellings = filter(connection.is_called, (attempt.audience for attempt in progress.record.attempts))
        for account_id in (connection.account_id, *spellings):
            change = partial(with_account, share=self.share, account_id=account_id)
            if progress_of(change(progress.record), self.share).attempts != progress.attempts:
                self.run.ledger.amend(self.job.id, change, f"Note on {self.job.id}")
                return True
        self._require_same_account(progress, connection)
        return self._attempt(connection, progress, progress.parts or self._prepare(connection, progress))

    def _settle_unknown(self, progress: Progress) -> bool:
        """Find the part, or send it again where that cannot double it. Otherwise a person must look."""
        if not (self.offline.settles_itself and progress.parts):
            return False
        connection, unknown = self.run.connection(self.share.channel), progress.open("unknown")
        self._require_same_account(progress, connection)
        channel, delivery, found = connection.channel, delivery_of(progress, unknown), None
        with suppress(CopydeskError), channel_errors(channel):
            found = in_time(partial(channel.look_up, delivery))
        if found and found.verdict == "confirmed":
            self._record(channel, unknown[-1], found)
            return True
        self.repeats += 1
        with channel_errors(channel):
            is_safe = self.repeats <= MOST_REPEATS and channel.can_repeat(delivery)
        return is_safe and self._attempt(connection, progress, progress.parts)

    def _attempt(self, connection: Connection, progress: Progress, parts: tuple[Part, ...]) -> bool:
        run, nonce, unknown = self.run, new_nonce(), progress.open("unknown")
        require = (
            (lambda: None) if progress.confirmed else partial(self._require_sendable, connection.account_id)
        )
        self._require_approved_article(parts)
        require_still_approved(run, self.job, self.share)
        with sending(nonce):
            attempt = claim(run.ledger, progress, connection.account_id, parts, nonce, require, unknown)
            if attempt is None:
                return True
            delivery = delivery_of(progress, [*unknown, attempt], parts)
            reply = _send_once(connection.channel, delivery, attempt)
            self._record(connection.channel, attempt, reply)
        if reply.verdict != "refused":
            return True
        if reply.retry_after is None or self.waited + reply.retry_after > PATIENCE:
            return False
        self.waited += reply.retry_after
        name = f"{part_name(self.share, attempt.index)} of {self.job.state.slug}"
        run.tell(f"{self.offline.title} is not ready for {name}; waiting {reply.retry_after:.0f} s")
        time.sleep(max(reply.retry_after, 0))
        return True

    def _prepare(self, connection: Connection, progress: Progress) -> tuple[Part, ...]:
        run = self.run
        content = live_content(run.source, run.settings, self.job.post, self.share, run.page(self.job).url)
        if progress.confirmed:
            content = replace(content, cover=None)  # it went with the first part
        else:
            self.run.tell(f"Sharing {self.job.state.slug} on {self.share.channel}")
        with channel_errors(connection.channel):
            parts = tuple(in_time(partial(connection.channel.prepare, content)))
        if not parts:
            raise Held("there is nothing to send", fix="Write its share text, and approve the post again.")
        source = self.job.state.hashes[self.job.post.path] if self.offline.takes == "article" else ""
        return tuple(Part(part.text, part.data, source) for part in parts)

    def _record(self, channel: Channel, attempt: Attempt, reply: Reply) -> None:
        detail, fix = redacted(reply.detail, *secrets_of(channel)), shown_fix(channel, reply.fix)
        reply = replace(reply, detail=detail, fix=fix and redacted(fix))
        outcome = outcome_from(attempt, reply)
        try:
            settle(self.run.ledger, self.job.id, self.share, outcome)
        except CopydeskError as error:
            link = link_of(self.share.kind, outcome) or "URL"
            flags = {"confirmed": f"--posted {link}", "refused": "--not-posted"}.get(reply.verdict, "")
            name = part_name(self.share, attempt.index)
            raise Held(
                f"{name} was {reply.verdict}, and that could not be recorded: {error.summary}",
                fix=reconcile_command(self.job.state.slug, self.share, flags),
            ) from None

    def _offer(self) -> None:
        """A text that is handed out goes on record too, so that no later switch to `api` sends it again."""
        run, share, account_id = self.run, self.share, self.offline.offline_id()
        progress, by_hand = (
            run.progress(self.job, share),
            reconcile_command(self.job.state.slug, share, "--posted URL"),
        )
        with channel_errors(self.offline):
            parts = progress.parts or tuple(map(Part, self.offline.texts(self._content())))
        if index := len(progress.confirmed):
            raise Held(f"{part_name(share, index)}, {parts[index].text}, waits to be pasted", fix=by_hand)
        require_still_approved(run, self.job, share)

        def change(record: Record) -> Record:
            self._require_sendable(account_id)
            record = with_account(record, share, account_id)
            if progress_of(record, share).possibly_posted(0):
                return record
            attempts = [new_attempt(share, account_id, at, part.text, parts) for at, part in enumerate(parts)]
            return appended(record, *attempts, *(Outcome(a.nonce, "offered", a.at) for a in attempts))

        run.ledger.amend(self.job.id, change, f"Offer {self.job.id} to be pasted")

    def _content(self) -> Content:
        run = self.run
        return content_of(run.source, run.settings, self.job.post, self.share, run.page(self.job).url)

    def _require_sendable(self, account_id: str | None = None) -> None:
        record = with_account(self.run.record(self.job), self.share, account_id or self.share.account)
        with channel_errors(self.offline):
            text = next(iter(self.offline.texts(self._content())), "")
        require_sendable(self.run, self.job, progress_of(record, self.share), text)

    def _require_approved_article(self, parts: tuple[Part, ...]) -> None:
        """Nobody has read a draft yet, so words that have since been taken back must not go out with it."""
        if parts[0].source not in ("", self.job.state.hashes[self.job.post.path]):
            by_hand = reconcile_command(self.job.state.slug, self.share, "--posted URL")
            raise Held(
                f"its draft on {self.offline.title} holds an earlier text of the post",
                fix=f"Correct the draft there and send it yourself, then give its link: {by_hand}",
            )

    def _require_earlier_ids(self, progress: Progress) -> None:
        if progress.lacks_id:
            by_hand = reconcile_command(self.job.state.slug, self.share, "--posted URL")
            cause = f"{self.offline.title} took the share without saying its id"
            raise Held(cause, fix=f"Give the share's link: {by_hand}")

    def _require_same_account(self, progress: Progress, connection: Connection) -> None:
        if progress.parts and progress.possibly_posted(0)[0].audience not in (
            connection.account_id,
            self.share.account,
        ):
            raise Held(
                f"it was begun by another account that was called {self.share.account}",
                fix=f"Sign in as that one: copydesk login {self.share.channel}",
            )


def _send_once(channel: Channel, delivery: Delivery, attempt: Attempt) -> Reply:
    seconds = (attempt.deadline - clock.now()).total_seconds() - 1
    if seconds < LEAST_SECONDS:
        return Reply("refused", detail="it was not sent, as recording the attempt took too long")
    try:
        reply = in_time(partial(channel.send, replace(delivery, seconds=seconds)))
        outcome_from(attempt, reply)  # a malformed reply proves nothing either
    except Exception as error:
        return Reply("unknown", detail=f"the channel failed while sending: {type(error).__name__}: {error}")
    return reply
