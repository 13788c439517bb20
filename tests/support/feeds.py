"""Feeds and pages on loopback, and a repository to scan them into."""

from contextlib import contextmanager
from datetime import timedelta
from email.utils import format_datetime
from xml.sax.saxutils import escape

from copydesk.config import Research, Settings
from copydesk.net.loopback import Response, serving
from copydesk.util import clock

# Made of pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "k3Jd9QwZ1xLm7Rt5Vb2Nc8Hs4Yf6Pg0AeUiT"


def days_ago(days):
    return format_datetime(clock.now() - timedelta(days=days))


def item(title, link=None, guid=None, date=None, summary=None):
    fields = {"title": title, "link": link, "guid": guid, "pubDate": date, "description": summary}
    inside = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in fields.items() if text)
    return f"<item>{inside}</item>".replace("<guid>", '<guid isPermaLink="false">')


def rss(*items, title="Kiln News", encoding="UTF-8"):
    channel = f"<channel><title>{escape(title)}</title>{''.join(items)}</channel>"
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<rss version="2.0">{channel}</rss>'.encode(encoding)


def opml(*addresses):
    outlines = "\n".join(f'<outline text="A feed" xmlUrl="{escape(address)}"/>' for address in addresses)
    return f'<?xml version="1.0"?>\n<opml version="2.0"><body>\n{outlines}\n</body></opml>'


def article(title, *paragraphs, date="2026-03-04"):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    page = (
        f'<html><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta property="article:published_time" content="{date}T09:00:00Z"></head>'
        '<body><nav><a href="/shop">Visit our shop</a></nav>'
        f"<article><h1>{escape(title)}</h1>{body}</article>"
        "<footer>All rights reserved</footer></body></html>"
    )
    return Response(200, page.encode(), {"Content-Type": "text/html; charset=utf-8"})


def settings_for(*feeds, **more):
    return Settings(feeds=feeds, **{"research": Research(allow_private=True), **more})


class Site(dict):
    """What each path answers: bytes, a `Response`, or a function of the request."""

    def __init__(self):
        self.url = None
        self.requests = []

    def put(self, path, answer):
        self[path] = answer
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def __call__(self, request):
        self.requests.append(request)
        answer = self.get(request.path, Response(404))
        answer = answer(request) if callable(answer) else answer
        return Response(200, answer) if isinstance(answer, bytes) else answer


@contextmanager
def served():
    site = Site()
    with serving(site) as site.url:
        yield site
