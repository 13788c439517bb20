"""Filling the desk's templates."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from copydesk.errors import CopydeskError
from copydesk.net.loopback import Response
from copydesk.repo.local_target import SITE_PREFIX, SITE_URL
from copydesk.util import clock
from copydesk.util.text import count, printable

FEED_PREFIX = "/feed/"
POST_PREFIX = "/posts/"
IMAGE_PREFIX = "/images/"

_TEMPLATES = Path(__file__).with_name("templates")


def page(template: str, status: int, /, **values: object) -> Response:
    html = printable(_environment().get_template(template).render(values))
    return Response(status, html.encode(), {"Content-Type": "text/html; charset=utf-8"})


def trouble(status: int, heading: str, error: CopydeskError, slug: str | None = None) -> Response:
    return page("trouble.html", status, heading=heading, error=error, slug=slug)


def stylesheet() -> Response:
    return Response(200, (_TEMPLATES / "desk.css").read_bytes(), {"Content-Type": "text/css; charset=utf-8"})


def segment(name: str) -> str:
    """A slug or a path as one part of an address."""
    return quote(name, safe="", errors="surrogateescape")


def post_href(slug: str) -> str:
    return POST_PREFIX + quote(slug, errors="surrogateescape")


def image_href(slug: str, path: str, version: str = "") -> str:
    return f"{IMAGE_PREFIX}{segment(slug)}/{segment(path)}?rev={segment(version)}"


def served_here(url: str) -> str:
    """The local target's pages are known by the usual port, which this desk may not have got."""
    return SITE_PREFIX + url.removeprefix(SITE_URL) if url.startswith(SITE_URL) else url


def direction(text: str) -> str:
    """By most of its letters. A browser goes by the first, which in Markdown is often a link or a key."""
    kinds = Counter(map(unicodedata.bidirectional, re.sub(r"https?://\S+", "", text)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        post_href=post_href,
        image_href=image_href,
        served_here=served_here,
        direction=direction,
        count=count,
        spoken=clock.format_time,
        site_href=SITE_PREFIX,
        feed_href=FEED_PREFIX,
    )
    return environment
