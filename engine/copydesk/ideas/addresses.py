"""Web addresses: when two are the same, which are private, and what in them must not be shown."""

import ipaddress
import re
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

HIDDEN = "***"
# Parentheses belong to an address only in pairs, as in Wikipedia's.
IN_TEXT = re.compile(
    r"""https?://(?:\[[\da-f:]+\])?(?:[^\s<>()\[\]"`]|\([^\s<>()]*\))+(?<![.,;:!?'*])""", re.I
)

_TRACKING = re.compile(
    r"(utm|mc|pk|mtm|wt|at)[_.].*|fbclid|gclid|ref|ref_src|source|cmpid|ncid|rss|(phpsess|jsession)id", re.I
)
_SECRET_NAME = re.compile(r"token|key$|secret|auth(?!or)|pass|sig|^(code|feed_?hash|jwt)$", re.I)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_web(address: str) -> bool:
    parts = _parts(address)
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def host_of(address: str) -> str:
    return (_parts(address).hostname or "").removeprefix("www.")


def canonical(address: str) -> str:
    """What is left of an address without the parts in which links to one page differ."""
    parts = _parts(address)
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


def secrets_of(address: str) -> list[str]:
    """The parts of a feed's address that may be a private token, the longest first."""
    parts = _parts(address)
    if not parts.netloc:
        return []
    found = [parts.password or parts.username or ""]
    found += [word for word in re.split("[/.]", parts.path) if _looks_random(word)]
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
        if _SECRET_NAME.search(name) or (_looks_random(value or name) and not name.endswith("_id")):
            found.append(value or name)
    return sorted({*found, *map(unquote, found)} - {""}, key=lambda secret: (-len(secret), secret))


def shown(address: str) -> str:
    """A feed's address as it may be printed."""
    plain = re.sub(r"(?<=://)[^/?#]*@", "", address, count=1)
    for secret in secrets_of(address):
        plain = re.sub(rf"(?<=[/=?&.]){re.escape(secret)}(?=[/&?#]|\.\w+(?:\?|$)|$)", HIDDEN, plain)
    return without(secrets_of(address), plain)


def without(secrets: list[str], text: str) -> str:
    """Text without these tokens. One as short as a word is left, since it may be just that."""
    for secret in secrets:
        if len(secret) >= 8 and secret in text:
            text = re.sub(rf"[?&][\w-]+={re.escape(secret)}$|(?<=[?&])[\w-]+={re.escape(secret)}&", "", text)
            text = text.replace(secret, HIDDEN)
    return text


def is_public(ip: str) -> bool:
    """Whether an IP address is one of the open internet, also when it wraps an IPv4 address."""
    address = ipaddress.ip_address(ip.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _looks_random(word: str) -> bool:
    changes = len(re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])", word))
    return len(word) >= 16 and changes >= max(4, len(word) // 6)


def _parts(address: str) -> SplitResult:
    try:
        return urlsplit(address.strip())
    except ValueError:
        return SplitResult("", "", address, "", "")
