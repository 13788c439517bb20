"""Gathering what a channel is given of a post."""

from typing import TYPE_CHECKING

from copydesk.channels.protocol import Content, CoverImage
from copydesk.channels.registry import kind_named
from copydesk.config import Settings
from copydesk.ledger.progress import Share
from copydesk.posts.covered import cover_path
from copydesk.posts.post import Post
from copydesk.posts.share_texts import read_share_text
from copydesk.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from copydesk.channels.article import SiteLinks


def content_of(
    snapshot: Snapshot,
    settings: Settings,
    post: Post,
    share: Share,
    url: str,
    live: "SiteLinks | None" = None,
) -> Content:
    """With no network, unless it is given the live site."""
    path, cover = (
        settings.share_path(post.slug, share.channel, share.number),
        cover_path(snapshot, settings, post),
    )
    takes_text, cover_url, page, article = kind_named(share.kind).takes == "text", None, "", ""
    if _needs_addresses(share):
        from copydesk.channels.article import SiteAddresses, article_html
        from copydesk.channels.article_markdown import to_markdown

        addresses = SiteAddresses(snapshot, settings, post, url, live)
        cover_url = addresses.cover() if cover else None
        if not takes_text:
            article = to_markdown(page := article_html(addresses))
    return Content(
        title=post.title,
        url=url,
        text=read_share_text(snapshot, path) if takes_text and snapshot.has(path) else "",
        pasted=share.channel in settings.channels and settings.all_channels[share.channel].mode == "paste",
        verbatim=share.is_version_1,
        article=article,
        article_html=page,
        description=post.description,
        tags=post.tags,
        language=post.language or settings.site.language,
        cover=CoverImage(snapshot.content(cover), post.title, cover_url) if cover else None,
    )


def live_content(snapshot: Snapshot, settings: Settings, post: Post, share: Share, url: str) -> Content:
    """For sending: each address is one that the live site serves."""
    if share.is_rehearsal or not _needs_addresses(share):
        return content_of(snapshot, settings, post, share, url)
    from copydesk.channels.article import live_site

    with live_site(url, settings) as live:
        return content_of(snapshot, settings, post, share, url, live)


def _needs_addresses(share: Share) -> bool:
    kind = kind_named(share.kind)
    return kind.takes == "article" or kind.links_to_cover
