"""The gate's answer to a push that brings back an approval which a later decision replaced."""

from collections.abc import Iterator
from datetime import timedelta

from copydesk.approval.entry import Approval
from copydesk.approval.gate.remedies import Remedy, restore_command
from copydesk.approval.signing import Approvers, trusted_entry
from copydesk.approval.status import PostState
from copydesk.approval.superseded import DecisionHistory, superseded_cause
from copydesk.config import Settings
from copydesk.repo.snapshot import Committed
from copydesk.util.text import command

_CLOCK_SKEW = timedelta(days=7)


def replayed_approvals(
    base: Committed,
    head: Committed,
    settings: Settings,
    approvers: Approvers | None,
    touched: list[PostState],
) -> Iterator[tuple[str, str, list[Remedy]]]:
    """The slug, the cause and the ways out, for each."""

    def is_doubtful(state: PostState) -> bool:
        """An approval that the remote has, or that is later than that one, needs no look at history."""
        if not (base.commit and state.entry and state.approval):
            return False
        there, _ = trusted_entry(base, settings, state.slug, approvers)
        return not (
            there and there.id == state.entry.id and there.approval and there.approval.at <= state.approval.at
        )

    if not (doubtful := list(filter(is_doubtful, touched))):
        return
    # A new post must not pay for a walk through all history. Only approvers are worth forging a date against.
    slugs = [state.slug for state in (*doubtful, *(state for state in touched if not state.entry))]
    there = (trusted_entry(base, settings, slug, None)[0] for slug in slugs)
    is_new = not approvers and not any(entry and (entry.approval or entry.withdrawal) for entry in there)
    since = min(s.approval.at for s in doubtful if s.approval) - _CLOCK_SKEW if is_new else None
    decisions = DecisionHistory(head, settings, [state.slug for state in touched], base.commit, since=since)
    for state in doubtful:
        assert state.entry and state.approval
        for past, later in decisions.after(state.entry.id, state.approval.at, approvers)[:1]:
            remedies = [Remedy("approve it anew", command("approve", state.slug))]
            if past.slug == state.slug:
                then = Committed(head.repo, past.commit)
                files = {*state.hashes, *(later.files if isinstance(later, Approval) else ())}
                paths = sorted({settings.entry_path(state.slug), *files})
                changed = [path for path in paths if then.blob(path) != head.blob(path)]
                how = restore_command(head.repo, past.commit, changed, "Restore the later decision")
                remedies.append(Remedy("keep the later decision", how))
            yield state.slug, superseded_cause(later), remedies
