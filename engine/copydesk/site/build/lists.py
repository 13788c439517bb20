"""The pages that belong to no one post: the index, tags, the feed, the sitemap and the 404 page."""

import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from urllib.parse import unquote

from copydesk.site.build import layout
from copydesk.site.build.assets import PlacedPost
from copydesk.site.build.lazy_files import Output, Portable
from copydesk.site.build.page import feed_html
from copydesk.site.build.summary import Tag
from copydesk.site.build.templates import Theme, fill

FEED_LENGTH = 20


def site_pages(theme: Theme, theme_key: str, posts: list[PlacedPost], page_size: int) -> dict[str, Output]:
    """`posts` come newest first, and `theme_key` is a digest of all that every page depends on."""
    tagged: dict[str, list[PlacedPost]] = {}
    names: dict[str, str] = {}
    for post in posts:
        for tag in post.summary.tags:
            tagged.setdefault(tag.href, []).append(post)
            names[tag.href] = tag.name  # The oldest post's spelling stays.
    tags = [(Tag(names[href], href), len(tagged[href])) for href in sorted(tagged, key=unquote)]

    def output(make: Callable[[], bytes], *inputs: object) -> Output:
        return Output(layout.digest(theme_key, *inputs), None, make)

    found: dict[str, Output] = {}
    for tag, _ in tags:
        found |= _index_pages(theme, theme_key, tagged[tag.href], page_size, tag)
    found |= _index_pages(theme, theme_key, posts, page_size, None)
    dated = [(post.summary.href, post.updated.isoformat()) for post in posts]
    newest = posts[:FEED_LENGTH]
    return found | {
        "tags/index.html": output(
            partial(fill, theme, "tags.html", **_link_variables(theme, "tags/"), tags=tags), tags
        ),
        "feed.xml": output(
            partial(_feed, theme, theme_key, newest),
            [(p.published.id, p.key, p.updated.isoformat()) for p in newest],
        ),
        "sitemap.xml": output(partial(fill, theme, "sitemap.xml", posts=dated, tags=tags), dated, tags),
        # A host shows this page at any depth, so its links cannot be relative.
        "404.html": output(partial(fill, theme, "404.html", root=theme.site.url, stylesheet=None, url=None)),
    }


def _link_variables(theme: Theme, href: str) -> dict[str, str]:
    root = layout.to_root(href)
    return {"root": root, "stylesheet": f"{root}style.css", "url": theme.site.url + href}


def _index_pages(
    theme: Theme, theme_key: str, posts: list[PlacedPost], size: int, tag: Tag | None
) -> dict[str, Output]:
    count = max(1, -(-len(posts) // size))
    prefixes = (tag.href, layout.tag_folder(tag.name)) if tag else ("", "")

    def place(number: int, prefix: str = prefixes[0]) -> str:
        return prefix if number == 1 else f"{prefix}page/{number}/"

    found = {}
    for number in range(1, count + 1):
        shown = posts[(number - 1) * size : number * size]
        task = partial(
            fill,
            theme,
            "index.html",
            **_link_variables(theme, place(number)),
            posts=[post.summary for post in shown],
            tag=tag,
            number=number,
            pages=count,
            newer=place(number - 1) if number > 1 else None,
            older=place(number + 1) if number < count else None,
        )
        key = layout.digest(theme_key, tag, count, [post.summary_key for post in shown])
        found[f"{place(number, prefixes[1])}index.html"] = Output(key, None, Portable(partial(partial, task)))
    return found


def _feed(theme: Theme, theme_key: str, posts: list[PlacedPost]) -> bytes:
    entries = [
        (
            post.summary,
            uuid.uuid5(uuid.NAMESPACE_OID, post.published.id).urn,
            _content(theme, theme_key, post),
        )
        for post in posts
    ]
    updates = {post.summary.href: post.updated for post in posts}
    updated = max(updates.values(), default=datetime.fromtimestamp(0, UTC))
    return fill(theme, "feed.xml", entries=entries, updates=updates, updated=updated)


def _content(theme: Theme, theme_key: str, post: PlacedPost) -> str:
    """Cached, so that one new post does not render the other nineteen again."""
    cache = post.published.files.repo.cache
    return cache.get("feed", post.post.path, theme_key + post.key, str, lambda: feed_html(post.page(theme)))
