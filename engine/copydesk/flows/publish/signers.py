"""The publisher's own check of a locked list of approvers. The ledger keeps the last one that it accepted."""

from copydesk.approval.approvers_lock import LOCK_FILE, chain_in, require_signed, trusted_chain
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.config import LEDGER_BRANCH
from copydesk.flows.publish.context import PublishRun
from copydesk.ledger.store import commit_records
from copydesk.repo import history


def fetch_history_if_needed(run: PublishRun, states: list[PostState]) -> None:
    """A shallow clone cannot see what a revert undid, so it is deepened before anything rests on that."""
    if not history.is_shallow(run.repo):
        return
    due = [s for s in states if s.approval and s.stage is not Stage.PUBLISHED]
    # Without approvers, whoever can revert can also approve, and only a withdrawal is worth the download.
    was_down = any(event.what == "withdrawn" for s in due if s.record for event in s.record.events)
    is_new_lock = run.source.blob(LOCK_FILE) != run.ledger.view.files.blob(LOCK_FILE)
    if (due and run.settings.approvers) or was_down or is_new_lock:
        run.remote.fetch_history(run.branch)


def require_signed_approvers(run: PublishRun) -> None:
    settled = chain_in(run.ledger.view.files)
    is_settled = settled and settled == chain_in(run.source)
    trusted = settled if is_settled else trusted_chain(run.repo, [run.source.commit], settled)
    require_signed(run.source, run.settings, trusted)


def remember_approvers(run: PublishRun) -> None:
    """So that rewriting the branch does not undo the lock. If the push loses a race, the next run does it."""
    view, blob = run.ledger.view, run.source.blob(LOCK_FILE)
    if blob != view.files.blob(LOCK_FILE) and len(chain_in(run.source)) >= max(1, len(chain_in(view.files))):
        commit = commit_records(view, [], "Record the approvers", also={LOCK_FILE: blob})
        if run.remote.push(commit, LEDGER_BRANCH, view.tip).moved:
            run.ledger.accept(commit)
