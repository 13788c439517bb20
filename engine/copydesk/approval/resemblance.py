"""A post that is a shared one under a new id: moved, copied or brought back from history."""

from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

from copydesk.approval.entry import Approval
from copydesk.errors import Held
from copydesk.ledger.progress import Progress
from copydesk.ledger.record import Record, decode, is_same_account, verdict_of
from copydesk.ledger.store import LedgerView, record_path
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.repo import history
from copydesk.repo.read_ahead import map_reading_ahead
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.search.fingerprint import Fingerprint, resembles
from copydesk.util.text import command

WAIVER = "resembles"  # in an approval's `waived`: a person says that it is a post of its own

# A hold is kept in the ledger as a sentence. These two last until the post is approved again.
SAME_TEXT = "the same text was already shared for"
LOOKS_ALIKE = "it closely resembles"

_SHARED: WeakKeyDictionary[LedgerView, list[tuple[Record, list[Fingerprint]]]] = WeakKeyDictionary()


def shared_elsewhere(ledger: LedgerView, progress: Progress) -> list[tuple[Record, list[str]]]:
    """The other posts that this share's account may have had, each with the first texts that were sent."""
    share, own = progress.share, progress.record
    ids, found = (share.account, *own.accounts.get(share.account_key, ())), []
    for other in ledger.records.values():
        accounts = (*ids, *other.accounts.get(share.account_key, ()))
        firsts = (a for a in other.attempts if other.id != own.id and not a.index)
        posted = (a for a in firsts if verdict_of(other, a) not in ("refused", "not-posted"))
        if texts := [a.text for a in posted if any(is_same_account(a, share.kind, one) for one in accounts)]:
            found.append((other, texts))
    return found


def shared_lookalike(ledger: LedgerView, progress: Progress, post: Fingerprint) -> str | None:
    """The slug of a post like this one that the share's account has had. A further share was asked for."""
    if progress.share.number > 1:
        return None
    alike = {
        other.id
        for other, versions in _shared_versions(ledger)
        # The next of a series does not take the last one down.
        if any(resembles(post, one, spare_series=bool(other.page)) for one in versions)
    }
    others = shared_elsewhere(ledger, progress) if alike else ()
    return next((other.slug for other, _ in others if other.id in alike), None)


def lookalike_error(slug: str, other: str) -> Held:
    return Held(
        f"{LOOKS_ALIKE} `{other}`, which was shared already",
        fix=f"To leave it unshared: {no_share_command(slug)}\n"
        f"Or, if it is a post of its own: {waiver_command(slug)}",
    )


def no_share_command(slug: str) -> str:
    return command("approve", slug, flags="--no-share")


def waiver_command(slug: str) -> str:
    return command("approve", slug, flags=f"--waive {WAIVER}")


def needs_approval(hold: str, approval: Approval) -> bool:
    """Whether publishing again would only meet the same hold."""
    return hold.startswith(SAME_TEXT) or (hold.startswith(LOOKS_ALIKE) and WAIVER not in approval.waived)


def _shared_versions(ledger: LedgerView) -> list[tuple[Record, list[Fingerprint]]]:
    """Gathered once for a ledger, however many posts are held against it."""
    if ledger not in _SHARED:
        records, cache = [one for one in ledger.records.values() if one.attempts], ledger.files.repo.cache
        versions = map_reading_ahead(cache, partial(_versions, ledger), records, "Reading shared posts")
        _SHARED[ledger] = list(zip(records, versions, strict=True))
    return _SHARED[ledger]


def _versions(ledger: LedgerView, record: Record) -> list[Fingerprint]:
    """Each version that was live since it was shared. Their fingerprints are cached."""
    blobs = set(ledger.shared_blobs.get(record.id, ()))
    if record.page:
        blobs.add(record.page.blobs[record.page.path])
    files = BlobSnapshot(ledger.files.repo, {blob: blob for blob in blobs or _last_page(ledger, record)})
    return [fingerprint_at(files, blob) for blob in files.under(".")]


def _last_page(ledger: LedgerView, record: Record) -> list[str]:
    """A ledger from before shared versions were kept has a withdrawn page only in its history."""
    repo, path = ledger.files.repo, record_path(record.id)

    def search() -> list[str]:
        for _, blob in history.versions(repo, path, [ledger.tip or ""]):
            with suppress(Held):
                if page := decode(repo.objects.read(blob), path).page:
                    return [page.blobs[page.path]]
        return []

    # A shared post had a page, so finding none says only that Git lacks some of the history.
    return repo.cache.get("last page", path, ledger.files.blob(path) or "", list[str], search, lasts=bool)
