"""The names of shares, and the links that hold them."""

import re
from urllib.parse import unquote, urlsplit

from copydesk.errors import BadInput
from copydesk.util.text import one_line

POST = r"urn:li:(?:share|ugcPost|activity):[0-9]{1,30}"

_KINDS = {"share": "share", "ugcpost": "ugcPost", "activity": "activity"}
_NAMED = re.compile(r"(?:/feed/update/|/embed/feed/update/)?urn:li:(share|ugcpost|activity):([0-9]{1,30})/?")
# The words of the share come first in such a link, and may themselves read "-share-2026-".
_WORDED = re.compile(r"/posts/(?:[^/]*[-_])?(share|ugcpost|activity)-([0-9]{1,30})-[\w-]{1,4}/?")


def post_url(urn: str) -> str:
    return f"https://www.linkedin.com/feed/update/{urn}/"


def on_linkedin(host: str | None) -> bool:
    return f".{host}".endswith(".linkedin.com")


def urn_in(url_or_urn: str) -> str:
    """The URN that a link names. Each kind has numbers of its own, so the kind is kept as given."""
    path = unquote(_path_of(url_or_urn.strip().strip("<>"))).lower()
    if found := _NAMED.fullmatch(path) or _WORDED.fullmatch(path):
        return f"urn:li:{_KINDS[found[1]]}:{found[2]}"
    raise BadInput(
        f"`{one_line(url_or_urn)[:200]}` is not the link of a LinkedIn post",
        fix='On LinkedIn, open the post\'s menu and choose "Copy link to post". '
        "Open a short lnkd.in link first, and give the address that it leads to.",
    )


def _path_of(given: str) -> str:
    if given.lower().startswith("urn"):
        return given
    try:
        url = urlsplit(given if "://" in given else f"https://{given}")
    except ValueError:
        return ""
    return url.path if on_linkedin(url.hostname) else ""
