"""The file behind an address, where an external site serves it from another path than it has in Git."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, urlsplit
from weakref import WeakKeyDictionary

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.generators.site_config import SiteFolder
from copydesk.posts.paths import bundle_of, is_inside, locate, slug_of
from copydesk.posts.post import Post, read_post
from copydesk.posts.references import is_local
from copydesk.posts.urls import url_path
from copydesk.repo.snapshot import Snapshot

_BY_NAME: WeakKeyDictionary[Snapshot, dict[tuple[str, ...], dict[str, list[str]]]] = WeakKeyDictionary()


def served_file(snapshot: Snapshot, settings: Settings, post: Post, reference: str) -> str | None:
    if settings.site.kind == "builtin" or not is_local(reference):
        return None
    address = unquote(re.split("[?#]", reference)[0])
    if address.startswith("/"):
        address = "/" + address.removeprefix(unquote(urlsplit(settings.site.url or "/").path)).lstrip("/")
    else:
        address = posixpath.normpath(f"{_page_folder(settings, post)}/{address}")
    places = map(posixpath.normpath, _places(snapshot, settings, post, address))
    return next((path for path in places if is_inside(path) and snapshot.has(path)), None)


def _places(snapshot: Snapshot, settings: Settings, post: Post, address: str) -> Iterator[str]:
    site = SiteFolder(snapshot, settings.site.root)
    for folder, at in settings.generator.served_folders(site, post.path).items():
        if address.startswith(at):
            yield f"{folder}/{address.removeprefix(at)}"
    # A page's own files are served below its address, whatever the permalink made of that.
    for path in _files_by_name(snapshot, settings).get(posixpath.basename(address), ()):
        for folder, page in _pages_above(snapshot, settings, path):
            if address == f"{_page_folder(settings, page)}{path.removeprefix(folder)}":
                yield path


def _page_folder(settings: Settings, post: Post) -> str:
    with suppress(BadInput):
        return url_path(settings, post).removesuffix(".html").rstrip("/")
    return ""


def _pages_above(snapshot: Snapshot, settings: Settings, path: str) -> Iterator[tuple[str, Post]]:
    """The posts that a file may belong to: a bundle's, or one that is named like the file's folder."""
    folder = posixpath.dirname(path)
    while folder and (slug := slug_of(settings, f"{folder}/index.md")):
        pages = (file for file in snapshot.under(folder) if bundle_of(settings, file) == folder)
        for page in {*pages, *locate(snapshot, settings, slug)}:
            yield folder, read_post(snapshot, settings, page)
        folder = posixpath.dirname(folder)


def _files_by_name(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    listings, folders = _BY_NAME.setdefault(snapshot, {}), tuple(settings.post_folders.values())
    if folders not in listings:
        names: dict[str, list[str]] = {}
        for path in (path for folder in folders for path in snapshot.under(folder)):
            names.setdefault(path.rpartition("/")[2], []).append(path)
        listings[folders] = names
    return listings[folders]
