"""Which posts are withdrawn, even once they are deleted, and whether their pages are known to be down."""

from dataclasses import replace

from copydesk.approval.entry import Entry, entry_slugs
from copydesk.approval.past import deleted_withdrawals
from copydesk.approval.signing import approvers_in, trusted_entry
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.ledger.store import LedgerView
from copydesk.repo.snapshot import Committed


def is_withdrawn(state: PostState) -> bool:
    return bool(state.entry and state.entry.withdrawal)


def post_id(state: PostState) -> str:
    """For a state that has an entry or a record."""
    known = state.entry or state.record
    assert known is not None
    return known.id


def may_be_up(state: PostState, settings: Settings) -> bool:
    """Whether a withdrawn post's address has yet to be seen without it."""
    record, withdrawal = state.record, state.entry.withdrawal if state.entry else None
    if withdrawal is None:
        return bool(record and record.removing)
    if record and (record.page or record.removing):
        return True
    # An external host serves an adopted or pushed post, though the ledger has no page for it.
    seen_down = (event.at for event in (record.events if record else ()) if event.what == "withdrawn")
    return settings.site.kind == "external" and not any(at >= withdrawal.at for at in seen_down)


def has_pages_without_decision(states: list[PostState], ledger: LedgerView) -> bool:
    """Whether a page is up whose entry is gone or empty, which only history can explain."""
    decided = {state.entry.id for state in states if state.entry and _has_decision(state.entry)}
    return any((one.page or one.removing) and one.id not in decided for one in ledger.records.values())


def with_withdrawals(
    states: list[PostState], tip: Committed, settings: Settings, ledger: LedgerView, *, from_history: bool
) -> list[PostState]:
    """Add each withdrawn post that is deleted; with `from_history`, also one whose entry is deleted."""
    approvers, by_slug = approvers_in(tip, settings), {state.slug: state for state in states}
    entries = {slug: state.entry for slug, state in by_slug.items()}
    for slug in set(entry_slugs(tip, settings)) - {slug for slug, entry in entries.items() if entry}:
        entries[slug], _ = trusted_entry(tip, settings, slug, approvers)
    decided = {slug: entry for slug, entry in entries.items() if entry and _has_decision(entry)}
    withdrawn = {slug: entry for slug, entry in decided.items() if entry.withdrawal and slug not in by_slug}
    if from_history:
        withdrawn |= deleted_withdrawals(tip, settings, decided)

    def restored(state: PostState) -> PostState:
        entry = withdrawn.get(state.slug)
        return replace(state, entry=entry, record=ledger.record(entry.id)) if entry else state

    added = [PostState(slug, None, None) for slug in sorted(withdrawn.keys() - by_slug.keys())]
    found = list(map(restored, states + added))
    # The ledger may know of a withdrawal that a rewritten history no longer has.
    listed = {state.record.id for state in found if state.record}
    removing = [one for one in ledger.records.values() if one.removing] if from_history else []
    return found + [PostState(one.slug, None, None, one) for one in removing if one.id not in listed]


def with_unfinished_withdrawals(
    states: list[PostState], head: Committed, settings: Settings, ledger: LedgerView, named: list[str] | None
) -> list[PostState]:
    """For `status`, which lists a deleted post until its page is down, and reads history only if it must."""
    if named and all(state.entry and (state.subject or _has_decision(state.entry)) for state in states):
        return states
    found = with_withdrawals(states, head, settings, ledger, from_history=False)
    if has_pages_without_decision(found, ledger):
        found = with_withdrawals(found, head, settings, ledger, from_history=True)
    more = found[len(states) :]
    return found[: len(states)] + [one for one in more if not named and may_be_up(one, settings)]


def _has_decision(entry: Entry) -> bool:
    return bool(entry.approval or entry.withdrawal)
