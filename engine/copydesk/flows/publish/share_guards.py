"""What must hold before any share goes out, on any channel."""

from copydesk.approval.resemblance import (
    SAME_TEXT,
    WAIVER,
    lookalike_error,
    no_share_command,
    shared_elsewhere,
    shared_lookalike,
)
from copydesk.approval.shares import is_served
from copydesk.approval.signing import approvers_in
from copydesk.approval.status import committed_state
from copydesk.channels.connection import require_public_page
from copydesk.channels.registry import kind_named
from copydesk.errors import Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.progress import Progress, Share, reconcile_command
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed


def is_pasted(run: PublishRun, share: Share) -> bool:
    mode = run.settings.active_channels[share.channel].mode
    return mode == "paste" or (mode == "api" and not kind_named(share.kind).can_send)


def require_sendable(run: PublishRun, job: Job, progress: Progress, text: str) -> None:
    """Raise if this share must not begin, by the settings and by the ledger as it was last read."""
    share, kind = progress.share, kind_named(progress.share.kind)
    require_public_page(run.settings, share.channel)
    if progress.open("offered") and not is_pasted(run, share):
        raise Held(
            f"its text was handed out to be pasted, and may be on {kind.title} already",
            fix=reconcile_command(job.state.slug, share),
        )
    # A post that was moved without `rename` has a new id, so compare the words too.
    slug, ledger = job.state.slug, run.ledger.view
    for other, texts in shared_elsewhere(ledger, progress) if kind.takes == "text" else ():
        if text.split() in map(str.split, texts):
            raise Held(
                f"{SAME_TEXT} `{other.slug}`",
                fix=f"Approve another share text, or leave it unshared: {no_share_command(slug)}",
            )
    post = fingerprint_at(run.source, job.post.path)
    if WAIVER not in job.approval.waived and (lookalike := shared_lookalike(ledger, progress, post)):
        raise lookalike_error(slug, lookalike)


def require_still_approved(run: PublishRun, job: Job, share: Share) -> None:
    """Verifying can take minutes, and a withdrawal may have been pushed meanwhile."""
    tip = run.latest_tip()
    if tip == run.source.commit:
        return
    source, name = Committed(run.repo, tip), share.channel
    settings = settings_in(source)
    if (
        settings
        and is_served(settings, share)
        and settings.active_channels[name] == run.settings.active_channels[name]
    ):
        now = committed_state(source, settings, job.state.slug, approvers_in(source, settings))
        if now.approval == job.approval:
            return
    raise Held("its approval or the settings changed on the remote during this run", fix="copydesk publish")
