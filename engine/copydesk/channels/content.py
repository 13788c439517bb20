"""Gathering what a channel is given of a post."""

from copydesk.channels.protocol import Content, CoverImage
from copydesk.channels.registry import kind_named
from copydesk.config import Settings
from copydesk.ledger.progress import Share
from copydesk.posts.covered import cover_path
from copydesk.posts.post import Post, body_of
from copydesk.posts.share_texts import read_share_text
from copydesk.repo.snapshot import Snapshot


def content_of(snapshot: Snapshot, settings: Settings, post: Post, share: Share, url: str) -> Content:
    path, cover = (
        settings.share_path(post.slug, share.channel, share.number),
        cover_path(snapshot, settings, post),
    )
    takes_text = kind_named(share.kind).takes == "text"
    return Content(
        title=post.title,
        url=url,
        text=read_share_text(snapshot, path) if takes_text and snapshot.has(path) else "",
        verbatim=share.is_version_1,
        article="" if takes_text else body_of(post, snapshot.read(post.path)),
        description=post.description,
        tags=post.tags,
        language=post.language or settings.site.language,
        cover=CoverImage(snapshot.content(cover), post.title) if cover else None,
    )
