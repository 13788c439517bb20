"""Which entries are new, however their feeds identify, date and link them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import PurePath

from msgspec.structs import replace

from copydesk.ideas import addresses
from copydesk.ideas.feeds import FeedEntry
from copydesk.ideas.gather import Feed
from copydesk.ideas.seen import Item, SeenRecord, items_of, key
from copydesk.search.similarity import terms
from copydesk.util import redact
from copydesk.util.text import one_line

MAX_AGE = timedelta(days=30)
FIRST_UNDATED = 5  # taken from the top of a feed at its first scan; the rest may be years old

_SAME_STORY = timedelta(days=3)
_MIN_TITLE_WORDS = 3  # two feeds can each have their own "Weekly notes"


class NewItems:
    """Takes feeds, and keeps each item that no record and no earlier feed has."""

    def __init__(self, records: dict[str, SeenRecord], now: datetime, *, any_age: bool) -> None:
        self.items: dict[str, Item] = {}
        self.origins: dict[str, str] = {}  # each item's feed, as it may be printed
        self.keys: dict[str, str] = {}  # each new key, and the new item that it stands for
        self.marks: list[str] = []  # keys that stand for no item
        self.too_old = self.undated_left = 0
        self._now, self._any_age = now, any_age
        self._names: Counter[str] = Counter()
        self._seen = {one for record in records.values() for one in record.seen.split()}
        self._stories: dict[str, list[Item]] = defaultdict(list)
        for item in items_of(records):
            self._stories[_folded(item.title)].append(item)

    def add(self, feed: Feed) -> None:
        secrets, origin = redact.url_tokens(feed.address), one_line(redact.shown_url(feed.address))
        name = redact.without_tokens(secrets, feed.parsed.title) or _fallback_name(feed.address)
        # An item records its feed by title, and many are called "Blog", so repeats are numbered.
        self._names[name] += 1
        name += f" ({self._names[name]})" if self._names[name] > 1 else ""
        entries, marker = list(_entry_keys(feed)), key("feed", addresses.canonical(origin))
        is_first = self._seen.isdisjoint([marker, *(keys[0] for _, keys in entries)])
        undated = 0
        for entry, keys in entries:
            if not self._seen.isdisjoint(keys):
                continue
            # Under other keys, so that `--all` can still take what a first scan passed over.
            passed_over = [key("passed over", one) for one in keys]
            if not (self._any_age or self._seen.isdisjoint(passed_over)):
                continue
            item = self._item(keys[0], name, entry, secrets)
            undated += item.undated
            duplicate = next(
                (self.keys[one] for one in keys if one in self.keys), None
            ) or self._same_headline(item)
            if duplicate:
                self._add_feed(duplicate, name)
            elif self._now - item.date > MAX_AGE and not self._any_age:
                self.too_old += 1
                continue
            elif is_first and item.undated and undated > FIRST_UNDATED and not self._any_age:
                self.undated_left += 1
                self.marks += passed_over
                continue
            else:
                self.items[item.id], self.origins[item.id] = item, origin
                self._stories[_folded(item.title)].append(item)
            self.keys.update(dict.fromkeys(keys, duplicate or item.id))
        self.marks += [marker] if is_first and undated else []

    def _item(self, id: str, name: str, entry: FeedEntry, secrets: list[str]) -> Item:
        # Some generators write year 1 or 1970 for no date.
        date = entry.date if entry.date and entry.date.year > 1970 and entry.date <= self._now else None
        title, link, summary = (
            redact.without_tokens(secrets, part) for part in (entry.title, entry.link, entry.summary)
        )
        return Item(id, name, date or self._now, title, link, summary, undated=date is None)

    def _same_headline(self, item: Item) -> str | None:
        """The item that another feed gave the same headline at about the same time."""
        for other in self._stories.get(_folded(item.title), ())[-50:]:
            near = item.undated or other.undated or abs(other.date - item.date) <= _SAME_STORY
            if other.feed != item.feed and near and len(terms(item.title)) >= _MIN_TITLE_WORDS:
                return other.id
        return None

    def _add_feed(self, id: str, name: str) -> None:
        item = self.items.get(id)
        if item and name not in (item.feed, *item.also):
            self.items[id] = replace(item, also=(*item.also, name))


def _entry_keys(feed: Feed) -> Iterator[tuple[FeedEntry, list[str]]]:
    """Each entry with its keys, any of which is enough to know it again."""
    entries = [
        entry for entry in feed.parsed.entries if entry.title or entry.link or entry.summary or entry.guid
    ]
    own = addresses.canonical(redact.shown_url(feed.address))
    links = {entry: addresses.canonical(entry.link) for entry in entries}

    def unique_keys(
        kind: Callable[[FeedEntry], str | None], beside: Callable[[FeedEntry], str]
    ) -> dict[FeedEntry, str]:
        """Drops a key that the feed gives to different entries, since it identifies none of them."""
        keys = {entry: one for entry in entries if (one := kind(entry))}
        sharers = defaultdict(set)
        for entry, one in keys.items():
            sharers[one].add(beside(entry))
        return {entry: one for entry, one in keys.items() if len(sharers[one]) == 1}

    def text_of(entry: FeedEntry) -> str:
        return _folded(entry.title or entry.summary or entry.link or entry.guid)

    def by_link(entry: FeedEntry) -> str | None:
        is_page = re.search("[/?#]", links[entry])
        return key("link", "" if addresses.is_web(entry.link) else own, links[entry]) if is_page else None

    def by_guid(entry: FeedEntry) -> str | None:
        return key("guid", own, entry.guid) if entry.guid else None

    def by_time(entry: FeedEntry) -> str | None:
        return key("time", own, text_of(entry), entry.date) if entry.title and entry.date else None

    kinds = (
        unique_keys(by_link, text_of),
        unique_keys(by_guid, text_of),
        unique_keys(by_time, links.__getitem__),
    )
    for entry in entries:
        whole = key("whole", own, links[entry], text_of(entry), entry.summary)
        yield entry, [whole, *(kind[entry] for kind in kinds if entry in kind)]


def _folded(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold())) or title


def _fallback_name(address: str) -> str:
    return one_line(addresses.host_of(address) or PurePath(address).name)
