"""A post's share texts: one file on the desk for each share."""

import re
from collections import defaultdict
from weakref import WeakKeyDictionary

from copydesk.config import CHANNEL_NAME, LINKEDIN, Settings
from copydesk.errors import BadInput
from copydesk.posts.post import Post
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.local_target import site_url
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

_BELOW_DESK = re.compile(
    rf"{LINKEDIN}/(?P<first>.+)\.txt"
    rf"|shares/(?P<channel>{CHANNEL_NAME})/(?P<slug>.+?)(?:\.again-(?P<number>[1-9][0-9]{{0,5}}))?\.txt",
    re.DOTALL,
)
_LISTINGS: WeakKeyDictionary[Snapshot, dict[str, dict[str, list[str]]]] = WeakKeyDictionary()


def parse_text_path(settings: Settings, path: str) -> tuple[str, str, int] | None:
    """The slug, channel and number that `Settings.share_path` makes this path from."""
    desk = settings.on_desk("")
    found = _BELOW_DESK.fullmatch(path, len(desk)) if path.startswith(desk) else None
    if found is None:
        return None
    return found["first"] or found["slug"], found["channel"] or LINKEDIN, int(found["number"] or 1)


def share_slug(settings: Settings, path: str) -> str | None:
    return found[0] if (found := parse_text_path(settings, path)) else None


def text_paths(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    """Every text that the post has, also for a channel that is not in the settings."""
    first = settings.share_path(slug)
    return [
        *([first] if snapshot.has(first) or snapshot.is_link(first) else []),
        *_by_slug(snapshot, settings).get(slug, ()),
    ]


def misplaced_texts(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    """Files that look like texts of this post, where no channel of the settings looks for one."""
    misnamed = (
        path
        for path in _by_slug(snapshot, settings).get("", ())
        if path.removeprefix(settings.on_desk("shares/")).rpartition(".")[0].split("/", 1)[-1] == slug
    )
    unread = (
        path
        for path in _by_slug(snapshot, settings).get(slug, ())
        if (place := parse_text_path(settings, path))
        and (place[1] not in settings.all_channels or settings.share_path(*place) != path)
    )
    return [*misnamed, *unread]


def _by_slug(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """The files in the desk's `shares` folder. Those that are no post's text are under ''."""
    listings, folder = _LISTINGS.setdefault(snapshot, {}), settings.on_desk("shares")
    if folder not in listings:
        by_slug = defaultdict(list)
        for path in snapshot.under(folder):
            by_slug[share_slug(settings, path) or ""].append(path)
        listings[folder] = by_slug
    return listings[folder]


def expected_url(settings: Settings, post: Post) -> str:
    """The link that its texts are counted with. If it cannot be worked out, a rule says why."""
    try:
        return page_url(site_url(settings), url_path(settings, post))
    except BadInput:
        return site_url(settings)


def read_share_text(snapshot: Snapshot, path: str) -> str:
    return decode(snapshot.read(path), path).strip()
