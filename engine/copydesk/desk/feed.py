"""The page that shows what rehearsals shared, on every channel. The ledger holds all that it needs."""

from datetime import datetime
from typing import NamedTuple

from flask import Response

from copydesk.channels.registry import kind_named
from copydesk.channels.share_status import network_name
from copydesk.channels.wanted_shares import takes_text
from copydesk.desk.render import image_href, page
from copydesk.errors import BadInput
from copydesk.ledger.progress import Progress, Share, shares_on_record
from copydesk.ledger.record import Record
from copydesk.ledger.store import LedgerView
from copydesk.posts.covered import cover_path
from copydesk.posts.post import read_post
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.workspace import Workspace

_SHOWN = 60  # the latest shares


class FeedCard(NamedTuple):
    network: str
    share: Share
    slug: str
    at: datetime
    texts: list[str]  # of each part that has gone
    is_done: bool
    is_article: bool
    url: str | None  # None once the page is down
    cover: str | None


def feed_page(blog: Workspace) -> Response:
    ledger = blog.ledger()
    shares = (one for record in ledger.records.values() for one in shares_on_record(record, []))
    rehearsed = [one for one in shares if one.share.is_rehearsal and one.confirmed]
    rehearsed.sort(key=lambda one: one.confirmed[0].at, reverse=True)
    cards = [_card(blog, ledger, one) for one in rehearsed[:_SHOWN]]
    older = len(rehearsed) - len(cards)
    return page("feed.html", 200, cards=cards, older=older, settings=blog.settings)


def _card(blog: Workspace, ledger: LedgerView, progress: Progress) -> FeedCard:
    share, record = progress.share, progress.record
    url, is_article = record.page.url if record.page else None, not takes_text(share)
    sent = {attempt.nonce: attempt.text for attempt in progress.attempts}
    texts = [sent[outcome.nonce] or url or "" for outcome in progress.confirmed]
    return FeedCard(
        network_name(share),
        share,
        record.slug,
        progress.confirmed[0].at,
        texts[:1] if is_article else texts,
        progress.is_done,
        is_article,
        url,
        _cover(blog, ledger, record) if _uploads_cover(share) else None,
    )


def _uploads_cover(share: Share) -> bool:
    try:
        return kind_named(share.kind).uploads_cover
    except BadInput:  # its plug-in has gone since
        return False


def _cover(blog: Workspace, ledger: LedgerView, record: Record) -> str | None:
    if record.page is None:
        return None
    files = BlobSnapshot(ledger.files.repo, record.page.blobs)
    path = cover_path(files, blog.settings, read_post(files, blog.settings, record.page.path))
    return path and image_href(record.slug, path, "published")
