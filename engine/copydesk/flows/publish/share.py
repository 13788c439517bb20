"""Taking a post's shares forward. Channels go side by side, and a failure holds only its own."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from copydesk.approval.shares import due_shares, waits_until
from copydesk.channels.registry import channel_of
from copydesk.errors import CopydeskError
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.sender import Sender
from copydesk.ledger.progress import Share, with_hold
from copydesk.util.threads import parallel_map


def open_shares(run: PublishRun, job: Job) -> list[Share]:
    """Those that are due now, unfinished, and not held earlier in this run."""
    return [
        progress.share
        for progress in due_shares(job.approval, run.record(job))
        if not (progress.is_done or progress.share in job.holds)
        and not waits_until(run.settings, job.approval, progress)
    ]


def send_first_parts(run: PublishRun, job: Job) -> None:
    _send(run, job, open_shares(run, job), replies=False)


def owed_replies(run: PublishRun, job: Job) -> list[Share]:
    """The shares whose first part is confirmed, and that have more."""
    return [share for share in open_shares(run, job) if run.progress(job, share).confirmed]


def send_replies(run: PublishRun, job: Job) -> None:
    _send(run, job, owed_replies(run, job), replies=True)


def _send(run: PublishRun, job: Job, shares: list[Share], *, replies: bool) -> None:
    by_channel = defaultdict(list)
    for share in shares:
        by_channel[share.channel].append(share)

    def send_in_turn(shares: list[Share]) -> None:
        for share in shares:
            problem = None
            try:
                Sender(run, job, share, channel_of(share, run.settings)).deliver(replies=replies)
            except CopydeskError as error:
                job.holds[share] = error
                problem = " ".join(filter(None, [f"{error.summary.splitlines()[0].rstrip('.')}.", error.fix]))
            # So that `status` can say why.
            with suppress(CopydeskError):
                run.ledger.amend(
                    job.id, partial(with_hold, share=share, problem=problem), f"Note on {job.id}"
                )

    list(parallel_map(send_in_turn, list(by_channel.values())))
