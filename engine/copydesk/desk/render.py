"""Filling the desk's templates."""

import re
import unicodedata
from collections import Counter
from urllib.parse import quote

from flask import Response, render_template
from jinja2 import StrictUndefined

from copydesk.errors import CopydeskError
from copydesk.repo.local_target import SITE_PREFIX, SITE_URL
from copydesk.util import clock
from copydesk.util.text import count, printable

FEED_PREFIX = "/feed/"
POST_PREFIX = "/posts/"
IMAGE_PREFIX = "/images/"
STYLESHEET = "/desk.css"


def page(template: str, status: int, /, **values: object) -> Response:
    return Response(printable(render_template(template, **values)), status)


def error_page(status: int, heading: str, error: CopydeskError, slug: str | None = None) -> Response:
    return page("error.html", status, heading=heading, error=error, slug=slug)


def segment(name: str) -> str:
    """A slug or a path as one part of an address."""
    return quote(name, safe="", errors="surrogateescape")


def post_href(slug: str) -> str:
    return POST_PREFIX + quote(slug, errors="surrogateescape")


def image_href(slug: str, path: str, version: str = "") -> str:
    return f"{IMAGE_PREFIX}{segment(slug)}/{segment(path)}?rev={segment(version)}"


def local_href(url: str) -> str:
    """A local page's recorded address names the default port, and this desk may be on another."""
    return SITE_PREFIX + url.removeprefix(SITE_URL) if url.startswith(SITE_URL) else url


def direction(text: str) -> str:
    """The direction of most letters. A browser goes by the first, which in Markdown is often in a link."""
    kinds = Counter(map(unicodedata.bidirectional, re.sub(r"https?://\S+", "", text)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


JINJA_OPTIONS = {"autoescape": True, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
_HELPERS = (post_href, image_href, local_href, direction, count, clock.format_time)
GLOBALS = {one.__name__: one for one in _HELPERS} | {"site_href": SITE_PREFIX, "feed_href": FEED_PREFIX}
