"""The two things that can be audited: a folder that was built, and the site that is live."""

import html
import mimetypes
import os
import posixpath
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from copydesk.errors import BadInput, Held
from copydesk.posts.urls import page_url
from copydesk.site.verify.fetch import REQUEST_SECONDS, Fetcher, NotLive
from copydesk.site.verify.listings import FEEDS, SITEMAPS, on_site
from copydesk.site.verify.phrases import as_text
from copydesk.util import limits
from copydesk.util.threads import parallel_map

MOST_ADDRESSES = 10_000
MOST_SECONDS = 900

_THREADS = 6
_BATCH = 48  # answers that are in memory at once
# A script loads these, so no page links to them.
_SEARCH_INDEXES = ("index.json", "search.json", "search.xml", "search/search_index.json", "search-index.json")
_LINK = re.compile(
    r"""\b(?:href|src)=["']?([^\s"'<>]++)|<(?:loc|link)>\s*(?:<!\[CDATA\[)?([^\s<>\]]++)|^Sitemap:\s*(\S++)"""
    r"""|["']([^\s"'<>]{1,200}\.json)["']""",
    re.IGNORECASE | re.MULTILINE,
)


class SiteFile(NamedTuple):
    address: str  # its path on the site
    where: str  # for a person: a path in the folder, or a URL
    data: bytes


@dataclass
class BuiltFolder:
    folder: Path
    unread: list[str] = field(default_factory=list)  # why the search is not complete

    def __iter__(self) -> Iterator[SiteFile]:
        if not self.folder.is_dir():
            raise BadInput("there is no such folder", file=str(self.folder), fix="Build the site first.")
        walked = set()
        # A deployment follows links, so the search does too.
        for above, folders, names in os.walk(self.folder, onerror=self._note, followlinks=True):
            walked.add(Path(above).resolve())
            folders[:] = sorted(f for f in folders if f != ".git" and Path(above, f).resolve() not in walked)
            for file in filter(Path.is_file, (Path(above, name) for name in sorted(names))):
                path = file.relative_to(self.folder).as_posix()
                try:
                    # No post may cover a larger file, and no page is that large.
                    if file.stat().st_size <= limits.FILE_BYTES:
                        yield SiteFile(f"/{path}", path, file.read_bytes())
                except OSError as error:
                    self._note(error)

    def _note(self, error: OSError) -> None:
        self.unread.append(f"{error.filename} cannot be read: {error.strerror}")


@dataclass
class LiveSite:
    """All that can be reached from the home page, sitemap, feeds and given addresses, on this site alone."""

    url: str
    addresses: Iterable[str]
    file_names: Iterable[str]  # of all the pictures and other media, only those named like these are fetched
    unread: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[SiteFile]:
        fetcher = Fetcher(only_host=self.url)
        try:
            fetcher.get(self.url, "the site", REQUEST_SECONDS, limits.FEED_BYTES)
            yield from self._crawl(fetcher)
        except NotLive as error:
            raise Held(
                str(error), fix="Check `site.url`, or name a built folder: copydesk audit FOLDER"
            ) from None
        finally:
            fetcher.session.close()

    def _crawl(self, fetcher: Fetcher) -> Iterator[SiteFile]:
        def fetch(url: str) -> tuple[str, bytes] | None:
            try:
                size = limits.FILE_BYTES if _is_media(url) else limits.FEED_BYTES
                return fetcher.get(url, "the address", REQUEST_SECONDS, size)
            except NotLive as error:
                if not error.is_refusal:
                    self.unread.append(str(error))
                return None

        starts = ("/", "robots.txt", *SITEMAPS, *FEEDS, *_SEARCH_INDEXES, *self.addresses)
        queue = list(dict.fromkeys(page_url(self.url, address) for address in starts))
        queued, stems = set(queue), set(map(_stem, self.file_names))
        deadline, done = time.monotonic() + MOST_SECONDS, 0
        while (
            batch := queue[done : min(done + _BATCH, MOST_ADDRESSES)] if time.monotonic() < deadline else []
        ):
            done += len(batch)
            for asked, answer in zip(batch, parallel_map(fetch, batch, _THREADS), strict=True):
                if answer is None:
                    continue
                url, data = answer
                yield SiteFile("/" + unquote(asked).removeprefix(unquote(self.url)), url, data)
                for found in _LINK.findall(as_text(data)):
                    link = on_site(self.url, url, html.unescape("".join(found)))
                    if link and link not in queued and (not _is_media(link) or _stem(link) in stems):
                        queued.add(link)
                        queue.append(link)
        if left := len(queue) - done:
            limit = f"{MOST_ADDRESSES:,} addresses or {MOST_SECONDS // 60} minutes"
            self.unread.append(
                f"{left:,} more were left at the limit of {limit}; audit the built folder instead"
            )


def _is_media(url: str) -> bool:
    kind, packing = mimetypes.guess_type(urlsplit(url).path)
    return bool(packing or (kind and not re.search("text|json|xml|script", kind))) or url.endswith(".webp")


def _stem(path: str) -> str:
    """A generator may add a hash to a name."""
    return re.split(r"[._-]", posixpath.basename(unquote(path)))[0].lower()
