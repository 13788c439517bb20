"""One scan: read the feeds, and record what is new."""

from typing import NamedTuple

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ideas.gather import Failure, gather
from copydesk.ideas.new_items import NewItems
from copydesk.ideas.seen import Item, SeenRecord, read_records, record_file, thinned
from copydesk.repo.commits import Message, commit_files
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util import clock
from copydesk.util.text import count


class Scanned(NamedTuple):
    items: list[tuple[str, Item]]  # each with its feed's address, as it may be printed
    failures: list[Failure]
    feeds_read: int
    too_old: int
    undated_left: int


def scan_feeds(repo: Repo, settings: Settings, *, any_age: bool) -> Scanned:
    if not settings.feeds:
        fix = (
            f"Name feeds, sites or an OPML list in {config.FILE}:\nfeeds:\n  - https://blog.example/feed.xml"
        )
        raise BadInput("there are no feeds to scan", fix=fix)
    records = read_records(Worktree(repo), settings)
    feeds, failures = gather(repo, settings.feeds)
    now = clock.now()
    new = NewItems(records, now, any_age=any_age)
    for feed in feeds:
        new.add(feed)
    items = tuple(new.items.values())
    if keys := [*new.keys, *new.marks]:
        record = SeenRecord(version=1, at=now, seen=" ".join(keys), items=items)
        message = Message(f"Scan {count(len(feeds), 'feed')}: {count(len(items), 'new item')}", "scan")
        commit_files(repo, record_file(settings, record) | thinned(records, now), message)
    listed = [(new.origins[item.id], item) for item in items]
    return Scanned(listed, failures, len(feeds), new.too_old, new.undated_left)
