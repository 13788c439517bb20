"""Where a link within the site leads. What only a theme, a plug-in or the host could know is not judged."""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from copydesk.checks.site_index import SiteIndex, SitePage, address_key
from copydesk.posts.covered import resolve
from copydesk.posts.linked_posts import LinkedPosts
from copydesk.posts.paths import bundle_of, is_markdown, split_language
from copydesk.posts.post import Post
from copydesk.posts.urls import DATE_FIELDS

# What generators and themes make beside the posts, and what they make from no file of that name.
_LIST = re.compile(
    r"/(tags?|categor(y|ies)|authors?|archives?|series|topics?|page\d*|search|feed|rss)(/|$)|/\d+$"
)
_MADE = re.compile(r"\.(xml|json|css|js|rss|atom|ics|webmanifest)$|/(robots\.txt|404\.html)$")


class Missing(NamedTuple):
    cause: str
    instead: str | None = None  # what was probably meant


Target = SitePage | Missing | None  # None where nothing is known to be wrong


def target_of(index: SiteIndex, post: Post, link: str) -> Target:
    """`link` has no fragment and no query."""
    settings, own = index.settings, index.page(post.path).address
    if is_absolute := bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//", link)):
        link = _on_own_host(index, link)
        if not link:
            return None
    elif link.startswith("@/") and settings.generator.page_tag:
        return None
    elif is_markdown(link):
        return _markdown_file(index, post, link)
    elif _is_served_beside(index, post, link):
        return None
    if not (link.startswith("/") or own):
        return None
    path = unquote(urljoin(f"{index.base}{(own or '')[1:]}", link))
    key, is_inside = address_key(path.removeprefix(index.base.rstrip("/"))), f"{path}/".startswith(index.base)
    if not is_inside:
        # Most generators put the site's folder before such a path. Or another site shares the host.
        key = address_key(path)
        if is_absolute or (index.rules.as_written and not (key and index.addresses.get(key))):
            return None
        if index.rules.as_written:
            return Missing(f"lies outside the site, which is at {index.base}", index.base + path[1:])
    if page := index.post_at(key):
        return page
    if _MADE.search(key) or index.serves_file(key) or resolve(index.snapshot, settings, post, key or "/"):
        return None
    for known in (key, f"{key}.html", re.sub(r"/page/\d+$", "", key)):
        if known in index.addresses:
            return index.addresses[known]
    near = _near_miss(index, key)
    is_sure = _must_be_known(index, key) or (index.rules.is_complete and not is_absolute)
    is_slip = near and posixpath.dirname(near) == posixpath.dirname(key) and not _LIST.search(key)
    if not (is_sure or is_slip) or index.redirects(key):
        return None
    return Missing("leads to no page of the site", _link_to(index, near) if near else None)


def _link_to(index: SiteIndex, key: str) -> str:
    page = index.addresses[key]
    address = page.address if page and page.address else f"{key}/"
    return index.base + address[1:]


def _is_served_beside(index: SiteIndex, post: Post, link: str) -> bool:
    """The builtin site takes along any file that a post names, and a generator those of its bundle."""
    path = resolve(index.snapshot, index.settings, post, link)
    if path is None or link.startswith("/"):
        return False
    bundle = bundle_of(index.settings, post.path)
    return index.settings.site.kind == "builtin" or bool(bundle and path.startswith(f"{bundle}/"))


def named_page(index: SiteIndex, post: Post, name: str) -> Target:
    """The page that a generator's own tag names, by the end of its path or by its title."""
    wanted = _stem(name.removeprefix("@"))
    beside = posixpath.normpath(f"/{posixpath.dirname(post.path)}/{wanted}").lower()
    stems = [(f"/{_stem(page.path)}", page) for page in index.pages]
    ending = f"/{wanted.lstrip('/')}"
    found = [page for stem, page in stems if stem == beside]
    found = found or [page for stem, page in stems if stem.endswith(ending) or page.title == name]
    if found:
        # Of a page's translations, the one that is named counts, or else the post's own language.
        language = _language(name) or (None if name.startswith("@") else _language(post.path))
        alike = [page for page in found if _language(page.path) == language]
        return alike[0] if len(alike) == 1 else None
    folders = {posixpath.dirname(stem) for stem, _ in stems} | set(index.addresses)
    if index.rules.has_other_pages or any(f"/{one}".endswith(f"/{wanted.strip('/')}") for one in folders):
        return None
    last = posixpath.basename(wanted)
    close = get_close_matches(last, {posixpath.basename(stem) for stem, _ in stems}, 1, 0.8)
    return Missing(
        "names no page, which stops the build", name.lower().replace(last, close[0]) if close else None
    )


def _stem(path: str) -> str:
    stem = split_language(re.sub(r"\.(md|markdown|mdx|html?)$", "", path.lower()))[0]
    return re.sub("(/_?index)?/?$", "", stem)


def _language(path: str) -> str | None:
    return split_language(posixpath.splitext(path)[0])[1]


def _on_own_host(index: SiteIndex, link: str) -> str:
    """Its path, or nothing if it leads elsewhere."""
    host = urlsplit(index.settings.site.url or "").netloc.removeprefix("www.")
    found = re.match(rf"(?i)(?:https?:)?//(?:www\.)?{re.escape(host)}(/.*)", link)
    return found[1] if found and host else ""


def _markdown_file(index: SiteIndex, post: Post, link: str) -> Target:
    path = resolve(index.snapshot, index.settings, post, link)
    if path is None and index.settings.site.kind == "builtin":
        path = LinkedPosts(index.snapshot, index.settings).find(post, link)
    if path is None:
        return Missing("names no file of the site") if not index.rules.has_other_pages else None
    page = index.page(path)
    if index.rules.as_written and page.address and not index.serves_file(address_key(link)):
        return Missing("is a source file, which the site does not serve", index.base + page.address[1:])
    return page


def _must_be_known(index: SiteIndex, key: str) -> bool:
    """Whether only a post or a tag could have this address."""
    if key.startswith(tuple(f"/{field}/" for field in index.rules.lists)):
        return True
    is_shaped = any(re.fullmatch(shape, key) for shape in _shapes(index)) and not _LIST.search(key)
    return is_shaped and all(post.address or post.hidden for post in index.posts)


def _shapes(index: SiteIndex) -> Iterator[str]:
    """A pattern for each permalink that a folder's name or a date tells from other addresses."""
    for section in index.settings.post_folders:
        permalink = address_key(index.settings.permalink_of(section)).removesuffix(".html")
        if re.search(r"/\w|\{year\}", permalink):
            fields = re.sub(r"\\\{(\w+)\\\}", lambda field: _shape_of(field[1]), re.escape(permalink))
            yield fields.replace("/.+/", "/(.+/)?")


def _shape_of(field: str) -> str:
    return r"\d+" if field in DATE_FIELDS else ".+"


def _near_miss(index: SiteIndex, key: str) -> str | None:
    """The same name in another place or letter case, or else a similar name in the same folder."""
    folder, name = posixpath.split(key.lower().removesuffix(".html"))
    names = [(*posixpath.split(one.lower().removesuffix(".html")), one) for one in index.addresses if one]
    # `part-3` is no slip for `part-2`.
    digits = re.sub(r"\D", "", name)
    beside = {
        other: one for above, other, one in names if above == folder and re.sub(r"\D", "", other) == digits
    }
    close = get_close_matches(name, beside, 1, 0.8)
    elsewhere = (one for _, other, one in names if other == name)
    return beside.get(name) or next(elsewhere, None) or (beside[close[0]] if close else None)
