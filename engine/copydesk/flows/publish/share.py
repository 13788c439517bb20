"""Taking shares forward. Channels go side by side, and a failure or a hang holds only its own."""

from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial

from copydesk.approval.shares import due_shares, is_served, waits_until
from copydesk.channels.registry import channel_of
from copydesk.errors import CopydeskError
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.sender import Sender
from copydesk.ledger.progress import Share, with_hold
from copydesk.util.threads import in_background

STRAGGLER_SECONDS = 5


def open_shares(run: PublishRun, job: Job) -> list[Share]:
    """Those that are due now, unfinished, and not held earlier in this run."""
    return [
        progress.share
        for progress in due_shares(job.approval, run.record(job))
        if not (progress.is_done or progress.share in job.holds)
        and is_served(run.settings, progress.share)  # a rival with newer settings may have written the page
        and not waits_until(run.settings, job.approval, progress)
    ]


def send_first_parts(run: PublishRun, jobs: list[Job]) -> bool:
    """False if a slow channel is still at work. The others' replies need not wait for it."""
    return _send(run, jobs, STRAGGLER_SECONDS, replies=False)


def owed_replies(run: PublishRun, job: Job) -> list[Share]:
    """The shares whose first part is confirmed, and that have more."""
    return [share for share in open_shares(run, job) if run.progress(job, share).confirmed]


def send_replies(run: PublishRun, jobs: list[Job]) -> None:
    _send(run, jobs, None, replies=True)


def _send(run: PublishRun, jobs: list[Job], seconds: float | None, *, replies: bool) -> bool:
    """Each channel has a thread, in which it takes the posts in turn."""

    def send_in_turn(name: str, earlier: Future[None] | None) -> None:
        if earlier:
            earlier.result()
        for job in jobs:
            for share in (owed_replies if replies else open_shares)(run, job):
                if share.channel == name:
                    _deliver(run, job, share, replies=replies)

    for name in {*run.sending, *(share.channel for job in jobs for share in open_shares(run, job))}:
        run.sending[name] = in_background(partial(send_in_turn, name, run.sending.get(name)))
    threads = list(run.sending.values())
    wait(threads, seconds)
    if not all(thread.done() for thread in threads):
        return False
    for thread in threads:
        thread.result()
    return True


def _deliver(run: PublishRun, job: Job, share: Share, *, replies: bool) -> None:
    problem = None
    try:
        Sender(run, job, share, channel_of(share, run.settings)).deliver(replies=replies)
    except CopydeskError as error:
        job.holds[share] = error
        problem = " ".join(filter(None, [f"{error.summary.splitlines()[0].rstrip('.')}.", error.fix]))
    # So that `status` can say why.
    with suppress(CopydeskError):
        run.ledger.amend(job.id, partial(with_hold, share=share, problem=problem), f"Note on {job.id}")
