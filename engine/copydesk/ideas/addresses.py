"""Web addresses: finding them in text, and telling when two are the same."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode

from copydesk.util.redact import split_url

# Parentheses belong to an address only in pairs, as in Wikipedia's.
IN_TEXT = re.compile(
    r"""https?://(?:\[[\da-f:]+\])?(?:[^\s<>()\[\]"`]|\([^\s<>()]*\))+(?<![.,;:!?'*])""", re.I
)

_TRACKING = re.compile(
    r"(utm|mc|pk|mtm|wt|at)[_.].*|fbclid|gclid|ref|ref_src|source|cmpid|ncid|rss|(phpsess|jsession)id", re.I
)


def is_web(address: str) -> bool:
    parts = split_url(address)
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def host_of(address: str) -> str:
    return (split_url(address).hostname or "").removeprefix("www.")


def canonical(address: str) -> str:
    """What is left of an address without the parts in which links to one page differ."""
    parts = split_url(address)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    host = re.sub(r"^www\.|:(80|443)$", "", parts.netloc.rpartition("@")[2].lower())
    path = re.sub(r"(/index\.html?)?/*$", "", unquote(parts.path))
    # `#v1.2` names an entry of a changelog; `#comments` and `#ref=rss` name nothing new.
    place = parts.fragment if re.fullmatch(r"[^=]*?[\d/][^=]*+", parts.fragment) else ""
    return f"{host}{path}{'?' * bool(query)}{query}{'#' * bool(place)}{place}"


def as_link(address: str) -> str:
    """An address that no Markdown or terminal can take for anything else."""
    return re.sub(r"[\s<>\"`\\{}\x00-\x1f\x7f-\x9f]", lambda found: quote(found[0]), address)
