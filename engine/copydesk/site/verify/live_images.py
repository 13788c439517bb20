"""Whether a live page's cover loads, and its images are this version's."""

import html
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from copydesk.posts.references import is_local
from copydesk.site.build import pictures
from copydesk.site.verify.compare import file_stem
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.fetch import NotLive
from copydesk.site.verify.html_text import PageText

_TRIES = 4  # addresses for one image


class LiveImages:
    """The files that a page points to."""

    def __init__(self, url: str, base_url: str, page: PageText, get: Callable[[str, str], bytes]) -> None:
        self.url, self.base_url, self.page, self.get = url, base_url, page, get

    def check(self, new: ExpectedText, old: ExpectedText | None) -> None:
        """Raises NotLive."""
        if cover := new.post.cover:
            self._refuse_older(
                self._cover(new, cover), "the cover", new, cover, old, old.post.cover if old else None
            )
        for reference in new.post.shown if old else ():
            if reference != cover and _changed(new, reference, old, reference):
                for url in self.urls_on_page(reference, links=True)[:1]:
                    what = f"the file {posixpath.basename(reference)}"
                    self._refuse_older(self.get(url, what), what, new, reference, old, reference)

    def _cover(self, version: ExpectedText, reference: str) -> bytes:
        failures = []
        for url in (self.urls_on_page(reference) or list(self._guessed_urls(version, reference)))[:_TRIES]:
            try:
                data = self.get(url, "the cover")
                if pictures.is_image(data):
                    return data
                raise NotLive(f"the cover at {url} is not an image")
            except NotLive as failure:
                failures.append(failure)
        raise failures[0] if failures else NotLive("the page does not show its cover")

    def addresses(self, links: bool = False) -> list[str]:
        """Of the page's images, and perhaps of its links too."""
        shared = (self.page.meta.get(name, "") for name in ("og:image", "twitter:image"))
        return self._absolute(
            [*self.page.images, *shared, *(target for _, target in self.page.links if links)]
        )

    def urls_on_page(self, reference: str, links: bool = False) -> list[str]:
        """The page's addresses for a file or a processed copy of it: the closest names first."""
        name = file_stem(reference)
        alike = re.compile(rf"{re.escape(name)}(?:$|_hu|[._-](?=[a-z_-]*\d)|\.)")
        urls = [url for url in self.addresses(links) if alike.match(file_stem(url))]
        here = [url for url in urls if urlsplit(url).netloc == urlsplit(self.url).netloc]
        tail = re.sub(r"^(\.*/)+", "/", f"/{reference}")
        # A list of other posts can show other files of the same name, but not from this page's folder.
        own = [url for url in here if url.startswith(self.url.removesuffix(".html"))]
        return sorted(own or here or urls, key=lambda url: (not url.endswith(tail), file_stem(url) != name))

    def _guessed_urls(self, version: ExpectedText, reference: str) -> Iterator[str]:
        """Where the cover is if the page does not name it."""
        leads = [reference]
        if is_local(reference):
            leads.append(f"{self.base_url.rstrip('/')}/{reference.lstrip('./')}")
        shared = [self.page.meta.get("og:image", "")]
        yield from self._absolute(
            shared + leads if version.settings.site.kind == "builtin" else leads + shared
        )

    def _absolute(self, addresses: list[str]) -> list[str]:
        urls = []
        for address in filter(None, addresses):
            with suppress(ValueError):
                urls.append(urljoin(self.url, html.unescape(address) if "&amp;" in address else address))
        return [url for url in dict.fromkeys(urls) if url.startswith(("http://", "https://"))]

    def _refuse_older(
        self,
        data: bytes,
        what: str,
        new: ExpectedText,
        reference: str,
        old: ExpectedText | None,
        was: str | None,
    ) -> None:
        paths = _changed(new, reference, old, was)
        if (
            old
            and paths
            and pictures.is_older(data, new.files.content(paths[0]), old.files.content(paths[1]))
        ):
            raise NotLive(f"the site still serves an earlier version of {what}")


def _changed(
    new: ExpectedText, reference: str, old: ExpectedText | None, was: str | None
) -> tuple[str, str] | None:
    """A file's path in each version, if both have it and its bytes differ."""
    now, before = new.file(reference), old.file(was) if old and was else None
    return (now, before) if old and now and before and new.files.blob(now) != old.files.blob(before) else None
