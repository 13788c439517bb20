"""The page that shows what a rehearsal shared."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from copydesk.channels.linkedin.standin.storage import Store, image_type
from copydesk.net.loopback import App, Request, Response
from copydesk.util import clock

_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'",
}
_LINK = re.compile(r"(https?://[^\s<>]+)")
_HASHTAG = re.compile(r"(?<!\S)(#[^\W_]+)")


def feed_app(folder: Path, rewrite_link: Callable[[str], str]) -> App:
    """Its links are relative, so it can be mounted under any prefix that ends in a slash."""
    import jinja2

    store = Store(folder)
    source = Path(__file__).with_name("feed.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    template.globals.update(href=rewrite_link, links=_LINK.split, hashtags=_HASHTAG.split, when=_when)

    def answer(request: Request) -> Response:
        if request.path == "/":
            page = template.render(shares=store.shares()[::-1]).encode()
            return Response(200, page, _HEADERS | {"Content-Type": "text/html; charset=utf-8"})
        image = store.image(request.path.replace("/images/", "urn:li:image:", 1))
        if image and (kind := image_type(image)):
            return Response(200, image, _HEADERS | {"Content-Type": kind})
        return Response(404, b"There is no such page.", _HEADERS | {"Content-Type": "text/plain"})

    return answer


def _when(seconds: float) -> str:
    return clock.format_time(datetime.fromtimestamp(seconds, UTC))
