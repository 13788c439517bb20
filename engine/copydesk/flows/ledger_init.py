"""`ledger init`: create or repair the ledger. An approved share with no record becomes unconfirmed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.entry import Approval, entry_slug
from copydesk.approval.gate.remedies import commit_with
from copydesk.approval.manifest import entry_versions
from copydesk.approval.shares import approved_shares
from copydesk.channels.registry import channel_of
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.ledger_home import home_at, needs_home
from copydesk.ledger.attempts import DEADLINE, new_attempt
from copydesk.ledger.home import encode_home, home_in, other_ledgers
from copydesk.ledger.progress import Share, progress_of, with_account
from copydesk.ledger.record import Outcome, Record, appended, decode
from copydesk.ledger.store import LedgerView, commit_records, tips_seen
from copydesk.posts.share_texts import read_share_text
from copydesk.repo import history
from copydesk.repo.locks import locked
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import Committed
from copydesk.util import clock

_README = b"""Copydesk records here what it has published and shared, so that nothing is shared twice.
Never delete, rewind or merge this branch.
"""


class LedgerRepair(NamedTuple):
    changed: bool
    existed: bool
    held: list[str]  # the slugs that are now unconfirmed


def init_ledger(remote: Remote, settings: Settings, *, rewound: bool = False) -> LedgerRepair:
    """`rewound`: the user says that the ledger lost records, though this clone cannot detect it."""
    repo = remote.repo
    with locked(repo, "publish"):
        tip, source = remote.fetch(LEDGER_BRANCH, settings.branch)
        view, seen = LedgerView(repo, tip), tips_seen(remote)
        lost = [earlier for earlier in seen if not (tip and repo.is_ancestor(earlier, tip))]
        damaged = [path for path in view.files.under("posts") if not _is_readable(view, path)]
        if tip and not (lost or damaged or rewound):
            return LedgerRepair(False, True, [])
        if source and history.is_shallow(repo):
            remote.fetch_history(settings.branch)
        records = _merged_records([view, *(LedgerView(repo, earlier) for earlier in lost)])
        # An approval that never reached this remote cannot have been shared from it.
        pushed = history.former_tips(repo, remote.tracking_ref(settings.branch))
        tips = [*filter(None, [source]), *pushed, *(["HEAD"] if seen or tip else [])]
        held = _hold_unaccounted(remote, settings, records, tips)
        also = {"README": _README, **dict.fromkeys(damaged)}
        also |= _home_file(remote, settings, [view, *(LedgerView(repo, earlier) for earlier in lost)])
        subject = "Mend the ledger" if tip or seen else "Start the ledger"
        commit = commit_records(
            view, list(records.values()), subject, settings.site.root, merged=lost, also=also
        )
        result = remote.push(commit, LEDGER_BRANCH, tip)
        if not result.moved:
            raise Held(f"the ledger was not written. Git said:\n{result.output}", fix="copydesk ledger init")
        remote.remember("seen", commit)
        return LedgerRepair(True, bool(tip or seen), held)


def _home_file(remote: Remote, settings: Settings, views: list[LedgerView]) -> dict[str, bytes]:
    """The home that the ledger had, or else this remote. Beside another ledger, a person must say."""
    if home := next(filter(None, (home_in(view.files) for view in views)), None):
        return encode_home(home)
    return home_at(remote) if needs_home(remote, settings, views[0]) and not other_ledgers(remote) else {}


def _is_readable(view: LedgerView, path: str) -> bool:
    try:
        view.read(path)
    except Held:
        return False
    return True


def _merged_records(views: list[LedgerView]) -> dict[str, Record]:
    records: dict[str, Record] = {}
    for record in (record for view in views for record in _readable_records(view)):
        known = records.get(record.id, record)
        later = max(record, known, key=lambda one: len(one.events))
        merged = appended(known, *record.events, *record.attempts, *record.outcomes)
        records[record.id] = replace(
            merged,
            slug=later.slug,
            page=later.page,
            removing=later.removing,
            accounts=record.accounts | known.accounts,
        )
    return records


def _readable_records(view: LedgerView) -> Iterator[Record]:
    """Each record or, for a damaged one, its last version that can be read."""
    repo = view.files.repo
    for path in view.files.under("posts"):
        if _is_readable(view, path):
            yield view.read(path)
            continue
        for _, blob in history.versions(repo, path, [view.tip or ""]):
            with suppress(Held):
                yield decode(repo.objects.read(blob), path)
                break


def _hold_unaccounted(
    remote: Remote, settings: Settings, records: dict[str, Record], tips: list[str]
) -> list[str]:
    held = set()
    for path, entry in entry_versions(remote.repo, settings.on_desk("manifest"), tips):
        slug, approval = entry_slug(settings, path), entry.approval
        if not slug or not approval:
            continue
        for share in approved_shares(approval):
            account_id = _offline_id(share, settings)
            record = with_account(records.get(entry.id, Record(id=entry.id, slug=slug)), share, account_id)
            progress = progress_of(record, share)
            # The ledger may have lost a thread's later parts, and kept its first.
            for index in range(0 if share.is_rehearsal else progress.length):
                if progress.possibly_posted(index):
                    continue
                text_path = settings.share_path(slug, share.channel, share.number)
                text = "" if index else _share_text(remote, text_path, approval, tips)
                audience = progress.possibly_posted(0)[0].audience if progress.parts else account_id
                attempt = new_attempt(
                    share, audience, index, progress.parts[index].text if progress.parts else text
                )
                attempt = replace(attempt, at=approval.at, deadline=approval.at + DEADLINE, machine="")
                detail = "it was approved, and the ledger had lost track of it"
                outcome = Outcome(attempt.nonce, "unknown", clock.now(), detail=detail)
                record = records[entry.id] = appended(record, attempt, outcome)
                held.add(record.slug)
    return sorted(held)


def _offline_id(share: Share, settings: Settings) -> str:
    """Two channels to paste into may have one `account`, and are held and settled apart."""
    with suppress(CopydeskError):  # a plug-in that is not installed here
        return channel_of(share, settings).offline_id()
    return share.account


def _share_text(remote: Remote, path: str, approval: Approval, tips: list[str]) -> str:
    repo = remote.repo
    for tip in tips:
        if commit := commit_with(Committed(repo, repo.resolve(tip)), approval.files, [path]):
            with suppress(CopydeskError):
                return read_share_text(Committed(repo, commit), path)
    return ""
