"""The share and its first comment. Each is on record before it is sent, and is sent once."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from copydesk import config
from copydesk.approval.signing import approvers_in
from copydesk.approval.status import committed_state
from copydesk.channels.linkedin import api, token
from copydesk.channels.linkedin.api import Client
from copydesk.channels.linkedin.calls import Call, comment_call, share_call
from copydesk.channels.linkedin.outcome import Reply
from copydesk.channels.linkedin.text_format import share_text
from copydesk.channels.linkedin.urns import post_url
from copydesk.config import Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.attempts import amend, claim, new_attempt, settle, with_hold_reason
from copydesk.ledger.record import (
    Attempt,
    Outcome,
    Record,
    Step,
    appended,
    confirmation,
    possibly_posted_attempts,
    unsettled,
)
from copydesk.ledger.store import LedgerView
from copydesk.net import loopback
from copydesk.net.guard import is_loopback
from copydesk.posts.covered import cover_path
from copydesk.repo.local_target import feed_folder
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed
from copydesk.util import clock
from copydesk.util.text import command

# A new share takes a while to reach the server that takes comments. Each try is an attempt of its own.
PROPAGATION_WAITS = (1, 2, 4, 8, 12, 16)
LEAST_SECONDS = 10  # with less of its deadline left, an attempt is not sent


def make_share(run: PublishRun, job: Job) -> None:
    _run_step(run, job, _offer if run.settings.linkedin.mode == "paste" else _send_share)


def make_comment(run: PublishRun, job: Job) -> None:
    _run_step(run, job, _send_comment)


def text_of(run: PublishRun, job: Job) -> str:
    path = run.settings.share_path(job.state.slug)
    return share_text(run.source.read(path), path)


def require_sendable(run: PublishRun, job: Job, audience: str, view: LedgerView) -> None:
    """Raise if this share must not go out, by the settings and by this ledger."""
    require_public_page(run.settings)
    if run.settings.linkedin.mode != "paste" and unsettled(run.record(job), "offered"):
        raise Held(
            "its text was handed out to be pasted, and may be on LinkedIn already",
            fix=command("reconcile", job.state.slug),
        )
    # A post that was moved without `rename` has a new id, so compare the texts too.
    words = text_of(run, job).split()
    for other in view.records.values():
        shared = (attempt.text.split() for attempt in possibly_posted_attempts(other, "share", audience))
        if other.id != job.id and words in shared:
            raise Held(
                f"the same text was already shared for `{other.slug}`",
                fix="Write another share text, or remove it, and approve the post again.",
            )


def require_public_page(settings: Settings) -> None:
    url, mode = settings.site.url, settings.linkedin.mode
    unreachable = mode == "api" and url and is_loopback(url) and not is_loopback(api.api_url())
    if mode != "local" and (url is None or unreachable):
        raise Held(
            "its page is only on this machine, and is never shared to a real audience",
            fix=f"Set `site.url` in {config.FILE} to the public site, then commit and push.",
        )


def _run_step(run: PublishRun, job: Job, step: Callable[[PublishRun, Job, str], None]) -> None:
    """An error holds only this post, and is noted in the ledger so that `status` can show it."""
    problem = None
    try:
        step(run, job, job.approval.audience or "")
    except CopydeskError as error:
        job.error = error
        problem = " ".join(filter(None, [f"{error.summary.splitlines()[0].rstrip('.')}.", error.fix]))
    with suppress(CopydeskError):
        amend(run.ledger, job.id, partial(with_hold_reason, problem=problem), f"Note on {job.id}")


def _offer(run: PublishRun, job: Job, audience: str) -> None:
    """Handing the text to a person goes on record too, so that no later switch to `api` sends it again."""
    _require_still_approved(run, job)
    texts: dict[Step, str] = {"share": text_of(run, job), "comment": run.page(job).url}

    def decide(view: LedgerView) -> list[Record]:
        record = run.record(job)
        require_sendable(run, job, audience, view)
        if possibly_posted_attempts(record, "share", audience):
            return []
        attempts = [new_attempt(step, audience, text) for step, text in texts.items()]
        return [appended(record, *attempts, *(Outcome(a.nonce, "offered", a.at) for a in attempts))]

    run.ledger.update(decide, f"Offer {job.id} to be pasted")


def _send_share(run: PublishRun, job: Job, audience: str) -> None:
    sendable = partial(require_sendable, run, job, audience)
    sendable(run.ledger.view)
    client, text = _client(run), text_of(run, job)
    run.tell(f"Sharing {job.state.slug}")
    cover = cover_path(run.source, run.settings, job.post)
    image = client.upload(run.source.content(cover)) if cover else None
    call = share_call(client.author, client.version, text, image, job.post.title)
    _require_still_approved(run, job)
    if attempt := claim(run.ledger, job.id, "share", audience, text, sendable):
        _send(run, job, client, call, attempt)


def _send_comment(run: PublishRun, job: Job, audience: str) -> None:
    share, url = confirmation(run.record(job), "share", audience), run.page(job).url
    by_hand = command("reconcile", job.state.slug, flags="--posted URL")
    if run.settings.linkedin.mode == "paste":
        raise Held(f"the comment, {url}, waits to be pasted", fix=by_hand)
    if share is None or share.urn is None:
        raise Held("LinkedIn took the share without saying its id", fix=f"Give the share's link: {by_hand}")
    require_public_page(run.settings)
    client = _client(run)
    reply = _comment_on(run, job, client, share.urn)
    # A link that a person copied names the feed's item, whose number is not the share's.
    if reply and reply.thread:
        _comment_on(run, job, client, reply.thread)


def _comment_on(run: PublishRun, job: Job, client: Client, urn: str) -> Reply | None:
    # The comment is the bare address: any words added to it would go out without approval.
    url, reply = run.page(job).url, None
    call = comment_call(client.author, client.version, urn, url)
    for wait in (*PROPAGATION_WAITS, None):
        _require_still_approved(run, job)
        attempt = claim(run.ledger, job.id, "comment", job.approval.audience or "", url, lambda _: None)
        reply = _send(run, job, client, call, attempt) if attempt else None
        if reply is None or not reply.propagating or wait is None:
            break
        run.tell(f"LinkedIn does not show the share of {job.state.slug} yet; waiting {wait} s to comment")
        time.sleep(wait)
    return reply


def _send(run: PublishRun, job: Job, client: Client, call: Call, attempt: Attempt) -> Reply:
    seconds = (attempt.deadline - clock.now()).total_seconds() - 1
    if seconds < LEAST_SECONDS:
        reply = Reply("refused", detail="it was not sent, as recording the attempt took too long")
    else:
        reply = client.send(call, seconds)
    outcome = Outcome(attempt.nonce, reply.verdict, clock.now(), reply.urn, reply.detail, reply.fix)
    try:
        settle(run.ledger, job.id, outcome)
    except CopydeskError as error:
        link = post_url(reply.urn) if reply.urn and attempt.step == "share" else "URL"
        flags = {"confirmed": f"--posted {link}", "refused": "--not-posted"}.get(reply.verdict, "")
        raise Held(
            f"the {attempt.step} was {reply.verdict}, and that could not be recorded: {error.summary}",
            fix=command("reconcile", job.state.slug, flags=flags),
        ) from None
    return reply


def _client(run: PublishRun) -> Client:
    settings = run.settings.linkedin
    if settings.mode == "api":
        return Client(api.api_url(), token.require().value, settings.author or "", settings.version)
    from copydesk.channels.linkedin import standin

    if run.stand_in is None:
        run.stand_in = run.servers.enter_context(loopback.serving(standin.StandIn(feed_folder(run.repo))))
    return Client(run.stand_in, standin.TOKEN, standin.AUTHOR, settings.version)


def _require_still_approved(run: PublishRun, job: Job) -> None:
    """Verifying can take minutes, and a withdrawal may have been pushed meanwhile."""
    (tip,) = run.remote.fetch(run.branch)
    if tip == run.source.commit:
        return
    source = Committed(run.repo, tip)
    settings = settings_in(source)
    if settings and settings.linkedin == run.settings.linkedin:
        now = committed_state(source, settings, job.state.slug, approvers_in(source, settings))
        if now.approval == job.approval:
            return
    raise Held("its approval or the settings changed on the remote during this run", fix="copydesk publish")
