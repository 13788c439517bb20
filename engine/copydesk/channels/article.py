"""A post's body for readers elsewhere: rendered as its site renders it, with every address absolute."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import filterfalse
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup

from copydesk.channels.home_markup import portable
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.posts import markdown
from copydesk.posts.covered import resolve
from copydesk.posts.linked_posts import LinkedPosts
from copydesk.posts.paths import is_markdown, slug_of
from copydesk.posts.post import Post, body_of, read_post
from copydesk.posts.references import is_local
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.local_target import site_url
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import layout
from copydesk.site.build.assets import LivePost, PlacedPost
from copydesk.site.build.body import Link, body_html
from copydesk.site.verify.fetch import REQUEST_SECONDS, Fetcher, NotLive
from copydesk.site.verify.html_text import read_html
from copydesk.site.verify.live_images import LiveImages
from copydesk.util import clock, limits

_UNSEEN = "script, style, template, link, [hidden], svg[aria-hidden], a svg"
_EMBEDDED = "iframe, video, audio, embed, object, svg, canvas, form"


class SiteLinks:
    """The verified page. Only it knows the names that a generator has given to the post's files."""

    def __init__(self, fetcher: Fetcher, url: str, base_url: str) -> None:
        self.fetcher = fetcher
        url, data = fetcher.get(url, "the page", REQUEST_SECONDS, limits.FEED_BYTES)
        page = read_html(data.decode(errors="replace"))
        self.files = LiveImages(url, base_url, page, lambda *_: b"")
        self.addresses = {_without_fragment(one) for one in self.files.addresses(links=True)}

    def serves(self, url: str) -> bool:
        try:
            self.fetcher.get(url, "a file of the article", REQUEST_SECONDS, 0)
        except NotLive as failure:
            if failure.is_refusal:
                return False
            raise
        return True


@contextmanager
def live_site(url: str, settings: Settings) -> Iterator[SiteLinks]:
    fetcher = Fetcher()
    try:
        with closing(fetcher.session):
            yield SiteLinks(fetcher, url, site_url(settings))
    except NotLive as failure:
        raise Held(str(failure), fix="copydesk publish") from None


class SiteAddresses:
    """Where a post's references lead on its site. Without the live page, each is the likeliest address."""

    def __init__(
        self, snapshot: Snapshot, settings: Settings, post: Post, url: str, live: SiteLinks | None
    ) -> None:
        self.snapshot, self.settings, self.post, self.url, self.live = snapshot, settings, post, url, live
        self.base, self.linked = site_url(settings), LinkedPosts(snapshot, settings)
        self.places: dict[str, str] = {}
        if settings.site.kind == "builtin":
            placed = LivePost("", post.path, snapshot, clock.now(), url_path(settings, post))
            self.places = PlacedPost(settings, placed, layout.UsedPaths()).assets

    def link(self, reference: str) -> Link:
        """No address for a post that is not on the site. Raises Held for a file that it does not serve."""
        if not is_local(reference):
            start = {"#": self.url, "?": self.url, "/": f"{urlsplit(self.url).scheme}:"}
            return Link(start.get(reference[:1], "") + reference)
        path = re.split("[?#]", reference)[0]
        file = resolve(self.snapshot, self.settings, self.post, reference)
        if is_markdown(path):
            found = self._served(list(self._post_urls(reference)), re.sub(r"/_?index\.\w+$", "", path))
            # A page of the same name on another site is another page.
            found = found if found and found.startswith(self.base) else None
        elif file:
            found = self._served(self._file_urls(path, file), path)
            if found is None:
                cause = f"the live page does not show {file}, so its address is not known"
                raise Held(cause, fix="Give its whole address in the post, and approve that.")
        else:
            guesses = self._file_urls(path, None)
            found = next((url for url in guesses if self.live and url in self.live.addresses), guesses[0])
        return Link(found and found + reference[len(path) :])

    def cover(self) -> str | None:
        """A theme may show a cover under any name. An article can do without it."""
        with suppress(Held):
            return self.link(self.post.cover or "").url
        return None

    def _served(self, guesses: list[str], name: str) -> str | None:
        live = self.live
        if live is None:
            return next(iter(guesses), None)
        named = (url for url in guesses if url in live.addresses)
        # A generator that does not follow a link to a source file leaves it broken on the page.
        alike = filterfalse(is_markdown, map(_without_fragment, live.files.urls_on_page(name, links=True)))
        return next(named, None) or next(alike, None) or next(filter(live.serves, guesses), None)

    def _post_urls(self, reference: str) -> Iterator[str]:
        path = self.linked.find(self.post, reference)
        slug = path and slug_of(self.settings, path)
        if path and slug and self.snapshot.has(self.settings.entry_path(slug)):
            with suppress(BadInput):
                other = read_post(self.snapshot, self.settings, path)
                yield page_url(self.base, url_path(self.settings, other))

    def _file_urls(self, path: str, file: str | None) -> list[str]:
        if file in self.places:
            return [self.base + layout.href(self.places[file])]
        below_base = urljoin(self.base, path.removeprefix(urlsplit(self.base).path).lstrip("/"))
        if path.startswith("/"):
            return [below_base, urljoin(self.url, path)]
        beside = [urljoin(self.url, posixpath.basename(path)), below_base] if file else []
        return [urljoin(self.url, path), *beside]


def article_html(addresses: SiteAddresses) -> str:
    """Raises BadInput for a post that is not Markdown, or is too complex to render."""
    post, settings = addresses.post, addresses.settings
    if not is_markdown(post.path):
        fix = "Leave the channels that take an article out, with `copydesk approve --channel`."
        raise BadInput("only a post in Markdown can go out as an article", file=post.path, fix=fix)
    body = portable(body_of(post, addresses.snapshot.read(post.path)), settings, post.path)
    list(markdown.blocks(body, settings.site.markdown))  # the site would show its source, comments and all
    page = body_html(body, settings.site.markdown, addresses.link, for_feed=True)
    # This parser keeps what follows a stray `</body>`, as a browser does.
    soup = BeautifulSoup(page, "html.parser")
    for element in soup.select(_UNSEEN):
        element.extract()
    # No mail program and no other site plays or draws these.
    for element in soup.select(_EMBEDDED):
        source = element.source or element
        address = str(element.get("src") or element.get("data") or source.get("src") or addresses.url)
        element.replace_with(soup.new_tag("a", href=address, string=str(element.get("title") or address)))
    # Markdown's tables have no caption.
    for caption in soup.select("table > caption"):
        caption.name = "p"
        next(iter(caption.parents)).insert_before(caption)
    for box in soup.select("input[type=checkbox]"):
        box.replace_with("☑" if box.has_attr("checked") else "☐")
    if any(len(list(element.parents)) > limits.NESTING * 3 for element in soup.find_all()):
        raise BadInput("its HTML is nested too deeply for an article", file=post.path, fix="Flatten it.")
    return str(soup).strip()


def _without_fragment(url: str) -> str:
    return url.partition("#")[0]
