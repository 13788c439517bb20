"""Filling the desk's templates."""

import re
import unicodedata
from urllib.parse import quote, urlencode

from flask import Response, render_template, request
from jinja2 import StrictUndefined

from copydesk.channels.share_status import network_name
from copydesk.errors import BadInput, CopydeskError
from copydesk.ledger.progress import part_name
from copydesk.repo.local_target import SITE_PREFIX, SITE_URL
from copydesk.util import clock
from copydesk.util.text import count, printable

FEED_PREFIX = "/feed/"
POST_PREFIX = "/posts/"
IMAGE_PREFIX = "/images/"
STYLESHEET = "/desk.css"

_LINK_OR_TAG = re.compile(r"(https?://[^\s<>]*[^\s<>.,;:!?)]|(?<!\S)#[^\W_]+|(?<!\S)@[\w.@-]*\w)")


class Missing(BadInput):
    """The address leads nowhere."""


def page(template: str, status: int, /, **values: object) -> Response:
    return Response(printable(render_template(template, **values)), status)


def error_page(status: int, heading: str, error: CopydeskError, post: str = "", typed: str = "") -> Response:
    return page("error.html", status, heading=heading, error=error, post=post, typed=typed)


def segment(name: str) -> str:
    """A slug or a path as one part of an address."""
    return quote(name, safe="", errors="surrogateescape")


def post_href(slug: str, **query: object) -> str:
    return POST_PREFIX + quote(slug, errors="surrogateescape") + _query(query)


def image_href(slug: str, path: str, version: str = "", **query: object) -> str:
    return f"{IMAGE_PREFIX}{segment(slug)}/{segment(path)}{_query({'rev': version, **query})}"


def _query(values: dict[str, object]) -> str:
    given = urlencode({name: value for name, value in values.items() if value}, errors="surrogateescape")
    return given and f"?{given}"


def verb_of(step: str) -> str:
    """The Copydesk command that a next step runs, if it is one."""
    return found[1] if (found := re.match(r"copydesk (\w+)", step)) else ""


def local_href(url: str) -> str:
    """A local page's recorded address names the default port, and this desk may be on another."""
    return SITE_PREFIX + url.removeprefix(SITE_URL) if url.startswith(SITE_URL) else url


def as_served(text: str) -> str:
    """With each such address spelt out for this desk."""
    return text.replace(SITE_URL, f"http://{request.host}{SITE_PREFIX}")


def direction(text: str) -> str:
    """By the first letter, or by most. Markdown's links, code and formulas are Latin in any language."""
    kinds = map(unicodedata.bidirectional, re.sub(r"https?://\S+", "", text))
    letters = [kind != "L" for kind in kinds if kind in ("L", "R", "AL")]
    return "rtl" if any(letters[:1]) or sum(letters) > len(letters) / 2 else "ltr"


JINJA_OPTIONS = {"autoescape": True, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
_HELPERS = (post_href, local_href, as_served, direction, count, clock.format_time, network_name, part_name)
GLOBALS = {one.__name__: one for one in _HELPERS} | {
    "site_href": SITE_PREFIX,
    "feed_href": FEED_PREFIX,
    "links_and_tags": _LINK_OR_TAG.split,
}
