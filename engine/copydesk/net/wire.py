"""One HTTP request on a fresh connection, within a deadline, never repeated and never redirected."""

import json
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from copydesk.net.hosts import is_loopback
from copydesk.util import limits
from copydesk.util.text import one_line

_TELLING_PART = 12  # this many characters of a secret in a row are treated as the secret


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str] = field(repr=False)  # lower-case names
    body: bytes = field(default=b"", repr=False)  # empty unless all of it arrived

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
    cause: str = field(repr=False)


def discreet(said: str, *secrets: str) -> str:
    """A server's or library's words, short, printable, and with no secret, even cut or re-encoded."""
    for secret in filter(None, secrets):
        for spelling in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1], repr(secret)[1:-1]):
            said = said.replace(spelling, "[hidden]")
    parts = {s[at : at + _TELLING_PART] for s in secrets for at in range(len(s) - _TELLING_PART + 1)}
    words = ["[hidden]" if any(part in word for part in parts) else word for word in said[:4000].split()]
    return one_line(" ".join(words))[:500]


def exchange(
    method: str, url: str, headers: dict[str, str], body: bytes, seconds: float
) -> Response | NoResponse:
    # A library's timeout starts again with each byte and skips the name look-up, so a thread keeps the time.
    line = _Line()
    worker = threading.Thread(target=line.talk, args=(method, url, headers, body, seconds), daemon=True)
    worker.start()
    try:
        worker.join(max(seconds, 0))
    finally:
        outcome = line.hang_up(f"no answer within {seconds:.3g} s")
    return outcome


class _Line:
    """What the talking thread has done so far. Once hung up, it can send nothing more."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.socket: socket.socket | None = None
        self.hung_up = False
        self.sent = False
        self.answer: Response | None = None
        self.failure: str | None = None

    def talk(self, method: str, url: str, headers: dict[str, str], body: bytes, seconds: float) -> None:
        import httpx2

        try:
            # Loading the system's certificates takes longer than a whole request to a stand-in.
            local = is_loopback(url)
            verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if local and url.startswith("http:") else True
            with (
                httpx2.Client(trust_env=not local, verify=verify, timeout=seconds + 1) as client,
                client.stream(
                    method, url, headers=headers, content=body or None, extensions={"trace": self.trace}
                ) as response,
            ):
                # The status and the id are the outcome, whatever becomes of the body.
                self.answer = Response(response.status_code, dict(response.headers))
                received = bytearray()
                for chunk in response.iter_bytes():
                    received += chunk
                    if len(received) > limits.FEED_BYTES:
                        return
                self.answer = replace(self.answer, body=bytes(received))
        except Exception as error:  # Proxy settings and certificates fail with errors of many families.
            self.failure = str(error) or type(error).__name__

    def trace(self, event: str, info: dict[str, Any]) -> None:
        with self.lock:
            if event.endswith("connect_tcp.complete") and not self.hung_up:
                # A copy, because TLS takes the original over.
                self.socket = info["return_value"].get_extra_info("socket").dup()
            elif event.endswith("send_request_headers.started"):
                if self.hung_up:
                    raise TimeoutError
                self.sent = self.sent or info["request"].method != b"CONNECT"

    def hang_up(self, late: str) -> Response | NoResponse:
        with self.lock:
            self.hung_up = True
            outcome = self.answer or NoResponse(self.sent, self.failure or late)
            if self.socket:
                with self.socket, suppress(OSError):
                    self.socket.shutdown(socket.SHUT_RDWR)
            return outcome
