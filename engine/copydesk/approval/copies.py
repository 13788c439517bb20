"""Entries that were copied with their post, and so have another post's id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from copydesk.approval.entry import Entry
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.ledger.store import LedgerView
from copydesk.posts.paths import slug_of
from copydesk.util.text import command


def find_copies(entries: Mapping[str, Entry], settings: Settings, ledger: LedgerView) -> dict[str, str]:
    """The slug of each copy, with that of the post that keeps the id."""
    by_id = defaultdict(list)
    for slug, entry in entries.items():
        by_id[entry.id].append(slug)

    def claim(slug: str) -> tuple[bool, ...]:
        entry = entries[slug]
        record = ledger.record(entry.id)
        return (
            not is_from_elsewhere(settings, slug, entry),
            bool(entry.approval or entry.withdrawal),
            bool(record and record.slug == slug),
        )

    owners = [(max(sorted(slugs), key=claim), slugs) for slugs in by_id.values() if len(slugs) > 1]
    return {slug: owner for owner, slugs in owners for slug in slugs if slug != owner}


def is_from_elsewhere(settings: Settings, slug: str, entry: Entry) -> bool:
    """Whether it was written for a post of another name, and then moved or copied."""
    part = entry.approval or entry.check
    return part is not None and own_path(settings, slug, part.files) is None


def own_path(settings: Settings, slug: str, files: Iterable[str]) -> str | None:
    """The post's own file among those that an entry names."""
    return next((path for path in files if slug_of(settings, path) == slug), None)


def copy_error(settings: Settings, slug: str, owner: str) -> Held:
    cause = f"it is a copy of the entry of `{owner}`, and approves nothing"
    return Held(cause, file=settings.entry_path(slug), fix=command("approve", slug))
