"""Fetching from the web, with a deadline for the whole fetch, a size limit and a guard."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from multiprocessing.pool import ThreadPool
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

import httpx2

from copydesk import config
from copydesk.errors import BadInput, Held
from copydesk.ideas import addresses
from copydesk.util import limits

SECONDS = 15.0
AT_ONCE = 32
_REDIRECTS = 10

T = TypeVar("T")
R = TypeVar("R")


class Unavailable(Held):
    """A feed or page that cannot be had. The cause never holds its address."""


class Download(NamedTuple):
    url: str  # after redirects
    body: bytes
    charset: str | None = None
    media_type: str = ""
    validators: Mapping[str, str] = {}  # the headers that make the next request conditional
    unchanged: bool = False


def side_by_side(work: Callable[[T], R], inputs: Sequence[T]) -> Iterator[R]:
    """Results in the order of their inputs. This pool's threads are daemons, so Ctrl-C does not wait."""
    with ThreadPool(max(1, min(AT_ONCE, len(inputs)))) as pool:
        yield from pool.imap(work, inputs)


class Web:
    def __init__(self, *, allow_private: bool) -> None:
        self._guarded = not allow_private
        pool = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        try:
            self._client = httpx2.Client(
                headers={"User-Agent": "Copydesk (feed reader)"},
                limits=pool,
                timeout=SECONDS + 1,
                # A transport of its own turns proxies off: they would connect where the guard cannot see.
                transport=httpx2.HTTPTransport(limits=pool) if self._guarded else None,
                mounts={"all://localhost": None, "all://127.0.0.1": None},
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            fix = "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            raise BadInput("the environment's proxy or certificates cannot be used", fix=fix) from None

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Download:
        # The deadline must also cover a slow name look-up and a server that drips its headers.
        outcome: SimpleQueue[Download | Exception] = SimpleQueue()

        def attempt() -> None:
            try:
                outcome.put(self._follow(url, headers or {}, time.monotonic() + SECONDS))
            except Exception as error:  # Bad names, proxies and certificates raise errors of many families.
                outcome.put(error)

        threading.Thread(target=attempt, daemon=True).start()
        try:
            result = outcome.get(timeout=SECONDS)
        except Empty:
            raise _late() from None
        if isinstance(result, Download):
            return result
        if isinstance(result, Unavailable):
            raise result
        said = addresses.without(addresses.secrets_of(url), str(result) or type(result).__name__)
        raise Unavailable(f"it cannot be fetched: {said[:200]}")

    def _follow(self, url: str, headers: Mapping[str, str], deadline: float) -> Download:
        extensions = {"trace": _refuse_private} if self._guarded else {}
        request = self._client.build_request("GET", url, headers=dict(headers), extensions=extensions)
        for _ in range(_REDIRECTS):
            if not addresses.is_web(str(request.url)):
                raise Unavailable("it leads to something other than a web address")
            # Redirects are followed here because the library would read each one's body, of any size.
            with closing(self._client.send(request, stream=True)) as response:
                if response.next_request is None:
                    return _received(response, deadline, conditional=bool(headers))
                request = response.next_request
        raise Unavailable(f"it redirects more than {_REDIRECTS} times")


def _refuse_private(event: str, info: dict[str, Any]) -> None:
    """Judge a name before connecting, and the socket before sending: a name can answer differently twice."""
    if event.endswith("connect_tcp.started"):
        found = socket.getaddrinfo(info["host"], info["port"], type=socket.SOCK_STREAM)
        if not all(addresses.is_public(str(place[4][0])) for place in found):
            raise _private()
    elif event.endswith("connect_tcp.complete"):
        stream = info["return_value"]
        if not addresses.is_public(stream.get_extra_info("server_addr")[0]):
            stream.close()
            raise _private()


def _received(response: httpx2.Response, deadline: float, *, conditional: bool) -> Download:
    if response.status_code == 304 and conditional:
        return Download(str(response.url), b"", unchanged=True)
    if not response.is_success:
        reason = httpx2.codes.get_reason_phrase(response.status_code)
        raise Unavailable(f"the server answered {response.status_code} {reason}".strip())
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > limits.FEED_BYTES:
            raise too_large()
        if time.monotonic() > deadline:
            raise _late()
    said = response.headers
    asked = {"If-None-Match": said.get("ETag"), "If-Modified-Since": said.get("Last-Modified")}
    return Download(
        str(response.url.copy_with(userinfo=b"")),
        bytes(body),
        response.charset_encoding,
        said.get("Content-Type", "").partition(";")[0].strip().lower(),
        {name: value for name, value in asked.items() if value and value.isascii()},
    )


def too_large() -> Unavailable:
    return Unavailable(f"it is larger than the limit of {limits.FEED_BYTES // limits.MB} MB")


def _late() -> Unavailable:
    return Unavailable(f"no whole answer came within {SECONDS:g} seconds")


def _private() -> Unavailable:
    return Unavailable(f"it leads to a private address, and `research.allow_private` in {config.FILE} is off")
