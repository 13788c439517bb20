"""One post's page, from plain values, so that another process can render it."""

import re
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from copydesk.config import Settings
from copydesk.posts.covered import candidates
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post
from copydesk.posts.references import is_local
from copydesk.site.build import layout
from copydesk.site.build.body import Link, body_html
from copydesk.site.build.direction import with_directions
from copydesk.site.build.pictures import Size
from copydesk.site.build.summary import Summary, body
from copydesk.site.build.templates import Theme, fill


class PageInput(NamedTuple):
    settings: Settings
    theme: Theme
    post: Post
    summary: Summary
    file: str
    data: bytes
    places: dict[str, str]  # a file in the repository -> its path on the site
    links: dict[str, str]  # a link to a post, as written -> that post's path on the site
    sizes: dict[str, Size | None]
    pale: set[str]  # the images that need a dark ground
    fingerprint: str


class Cover(NamedTuple):
    src: str | None  # None when the body shows it, or it lies on another site
    url: str
    size: Size | None
    is_pale: bool = False


def page_html(page: PageInput, root: str | None = None) -> bytes:
    """`root` is where the site's other pages are, if not around this one."""
    from markupsafe import Markup

    content = body_html(body(page.post, page.data), page.settings.site.markdown, partial(_locate, page))
    html = fill(
        page.theme,
        "post.html",
        root=root or layout.to_root(page.file),
        stylesheet=layout.from_page(page.file, "style.css"),
        url=page.theme.site.url + page.summary.href,
        post=page.summary,
        content=Markup(with_directions(content, page.summary.direction)),
        cover=_cover(page, content),
    )
    # Added here, so that a user's own template cannot drop the element that verification needs.
    meta = f'<meta name="{layout.FINGERPRINT}" content="{page.fingerprint}">\n'.encode()
    return re.sub(rb"(?=</head\s*>)|\Z", meta, html, count=1, flags=re.IGNORECASE)


def feed_html(page: PageInput) -> str:
    """The body with absolute URLs, since a feed reader shows it elsewhere."""

    def locate(reference: str) -> Link:
        url, size, _ = _locate(page, reference)
        return Link(url and (_absolute_url(page, url) if is_local(url) or url[0] in "#?" else url), size)

    content = body_html(body(page.post, page.data), page.settings.site.markdown, locate, for_feed=True)
    content = with_directions(content, page.summary.direction)
    return f'<div dir="rtl">{content}</div>' if page.summary.direction == "rtl" else content


def _absolute_url(page: PageInput, link: str) -> str:
    return urljoin(page.theme.site.url + layout.href(page.file.removesuffix("index.html")), link)


def _locate(page: PageInput, reference: str) -> Link:
    if not is_local(reference):
        return Link(reference)
    path = re.split("[?#]", reference)[0]
    for file in candidates(page.settings, page.post, reference):
        if file in page.places:
            rest = "" if file.endswith(reference) else reference[len(path) :]
            url = layout.from_page(page.file, page.places[file]) + rest
            return Link(url, page.sizes.get(file), file in page.pale)
    if is_markdown(path):
        place = page.links.get(unquote(path))
        return Link(place and layout.from_page(page.file, place) + reference[len(path) :])
    if reference.startswith("/"):
        below = reference.removeprefix(urlsplit(page.settings.site.url or "/").path).lstrip("/")
        return Link(layout.to_root(page.file) + below)
    return Link(reference)


def _cover(page: PageInput, content: str) -> Cover | None:
    reference = page.post.cover or ""
    if reference.startswith(("https://", "http://")):
        return Cover(None, reference, None)
    if page.places.keys().isdisjoint(candidates(page.settings, page.post, reference)):
        return None
    src, size, is_pale = _locate(page, reference)
    return Cover(None if f'src="{src}"' in content else src, _absolute_url(page, src or ""), size, is_pale)
