"""The HTTP client: `send` calls an API once, and a `Session` reads pages. Neither raises on a failure."""

import json
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from copydesk.net.guard import is_loopback, refuse_private
from copydesk.util import limits, log
from copydesk.util.threads import within

if TYPE_CHECKING:
    import httpx2


class TooLarge(Exception):
    """The body, once unpacked, is past the caller's limit."""


class NotWeb(Exception):
    """An address, or a redirect from it, is neither http nor https."""


class TooManyRedirects(Exception):
    """The redirects are past the session's limit."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str] = field(repr=False)  # lower-case names
    body: bytes = field(default=b"", repr=False)  # empty unless all of it arrived
    url: str = field(default="", repr=False)  # where a redirect led, if there was one
    charset: str | None = None

    def json(self) -> dict[str, Any]:
        try:
            found = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}


@dataclass(frozen=True)
class NoResponse:
    """No answer came. Unless `sent`, not one byte of the request left this machine."""

    sent: bool
    kind: str  # the error's class: TimeoutError, PrivateAddress, one of the three above, or a library's
    cause: str = field(repr=False)  # its words, which may hold a secret


def send(
    method: str, url: str, headers: Mapping[str, str], *, seconds: float = 30, **body: Any
) -> Response | NoResponse:
    """One request on a fresh connection, never repeated and never redirected.

    The body is given as httpx2 takes it: `json=`, `content=`, a form as `data=`, or multipart as `files=`.
    """
    log.hide(*(value.split(" ")[-1] for name, value in headers.items() if name.lower() == "authorization"))
    sending = _Sending()

    def request(deadline: float) -> Response:
        options = {"headers": headers, "timeout": seconds + 1, "extensions": {"trace": sending.trace}, **body}
        with _httpx_client(*_route(url)) as client, client.stream(method, url, **options) as response:
            # The status and headers are the outcome, whatever becomes of the body.
            sending.head = Response(response.status_code, dict(response.headers))
            return replace(sending.head, body=_read(response, limits.FEED_BYTES, deadline))

    try:
        answer = _attempt(method, url, seconds, request)
    finally:
        sending.stop()
    return answer if isinstance(answer, Response) else sending.head or replace(answer, sent=sending.sent)


class _Sending:
    """How far the thread of a `send` has got. After `stop` it can send nothing more, so `sent` is final."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.socket: socket.socket | None = None
        self.stopped = self.sent = False
        self.head: Response | None = None

    def trace(self, event: str, info: dict[str, Any]) -> None:
        with self.lock:
            if event.endswith("connect_tcp.complete") and not self.stopped:
                # A copy, because TLS takes the original over.
                self.socket = info["return_value"].get_extra_info("socket").dup()
            elif event.endswith("send_request_headers.started"):
                if self.stopped:
                    raise TimeoutError
                self.sent = self.sent or info["request"].method != b"CONNECT"

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
            if self.socket:
                with self.socket, suppress(OSError):
                    self.socket.shutdown(socket.SHUT_RDWR)


@dataclass
class Session:
    """GETs that follow redirects, from any thread. They share certificates, which are slow to load."""

    headers: Mapping[str, str]
    redirects: int
    public_only: bool = False  # the address guard; it turns proxies off, which connect where it cannot see
    keep_alive: bool = False  # reuse connections until `close`
    only_host: str | None = None  # a redirect to any other is the answer, and is not followed

    def __post_init__(self) -> None:
        self._clients: dict[tuple[bool, bool], httpx2.Client] = {}
        self._lock = threading.Lock()

    def get(
        self, url: str, seconds: float, max_bytes: int, headers: Mapping[str, str] | None = None
    ) -> Response | NoResponse:
        """The body is read only after a 2xx, and not at all if `max_bytes` is 0."""

        def follow(deadline: float) -> Response:
            trace = {"trace": refuse_private} if self.public_only else {}
            request = self.client_for(url).build_request(
                "GET", url, headers={**self.headers, **(headers or {})}, timeout=seconds + 1, extensions=trace
            )
            # The library would read each redirect's body, of any size.
            for hop in range(self.redirects):
                if request.url.scheme not in ("http", "https"):
                    raise NotWeb
                with closing(self.client_for(str(request.url)).send(request, stream=True)) as got:
                    if got.next_request is None or self._leaves(got.next_request.url):
                        body = _read(got, max_bytes, deadline) if max_bytes and got.is_success else b""
                        moved_to = str(got.url) if hop else ""
                        return Response(
                            got.status_code, dict(got.headers), body, moved_to, got.charset_encoding
                        )
                    request = got.next_request
                if time.monotonic() > deadline:
                    raise TimeoutError
            raise TooManyRedirects

        return _attempt("GET", url, seconds, follow)

    def _leaves(self, url: "httpx2.URL") -> bool:
        return self.only_host not in (None, url.netloc.decode())

    def client_for(self, url: str) -> "httpx2.Client":
        route = (True, True) if self.public_only else _route(url)
        with self._lock:
            if route not in self._clients:
                self._clients[route] = _httpx_client(*route, keep_alive=self.keep_alive)
            return self._clients[route]

    def close(self) -> None:
        for client in list(self._clients.values()):
            client.close()


def _route(url: str) -> tuple[bool, bool]:
    """Whether to go past any proxy, and whether certificates are needed."""
    local = is_loopback(url)
    return local, not (local and url.startswith("http:"))


def _httpx_client(direct: bool, tls: bool, *, keep_alive: bool = False) -> "httpx2.Client":
    import httpx2

    pool = httpx2.Limits(max_connections=None, max_keepalive_connections=20 if keep_alive else 0)
    verify = tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # A client that is given its transport ignores the environment's proxies.
    transport = httpx2.HTTPTransport(verify=verify, limits=pool) if direct else None
    return httpx2.Client(limits=pool, transport=transport)


def _attempt(
    method: str, url: str, seconds: float, request: Callable[[float], Response]
) -> Response | NoResponse:
    deadline = time.monotonic() + seconds
    with log.timed(method, url.replace(" ", "%20")) as outcome:
        try:
            response = within(seconds, lambda: request(deadline))
        except Exception as error:  # Bad names, proxies and certificates raise errors of many families.
            late = TimeoutError(f"no answer within {seconds:.3g} s") if time.monotonic() >= deadline else None
            outcome.append(kind := type(late or error).__name__)
            return NoResponse(True, kind, str(late or error) or kind)
        outcome.append(str(response.status))
        return response


def _read(response: "httpx2.Response", max_bytes: int, deadline: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise TooLarge
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)
