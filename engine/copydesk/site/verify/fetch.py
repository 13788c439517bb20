"""Fetching what a reader would get, within a time and a size."""

import threading
import time
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin

from copydesk.net.hosts import is_loopback
from copydesk.util import limits
from copydesk.util.text import one_line

if TYPE_CHECKING:
    import httpx2

_REDIRECTS = 8
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Copydesk)", "Accept": "text/html, image/*, */*"}


class NotLive(Exception):
    """Why a page is not live, in a user's words."""


class Fetched(NamedTuple):
    url: str  # after redirects
    body: bytes


class Fetcher:
    """Connections are shared between threads and kept until `close`."""

    def __init__(self) -> None:
        self._clients: dict[tuple[bool, bool], httpx2.Client] = {}
        self._lock = threading.Lock()

    def get(self, url: str, what: str, seconds: float, most: int) -> Fetched:
        """The answer if it is a 200, or else NotLive. `what` names the thing in a message."""
        # A library's timeout starts again with each byte and skips the name look-up, so a thread keeps time.
        answers: SimpleQueue[Fetched | str] = SimpleQueue()
        end = time.monotonic() + seconds
        threading.Thread(target=lambda: answers.put(self._try(url, end, most)), daemon=True).start()
        try:
            answer = answers.get(timeout=seconds)
        except Empty:
            answer = "does not answer in time"
        if isinstance(answer, str):
            raise NotLive(one_line(f"{what} at {url} {answer}"))
        return answer

    def close(self) -> None:
        for client in list(self._clients.values()):
            client.close()

    def _try(self, url: str, end: float, most: int) -> Fetched | str:
        import httpx2

        try:
            for _ in range(_REDIRECTS):
                with self._client(url).stream(
                    "GET", url, timeout=max(end - time.monotonic(), 0.01)
                ) as answer:
                    if not answer.has_redirect_location:
                        return _read(answer, url, end, most)
                    url = urljoin(url, answer.headers["Location"])
        except httpx2.TimeoutException:
            return "does not answer in time"
        except Exception as error:  # Proxy settings and certificates fail with errors of many families.
            return f"cannot be reached ({str(error)[:200] or type(error).__name__})"
        return "redirects without end"

    def _client(self, url: str) -> "httpx2.Client":
        import httpx2

        local, plain = kind = is_loopback(url), url.startswith("http:")
        with self._lock:
            if kind not in self._clients:
                # Plain HTTP on this machine needs no certificates, and loading them is slow.
                verify = not (local and plain)
                self._clients[kind] = httpx2.Client(headers=_HEADERS, trust_env=not local, verify=verify)
            return self._clients[kind]


def _read(answer: "httpx2.Response", url: str, end: float, most: int) -> Fetched | str:
    if answer.status_code != 200:
        return f"answers {answer.status_code}"
    body = bytearray()
    for chunk in answer.iter_bytes():
        body += chunk
        if len(body) > most:
            return f"is larger than {most // limits.MB} MB"
        if time.monotonic() > end:
            return "does not answer in time"
    return Fetched(url, bytes(body))
