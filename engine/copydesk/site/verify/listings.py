"""Where a site's own sitemap and feeds say that a post may be."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from lxml import etree

from copydesk.posts.post import Post
from copydesk.site.verify.fetch import NotLive
from copydesk.site.verify.html_text import PageText, letters
from copydesk.site.verify.phrases import PageWording, words_of

SITEMAPS = ("sitemap.xml", "sitemap-index.xml", "sitemap_index.xml")
FEEDS = ("feed.xml", "atom.xml", "index.xml", "rss.xml")

_MOST_LISTS = 24
_MOST_CANDIDATES = 12
_NAMED_LIST = re.compile(
    r"(?im)^Sitemap:\s*(\S+)|<link\b(?=[^<>]*(?:rss|atom)\+xml)[^<>]*\bhref=[\"']?([^\s\"'>]+)"
)


class ListedPage(NamedTuple):
    url: str
    title: str  # its letters; a sitemap gives none
    changed: str


def on_site(site: str, page: str, link: str) -> str | None:
    """A link's whole address without query or fragment, if it stays on the site."""
    try:
        home, target = urlsplit(site), urlsplit(urljoin(page, link))
    except ValueError:
        return None
    if target.scheme not in ("http", "https") or target.netloc.lower() != home.netloc.lower():
        return None
    is_below = unquote(target.path).startswith(unquote(home.path))
    return home._replace(path=target.path).geturl() if is_below else None


def is_own_page(post: Post, url: str, page: PageText) -> bool:
    """A list of posts can show a whole post too, but under another title, or with a link to the post."""
    title = letters(post.title)
    heading = letters(page.meta.get("og:title") or "".join(page.titles[:1]))
    links = {on_site(urljoin(url, "/"), url, target) for text, target in page.links if text == title}
    elsewhere = {unquote(link).rstrip("/") for link in links if link} - {unquote(url).rstrip("/")}
    return bool(title) and title in heading and not elsewhere


class Listings:
    """The lists are read once, when they are first needed."""

    def __init__(self, site: str, get: Callable[[str], bytes]) -> None:
        self.site, self.get = site, get
        self._lock = threading.Lock()
        self._pages: list[ListedPage] | None = None

    def candidates(self, post: Post) -> list[str]:
        """Those with its title first, then those whose address has its words, then the newest."""
        with self._lock:
            self._pages = self._read() if self._pages is None else self._pages
        title, names = letters(post.title), set(words_of(f"{post.slug} {post.title} {post.url or ''}"))
        others = {page.url for page in self._pages if page.title and title not in page.title}

        def likeness(page: ListedPage) -> tuple[bool, float, str]:
            last = set(words_of(unquote(page.url).rstrip("/").rpartition("/")[2].removesuffix(".html")))
            return page.title == title, len(last & names) / (len(last) + 1), page.changed

        ranked = (page.url for page in sorted(self._pages, key=likeness, reverse=True))
        return [url for url in dict.fromkeys(ranked) if url not in others and url != self.site][
            :_MOST_CANDIDATES
        ]

    def _read(self) -> list[ListedPage]:
        lists = [urljoin(self.site, name) for name in ("", "robots.txt", *SITEMAPS, *FEEDS)]
        pages: list[ListedPage] = []
        for number, url in enumerate(lists):
            if number == _MOST_LISTS:
                break
            with suppress(NotLive, etree.XMLSyntaxError):
                data = self.get(url)
                named = ["".join(found) for found in _NAMED_LIST.findall(data.decode(errors="replace"))]
                listed = _entries(data) if number > 1 else []
                named += [page.url for page in listed if page.url.endswith(".xml")]
                lists += {link for name in named if (link := on_site(self.site, url, name))} - set(lists)
                pages += (
                    page._replace(url=link)
                    for page in listed
                    if (link := on_site(self.site, url, page.url)) and link not in lists
                )
        return pages


def _entries(data: bytes) -> list[ListedPage]:
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(data.lstrip(), parser)
    found = []
    for item in () if root is None else root.iter("{*}url", "{*}sitemap", "{*}item", "{*}entry"):
        links = (
            one
            for one in item.iterchildren("{*}loc", "{*}link")
            if one.get("rel", "alternate") == "alternate"
        )
        if url := next((one.get("href") or one.text for one in links), None):
            title = letters(PageWording(item.findtext("{*}title") or "").text)
            found.append(ListedPage(url.strip(), title, item.findtext("{*}lastmod") or ""))
    return found
