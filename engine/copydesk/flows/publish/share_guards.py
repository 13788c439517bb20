"""What must hold before any share goes out, on any channel."""

from copydesk.approval.shares import is_served
from copydesk.approval.signing import approvers_in
from copydesk.approval.status import committed_state
from copydesk.channels.connection import require_public_page
from copydesk.channels.registry import kind_named
from copydesk.errors import Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.progress import Progress, Share, reconcile_command
from copydesk.ledger.record import is_same_account, verdict_of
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
    # A post that was moved without `rename` has a new id, so compare the texts too.
    ids, words = (share.account, *progress.record.accounts.get(share.account_key, ())), text.split()
    for other in run.ledger.view.records.values() if kind.takes == "text" else ():
        same = (a for a in other.attempts if other.id != job.id and not a.index and a.text.split() == words)
        posted = (a for a in same if verdict_of(other, a) not in ("refused", "not-posted"))
        if any(is_same_account(attempt, share.kind, one) for attempt in posted for one in ids):
            raise Held(
                f"the same text was already shared for `{other.slug}`",
                fix="Write another share text, or remove it, and approve the post again.",
            )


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
