"""Saying where the ledger's home is: by publishing for the first time, or by `ledger home`."""

from typing import NamedTuple

from msgspec.structs import replace

from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import CopydeskError, Held, NewerFormat
from copydesk.ledger.home import (
    ALIAS,
    MOVE,
    Home,
    encode_home,
    home_in,
    other_ledgers,
    remote_at,
    require_only_ledger,
)
from copydesk.ledger.record import Record, appended
from copydesk.ledger.store import Ledger, LedgerView, checked_view, commit_records
from copydesk.repo.location import location_of
from copydesk.repo.locks import locked
from copydesk.repo.remote import Remote


class Moved(NamedTuple):
    told: list[str]  # the former homes whose ledgers now name the new one
    untold: list[str]  # those that could not be read or written


def needs_home(remote: Remote, settings: Settings, view: LedgerView) -> bool:
    """A rehearsal has none, so that a copy of the folder can rehearse too."""
    only_rehearses = all(channel.mode == "local" for channel in settings.active_channels.values())
    return home_in(view.files) is None and not (remote.repo.is_local_target and only_rehearses)


def take_home(ledger: Ledger, settings: Settings) -> None:
    """A ledger that names no home takes the remote that it is published from."""
    remote = ledger.remote

    def next_commit(view: LedgerView) -> str | None:
        if not needs_home(remote, settings, view):
            return None
        require_only_ledger(remote)
        return commit_records(view, [], "Name the ledger's home", ledger.site_root, also=home_at(remote))

    ledger.write(next_commit)


def home_at(remote: Remote) -> dict[str, bytes]:
    return encode_home(Home(location=location_of(remote.url)))


def add_alias(remote: Remote) -> bool:
    """False if this address was known already."""
    with locked(remote.repo, "publish"):
        view = checked_view(remote, *remote.fetch(LEDGER_BRANCH))
        home = home_in(view.files)
        if home is None:
            raise Held("the ledger names no home yet", fix=f"If `{remote.name}` publishes: {MOVE}")
        if home.includes(remote.url):
            return False
        for other in _former_homes(remote, home):
            if _tip(other) not in (None, view.tip):
                cause = f"the ledger at {home.location} differs from this one, so they are two repositories"
                raise Held(cause, fix=f"If the blog has moved to `{remote.name}` for good: {MOVE}")
        files = encode_home(replace(home, aliases=(*home.aliases, location_of(remote.url))))
        _push(remote, commit_records(view, [], "Name another address of the ledger", also=files), view, ALIAS)
        return True


def move_home(remote: Remote) -> Moved | None:
    """None if it is here already. A former home that can be reached gives up its attempts, and its place."""
    with locked(remote.repo, "publish"):
        view = checked_view(remote, *remote.fetch(LEDGER_BRANCH))
        home = _readable_home(view)
        if home and home.includes(remote.url):
            return None
        former = _former_homes(remote, home) if home else other_ledgers(remote)
        tips = {other: tip for other in former if (tip := _tip(other))}
        commit = commit_records(
            view,
            _with_attempts(view, [LedgerView(remote.repo, tip) for tip in tips.values()]),
            "Move the ledger's home",
            merged={tip for tip in tips.values() if not remote.repo.is_ancestor(tip, view.tip or "")},
            also=home_at(remote),
        )
        _push(remote, commit, view, MOVE)
        told = [other for other, tip in tips.items() if _hands_over(other, tip, remote)]
        untold = [str(location_of(other.url)) for other in former if other not in told]
        unreached = [str(home.location)] if home and not former else []
        return Moved([str(location_of(other.url)) for other in told], untold + unreached)


def _readable_home(view: LedgerView) -> Home | None:
    try:
        return home_in(view.files)
    except NewerFormat:
        raise
    except Held:
        return None


def _former_homes(remote: Remote, home: Home) -> list[Remote]:
    """The home as one of this clone's remotes, or else as a folder on this machine."""
    if other := remote_at(remote, home):
        return [other]
    folders = (Remote(remote.repo, "former-home", f"{home.location}{ending}") for ending in ("", ".git"))
    return [one for one in folders if one.on_this_machine() and home.includes(one.url)][:1]


def _tip(remote: Remote) -> str | None:
    try:
        return remote.fetch(LEDGER_BRANCH)[0]
    except CopydeskError:
        return None


def _with_attempts(view: LedgerView, others: list[LedgerView]) -> list[Record]:
    """Pages are not taken over, since only this remote's approvals say what its site shows."""
    changed: dict[str, Record] = {}
    for theirs in (record for other in others for record in other.records.values() if record.attempts):
        ours = changed.get(theirs.id) or view.record(theirs.id) or Record(id=theirs.id, slug=theirs.slug)
        merged = appended(ours, *theirs.attempts, *theirs.outcomes)
        changed[theirs.id] = replace(merged, accounts=theirs.accounts | ours.accounts)
    return [record for record in changed.values() if record != view.record(record.id)]


def _hands_over(former: Remote, tip: str, new: Remote) -> bool:
    commit = commit_records(LedgerView(new.repo, tip), [], "Move the ledger's home", also=home_at(new))
    if former.push(commit, LEDGER_BRANCH, tip).moved:
        return True
    # A renamed repository may still answer at its old address.
    now = _tip(former)
    return now is not None and now == _tip(new)


def _push(remote: Remote, commit: str, view: LedgerView, again: str) -> None:
    result = remote.push(commit, LEDGER_BRANCH, view.tip)
    if not result.moved:
        raise Held(f"the ledger was not written. Git said:\n{result.output}", fix=again)
    remote.remember("seen", commit)
