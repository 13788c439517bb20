"""Putting an attempt on record before it is made, and its outcome after."""

import os
import socket
from collections.abc import Callable
from datetime import timedelta

from copydesk.ledger.record import (
    Attempt,
    Outcome,
    Record,
    Step,
    appended,
    possibly_posted_attempts,
    unsettled,
    with_page,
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
    """The right to send once, or None if another attempt has or had it.

    `require` sees each ledger that the attempt would go on top of, and raises to stop it.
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
    amend(
        ledger, post_id, lambda record: settled(record, *entries), f"Record {post_id}: {', '.join(verdicts)}"
    )


def settled(record: Record, *entries: Attempt | Outcome) -> Record:
    """An outcome is newer than any note on why a step was held, and that note's advice would now mislead."""
    return noted(appended(record, *entries), None)


def noted(record: Record, problem: str | None) -> Record:
    """The record with the reason why its share or comment is held. Why a page is unverified comes first."""
    return with_page(record, problem=problem) if record.page and record.page.verified else record


def amend(ledger: Ledger, post_id: str, change: Callable[[Record], Record], subject: str) -> None:
    ledger.update(lambda view: [change(record)] if (record := view.record(post_id)) else [], subject)
