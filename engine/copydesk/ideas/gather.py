"""Reading every feed that the settings name, in parallel."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import DecodeError, Struct, msgpack

from copydesk.ideas import addresses, feeds
from copydesk.ideas.feeds import ParsedFeed
from copydesk.ideas.web import NO_ANSWER, NO_CONNECTION, Download, Unavailable, Web, too_large
from copydesk.net.polite import Waits
from copydesk.repo.git import Repo
from copydesk.util import limits, redact
from copydesk.util.files import write_whole
from copydesk.util.text import one_line
from copydesk.util.threads import parallel_map

_HOPS = 3  # a list, a home page in it, and that page's feed
_CACHE_VERSION = 1
_WAITS = "feeds/waits"


class Feed(NamedTuple):
    address: str  # may hold a token
    parsed: ParsedFeed


class Failure(Struct, frozen=True):
    feed: str
    message: str

    @property
    def is_unreachable(self) -> bool:
        return self.message.startswith((NO_ANSWER, NO_CONNECTION))


class _CachedFeed(Struct):
    """A whole parsed feed, reused after a 304, so that a checkout with other records misses no item."""

    validators: dict[str, str]
    reading: ParsedFeed


def gather(repo: Repo, listed: Sequence[str]) -> tuple[list[Feed], list[Failure]]:
    web = Web(allow_private=True, waits=_read_waits(repo))
    found: list[Feed] = []
    failures: list[Failure] = []
    due = list(dict.fromkeys(map(_with_https, listed)))
    own, asked = set(due), set(due)

    def obtain(address: str) -> Download | ParsedFeed | Unavailable:
        try:
            if addresses.is_web(address):
                return _download(repo, web, address)
            if address in own:
                return _file(repo, address)
            return Unavailable("a list or a page names it, and it is no web address")
        except Unavailable as error:
            return error

    for hop in range(1, _HOPS + 1):
        further: list[str] = []
        # Parsing stays in this thread: in the pool it would use up the deadlines of the other fetches.
        for address, got in zip(due, parallel_map(obtain, due), strict=True):
            try:
                parsed = _parse_and_cache(repo, address, got)
                if parsed.leads_to and (hop == _HOPS or parsed.leads_to == (address,)):
                    raise Unavailable("it leads on to other lists or pages, and never to a feed")
            except Unavailable as error:
                failures.append(Failure(one_line(redact.shown_url(address)), one_line(error.cause)))
                continue
            further += map(_with_https, parsed.leads_to)
            found += [] if parsed.leads_to else [Feed(address, parsed)]
        due = [address for address in dict.fromkeys(further) if address not in asked]
        asked.update(due)
    with suppress(OSError):
        if web.session.waits:
            write_whole(repo.state / _WAITS, msgpack.encode(web.session.waits))
    return found, failures


def _read_waits(repo: Repo) -> Waits:
    try:
        return msgpack.decode((repo.state / _WAITS).read_bytes(), type=Waits)
    except (OSError, DecodeError, UnicodeError):
        return {}


def _with_https(address: str) -> str:
    return re.sub(r"(?i)^feed:(//|https://)", "https://", address.strip())


def _parse_and_cache(repo: Repo, address: str, got: Download | ParsedFeed | Unavailable) -> ParsedFeed:
    if isinstance(got, Unavailable):
        raise got
    if isinstance(got, ParsedFeed):
        return got
    parsed = feeds.read(got)
    with suppress(OSError):
        if got.validators:
            cached = _CachedFeed(dict(got.validators), parsed)
            write_whole(_cache_path(repo, address), msgpack.encode(cached), 0o600)
        else:
            _cache_path(repo, address).unlink()
    return parsed


def _download(repo: Repo, web: Web, address: str) -> Download | ParsedFeed:
    try:
        cached = msgpack.decode(_cache_path(repo, address).read_bytes(), type=_CachedFeed)
    except (OSError, DecodeError, UnicodeError):
        return web.get(address)
    fetched = web.get(address, cached.validators)
    return cached.reading if fetched.unchanged else fetched


def _cache_path(repo: Repo, address: str) -> Path:
    return repo.state / "feeds" / hashlib.sha256(f"{_CACHE_VERSION} {address}".encode()).hexdigest()[:32]


def _file(repo: Repo, address: str) -> Download:
    name = unquote(address.removeprefix("file://")) if address.startswith("file://") else address
    try:
        path = repo.root / Path(name).expanduser()
        if not path.is_file():
            raise Unavailable("there is no such file, and a web address starts with https://")
        if path.stat().st_size > limits.FEED_BYTES:
            raise too_large()
        return Download("", path.read_bytes())
    except (OSError, RuntimeError) as error:
        raise Unavailable(f"the file cannot be read: {getattr(error, 'strerror', error)}") from None
