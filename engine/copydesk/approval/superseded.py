"""An approval that a later decision replaced does not count again when a revert or a merge brings it back.

Decisions are ordered by their times. Clocks differ, so a new one is dated after all that its maker has seen.
"""

import dataclasses
from collections.abc import Collection
from datetime import MAXYEAR, datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Entry, Pending, Withdrawal, decode, entry_slug
from copydesk.approval.left_alone import pushed_commit
from copydesk.approval.signing import Approvers, approvers_in, trusted_entry
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.ledger.record import Record
from copydesk.repo import history
from copydesk.repo.git import Repo, is_zero
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.util import clock
from copydesk.util.text import command, one_line

_NAMED_PATHS = 40  # Git reads the whole folder's history sooner than it matches more paths


class _Summary(NamedTuple):
    id: str
    at: datetime
    withdraws: bool


class PastDecision(NamedTuple):
    slug: str
    commit: str
    at: datetime
    withdraws: bool
    ended: datetime | None  # for a withdrawal, the time of the approval that it took the place of


class DecisionHistory:
    """The approvals and withdrawals that these commits' history holds for some posts, under any name."""

    def __init__(
        self,
        head: Committed,
        settings: Settings,
        slugs: Collection[str],
        *tips: str | None,
        since: datetime | None = None,
    ) -> None:
        self._head, self._settings, self._repo = head, settings, head.repo
        self._by_id: dict[str, list[PastDecision]] = {}
        commits = list(dict.fromkeys(filter(None, [head.commit, *tips])))
        paths, changes = list(map(settings.entry_path, slugs)), []
        if commits and 0 < len(paths) <= _NAMED_PATHS:
            changes = history.file_changes(self._repo, paths, commits, since)
        # An entry that was once removed may have gone on under another name.
        if commits and (len(paths) > _NAMED_PATHS or any(is_zero(change.new) for change in changes)):
            folder = settings.on_desk("manifest")
            changes = self._repo.cache.get(
                "entry changes",
                folder,
                f"{commits} {since} {history.cut_at(self._repo)}",
                list[history.FileChange],
                lambda: history.file_changes(self._repo, [folder], commits, since),
            )
        for change in changes:
            if (slug := entry_slug(settings, change.path)) and (new := self._summary(change.new)):
                old = self._summary(change.old) if new.withdraws else None
                ended = old.at if old and not old.withdraws and old.id == new.id else None
                past = PastDecision(slug, change.commit, new.at, new.withdraws, ended)
                self._by_id.setdefault(new.id, []).append(past)

    def of(self, post_id: str) -> list[PastDecision]:
        return self._by_id.get(post_id, [])

    def after(
        self, post_id: str, moment: datetime, approvers: Approvers | None
    ) -> list[tuple[PastDecision, Approval | Withdrawal]]:
        """The valid decisions that follow an approval given at this moment, the latest first."""
        later = (past for past in self.of(post_id) if past.at > moment or _has_ended(past, moment))
        ordered = sorted(later, key=lambda past: max(past.at, past.ended or past.at), reverse=True)
        return [(past, decision) for past in ordered if (decision := self._valid(past, approvers))]

    def _valid(self, past: PastDecision, approvers: Approvers | None) -> Approval | Withdrawal | None:
        """Its signer may have left since."""
        then = Committed(self._repo, past.commit)
        for signers in (approvers, (approvers and approvers_in(then, self._settings)) or approvers):
            entry, _ = trusted_entry(then, self._settings, past.slug, signers)
            if decision := entry and (entry.approval or entry.withdrawal):
                return decision
        return None

    def _summary(self, blob: str) -> _Summary | None:
        def read() -> list[_Summary]:
            try:
                entry = decode(self._repo.objects.read(blob), blob)
            except BadInput:
                return []
            decision = entry.approval or entry.withdrawal
            return [_Summary(entry.id, decision.at, bool(entry.withdrawal))] if decision else []

        try:
            found = [] if is_zero(blob) else self._repo.cache.get("decision", blob, "", list[_Summary], read)
        except Held:
            return None  # Git may have it next time, as when a partial clone is online again.
        return next(iter(found), None)


def _has_ended(past: PastDecision, moment: datetime) -> bool:
    """Whether this withdrew that approval, or a later one. It is so whatever the withdrawer's clock said."""
    return past.ended is not None and past.ended >= moment


def decision_time(
    decisions: DecisionHistory, entry: Entry, approvers: Approvers | None, record: Record | None = None
) -> datetime:
    """The time for a new decision: now, or just after the last one if that is not yet in the past."""
    second, now = timedelta(seconds=1), clock.now()
    known = [decision.at for _, decision in decisions.after(entry.id, now - second, approvers)]
    known += _takedowns(record)
    return max([now, *(moment + second for moment in known if moment.year < MAXYEAR)])


def known_decisions(repo: Repo, settings: Settings, slugs: Collection[str]) -> DecisionHistory:
    """Those of HEAD, and of the remote's branch as it was last fetched."""
    return DecisionHistory(snapshot_at(repo), settings, slugs, pushed_commit(repo, settings))


def without_superseded(
    states: list[PostState], head: Committed, pushed: Committed, settings: Settings, *, thorough: bool = False
) -> list[PostState]:
    """The states, with each superseded approval left out and an error that says why.

    A post that is published and that the remote has as it is, is looked at only if `thorough`.
    """

    def is_pushed(state: PostState) -> bool:
        path = settings.entry_path(state.slug)
        return head.blob(path) == pushed.blob(path)

    approved = (state for state in states if state.entry and state.entry.approval)
    open_ = {s.slug: s for s in approved if thorough or not is_pushed(s) or s.stage is not Stage.PUBLISHED}
    if not open_:
        return states
    former_slugs = (state.record.slug for state in open_.values() if state.record)
    decisions, approvers = (
        DecisionHistory(head, settings, {*open_, *former_slugs}),
        approvers_in(head, settings),
    )
    for slug, state in open_.items():
        if later := _later_decision(decisions, state, approvers, is_pushed(state)):
            open_[slug] = _superseded(state, later, settings)
        elif (taken_down := _forgotten_withdrawal(decisions, state)) and not history.is_shallow(head.repo):
            open_[slug] = _superseded(state, taken_down, settings)
    return [open_.get(state.slug, state) if state.entry else state for state in states]


def _later_decision(
    decisions: DecisionHistory, state: PostState, approvers: Approvers | None, is_pushed: bool
) -> Approval | Withdrawal | None:
    assert state.entry and state.entry.approval
    approval = state.entry.approval
    later, page = decisions.after(state.entry.id, approval.at, approvers), state.record and state.record.page
    if is_pushed and (approval.adopted or (page and page.files == approval.files)):
        # The first release let any revert through. What is live by that stays, unless a signer withdrew it.
        later = [
            (past, decision)
            for past, decision in later
            if (approvers and _has_ended(past, approval.at)) or _changes_plans(decision, approval)
        ]
    return later[0][1] if later else None


def _changes_plans(later: Approval | Withdrawal, approval: Approval) -> bool:
    """Whether it sets other times or channels, which the first release could not."""
    return isinstance(later, Approval) and any(
        getattr(later, field) != getattr(approval, field) for field in ("times", "shares", "left_out")
    )


def _forgotten_withdrawal(decisions: DecisionHistory, state: PostState) -> Withdrawal | None:
    """One that the ledger remembers, and that a rewritten branch does not."""
    assert state.entry and state.entry.approval
    takedowns = _takedowns(state.record)
    known = {past.at for past in decisions.of(state.entry.id) if past.withdraws}
    is_down = state.record and not state.record.page and len(takedowns) > len(known)
    return (
        Withdrawal(by="", at=takedowns[-1]) if is_down and takedowns[-1] >= state.entry.approval.at else None
    )


def _takedowns(record: Record | None) -> list[datetime]:
    return [event.at for event in record.events if event.what == "withdrawn"] if record else []


def _superseded(state: PostState, later: Approval | Withdrawal, settings: Settings) -> PostState:
    assert state.entry
    if isinstance(later, Withdrawal):
        entry = replace(state.entry, approval=None, withdrawal=later)
    else:
        # The next approval keeps the later one's times and channels.
        entry = replace(state.entry, approval=None, pending=Pending(shares=later.shares, times=later.times))
    fix = ("Someone listed in the approvers runs: " if settings.approvers else "") + command(
        "approve", state.slug
    )
    return dataclasses.replace(state, entry=entry, entry_error=Held(superseded_cause(later), fix=fix))


def superseded_cause(later: Approval | Withdrawal) -> str:
    by = f" by {one_line(later.by)}" if later.by else ""
    what = "withdrawal" if isinstance(later, Withdrawal) else "later approval"
    return f"its approval is older than the {what}{by} of {clock.format_time(later.at)}, and no longer counts"
