"""Putting an attempt on record before it is made, and its outcome after."""

import os
import socket
from collections.abc import Callable
from datetime import timedelta

from msgspec.structs import replace

from copydesk.ledger.record import (
    Attempt,
    Outcome,
    Record,
    Step,
    appended,
    possibly_posted_attempts,
    unsettled,
)
from copydesk.ledger.store import Ledger, LedgerView
from copydesk.util import clock
from copydesk.util.text import one_line

DEADLINE = timedelta(seconds=60)


def new_attempt(step: Step, audience: str, text: str, nonce: str | None = None) -> Attempt:
    now, machine = clock.now(), one_line(socket.gethostname())
    return Attempt(nonce or os.urandom(12).hex(), step, audience, text, now, now + DEADLINE, machine)


def claim(
    ledger: Ledger, post_id: str, step: Step, audience: str, text: str, require: Callable[[LedgerView], None]
) -> Attempt | None:
    """Record an attempt, which may then be sent once. None if an earlier one is open or may have posted.

    `require` is called with the latest ledger before each try at writing, and raises to prevent it.
    """
    # The nonce lives only in this call, so a later run can never take the attempt for its own.
    nonce = os.urandom(12).hex()

    def decide(view: LedgerView) -> list[Record]:
        record = view.record(post_id)
        if record is None or unsettled(record) or possibly_posted_attempts(record, step, audience):
            return []
        if any(attempt.nonce == nonce for attempt in record.attempts):
            return []
        require(view)
        return [appended(record, new_attempt(step, audience, text, nonce))]

    ledger.update(decide, f"Attempt a {step} of {post_id}")
    record = ledger.view.record(post_id)
    return next((a for a in unsettled(record) if a.nonce == nonce), None) if record else None


def settle(ledger: Ledger, post_id: str, *entries: Attempt | Outcome) -> None:
    verdicts = sorted({entry.verdict for entry in entries if isinstance(entry, Outcome)})
    subject = f"Record {post_id}: {', '.join(verdicts)}"
    amend(ledger, post_id, lambda record: with_outcomes(record, *entries), subject)


def with_outcomes(record: Record, *entries: Attempt | Outcome) -> Record:
    """Append the entries, and clear the note on why a step was held, whose advice is now out of date."""
    return with_hold_reason(appended(record, *entries), None)


def with_hold_reason(record: Record, problem: str | None) -> Record:
    """Note why the share or comment is held. An unverified page keeps its own problem instead."""
    page = record.page
    return replace(record, page=replace(page, problem=problem)) if page and page.verified else record


def amend(ledger: Ledger, post_id: str, change: Callable[[Record], Record], subject: str) -> None:
    ledger.update(lambda view: [change(record)] if (record := view.record(post_id)) else [], subject)
