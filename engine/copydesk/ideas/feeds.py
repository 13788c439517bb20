"""What an address holds: a feed's entries, or the addresses of feeds, as OPML and home pages give them."""

import html
import io
import re
from calendar import timegm
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin, urlsplit

import feedparser
import msgspec
from feedparser.encodings import convert_to_utf8
from lxml import etree
from msgspec import Struct

from copydesk.ideas.sanitize import safe_link, shortened, uncommented, unescaped, without_secrets
from copydesk.ideas.web import Download, Unavailable
from copydesk.posts.dates import parse_date
from copydesk.util import limits
from copydesk.util.text import one_line

TITLE_LETTERS = 300
SUMMARY_LETTERS = 400

_ROOT = re.compile(rb"(?:[^<]++|<\?.*?\?>|<!--.*?-->|<![^>]*+>)*+<(?:\w+:)?(\w+)", re.DOTALL)
_START = re.compile(rb'<\?xml\s|<(?:rss|feed|rdf:RDF|opml)[\s>]|\{\s*"(?:version|title|items)"\s*:')
_DOCUMENT = re.compile(rb"<(?:!doctype|html|head|link|!--|\w+:)|\A\W*\{", re.IGNORECASE)
_CRASH = re.compile(rb"(?:Fatal|Parse) error(?:</b>)?:|Traceback \(most recent call last\)")
_LISTED = re.compile(r"""\sxmlUrl\s*=\s*("[^"<]*"|'[^'<]*')""", re.IGNORECASE)
_FEED_TYPES = re.compile(r"application/((rss|atom|rdf)\+xml|feed\+json)|application/json$")
_UNREAD = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_BREAKS = re.compile(r"</?(p|br|div|li|h\d|td|tr|pre|blockquote)\b[^<>]*>", re.IGNORECASE)


class FeedEntry(Struct, frozen=True):
    guid: str
    title: str
    link: str
    summary: str
    date: datetime | None


class ParsedFeed(Struct, frozen=True):
    title: str = ""
    entries: tuple[FeedEntry, ...] = ()
    leads_to: tuple[str, ...] = ()


def read(fetched: Download) -> ParsedFeed:
    """`fetched.url` is empty for a file, whose relative links stay as they are."""
    charset = f"; charset={fetched.charset}" if fetched.charset else ""
    try:
        data: bytes = convert_to_utf8(
            {"content-type": f"application/xml{charset}"}, _without_warnings(fetched.body), {}
        )
        content = re.sub(rb"^(\s*<\?xml[^>]*>)+\s*", b"", data)
        if not content.strip():
            raise Unavailable("it is empty")
        if content.lstrip().startswith(b"{"):
            return _json_feed(content, fetched.url)
        root = found[1].lower() if (found := _ROOT.match(content)) else b""
        if root == b"opml":
            return _opml(content, fetched.url)
        if root in (b"rss", b"feed", b"rdf"):
            return _xml_feed(content, fetched.url)
        return _home_page(content, fetched.url)
    except Unavailable:
        raise
    except Exception as error:  # What a lenient parser raises at broken input is not documented.
        raise Unavailable(f"it cannot be read as a feed ({type(error).__name__})") from None


def _without_warnings(body: bytes) -> bytes:
    """A server's program may print its warnings above the feed."""
    start = _START.search(body, 0, 65_536)
    return body[start.start() :] if start and not _DOCUMENT.search(body, 0, start.start()) else body


def _xml_feed(content: bytes, url: str) -> ParsedFeed:
    _refuse_xml_bomb(content)
    # Given bytes rather than a stream, feedparser would try them as a file's name.
    parsed = feedparser.parse(
        io.BytesIO(content),
        response_headers={"content-type": "application/xml; charset=utf-8", "content-location": url},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if parsed.bozo and not parsed.entries and not re.search(rb"</(\w+:)?(rss|feed|RDF)>", content):
        raise Unavailable("the feed is cut off or is not well-formed XML")
    is_atom = parsed.version.startswith("atom")
    return ParsedFeed(
        _line(_xml_title(parsed.feed, is_atom), TITLE_LETTERS),
        tuple(_xml_entry(entry, is_atom) for entry in parsed.entries),
    )


def _refuse_xml_bomb(content: bytes) -> None:
    longest = max(map(len, re.findall(rb'<!ENTITY\s[^"<]*+"([^"]*+)', content)), default=0)
    if longest * content.count(b"&") > limits.FEED_BYTES:
        raise Unavailable(
            f"its entities could swell it past the limit of {limits.FEED_BYTES // limits.MB} MB"
        )
    try:
        etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        # libxml2 stops at once at 256 levels. Any other fault is left to the lenient parser.
        if "Excessive depth" in str(error):
            raise Unavailable("its XML is nested too deeply") from None


def _xml_title(element: Any, is_atom: bool) -> str:
    title: str = element.get("title", "")
    if is_atom:
        return _plain(title) if "html" in element.get("title_detail", {}).get("type", "") else title
    # Only Atom says whether a title is HTML. Elsewhere `<dialog>` is more likely the subject than a tag.
    return unescaped(title)


def _xml_entry(entry: Any, is_atom: bool) -> FeedEntry:
    stamp = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    date = None
    with suppress(ValueError, OverflowError, OSError):
        date = datetime.fromtimestamp(timegm(stamp), UTC) if stamp else None
    summary = entry.get("summary") or next((part.value for part in entry.get("content", ())), "")
    link = entry.get("feedburner_origlink") or entry.get("link", "")
    # feedparser takes an id for the link, and resolves it, whether or not it is an address.
    if entry.get("guidislink") and not re.match("https?://", link):
        link = ""
    is_plain = is_atom and entry.get("summary_detail", {}).get("type") == "text/plain"
    return _entry(
        entry.get("id", ""), _xml_title(entry, is_atom), link, summary if is_plain else _plain(summary), date
    )


def _json_feed(content: bytes, url: str) -> ParsedFeed:
    try:
        feed = msgspec.json.decode(content)
    except (msgspec.DecodeError, RecursionError):
        raise Unavailable("its JSON is broken or nested too deeply") from None
    if not isinstance(feed.get("items"), list):
        raise Unavailable("it is JSON, but no JSON Feed")
    entries = (_json_entry(item, url) for item in feed["items"] if isinstance(item, dict))
    return ParsedFeed(_line(unescaped(_first(feed, "title")), TITLE_LETTERS), tuple(entries))


def _json_entry(item: dict[str, Any], url: str) -> FeedEntry:
    date = None
    with suppress(ValueError):
        date = parse_date(_first(item, "date_published", "date_modified"), UTC).astimezone(UTC)
    guid, link = _first(item, "id"), _first(item, "url", "external_url")
    link = _absolute_url(url, link) if link else guid if re.match("https?://", guid) else ""
    summary = _first(item, "summary", "content_text") or _plain(_first(item, "content_html"))
    return _entry(guid, unescaped(_first(item, "title")), link, summary, date)


def _first(fields: dict[str, Any], *keys: str) -> str:
    values = (fields.get(key) for key in keys)
    return next((str(value) for value in values if isinstance(value, str | int) and value != ""), "")


def _entry(guid: str, title: str, link: str, summary: str, date: datetime | None) -> FeedEntry:
    try:
        is_link = urlsplit(link.strip()).scheme in ("", "http", "https") and len(link) <= 2_000
    except ValueError:
        is_link = False
    return FeedEntry(
        one_line(guid[:2_000]),
        _line(title, TITLE_LETTERS),
        safe_link(link) if is_link else "",
        _line(summary, SUMMARY_LETTERS),
        date.replace(microsecond=0) if date else None,
    )


def _line(text: str, length: int) -> str:
    # Secrets are removed before the last cut, since a truncated key would no longer be recognised.
    return shortened(without_secrets(shortened(text[: 20 * length], 2 * length)), length)


def _plain(markup: str) -> str:
    text = _BREAKS.sub(" ", _UNREAD.sub(" ", markup[:20_000]))
    return html.unescape(re.sub(r"</?[A-Za-z][^<>]*(?:>|\Z)", "", text))


def _opml(content: bytes, url: str) -> ParsedFeed:
    """Readers export lists with bare ampersands, quotes and tags in them, at which parsers lose feeds."""
    found = _LISTED.findall(uncommented(content.decode()))
    listed = [address for quoted in found if (address := unescaped(quoted[1:-1]).strip())]
    if not listed:
        raise Unavailable("the OPML list names no feed: no outline has an `xmlUrl`")
    return ParsedFeed(leads_to=tuple(_absolute_url(url, address) for address in listed))


def _home_page(content: bytes, url: str) -> ParsedFeed:
    page = etree.fromstring(content + b"<p>", etree.HTMLParser(encoding="utf-8"))
    links = [] if page is None else page.findall(".//link[@href][@type][@rel]")
    offered = [
        (link.attrib["type"].lower(), link.attrib["href"])
        for link in links
        if "alternate" in link.attrib["rel"].lower() and _FEED_TYPES.match(link.attrib["type"].lower())
    ]
    if not offered and _CRASH.search(content, 0, 2_000):
        raise Unavailable("the program that makes it has failed, and printed an error in its place")
    if not offered:
        raise Unavailable("it is no feed, and no page that links to one")
    # WordPress also offers its comments, and its API as plain JSON.
    _, best = min(offered, key=lambda link: (link[0] == "application/json", "comments" in link[1]))
    base = page.find(".//base[@href]")
    return ParsedFeed(
        leads_to=(_absolute_url(url if base is None else _absolute_url(url, base.attrib["href"]), best),)
    )


def _absolute_url(base: str, address: str) -> str:
    try:
        return urljoin(base, address.strip())
    except ValueError:
        return ""
