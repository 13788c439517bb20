"""Putting an attempt on record before it is made, and its outcome after."""

import os
from collections.abc import Callable, Collection
from datetime import timedelta

from copydesk.config import LINKEDIN
from copydesk.ledger.progress import Progress, Share, progress_of, with_account, with_hold
from copydesk.ledger.record import Attempt, Outcome, Part, Record, appended, outcome_of
from copydesk.ledger.senders import this_machine
from copydesk.ledger.store import Ledger
from copydesk.util import clock

DEADLINE = timedelta(seconds=60)


def new_nonce() -> str:
    return os.urandom(12).hex()


def new_attempt(
    share: Share, account_id: str, index: int, text: str, parts: tuple[Part, ...] = (), nonce: str = ""
) -> Attempt:
    now, is_linkedin = clock.now(), share.kind == LINKEDIN
    return Attempt(
        nonce or new_nonce(),
        "comment" if index else "share",
        account_id,
        text,
        now,
        now + DEADLINE,
        this_machine(),
        channel=share.channel,
        kind=share.kind,
        number=share.number,
        part=0 if is_linkedin else index,
        parts=() if is_linkedin or index else parts,
    )


def claim(
    ledger: Ledger,
    seen: Progress,
    account_id: str,
    parts: tuple[Part, ...],
    nonce: str,
    require: Callable[[], None] = lambda: None,
    repeating: Collection[Attempt] = (),
) -> Attempt | None:
    """Record an attempt at the next part, which may then be sent once. None if another may have posted it.

    `nonce` must be new, so that no later run can take the attempt for its own. `require` runs before each
    try at writing, and raises to prevent it. `repeating` are attempts that this one is known not to double.
    """
    share, index, post_id = seen.share, len(seen.confirmed), seen.record.id

    def change(record: Record) -> Record:
        now = progress_of(with_account(record, share, account_id), share)
        rivals = [a for a in (*now.possibly_posted(index), *now.open("unknown")) if a not in repeating]
        if rivals or (len(now.confirmed), now.parts) != (index, seen.parts):
            return record
        if any(attempt.nonce == nonce for attempt in record.attempts):
            return record
        require()
        return appended(now.record, new_attempt(share, account_id, index, parts[index].text, parts, nonce))

    ledger.amend(post_id, change, f"Attempt a {'comment' if index else 'share'} of {post_id}")
    record = ledger.view.record(post_id)
    ours = (a for a in record.attempts if a.nonce == nonce and not outcome_of(record, a)) if record else ()
    return next(iter(ours), None)


def settle(ledger: Ledger, post_id: str, share: Share, *entries: Attempt | Outcome) -> None:
    verdicts = sorted({entry.verdict for entry in entries if isinstance(entry, Outcome)})
    subject = f"Record {post_id}: {', '.join(verdicts)}"
    ledger.amend(post_id, lambda record: with_outcomes(record, share, *entries), subject)


def with_outcomes(record: Record, share: Share, *entries: Attempt | Outcome) -> Record:
    """Append the entries, and clear the note on why the share was held, whose advice is now out of date."""
    return with_hold(appended(record, *entries), share, None)
