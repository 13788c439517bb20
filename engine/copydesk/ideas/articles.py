"""A web page's main text, and saving what was read as a brief's sources."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from copydesk.config import Settings
from copydesk.ideas import addresses
from copydesk.ideas.idea import free_name
from copydesk.ideas.sanitize import (
    escaped,
    link,
    safe_link,
    shortened,
    uncommented,
    unescaped,
    without_secrets,
)
from copydesk.ideas.web import Unavailable, Web
from copydesk.posts.brief import SOURCE_VERSION, Source
from copydesk.util import clock, yamlfile

PAGE_LETTERS = 200_000

_LINK = re.compile(r"\[(?:[^\[\]\\\n]|\\.)*+\](?=\()")


class Article(NamedTuple):
    url: str  # or the path of a note or post
    title: str
    date: str | None
    text: str
    excerpt: bool = False  # only what a feed or a search said of it

    @property
    def citation(self) -> str:
        named = (
            link(self.title, self.url)
            if addresses.is_web(self.url)
            else escaped(f"{self.title} ({self.url})")
        )
        return "".join(["- ", named, f", {self.date}" if self.date else "", " (excerpt only)" * self.excerpt])


def links_in(markdown: str) -> list[str]:
    """The web addresses that a brief or an idea gives, less any that only stand in a link's text."""
    found = addresses.IN_TEXT.findall(_LINK.sub("", uncommented(markdown)))
    links = map(unescaped, found)
    return list({addresses.canonical(one): one for one in links if addresses.is_web(one)}.values())


def read_page(web: Web, url: str) -> Article:
    import trafilatura
    from trafilatura.settings import Document

    fetched = web.get(url)
    title = date = None
    if fetched.media_type in ("text/plain", "text/markdown"):
        text = trafilatura.utils.decode_file(fetched.body)
    elif fetched.media_type and not re.search("html|xml", fetched.media_type):
        raise Unavailable(f"it is {shortened(fetched.media_type, 40)}, and only HTML and plain text are read")
    else:
        found = trafilatura.bare_extraction(
            fetched.body,
            with_metadata=True,
            include_comments=False,
            # Its wider search would take a copyright line for the date.
            date_extraction_params={"extensive_search": False, "original_date": True},
        )
        text, title, date = (
            (found.text or "", found.title, found.date) if isinstance(found, Document) else ("", "", "")
        )
    if not text.strip():
        raise Unavailable("it holds no text that can be read without a browser")
    text = without_secrets(text.replace("\r\n", "\n")[: 2 * PAGE_LETTERS])[:PAGE_LETTERS]
    return Article(
        url,
        shortened(without_secrets(title or ""), 200) or addresses.host_of(url),
        date or None,
        text.strip(),
    )


def unsaved(pages: Iterable[Article], sources: list[Source]) -> list[Article]:
    """The pages that would add to these sources: a whole page adds to an excerpt of it."""
    whole = {addresses.canonical(source.url) for source in sources if source.url and not source.excerpt}
    known = {addresses.canonical(source.url) for source in sources if source.url}
    fit = (
        page._replace(url=safe_link(page.url) if addresses.is_web(page.url) else page.url) for page in pages
    )
    return [page for page in fit if addresses.canonical(page.url) not in (known if page.excerpt else whole)]


def source_files(
    settings: Settings, slug: str, pages: Iterable[Article], present: Iterable[str]
) -> dict[str, bytes]:
    """Plain text files, so that no generator or viewer takes a page's words for markup."""
    folder, today = settings.sources_folder(slug), f"{clock.now():%Y-%m-%d}"
    taken = {path.removeprefix(f"{folder}/").removesuffix(".txt").lower() for path in present}
    files = {}
    for page in pages:
        name = free_name(page.title, taken)
        taken.add(name)
        fields = {"version": SOURCE_VERSION, "title": page.title, "url": page.url, "date": page.date or today}
        header = yamlfile.dump({**fields, "saved": today, **({"excerpt": True} if page.excerpt else {})})
        files[f"{folder}/{name}.txt"] = f"---\n{header}---\n\n{page.text}\n".encode()
    return files
